// What a Solver holds.
#pragma once

#include <skerry/result.h>
#include <skerry/solver.h>

#include <mutex>

#include "core/backend/backend_state.h"
#include "core/backend/backend_step.h"
#include "core/backend/keyed_pairs.h"
#include "simd/kernels.h"

namespace skerry::internal {

struct Backend {
  backend::BackendState state;
  mutable std::mutex snapshot_mutex;  // Taking one renews the state's record of what was written.
  backend::BackendScratch scratch;
  backend::BackendTimes times;                                     // Of the last step.
  const Result<simd::Kernels>* kernels = &simd::chosen_kernels();  // Tests choose others.
};

struct BackendAccess {
  static Backend& simulation(Solver& engine) { return *engine.backend_; }
  static const Backend& simulation(const Solver& engine) { return *engine.backend_; }
};

}  // namespace skerry::internal

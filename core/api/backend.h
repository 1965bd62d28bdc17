// What a Solver holds.
#pragma once

#include <skerry/events.h>
#include <skerry/result.h>
#include <skerry/solver.h>

#include <array>

#include "core/backend/backend_state.h"
#include "core/backend/keyed_pairs.h"
#include "simd/kernels.h"

namespace skerry::internal {

struct Backend {
  BackendState state;
  BackendScratch scratch;
  std::array<PhaseTime, 2> times{{{"solver"}, {"islands"}}};       // Of the last step.
  const Result<simd::Kernels>* kernels = &simd::chosen_kernels();  // Tests choose others.
};

struct BackendAccess {
  static Backend& backend(Solver& solver) { return *solver.backend_; }
};

}  // namespace skerry::internal

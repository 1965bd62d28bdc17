// What a Solver holds.
#pragma once

#include <skerry/events.h>
#include <skerry/result.h>
#include <skerry/snapshot.h>
#include <skerry/solver.h>

#include <memory>

#include "core/backend/pairs.h"
#include "core/backend/state.h"
#include "simd/kernels.h"

namespace skerry::internal {

struct Backend {
  BackendState state;
  BackendScratch scratch;
  Statistics times;                                    // Of the last step.
  const Result<Kernels>* kernels = &chosen_kernels();  // Tests choose others.
};

struct BackendAccess {
  static Backend& backend(Solver& solver) { return *solver.backend_; }

  // Null if it holds no solver.
  static const BackendState* state(const Snapshot& snapshot) {
    return snapshot.state_ ? nullptr : snapshot.backend_state_.get();
  }
  static BackendState& state_to_fill(Snapshot& snapshot) {
    if (snapshot.state_) snapshot = Snapshot();
    if (!snapshot.backend_state_) snapshot.backend_state_ = std::make_shared<BackendState>();
    return *snapshot.backend_state_;
  }
};

}  // namespace skerry::internal

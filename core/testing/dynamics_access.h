// The one way into the solver's private state, for validators and benchmarks.
#pragma once

#include "core/dynamics/dynamics.h"

namespace skerry::internal::dynamics {

struct DynamicsAccess {
  static State& state(Dynamics& dynamics) { return dynamics.state_; }
  static const State& state(const Dynamics& dynamics) { return dynamics.state_; }
};

}  // namespace skerry::internal::dynamics

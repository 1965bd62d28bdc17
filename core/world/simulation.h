// What a World holds.
#pragma once

#include <skerry/events.h>
#include <skerry/result.h>
#include <skerry/snapshot.h>
#include <skerry/world.h>

#include <memory>

#include "core/world/scratch.h"
#include "core/world/state.h"
#include "simd/kernels.h"

namespace skerry::internal {

struct Simulation {
  WorldState state;
  Scratch scratch;
  Statistics times;                                    // Of the last step.
  const Result<Kernels>* kernels = &chosen_kernels();  // Tests choose others.

  // For `step_worlds`.
  Crew batch_crew;
  bool in_batch = false;
};

struct WorldAccess {
  static Simulation& simulation(World& world) { return *world.simulation_; }
  static const WorldState& state(const World& world) { return world.simulation_->state; }
  static std::unique_ptr<WorldState>& state(Snapshot& snapshot) { return snapshot.state_; }
  // Null if it holds nothing.
  static const WorldState* state(const Snapshot& snapshot) { return snapshot.state_.get(); }
};

}  // namespace skerry::internal

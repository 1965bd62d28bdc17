// What a World holds.
#pragma once

#include <skerry/events.h>
#include <skerry/result.h>
#include <skerry/world.h>

#include "core/world/scratch.h"
#include "core/world/state.h"
#include "core/world/step.h"
#include "simd/kernels.h"

namespace skerry::internal {

struct Simulation {
  WorldState state;
  Scratch scratch;
  StepTimes times;                                     // Of the last step.
  const Result<Kernels>* kernels = &chosen_kernels();  // Tests choose others.

  // For `step_worlds`.
  Crew batch_crew;
  bool in_batch = false;
};

struct WorldAccess {
  static Simulation& simulation(World& world) { return *world.simulation_; }
  static const WorldState& state(const World& world) { return world.simulation_->state; }
};

}  // namespace skerry::internal

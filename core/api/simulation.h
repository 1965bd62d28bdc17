// What a World holds.
#pragma once

#include <skerry/events.h>
#include <skerry/result.h>
#include <skerry/world.h>

#include "core/world/scratch.h"
#include "core/world/step.h"
#include "core/world/world_state.h"
#include "simd/kernels.h"

namespace skerry::internal {

struct Simulation {
  WorldState state;
  Scratch scratch;
  StepTimes times;                                                 // Of the last step.
  const Result<simd::Kernels>* kernels = &simd::chosen_kernels();  // Tests choose others.

  // For `step_worlds`.
  Scheduler batch_scheduler;
  bool in_batch = false;
};

struct WorldAccess {
  static Simulation& simulation(World& world) { return *world.simulation_; }
  static const WorldState& state(const World& world) { return world.simulation_->state; }
};

}  // namespace skerry::internal

// What a World holds.
#pragma once

#include <skerry/events.h>
#include <skerry/result.h>
#include <skerry/world.h>

#include <mutex>

#include "core/gameplay/characters.h"
#include "core/recording/capture.h"
#include "core/recording/edit_log.h"
#include "core/world/scratch.h"
#include "core/world/step.h"
#include "core/world/world_state.h"
#include "simd/kernels.h"

namespace skerry::internal {

struct Simulation {
  world::WorldState state;
  mutable std::mutex snapshot_mutex;  // Taking one renews the state's record of what was written.
  world::Scratch scratch;
  gameplay::CharacterScratch character_scratch;
  world::StepTimes times;                                          // Of the last step.
  const Result<simd::Kernels>* kernels = &simd::chosen_kernels();  // Tests choose others.
  recording::EditLog edits;

  // For `step_worlds`.
  Scheduler batch_scheduler;
  bool in_batch = false;
};

struct WorldAccess {
  static Simulation& simulation(World& engine) { return *engine.simulation_; }
  static const Simulation& simulation(const World& engine) { return *engine.simulation_; }
  static const world::WorldState& state(const World& engine) { return engine.simulation_->state; }
  static void capture(World& engine, recording::Capture& capture, float elapsed,
                      recording::Frame& frame) {
    Simulation& own = *engine.simulation_;
    capture.take(own.state, own.edits, own.times.phases, elapsed, frame);
  }
};

}  // namespace skerry::internal

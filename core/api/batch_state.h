// What a Batch holds. Its worlds are dealt into *shards*, each of which is one state with enough
// members to fill the lanes and few enough to stay in a core's cache. A thread takes a shard
// through a whole step, so threads share nothing.
#pragma once

#include <skerry/batch.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/api/simulation.h"
#include "core/base/function_ref.h"
#include "core/base/scheduler.h"
#include "core/dynamics/step_events.h"

namespace skerry::internal {

struct Shard {
  World engine;                      // Its handles are the shard's, and no one world's.
  std::vector<world::Space> spaces;  // Its state's `member_spaces`.
  std::size_t first_world = 0;

  [[nodiscard]] world::WorldState& state() { return WorldAccess::simulation(engine).state; }
  [[nodiscard]] const world::WorldState& state() const { return WorldAccess::state(engine); }
  // The time step and the kernels have been checked.
  void step(float time_step, world::Scratch& scratch) {
    world::step(state(), WorldAccess::simulation(engine).kernels->value(), time_step, scratch);
  }
};

struct BatchState {
  World original;
  std::size_t size = 0;
  std::size_t worlds_per_shard = 1;
  std::vector<Shard> shards;

  Scheduler scheduler;
  std::vector<world::Scratch> scratches;  // One for each worker.
  World restored;                         // Where a snapshot is opened.
  std::vector<JointTarget> targets;       // Where they are given the shard's handles.
  // What `events` last returned.
  dynamics::StepEvents events;
  std::vector<BodyPair> sensor_enters;
  std::vector<BodyPair> sensor_exits;

  // Calls work(shard, scratch) for each. A lone shard has the executor's threads in its scratch.
  void for_each_shard(Executor* executor, FunctionRef<void(Shard&, world::Scratch&)> work);
};

struct BatchAccess {
  static BatchState& state(Batch& batch) { return *batch.state_; }
  static const BatchState& state(const Batch& batch) { return *batch.state_; }
};

}  // namespace skerry::internal

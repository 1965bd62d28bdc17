#include "core/world/step.h"

#include <algorithm>

#include "core/base/stopwatch.h"
#include "core/world/collisions.h"
#include "core/world/materials.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"
#include "core/world/sensors.h"
#include "core/world/wheels.h"
#include "core/world/world_edits.h"

namespace skerry::internal::world {
namespace {

void remove_lost_and_broken(WorldState& state) {
  const Events events = state.dynamics.events();
  for (const JointId joint : events.broken_joints) {
    // A coupling may have gone with one of its joints.
    if (!state.dynamics.check_joint(joint)) continue;
    const auto [a, b] = state.dynamics.ends_of_joint(joint.index);
    state.dynamics.remove_joint(joint.index);
    refilter_pair(state, a, b);
  }
  for (const BodyId body : events.lost) destroy_body(state, body.index);
}

void forget_travels(const WorldState& state, Scratch& scratch) {
  for (const std::uint32_t body : state.dynamics.moved_bodies()) scratch.travels[body] = {};
  scratch.travel_time = 0;
}

bool has_edits(const WorldState& state) {
  const auto has_changed = [](const Space& space) { return space.broad_phase.changed_count() > 0; };
  return std::ranges::any_of(state.spaces(), has_changed) || !state.queue.empty() ||
         !state.edited_statics.empty();
}

// A step that doubles the pairs, such as a world's first, needs far longer lists than any steady
// one.
void release_lists_after_burst(WorldState& state, Scratch& scratch, std::uint32_t pairs_before) {
  constexpr std::uint32_t kSmallBurst = 4096;
  if (state.dynamics.pair_count() < 2 * pairs_before + kSmallBurst) return;
  for (WorkerOutput& output : scratch.outputs) output = {};
  state.dynamics.release_spare_memory(scratch.solver);
  state.queue.shrink_to_fit();
  for (Space& space : state.spaces()) space.broad_phase.release_spare_memory();
}

}  // namespace

void absorb_edits(WorldState& state, Scratch& scratch) {
  if (has_edits(state)) {
    find_pairs(state, scratch);
    collide_queued(state, scratch);
  }
  cast_outdated_wheels(state, scratch);
}

StepTimes step(WorldState& state, const simd::Kernels& kernels, float time_step, Scratch& scratch) {
  scratch.kernels = &kernels;
  StepTimes times;
  auto& [broad_phase, narrow_phase, solver, sweep, islands] = times.phases;
  Stopwatch watch(times.phases);
  const std::uint32_t pairs_before = state.dynamics.pair_count();
  if (has_edits(state)) {
    find_pairs(state, scratch);
    watch.lap(broad_phase);
    collide_queued(state, scratch);
    watch.lap(narrow_phase);
  }
  cast_outdated_wheels(state, scratch);

  state.dynamics.advance(kernels, time_step, scratch.solver);
  name_hit_materials(state);
  remove_lost_and_broken(state);
  watch.lap(solver);

  follow_bodies(state, time_step, scratch);
  watch.lap(sweep);

  find_pairs(state, scratch);
  watch.lap(broad_phase);

  track_activated(state);
  collide_moved(state, scratch);
  collide_queued(state, scratch);
  follow_wheels(state, time_step, scratch);
  forget_travels(state, scratch);
  report_sensors(state, scratch.crossings);
  watch.lap(narrow_phase);

  state.dynamics.conclude();
  release_lists_after_burst(state, scratch, pairs_before);
  watch.lap(islands);
  return times;
}

}  // namespace skerry::internal::world

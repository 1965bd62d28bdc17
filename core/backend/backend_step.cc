#include "core/backend/backend_step.h"

#include <algorithm>

#include "core/backend/backend_edits.h"
#include "core/base/stopwatch.h"

namespace skerry::internal::backend {
namespace {

void remove_lost_and_broken(BackendState& state) {
  const Events events = state.dynamics.events();
  for (const JointId joint : events.broken_joints) {
    // A coupling may have gone with one of its joints.
    if (state.dynamics.check_joint(joint)) state.dynamics.remove_joint(joint.index);
  }
  for (const BodyId body : events.lost) destroy_body(state, body.index);
}

void list_stale(BackendState& state, const dynamics::StepScratch& scratch) {
  state.stale.clear();
  for (const std::uint32_t contact : scratch.stale_contacts()) {
    if (state.dynamics.pair_of(contact) != kNone) state.stale.push_back(state.keys[contact]);
  }
  std::ranges::sort(state.stale);
}

}  // namespace

BackendTimes step(BackendState& state, const simd::Kernels& kernels, float time_step,
                  BackendScratch& scratch) {
  BackendTimes times;
  auto& [solver, islands] = times.phases;
  Stopwatch watch(times.phases);
  state.dynamics.advance(kernels, time_step, scratch.solver);
  remove_lost_and_broken(state);
  list_stale(state, scratch.solver);
  watch.lap(solver);
  state.dynamics.conclude();
  state.dynamics.clear_activated();
  watch.lap(islands);
  return times;
}

}  // namespace skerry::internal::backend

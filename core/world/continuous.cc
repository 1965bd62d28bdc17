#include "core/world/continuous.h"

#include "core/world/continuous_bullets.h"
#include "core/world/continuous_statics.h"

namespace skerry::internal::world {
namespace {

constexpr std::uint32_t kSweepsPerItem = 32;

bool can_be_stopped(const WorldState& state, std::uint32_t body) {
  return !state.colliders[body].sensor && state.dynamics.is_dynamic(body);
}

void sweep_past_statics(const WorldState& state, FastBody& fast) {
  fast.unhindered = fast.to;
  if (!can_be_stopped(state, fast.body)) return;
  const StaticStop stop = stop_at_statics(state, fast.body, fast.from, fast.to);
  fast.static_time = stop.time;
  fast.stopped = stop.pose != fast.to;
  fast.to = stop.pose;
}

}  // namespace

void sweep_fast_bodies(const WorldState& state, std::span<FastBody> bodies, Scheduler& scheduler) {
  scheduler.for_ranges(bodies.size(), kSweepsPerItem,
                       [&](std::uint32_t first, std::uint32_t last, std::uint32_t /*worker*/) {
                         for (std::uint32_t i = first; i < last; ++i)
                           sweep_past_statics(state, bodies[i]);
                       });
  const auto fly = [&](bool bullets, Targets targets) {
    for (FastBody& fast : bodies) {
      fast.is_flying =
          state.colliders[fast.body].bullet == bullets && can_be_stopped(state, fast.body);
    }
    sweep_bullets(state, bodies, targets, scheduler);
  };
  // A surface has no thickness to push a body back out of, so every body is a bullet to it.
  if (state.kinematic_surfaces > 0) fly(false, Targets::kKinematicSurfaces);
  fly(true, Targets::kAllMoving);
}

}  // namespace skerry::internal::world

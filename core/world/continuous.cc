#include "core/world/continuous.h"

#include <algorithm>

#include "core/world/continuous_bullets.h"
#include "core/world/continuous_statics.h"

namespace skerry::internal {
namespace {

constexpr std::uint32_t kSweepsPerItem = 32;

void sweep_past_statics(const WorldState& state, FastBody& fast) {
  fast.unhindered = fast.to;
  const Fixture& fixture = state.fixtures[fast.body];
  if (fixture.sensor || !state.dynamics.is_dynamic(fast.body)) return;
  fast.is_flying = fixture.bullet;
  const StaticStop stop = stop_at_statics(state, fast.body, fast.from, fast.to);
  fast.static_time = stop.time;
  fast.stopped = stop.pose != fast.to;
  fast.to = stop.pose;
}

}  // namespace

void sweep_fast_bodies(const WorldState& state, std::span<FastBody> bodies, Crew& crew) {
  crew.for_ranges(bodies.size(), kSweepsPerItem,
                  [&](std::uint32_t first, std::uint32_t last, std::uint32_t /*worker*/) {
                    for (std::uint32_t i = first; i < last; ++i)
                      sweep_past_statics(state, bodies[i]);
                  });
  if (std::ranges::any_of(bodies, &FastBody::is_flying)) {
    sweep_bullets(state, bodies, crew);
  }
}

}  // namespace skerry::internal

// Continuous collision with static bodies.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>

#include <cstdint>
#include <span>

#include "core/collision/cast/static_impacts.h"
#include "core/world/continuous.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// Whether contacts would keep a solid dynamic body out of the other.
bool is_blocked_by(const WorldState& state, std::uint32_t body, std::uint32_t other);

inline bool can_be_stopped(const WorldState& state, std::uint32_t body) {
  return !state.colliders[body].sensor && state.dynamics.is_dynamic(body);
}

inline Vec3 along_free_axes(const AxisLocks& lock, Vec3 move) {
  return {lock.x ? 0 : move.x, lock.y ? 0 : move.y, lock.z ? 0 : move.z};
}

struct StaticStop {
  Pose pose;
  float time = 1;
};

// Where a solid dynamic body ends up on its way between two poses.
StaticStop stop_at_statics(const WorldState& state, std::uint32_t body, const Pose& from,
                           const Pose& to);

inline constexpr std::uint32_t kSweepsPerRun = 32;

// The same for a run of fast bodies, no longer than that. It brings back those that it stops.
void stop_at_statics(const WorldState& state, std::span<FastBody> bodies,
                     const simd::Kernels& kernels, collision::StaticImpacts& impacts);

}  // namespace skerry::internal::world

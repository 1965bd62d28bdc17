// Continuous collision with static bodies.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>

#include <cstdint>

#include "core/world/world_state.h"

namespace skerry::internal::world {

// Whether contacts would keep a solid dynamic body out of the other.
bool is_blocked_by(const WorldState& state, std::uint32_t body, std::uint32_t other);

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

}  // namespace skerry::internal::world

// Continuous collision of bullets with bodies that are not static.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/scheduler.h"
#include "core/collision/cast/sweep.h"
#include "core/world/continuous.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

enum class Targets : std::uint8_t { kKinematics, kAllMoving };

// Up to this many, looking at each solid kinematic body is quicker than a search of the broad
// phase.
inline constexpr std::size_t kFewKinematics = 16;

// Holds the shape throughout the sweep.
Bounds path_bounds(const collision::Sweep& sweep);

// Settles the bodies that are flying, as bullets. All have been swept past the statics already.
void sweep_bullets(const WorldState& state, std::span<FastBody> bodies, Targets targets,
                   Scheduler& scheduler);

}  // namespace skerry::internal::world

// Continuous collision of bullets with bodies that are not static.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/scheduler.h"
#include "core/world/continuous.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

enum class Targets : std::uint8_t { kKinematicSurfaces, kAllMoving };

// Settles the bodies that are flying, as bullets. All have been swept past the statics already.
void sweep_bullets(const WorldState& state, std::span<FastBody> bodies, Targets targets,
                   Scheduler& scheduler);

}  // namespace skerry::internal::world

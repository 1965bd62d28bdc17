// Takes the bodies that sweeps have stopped back to where they stopped.
#pragma once

#include <span>

#include "core/world/continuous.h"
#include "core/world/scratch.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// Those that are joined to them go back too, so that no joint tears. It reorders `bodies`.
void apply_stops(WorldState& state, std::span<FastBody> bodies, Scratch& scratch);

}  // namespace skerry::internal::world

// Moves bodies up at once, with whatever they carry, as when the ground rises under them.
#pragma once

#include <cstdint>
#include <map>

#include "core/world/world_state.h"

namespace skerry::internal::world {

// By the index of a body.
using Distances = std::map<std::uint32_t, float>;

// Each body is dynamic or a character, and goes at least as far as is given. None gains speed.
void lift_bodies(WorldState& state, Vec3 up, Distances lifts);

}  // namespace skerry::internal::world

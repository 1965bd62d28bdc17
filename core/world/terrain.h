// Gives a body a height field that differs from its own only in heights and holes, at a cost in
// proportion to the difference.
#pragma once

#include <skerry/shape.h>

#include <cstdint>

#include "core/world/world_state.h"

namespace skerry::internal::world {

// The body has the new field already, and `old` is the one that it had. It wakes what is near the
// change, and lifts what the ground would have buried.
void follow_terrain(WorldState& state, std::uint32_t ground, const Shape& old);

}  // namespace skerry::internal::world

// Moves a whole world by one vector, so that its players can stay where floats are fine.
#pragma once

#include <skerry/result.h>

#include "core/world/world_state.h"

namespace skerry::internal::world {

// `origin` is the point that becomes the origin.
Result<void> shift_origin(WorldState& state, Vec3 origin);

}  // namespace skerry::internal::world

// Lift and drag on the part of a body that is under a plane.
#pragma once

#include <skerry/forces.h>
#include <skerry/result.h>

#include "core/world/world_state.h"

namespace skerry::internal::gameplay {

Result<void> apply_buoyancy(world::WorldState& state, BodyId body, const Fluid& fluid,
                            float time_step);

}  // namespace skerry::internal::gameplay

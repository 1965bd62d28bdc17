// Pushes bodies away from a point, by the area that they show to it.
#pragma once

#include <skerry/forces.h>
#include <skerry/query.h>
#include <skerry/result.h>

#include "core/world/world_state.h"

namespace skerry::internal::gameplay {

Result<void> apply_blast(world::WorldState& state, const Blast& blast, const QueryFilter& filter);

}  // namespace skerry::internal::gameplay

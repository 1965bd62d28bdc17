// Debug drawing. It checks its input, and means what World's call does.
#pragma once

#include <skerry/drawing.h>
#include <skerry/result.h>

#include "core/world/world_state.h"

namespace skerry::internal::gameplay {

Result<void> draw(const world::WorldState& state, const DrawOptions& options, Drawing& drawing);

}  // namespace skerry::internal::gameplay

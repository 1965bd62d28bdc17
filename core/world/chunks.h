// Takes part of a level away, without an event for each contact in it.
#pragma once

#include <skerry/body.h>
#include <skerry/result.h>

#include <span>

#include "core/world/world_state.h"

namespace skerry::internal::world {

// All or none.
Result<void> unload_chunk(WorldState& state, std::span<const BodyId> bodies);

}  // namespace skerry::internal::world

// Copies whole worlds into and out of a state that holds several: see core/dynamics/members.h.
#pragma once

#include <cstdint>

#include "core/world/world_state.h"

namespace skerry::internal::world {

// Makes the member `target` of `to` a copy of the member `source` of `from`, which goes on bit for
// bit. If `to` has no members, it must be new. Otherwise it must have room, and the same settings
// but for gravity.
void transplant_world(const WorldState& from, std::uint32_t source, WorldState& to,
                      std::uint32_t target);

}  // namespace skerry::internal::world

// Runs the narrow phase on the pairs that need it, and hands the manifolds to the solver.
#pragma once

#include "core/world/scratch.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// After the solver has moved the bodies: collides the pairs whose manifolds it calls stale and
// those whose gap may be used up. `collide_queued` must follow.
void collide_moved(WorldState& state, Scratch& scratch);

// Collides the queued pairs, and applies all that has been found.
void collide_queued(WorldState& state, Scratch& scratch);

}  // namespace skerry::internal::world

// The engine is built without exceptions, so one that passes through `snapshot` leaves its lock
// held.
#pragma once

#include <skerry/solver.h>
#include <skerry/world.h>

namespace skerry::internal {

// For the thread whose `snapshot` has just run out of memory.
void release_snapshot_lock(const World& engine);
void release_snapshot_lock(const Solver& engine);

}  // namespace skerry::internal

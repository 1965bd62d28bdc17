// Sleeping and waking: the island graph decides, and the rows follow.
#pragma once

#include <cstdint>

#include "core/dynamics/dynamics.h"

namespace skerry::internal {

// Wakes a dynamic body's island, and restarts that body's timer. Does nothing to other bodies.
void wake(Dynamics& dynamics, std::uint32_t body);
// The same, and for every body that shares a constraint with it.
void wake_around(Dynamics& dynamics, std::uint32_t body);

// Puts a dynamic body's component to sleep, ready or not.
void force_sleep(Dynamics& dynamics, std::uint32_t body);
// Puts to sleep the components that are wholly ready.
void settle(Dynamics& dynamics);

// Moves an island's bodies and constraints to a group, or to rest.
void move_island(Dynamics& dynamics, std::uint32_t island, std::uint32_t group);

// Records that a body has begun to move.
void note_moving(Dynamics& dynamics, std::uint32_t body);
// Only puts it in the next step's list of what moved.
void list_as_moving(Dynamics& dynamics, std::uint32_t body);

}  // namespace skerry::internal

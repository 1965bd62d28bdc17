// Sleeping and waking: the island graph decides, and the rows follow.
#pragma once

#include <cstdint>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// `Dynamics` says what these three mean.
void wake(State& state, std::uint32_t body);
void wake_around(State& state, std::uint32_t body);
void force_sleep(State& state, std::uint32_t body);

// Puts to sleep the components that are wholly ready.
void settle(State& state);

// Moves an island's bodies and constraints to a group, or to rest.
void move_island(State& state, std::uint32_t island, std::uint32_t group);

// Records that a body has begun to move.
void note_moving(State& state, std::uint32_t body);
// Only puts it in the next step's list of what moved.
void list_as_moving(State& state, std::uint32_t body);

}  // namespace skerry::internal::dynamics

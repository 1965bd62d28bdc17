// Keeps shapes and their fat bounds where the bodies are.
#pragma once

#include <cstdint>

#include "core/world/scratch.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// After an edit: puts a body's shape at a pose that the solver has been given too.
void place_shape(WorldState& state, std::uint32_t body, const Pose& pose);
// Adds a placed body to the broad phase, or brings its bounds there up to date.
void insert_bounds(WorldState& state, std::uint32_t body);
void update_bounds(WorldState& state, std::uint32_t body);
// For a shape that may have grown. A side that must move goes half the bounds' size farther, since
// each move of it looks at every body along it.
void grow_bounds(WorldState& state, std::uint32_t body);
// Renews and returns its slack, and leaves its bounds as they are.
float measure_slack(WorldState& state, std::uint32_t body);

// After the solver: follows the bodies that it moved, and sweeps the fast ones.
void follow_bodies(WorldState& state, float time_step, Scratch& scratch);

}  // namespace skerry::internal::world

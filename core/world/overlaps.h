// Gives a way out to dynamic bodies whose overlap shows none.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <vector>

#include "core/contact/manifold.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// A small shift of b, for colliding two dynamic convex bodies whose centres are the same. Without
// it a crowd of them would all get one normal, and shoot out in a line.
Vec3 tie_breaking_shift(const WorldState& state, std::uint32_t a, std::uint32_t b);

// Compounds that have sunk into each other can have manifolds that push both ways. Those would
// fight for ever, and spin the bodies up. This replaces them by one, along the line of centres.
void untangle(const WorldState& state, std::uint32_t a, std::uint32_t b,
              std::vector<Manifold>& manifolds);

}  // namespace skerry::internal::world

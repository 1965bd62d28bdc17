// A speculative point stands for a whole plane. Beside a corner or a curve, that plane would stop a
// body whose path misses the shape.
#pragma once

#include <cstdint>
#include <span>

#include "core/contact/manifold.h"
#include "core/world/scratch.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// Whether bodies a and b, which have these manifolds, are about to cross the plane of one of them,
// and yet will pass each other without touching.
bool is_near_miss(const WorldState& state, const Scratch& scratch, std::uint32_t a, std::uint32_t b,
                  std::span<const Manifold> manifolds);

}  // namespace skerry::internal::world

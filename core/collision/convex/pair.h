// What goes into and comes out of the collision of any two shapes.
#pragma once

#include <skerry/math.h>
#include <skerry/settings.h>

#include <array>
#include <cstdint>

namespace skerry::internal::collision {

struct CollideSettings {
  float margin = 0;  // Points farther apart than this are left out.
  float slop = 0;
  Reduction reduction = Reduction::kSimple;
  bool keeps_parts_apart = false;  // Gives each triangle or child manifolds of its own.
};

// Hints from a pair's last collision, all zero at first. They are saved with the world, so any bits
// at all must be safe.
struct PairCache {
  std::array<std::uint32_t, 6> words{};
};

// What is proved about a pair that has no manifold: it is at least `distance` apart along `axis`
// (from a to b, in the world frame) or, if the axis is zero, in every direction.
struct Gap {
  Vec3 axis;
  float distance = 0;
};

}  // namespace skerry::internal::collision

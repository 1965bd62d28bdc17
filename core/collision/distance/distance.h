// How far apart two convex sets are, or how deeply they overlap. Everything is in a's frame, so
// for the best precision let a be the larger.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstdint>

#include "core/collision/distance/convex.h"

namespace skerry::internal::collision {

// Where the last search between the same two sets ended; all zero at first. Any bits are safe.
struct DistanceCache {
  Vec3 axis;
  std::array<std::uint8_t, 3> vertices_a{};
  std::array<std::uint8_t, 3> vertices_b{};
  std::uint16_t count = 0;
};

struct Separation {
  // Between the rounded surfaces, along the normal; negative in overlap.
  float distance = 0;
  Vec3 normal;   // From a to b, always of unit length.
  Vec3 point_a;  // On the rounded surfaces.
  Vec3 point_b;
};

// Exact while the cores are apart. Once they overlap the distance is minus the sum of the radii,
// and the normal and the points are only rough.
Separation distance(const Convex& a, const Convex& b, const Pose& b_in_a, DistanceCache& cache);

// The same while the cores are apart. In overlap, it gives the shortest move that parts the sets.
Separation signed_distance(const Convex& a, const Convex& b, const Pose& b_in_a,
                           DistanceCache& cache);

}  // namespace skerry::internal::collision

// The Minkowski difference of two cores: every point of a less every point of b. It holds the
// origin if they overlap, and its reach along a unit direction is how far b has to move that way
// to be clear of a.
#pragma once

#include <skerry/math.h>

#include <cmath>
#include <cstdint>

#include "core/collision/distance/convex.h"
#include "core/collision/distance/support.h"
#include "core/math/double3.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {

// Two sets, and the pose of b in a's frame.
struct ConvexPair {
  Convex a;
  Convex b;
  Mat3 rotation;
  Vec3 position;
};

// In doubles, because a simplex may span a floor of 100 km and still has to resolve a fraction of a
// millimetre.
struct DifferenceVertex {
  Double3 point;
  Double3 arm;  // The point of b, from b's position.
  std::uint32_t id_a;
  std::uint32_t id_b;
};

inline DifferenceVertex difference_of(const ConvexPair& pair, const CoreVertex& a,
                                      const CoreVertex& b) {
  const Double3 arm = widen(rotate(pair.rotation, b.point));
  return {widen(a.point) - widen(pair.position) - arm, arm, a.id, b.id};
}

[[gnu::always_inline]] inline DifferenceVertex difference_support(const ConvexPair& pair,
                                                                  const Double3& direction) {
  const Vec3 along = narrow(direction);
  return difference_of(pair, farthest_vertex(pair.a, along),
                       farthest_vertex(pair.b, unrotate(pair.rotation, -along)));
}

// A search on a curved surface never ends by itself. It stops at this error.
inline double curve_tolerance(const ConvexPair& pair) {
  const auto radius = [](const Convex& convex) {
    return is_curved(convex.core) ? convex.half_extents.x : 0.0f;
  };
  return 5e-7 * (radius(pair.a) + radius(pair.b));
}

// What rounding leaves uncertain about lengths near a vertex.
inline double rounding_error(const DifferenceVertex& vertex) {
  const Double3& p = vertex.point;
  return 1e-12 * (std::abs(p.x) + std::abs(p.y) + std::abs(p.z));
}

}  // namespace skerry::internal::collision

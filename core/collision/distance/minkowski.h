// The Minkowski difference A - B of two cores: every point of a less every point of b. It holds the
// origin if they overlap. Its support distance, or `reach`, along a unit direction d is h_a(d) +
// h_b(-d): how far b has to move along d to be clear of a. The least reach over all d is the
// penetration depth, or minus the distance.
#pragma once

#include <skerry/math.h>

#include <cmath>
#include <cstdint>

#include "core/base/platform.h"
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
struct MinkowskiVertex {
  Double3 point;
  Double3 arm;  // The point of b, from b's position.
  std::uint32_t id_a;
  std::uint32_t id_b;
};

inline MinkowskiVertex minkowski_vertex(const ConvexPair& pair, const CoreVertex& a,
                                        const CoreVertex& b) {
  const Double3 arm = widen(rotate(pair.rotation, b.point));
  return {widen(a.point) - widen(pair.position) - arm, arm, a.id, b.id};
}

SKERRY_ALWAYS_INLINE MinkowskiVertex minkowski_support(const ConvexPair& pair,
                                                       const Double3& direction) {
  const Vec3 along = narrow(direction);
  return minkowski_vertex(pair, support_point(pair.a, along),
                          support_point(pair.b, unrotate(pair.rotation, -along)));
}

// As a share of a curve's radius: about four float epsilons, the rounding of its support points.
inline constexpr double kCurveRounding = 5e-7;

// On a curved surface GJK converges without ever ending, so it stops at this error.
inline double curve_tolerance(const ConvexPair& pair) {
  const auto radius = [](const Convex& convex) {
    return is_curved(convex.core) ? convex.half_extents.x : 0.0f;
  };
  return kCurveRounding * (radius(pair.a) + radius(pair.b));
}

// As a share of a vertex's coordinates: some thousands of double epsilons, for a chain of cross
// products.
inline constexpr double kDoubleRounding = 1e-12;

// What rounding leaves uncertain about lengths near a vertex.
inline double rounding_error(const MinkowskiVertex& vertex) {
  const Double3& p = vertex.point;
  return kDoubleRounding * (std::abs(p.x) + std::abs(p.y) + std::abs(p.z));
}

}  // namespace skerry::internal::collision

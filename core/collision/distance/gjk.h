// GJK, and EPA where that is needed, with the short cuts that contact can afford. distance.h is the
// plain interface.
#pragma once

#include <skerry/math.h>

#include <limits>

#include "core/collision/distance/distance.h"
#include "core/collision/distance/minkowski.h"

namespace skerry::internal::collision {

// Between the cores: the radii are left out.
struct GjkResult {
  Vec3 normal;
  float distance = 0;
  Vec3 arm;  // The point of b, from b's position and along a's axes.
};

struct GjkLimits {
  // Beyond this, a distance may be a mere lower bound along the normal, without a point.
  float far = std::numeric_limits<float>::infinity();
  // Up to this depth, the best direction near the cached one will do.
  float shallow = 0;
  float precision = 0;  // The error allowed in a distance.
};

// Overlapping cores give a distance of zero.
GjkResult gjk_distance(const ConvexPair& pair, const GjkLimits& limits, DistanceCache& cache);

// Overlapping cores give minus their depth. The cache is left with the vertices of the two points.
GjkResult gjk_signed_distance(const ConvexPair& pair, const GjkLimits& limits,
                              DistanceCache& cache);

}  // namespace skerry::internal::collision

// GJK, and EPA where that is needed, with the short cuts that contact can afford. distance.h is the
// plain interface.
#pragma once

#include <skerry/math.h>

#include <limits>

#include "core/collision/distance/difference.h"
#include "core/collision/distance/distance.h"

namespace skerry::internal::collision {

// Between the cores: the radii are left out.
struct Closest {
  Vec3 normal;
  float distance = 0;
  Vec3 arm;  // The point of b, from b's position and along a's axes.
};

struct SearchLimits {
  // Beyond this, a distance may be a mere lower bound along the normal, without a point.
  float far = std::numeric_limits<float>::infinity();
  // Up to this depth, the best direction near the cached one will do.
  float shallow = 0;
  float precision = 0;  // The error allowed in a distance.
};

// Overlapping cores give a distance of zero.
Closest find_closest(const ConvexPair& pair, const SearchLimits& limits, DistanceCache& cache);

// Overlapping cores give minus their depth. The cache is left with the vertices of the two points.
Closest find_closest_or_deepest(const ConvexPair& pair, const SearchLimits& limits,
                                DistanceCache& cache);

}  // namespace skerry::internal::collision

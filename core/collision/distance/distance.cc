#include "core/collision/distance/distance.h"

#include "core/collision/distance/gjk.h"

namespace skerry::internal::collision {
namespace {

Separation add_radii(const ConvexPair& pair, const GjkResult& closest) {
  const Vec3 core_b = pair.position + closest.arm;
  return {.distance = closest.distance - (pair.a.radius + pair.b.radius),
          .normal = closest.normal,
          .point_a = core_b - (closest.distance - pair.a.radius) * closest.normal,
          .point_b = core_b - pair.b.radius * closest.normal};
}

}  // namespace

Separation distance(const Convex& a, const Convex& b, const Pose& b_in_a, DistanceCache& cache) {
  const ConvexPair pair{a, b, to_matrix(b_in_a.rotation), b_in_a.position};
  return add_radii(pair, gjk_distance(pair, {}, cache));
}

Separation signed_distance(const Convex& a, const Convex& b, const Pose& b_in_a,
                           DistanceCache& cache) {
  const ConvexPair pair{a, b, to_matrix(b_in_a.rotation), b_in_a.position};
  return add_radii(pair, gjk_signed_distance(pair, {}, cache));
}

}  // namespace skerry::internal::collision

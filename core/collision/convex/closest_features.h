// The closest features of two cores, or the deepest in overlap, and the support set of each there.
#pragma once

#include <skerry/math.h>

#include <cstdint>

#include "core/collision/convex/contact_pair.h"
#include "core/collision/convex/support_set.h"
#include "core/collision/distance/distance.h"
#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// Beyond the margin only the normal and the point's separation, a lower bound, are set.
struct ClosestFeatures {
  Vec3 normal;
  ManifoldPoint point;
  VertexSet near_a = VertexSet::many();
  VertexSet near_b = VertexSet::many();
};

// `shallow` is as in GjkLimits.
ClosestFeatures find_closest_features(const ContactPair& pair, float shallow, DistanceCache& cache);

}  // namespace skerry::internal::collision

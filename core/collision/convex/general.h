// Contact between any two convex sets: GJK or EPA finds the normal, and clipping finds the points.
// Every pair without a closed form comes here.
#pragma once

#include <skerry/math.h>

#include <cstdint>

#include "core/collision/convex/contact_pair.h"
#include "core/collision/convex/patch.h"
#include "core/collision/distance/distance.h"

namespace skerry::internal::collision {

// What the words of a PairCache mean.
struct ContactCache {
  DistanceCache search;
  std::uint32_t choice = 0;  // The face or axis that won last time, which wins a near tie again.
};

// Values of ContactCache::choice.
inline constexpr std::uint32_t kFaceOfA = 1;
inline constexpr std::uint32_t kFaceOfB = 2;
inline constexpr std::uint32_t kCrossedEdges = 3;

struct ContactAxis {
  Vec3 normal;
  float separation = 0;  // A lower bound, if there are no points.
};

// Adds points unless the separation is beyond the margin. `shallow` is as in GjkLimits.
ContactAxis collide_general(const ContactPair& pair, float shallow, ContactCache& cache,
                            CandidatePatch& patch);

}  // namespace skerry::internal::collision

// A pair as the general routines see it. Vectors are along a's axes, and the points that come out
// are measured from b's position. With the larger shape as a, nothing large is ever rotated, and
// nothing small is measured from far away.
#pragma once

#include <skerry/math.h>

#include "core/collision/convex/pair.h"
#include "core/collision/distance/minkowski.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

struct ContactPair : ConvexPair {
  // Outer radii.
  float size_a = 0;
  float size_b = 0;
  float margin = 0;
  float slop = 0;
  // Depths that differ by less than this are as good as each other.
  float tolerance = 0;
};

inline bool is_curved(const ContactPair& pair) {
  return is_curved(pair.a.core) || is_curved(pair.b.core);
}

// The tolerance as a share of the slop: 0.5 mm by default, too little for the solver to act on.
inline constexpr float kToleranceOfSlop = 0.1f;
// Its limit as a share of the smaller shape's outer radius, so that tiny shapes keep their form.
inline constexpr float kToleranceOfSize = 0.005f;

inline float contact_tolerance(const CollideSettings& settings, float size) {
  return min(kToleranceOfSlop * settings.slop, kToleranceOfSize * size);
}

// The depth of a support set. A vertex that is b behind the support point is separation + b from
// the other shape, so it is within the margin if b <= margin - separation. On the larger shape only
// about other_size of an edge that is own_size long faces the partner, so the band grows by that
// ratio.
inline float support_band(float margin, float separation, float own_size, float other_size) {
  return (margin - separation) * max(1.0f, own_size / other_size);
}

// Edges within 5.7° of parallel touch along a line, which needs two points.
inline constexpr float kCrossingCosineSquared = 0.99f;
// As a share of the thinner shape's inner radius. Up to this depth its centre is well outside the
// other, so the way that it came in is still a way out.
inline constexpr float kShallowOfInnerRadius = 0.5f;
// In margins. A pair with a wider gap is far: its cache keeps only a separating axis.
inline constexpr float kFarMargins = 2;

}  // namespace skerry::internal::collision

// A pair as the general routines see it. Vectors are along a's axes, and the points that come out
// are measured from b's position. With the larger shape as a, nothing large is ever rotated, and
// nothing small is measured from far away.
#pragma once

#include <skerry/math.h>

#include "core/collision/convex/pair.h"
#include "core/collision/distance/difference.h"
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

inline float contact_tolerance(const CollideSettings& settings, float size) {
  return min(0.1f * settings.slop, 0.005f * size);
}

// How far behind a shape's foremost vertex another can be and still matter. On a shape that is
// larger than its partner, a distant vertex stands for the nearer parts of its edges.
inline float bearing_band(float margin, float separation, float own_size, float other_size) {
  return (margin - separation) * max(1.0f, own_size / other_size);
}

}  // namespace skerry::internal::collision

// Boxes along the axes. They are closed: boxes that only touch overlap.
#pragma once

#include <skerry/math.h>

#include <limits>

#include "core/math/rotation.h"
#include "core/math/vector.h"

namespace skerry::internal::inline math {

// Overlaps nothing, and vanishes in a merge.
inline constexpr Bounds kEmptyBounds{splat(std::numeric_limits<float>::max()),
                                     splat(-std::numeric_limits<float>::max())};

constexpr Vec3 center(const Bounds& b) { return 0.5f * (b.min + b.max); }
constexpr Vec3 half_extents(const Bounds& b) { return 0.5f * (b.max - b.min); }
constexpr Bounds merge(const Bounds& a, const Bounds& b) {
  return {min(a.min, b.min), max(a.max, b.max)};
}
constexpr Bounds merge(const Bounds& b, Vec3 point) { return merge(b, Bounds{point, point}); }
constexpr Bounds inflate(const Bounds& b, float margin) {
  return {b.min - splat(margin), b.max + splat(margin)};
}
constexpr Bounds extrude(const Bounds& b, Vec3 translation) {
  return {b.min + min(translation, Vec3{}), b.max + max(translation, Vec3{})};
}

constexpr bool overlaps(const Bounds& a, const Bounds& b) {
  return largest(max(a.min - b.max, b.min - a.max)) <= 0;
}

// Whether they overlap, but with no depth.
constexpr bool grazes(const Bounds& a, const Bounds& b) {
  return largest(max(a.min - b.max, b.min - a.max)) == 0;
}
constexpr Bounds shifted(const Bounds& b, Vec3 origin) { return {b.min - origin, b.max - origin}; }
// How far `inner` can move in any direction and stay inside. Negative if it sticks out.
constexpr float clearance(const Bounds& outer, const Bounds& inner) {
  return smallest(min(inner.min - outer.min, outer.max - inner.max));
}

inline Bounds to_world(const Pose& frame, const Bounds& b) {
  const Mat3 m = to_matrix(frame.rotation);
  const Vec3 middle = frame.position + rotate(m, center(b));
  const Vec3 half = rotate(Mat3{abs(m.x), abs(m.y), abs(m.z)}, half_extents(b));
  return {middle - half, middle + half};
}

}  // namespace skerry::internal::inline math

// Short ways to write the shapes, axes and rotations that tests use most.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <array>
#include <cmath>
#include <vector>

#include "core/math/vector.h"

namespace skerry::internal::inline test_support {

inline constexpr Vec3 kX{1, 0, 0};
inline constexpr Vec3 kY{0, 1, 0};
inline constexpr Vec3 kZ{0, 0, 1};

inline Quat turn_about(Vec3 axis, float angle) {
  const Vec3 part = std::sin(angle / 2) * normalized(axis);
  return {part.x, part.y, part.z, std::cos(angle / 2)};
}

// By default, each is one unit across.
inline Shape ball(float radius = 0.5f) { return Shape::sphere(radius).value(); }
inline Shape box(Vec3 half_extents = splat(0.5f)) { return Shape::box(half_extents).value(); }
inline Shape box(float half_x, float half_y, float half_z) { return box({half_x, half_y, half_z}); }

// The same shape, with its centre of mass away from its frame's origin.
inline Shape shifted(const Shape& shape, Vec3 offset) {
  return Shape::compound(std::array{ChildShape{shape, offset}}).value();
}

// The corners of a regular prism about Y. One edge lies on the side of +X.
inline std::vector<Vec3> prism_points(int sides, float radius, float half_height) {
  std::vector<Vec3> points;
  for (int i = 0; i < sides; ++i) {
    const float angle = 2 * kPi * i / sides;
    for (const float y : {-half_height, half_height}) {
      points.push_back({radius * std::cos(angle), y, radius * std::sin(angle)});
    }
  }
  return points;
}

inline Shape prism(int sides, float radius, float half_height) {
  return Shape::hull(prism_points(sides, radius, half_height)).value();
}

}  // namespace skerry::internal::inline test_support

#include "core/testing/convex_case_decoder.h"

#include <cmath>
#include <vector>

#include "core/math/rotation.h"

namespace skerry::internal::inline test_support {

using namespace collision;

Vec3 ConvexCaseDecoder::direction() {
  const Vec3 v =
      pick<Vec3>({{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {1, 1, 0}, {1, -1, 1}, vector(), vector()});
  return v == Vec3{} ? Vec3{0, -1, 0} : normalized(v);
}

Quat ConvexCaseDecoder::rotation() {
  const auto about = [](Vec3 axis, float angle) {
    const Vec3 v = std::sin(angle / 2) * axis;
    return Quat{v.x, v.y, v.z, std::cos(angle / 2)};
  };
  const Vec3 axis = direction();
  const Quat turn =
      about(axis, pick({0.0f, kPi / 2, kPi / 4, kPi, 3 * signed_unit(), 3 * signed_unit()}));
  const Vec3 tilt_axis = direction();
  return normalized(turn * about(tilt_axis, pick({0.0f, 0.0f, 1e-6f, 1e-4f, 3e-3f, 0.03f, 1.0f})));
}

float ConvexCaseDecoder::size() {
  return pick({0.5f, 0.5f, 0.25f, 0.03f, 2.0f, 0.55f + 0.5f * signed_unit()});
}

Shape ConvexCaseDecoder::hull() {
  const Vec3 half{size(), size(), size()};
  const Vec3 center = pick({Vec3{}, vector()});
  const int kind = byte() % 3;
  const int count = pick({4, 5, 8, 12});
  std::vector<Vec3> points;
  for (int i = 0; i < count; ++i) {
    if (kind == 0) {  // A prism.
      const float angle = kPi * static_cast<float>(2 * i + 1) / static_cast<float>(count);
      for (const float y : {-1.0f, 1.0f}) points.push_back({std::cos(angle), y, std::sin(angle)});
    } else {
      points.push_back(kind == 1 ? vector() : direction());
    }
  }
  for (Vec3& point : points) point = center + scale(half, point);
  const Result<Shape> made = Shape::hull(points);
  return made.ok() ? made.value() : Shape::box(half).value();
}

Shape ConvexCaseDecoder::shape() {
  const int kind = byte() % 16;
  if (kind >= 11) return hull();
  const Vec3 half = pick({1.0f, 1.0f, 1.0f, 0.02f}) * Vec3{size(), size(), size()};
  if (kind < 1) return Shape::sphere(half.x).value();
  if (kind < 4) return Shape::capsule(half.x, half.y).value();
  if (kind == 6 && half.x == 2) return Shape::cylinder(10, half.y).value();
  if (kind < 7) return Shape::cylinder(half.x, half.y).value();
  return Shape::box(kind < 10 ? half : Vec3{40, half.y, 40}).value();
}

TriangleCorners ConvexCaseDecoder::triangle() {
  const float width = pick({1.0f, 0.04f, 20.0f, size()});
  const float height = pick({1.0f, 1.0f, 1e-3f, 1.1f + signed_unit()});
  const float skew = pick({0.0f, 0.5f, 2 * signed_unit()});
  return {Vec3{}, Vec3{skew * width, 0, height * width}, Vec3{width, 0, 0}};
}

}  // namespace skerry::internal::inline test_support

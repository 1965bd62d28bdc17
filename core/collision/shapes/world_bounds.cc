#include <cmath>

#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/bounds.h"
#include "core/math/float4.h"

namespace skerry::internal::collision {
namespace {

Bounds around(Vec3 middle, Vec3 reach) { return {middle - reach, middle + reach}; }

// A unit disc reaches along an axis by the sine of the angle between that axis and its normal.
Vec3 cylinder_reach(const ShapeData& cylinder, Vec3 axis) {
  const Vec3 squares = scale(axis, axis);
  const Vec3 sines{std::sqrt(squares.y + squares.z), std::sqrt(squares.x + squares.z),
                   std::sqrt(squares.x + squares.y)};
  return cylinder.half_height * abs(axis) + cylinder.radius * sines;
}

// The least and the greatest coordinate along one axis, in each lane.
struct Span4 {
  Float4 low = splat4(kEmptyBounds.min.x);
  Float4 high = splat4(kEmptyBounds.max.x);

  void include(Float4 coordinates) {
    low = min(low, coordinates);
    high = max(high, coordinates);
  }
  [[nodiscard]] float least() const { return min(min(low[0], low[1]), min(low[2], low[3])); }
  [[nodiscard]] float most() const { return max(max(high[0], high[1]), max(high[2], high[3])); }
};

Bounds hull_bounds(const Hull& hull, const Pose& pose) {
  const Mat3 rows = to_matrix(conjugate(pose.rotation));
  Span4 x;
  Span4 y;
  Span4 z;
  for (std::size_t first = 0; first < hull.vertices.size(); first += 4) {
    x.include(hull.vertex_lanes.dot4(first, rows.x));
    y.include(hull.vertex_lanes.dot4(first, rows.y));
    z.include(hull.vertex_lanes.dot4(first, rows.z));
  }
  return {pose.position + Vec3{x.least(), y.least(), z.least()},
          pose.position + Vec3{x.most(), y.most(), z.most()}};
}

// The turned box and the outer sphere both hold the shape, so their intersection does.
Bounds loose_bounds(const ShapeData& shape, const Pose& pose) {
  const Bounds box = to_world(pose, shape.bounds);
  const Bounds ball = around(to_world(pose, shape.mass.center), splat(shape.outer_radius));
  return {max(box.min, ball.min), min(box.max, ball.max)};
}

}  // namespace

Bounds world_bounds(const PlacedShape& placed) {
  const ShapeData& shape = *placed.shape;
  const Pose& pose = placed.pose;
  switch (shape.type) {
    case ShapeType::kSphere:
      return around(pose.position, splat(shape.radius));
    case ShapeType::kCapsule:
      return around(pose.position,
                    shape.half_height * abs(to_matrix(pose.rotation).y) + splat(shape.radius));
    case ShapeType::kBox: {
      const Mat3 m = to_matrix(pose.rotation);
      return around(pose.position, rotate(Mat3{abs(m.x), abs(m.y), abs(m.z)}, shape.half_extents));
    }
    case ShapeType::kCylinder:
      return around(pose.position, cylinder_reach(shape, to_matrix(pose.rotation).y));
    case ShapeType::kHull:
      return hull_bounds(*shape.hull, pose);
    case ShapeType::kCompound:
    case ShapeType::kMesh:
    case ShapeType::kHeightField:
      break;
  }
  return loose_bounds(shape, pose);
}

}  // namespace skerry::internal::collision

#include "core/testing/implicit_shapes.h"

#include <algorithm>
#include <cmath>

#include "core/collision/shapes/hull.h"
#include "core/math/rotation.h"

namespace skerry::internal::inline test_support {

using namespace internal;
using namespace collision;

namespace {

ImplicitPoint along(ImplicitPoint p, double t, Vec3 v) {
  return {p[0] + t * v.x, p[1] + t * v.y, p[2] + t * v.z};
}
double project(ImplicitPoint p, Vec3 v) { return p[0] * v.x + p[1] * v.y + p[2] * v.z; }

using Event = std::array<double, 4>;  // A point and a fraction.

// Whether a convex function is anywhere below `goal`, by the ellipsoid method.
template <class Function>
bool reaches(const Function& function, double goal) {
  Event center{0, 0, 0, 0.5};
  std::array<Event, 4> axes{{{40, 0, 0, 0}, {0, 40, 0, 0}, {0, 0, 40, 0}, {0, 0, 0, 1}}};
  for (int iteration = 0; iteration < 1500; ++iteration) {
    const double value = function(center);
    if (value < goal) return true;
    Event slope{};  // Along the ellipsoid's axes.
    for (int i = 0; i < 4; ++i) {
      Event nudged = center;
      nudged[i] += 1e-9;
      const double rate = (function(nudged) - value) / 1e-9;
      for (int k = 0; k < 4; ++k) slope[k] += rate * axes[k][i];
    }
    const double drop = std::hypot(std::hypot(slope[0], slope[1]), std::hypot(slope[2], slope[3]));
    if (value - drop >= goal) return false;
    for (int i = 0; i < 4; ++i) {
      double uphill = 0;
      for (int k = 0; k < 4; ++k) uphill += axes[k][i] * slope[k] / drop;
      center[i] -= uphill / 5;
      const double widen = 4 / std::sqrt(15.0);
      for (int k = 0; k < 4; ++k) {
        axes[k][i] = widen * axes[k][i] + (0.8 - widen) * uphill * slope[k] / drop;
      }
    }
  }
  return false;
}

}  // namespace

ImplicitPiece::ImplicitPiece(const ShapeGeometry& convex, const Pose& pose)
    : type_(convex.type),
      radius_(convex.radius),
      half_height_(convex.half_height),
      half_extents_(convex.half_extents),
      pose_(pose) {
  for (const auto [a, b, c] : convex.triangles) {
    const std::vector<Vec3>& v = convex.vertices;
    add_plane(v[a], cross(v[b] - v[a], v[c] - v[a]));
  }
}

ImplicitPiece::ImplicitPiece(const std::array<Vec3, 3>& triangle)
    : front_(normalized(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]))) {
  add_plane(triangle[0], front_);
  add_plane(triangle[0], -front_);
  for (int i = 0; i < 3; ++i) {
    add_plane(triangle[i], cross(triangle[(i + 1) % 3] - triangle[i], front_));
  }
}

void ImplicitPiece::add_plane(Vec3 point, Vec3 normal) {
  const Vec3 n = normalized(normal);
  planes_.push_back({n.x, n.y, n.z, project({point.x, point.y, point.z}, n)});
}

double ImplicitPiece::value(ImplicitPoint point) const {
  const Mat3 frame = to_matrix(pose_.rotation);
  const ImplicitPoint offset = along(point, -1, pose_.position);
  const double x = project(offset, frame.x);
  const double y = project(offset, frame.y);
  const double z = project(offset, frame.z);
  const double beyond = std::abs(y) - half_height_;
  switch (type_) {
    case ShapeType::kSphere:
    case ShapeType::kCapsule:
      return std::sqrt(x * x + z * z + (beyond > 0 ? beyond * beyond : 0)) - radius_;
    case ShapeType::kCylinder:
      return std::max(std::sqrt(x * x + z * z) - radius_, beyond);
    case ShapeType::kBox:
      return std::max({std::abs(x) - half_extents_.x, std::abs(y) - half_extents_.y,
                       std::abs(z) - half_extents_.z});
    default:
      double most = -1e30;
      for (const auto& p : planes_) most = std::max(most, p[0] * x + p[1] * y + p[2] * z - p[3]);
      return most;
  }
}

std::vector<ImplicitPiece> pieces_of(const Shape& shape, const Pose& pose) {
  const ShapeGeometry geometry = shape.geometry();
  if (is_convex(geometry.type)) return {ImplicitPiece(geometry, pose)};
  std::vector<ImplicitPiece> pieces;
  pieces.reserve(geometry.children.size() + geometry.triangles.size());
  for (const ChildShape& child : geometry.children) {
    pieces.emplace_back(child.shape.geometry(),
                        to_world(pose, Pose{child.position, child.rotation}));
  }
  const auto corner = [&](std::uint32_t i) { return to_world(pose, geometry.vertices[i]); };
  for (const auto [a, b, c] : geometry.triangles) {
    pieces.emplace_back(std::array{corner(a), corner(b), corner(c)});
  }
  return pieces;
}

double least_value(const ImplicitPiece& piece, Vec3 origin, Vec3 translation) {
  const auto at = [&](double t) {
    return piece.value(along({origin.x, origin.y, origin.z}, t, translation));
  };
  double low = 0;
  double high = 1;
  while (high - low > 1e-13) {
    const double third = (high - low) / 3;
    if (at(low + third) < at(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return at(low);
}

bool ever_meet(const ImplicitPiece& mover, Vec3 translation, const ImplicitPiece& target,
               double margin) {
  const auto outside = [&](const Event& event) {
    const ImplicitPoint point{event[0], event[1], event[2]};
    return std::max({target.value(point),
                     mover.value(along(point, -event[3], translation)) - margin,
                     std::abs(event[3] - 0.5) - 0.5});
  };
  return reaches(outside, 0.05 * std::abs(margin));
}

Shape RandomShapes::convex() {
  const Vec3 size = abs(vector(0.9f)) + splat(0.05f);
  switch (below(5)) {
    case 0:
      return Shape::sphere(size.x).value();
    case 1:
      return Shape::capsule(0.5f * size.x, size.y).value();
    case 2:
      return Shape::box(size).value();
    case 3:
      return Shape::cylinder(size.x, size.y).value();
    default:
      return hull();
  }
}

// No faces are merged, since the triangles that the oracle reads would then only be near them.
Shape RandomShapes::hull() {
  for (;;) {
    const Vec3 middle = vector(0.5f);
    std::vector<Vec3> points(8 + below(12));
    for (Vec3& p : points) p = middle + normalized(vector(1));
    Shape shape = Shape::hull(points).value();
    if (place(shape).shape->hull->planes.size() == 2 * points.size() - 4) return shape;
  }
}

Shape RandomShapes::solid() {
  if (below(5) != 0) return convex();
  std::vector<ChildShape> children(1 + below(3));
  for (ChildShape& child : children) child = {convex(), vector(1), orientation()};
  return Shape::compound(children).value();
}

Shape RandomShapes::any() {
  if (below(4) != 0) return solid();
  if (below(2) == 0) {
    std::array<float, 9> heights{};
    for (float& height : heights) height = between(-0.5f, 0.5f);
    return Shape::height_field(heights, 3, 3, 1.5f).value();
  }
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  for (std::uint32_t i = 0; i < 18; i += 3) {
    const Pose frame = pose(1);
    for (const Vec3 corner : {Vec3{-1, 0, 1}, Vec3{1, 0, 1}, Vec3{0, 0, -1}}) {
      vertices.push_back(to_world(frame, corner + vector(0.3f)));
    }
    triangles.push_back({i, i + 1, i + 2});
  }
  return Shape::mesh(vertices, triangles).value();
}

}  // namespace skerry::internal::inline test_support

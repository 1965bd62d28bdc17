// A convex shape is the set where f(x) ≤ 0 for each of its faces, flat or curved. A point that is
// in it at only one of two poses has, at the other, f(x) > 0 for some face that has moved. So a box
// holds no such point if either
// - it is outside the shape at both poses, or
// - it is behind each face that has moved, at both poses.
// A face that slides within itself has not moved. That spares all that lies across the bottom of a
// sensor which slides or turns on a floor.
#include "core/world/sensor_border.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/collision/narrowphase/pieces.h"
#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/hull_shape.h"
#include "core/math/bounds.h"
#include "core/math/rotation.h"
#include "core/math/vector.h"

namespace skerry::internal::world {
namespace {

using collision::PlacedShape;

// As a share of the largest coordinate: some tens of units in the last place.
constexpr float kRounding = 4e-6f;
// As a share of a hull's diagonal: the most that a merged face's vertices lie below its plane.
constexpr float kMaxSag = 2.1f * static_cast<float>(collision::kHullToleranceOfSize);

float largest_coordinate(const Bounds& bounds) {
  return largest(max(abs(bounds.min), abs(bounds.max)));
}

float max_sag(const ShapeData& shape) {
  return shape.type == ShapeType::kBox ? 0 : kMaxSag * length(shape.bounds.max - shape.bounds.min);
}

bool is_flat(const ShapeData& shape, std::size_t face) {
  const collision::Hull& hull = *shape.hull;
  const auto& [normal, offset] = hull.planes[face];
  const float lowest = offset - 0.25f * kRounding * largest_coordinate(shape.bounds);
  return std::ranges::all_of(hull.face_vertices(face), [&](std::uint8_t vertex) {
    return dot(normal, hull.vertices[vertex]) >= lowest;
  });
}

// A box of the world as a shape sees it, within a box along the shape's own axes.
struct LocalBox {
  LocalBox(const Pose& pose, const Bounds& bounds) : axes(to_matrix(pose.rotation)) {
    middle = unrotate(axes, center(bounds) - pose.position);
    half = unrotate(Mat3{abs(axes.x), abs(axes.y), abs(axes.z)}, half_extents(bounds));
  }

  [[nodiscard]] Bounds bounds() const { return {middle - half, middle + half}; }
  // On each axis, the least and the greatest distance from zero.
  [[nodiscard]] Vec3 nearest() const { return max(abs(middle) - half, Vec3{}); }
  [[nodiscard]] Vec3 farthest() const { return abs(middle) + half; }
  [[nodiscard]] float lowest(Vec3 normal) const {
    return dot(normal, middle) - dot(abs(normal), half);
  }
  [[nodiscard]] float highest(Vec3 normal) const {
    return dot(normal, middle) + dot(abs(normal), half);
  }

  Mat3 axes;  // The shape's.
  Vec3 middle;
  Vec3 half;
};

// These two take a point with no negative coordinate.
float distance_from_axis(Vec3 point) { return length(Vec3{point.x, 0, point.z}); }
float distance_from_core(const ShapeData& swept_sphere, Vec3 point) {
  return length(Vec3{point.x, max(point.y - swept_sphere.half_height, 0), point.z});
}

bool is_outside(const ShapeData& shape, const LocalBox& box) {
  if (!overlaps(shape.bounds, box.bounds())) return true;
  switch (shape.type) {
    case ShapeType::kSphere:
    case ShapeType::kCapsule:
      return distance_from_core(shape, box.nearest()) > shape.radius;
    case ShapeType::kCylinder:
      return distance_from_axis(box.nearest()) > shape.radius;
    case ShapeType::kHull:
      return std::ranges::any_of(shape.hull->planes, [&](const collision::HullPlane& plane) {
        return box.lowest(plane.normal) > plane.offset;
      });
    case ShapeType::kBox:
    case ShapeType::kCompound:
    case ShapeType::kMesh:
    case ShapeType::kHeightField:
      break;
  }
  return false;
}

bool may_meet_convex(const ShapeData& shape, const Pose& from, const Pose& to,
                     const Bounds& bounds) {
  const LocalBox before(from, bounds);
  const LocalBox after(to, bounds);
  if (is_outside(shape, before) && is_outside(shape, after)) return false;

  const Vec3 shift = to.position - from.position;
  const auto plane_moves = [&](Vec3 normal) {
    const Vec3 was = rotate(before.axes, normal);
    return was != rotate(after.axes, normal) || dot(was, shift) != 0;
  };
  const auto passes_plane = [&](Vec3 normal, float offset) {
    return max(before.highest(normal), after.highest(normal)) >= offset;
  };
  const bool axis_turns = before.axes.y != after.axes.y;
  const Vec3 far_before = before.farthest();
  const Vec3 far_after = after.farthest();
  switch (shape.type) {
    case ShapeType::kSphere:
    case ShapeType::kCapsule:
      return (shift != Vec3{} || (shape.half_height > 0 && axis_turns)) &&
             max(distance_from_core(shape, far_before), distance_from_core(shape, far_after)) >=
                 shape.radius;
    case ShapeType::kCylinder:
      if (max(far_before.y, far_after.y) >= shape.half_height && plane_moves({0, 1, 0}))
        return true;
      return (axis_turns || cross(before.axes.y, shift) != Vec3{}) &&
             max(distance_from_axis(far_before), distance_from_axis(far_after)) >= shape.radius;
    case ShapeType::kBox:
    case ShapeType::kHull: {
      const float sag = max_sag(shape);
      for (std::size_t face = 0; face < shape.hull->planes.size(); ++face) {
        const auto& [normal, offset] = shape.hull->planes[face];
        if (!passes_plane(normal, offset - sag)) continue;
        if (plane_moves(normal) || (sag > 0 && !is_flat(shape, face))) return true;
      }
      return false;
    }
    case ShapeType::kCompound:
    case ShapeType::kMesh:
    case ShapeType::kHeightField:
      break;  // Not convex.
  }
  return true;
}

// The least distance from a point to the outside of a convex shape, or less. Negative outside.
float depth_in_convex(const PlacedShape& placed, Vec3 world_point) {
  const ShapeData& shape = *placed.shape;
  const Vec3 point = to_local(placed.pose, world_point);
  switch (shape.type) {
    case ShapeType::kSphere:
    case ShapeType::kCapsule:
      return shape.radius - distance_from_core(shape, abs(point));
    case ShapeType::kCylinder:
      return min(shape.radius - distance_from_axis(abs(point)),
                 shape.half_height - std::abs(point.y));
    case ShapeType::kBox:
      return smallest(shape.half_extents - abs(point));
    case ShapeType::kHull: {
      float depth = shape.outer_radius;
      for (const auto& [normal, offset] : shape.hull->planes) {
        depth = min(depth, offset - dot(normal, point));
      }
      return depth - max_sag(shape);
    }
    case ShapeType::kCompound:
    case ShapeType::kMesh:
    case ShapeType::kHeightField:
      break;  // Not convex.
  }
  return 0;
}

}  // namespace

BorderShift::BorderShift(const ShapeData& shape, const Pose& from, const Pose& to)
    : shape_(shape),
      from_(from),
      to_(to),
      rounding_(kRounding * (largest(max(abs(from.position), abs(to.position))) +
                             largest_coordinate(shape.bounds))),
      reach_(inflate(merge(to_world(from, shape.bounds), to_world(to, shape.bounds)), rounding_)) {}

bool BorderShift::test(const Bounds& bounds, float margin) const {
  if (!overlaps(bounds, reach_)) return false;
  // Clipped, even the ground has coordinates no larger than the sensor's, and no more rounding.
  const Bounds box = inflate({max(bounds.min, reach_.min), min(bounds.max, reach_.max)}, margin);
  if (collision::is_convex(shape_.type)) return may_meet_convex(shape_, from_, to_, box);

  const Bounds before = LocalBox(from_, box).bounds();
  const Bounds after = LocalBox(to_, box).bounds();
  if (collision::is_surface(shape_.type)) {
    return collision::has_piece_in(shape_, before) || collision::has_piece_in(shape_, after);
  }
  bool found = false;
  visit_overlaps(shape_.compound->bvh, merge(before, after), [&](std::uint32_t index) {
    const collision::CompoundChild& child = shape_.compound->children[index];
    found = may_meet_convex(ShapeAccess::data(child.shape), to_world(from_, child.pose),
                            to_world(to_, child.pose), box);
    return !found;
  });
  return found;
}

// The centre of a convex piece lies in it, and moves no farther than its surface does.
float overlap_allowance(const PlacedShape& sensor, const PlacedShape& body) {
  if (collision::is_surface(sensor.shape->type) || collision::is_surface(body.shape->type))
    return 0;
  const PlacedShape piece = collision::is_convex(body.shape->type)
                                ? body
                                : place_child(body.pose, body.shape->compound->children[0]);
  const Vec3 point = to_world(piece.pose, piece.shape->mass.center);
  float depth = 0;
  if (collision::is_convex(sensor.shape->type)) {
    depth = depth_in_convex(sensor, point);
  } else {
    const collision::Compound& compound = *sensor.shape->compound;
    const Vec3 local = to_local(sensor.pose, point);
    visit_overlaps(compound.bvh, {local, local}, [&](std::uint32_t child) {
      depth =
          max(depth, depth_in_convex(place_child(sensor.pose, compound.children[child]), point));
    });
  }
  const float scale = largest(abs(point)) + largest_coordinate(sensor.shape->bounds);
  return max(depth - kRounding * scale, 0);
}

}  // namespace skerry::internal::world

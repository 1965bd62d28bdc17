// A light view of a convex set: a core, grown by a rounding radius.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstdint>

#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

// Counter-clockwise seen from the front.
using TriangleCorners = std::array<Vec3, 3>;

enum class Core : std::uint8_t { kPoint, kSegment, kTriangle, kBox, kCylinder, kHull };

// Whether the core is no polytope. Its vertex ids then only sample its surface, so features cannot
// be told by them, and GJK must stop at a tolerance. `half_extents.x` is its radius of curvature.
constexpr bool is_curved(Core core) {
  switch (core) {
    case Core::kCylinder:
      return true;
    case Core::kPoint:
    case Core::kSegment:
    case Core::kTriangle:
    case Core::kBox:
    case Core::kHull:
      break;
  }
  return false;
}

// It must not outlive the shape or the corners that it views. The default is a point at the origin.
struct Convex {
  Core core = Core::kPoint;
  float radius = 0;
  Vec3 half_extents;           // Of a segment (along Y), box or cylinder.
  const Hull* hull = nullptr;  // Of a hull or box.
  const TriangleCorners* corners = nullptr;
};

inline Convex convex_of(const ShapeData& shape) {
  switch (shape.type) {
    case ShapeType::kSphere:
      return {Core::kPoint, shape.radius};
    case ShapeType::kCapsule:
      return {Core::kSegment, shape.radius, {0, shape.half_height, 0}};
    case ShapeType::kBox:
      return {Core::kBox, 0, shape.half_extents, shape.hull.get()};
    case ShapeType::kCylinder:
      return {Core::kCylinder, 0, {shape.radius, shape.half_height, shape.radius}};
    case ShapeType::kHull:
      return {.core = Core::kHull, .hull = shape.hull.get()};
    case ShapeType::kCompound:
    case ShapeType::kMesh:
    case ShapeType::kHeightField:
      break;  // Not convex.
  }
  return {};
}

inline Convex convex_of(const TriangleCorners& corners) {
  return {.core = Core::kTriangle, .corners = &corners};
}
Convex convex_of(TriangleCorners&&) = delete;

// The point of the core that is farthest along a direction of any length. The radius is left out.
Vec3 support(const Convex& convex, Vec3 direction);

}  // namespace skerry::internal::collision

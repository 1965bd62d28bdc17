// Support mappings: a core's farthest point along a direction. Each vertex has an id of one byte,
// by which a cache can name it.
#pragma once

#include <skerry/math.h>

#include <cmath>
#include <cstdint>

#include "core/base/platform.h"
#include "core/collision/distance/convex.h"
#include "core/collision/shapes/hull.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

struct CoreVertex {
  Vec3 point;
  std::uint32_t id = 0;
};

// A cylinder's ids stand for 128 points on each rim. The support itself is exact, and its id is
// that of a point nearby.
CoreVertex cylinder_support(Vec3 half_extents, Vec3 direction);
Vec3 cylinder_vertex(Vec3 half_extents, std::uint32_t id);

// Bits 0, 1, 2 of the id are set where x, y, z are positive.
inline Vec3 box_vertex(Vec3 half_extents, std::uint32_t id) {
  static constexpr float kSigns[2] = {-1, 1};
  return scale(half_extents, {kSigns[id & 1], kSigns[id >> 1 & 1], kSigns[id >> 2 & 1]});
}

inline CoreVertex box_support(Vec3 half_extents, Vec3 direction) {
  const std::uint32_t id =
      (direction.x > 0 ? 1 : 0) | (direction.y > 0 ? 2 : 0) | (direction.z > 0 ? 4 : 0);
  return {box_vertex(half_extents, id), id};
}

inline CoreVertex triangle_support(const TriangleCorners& corners, Vec3 direction) {
  const float second = dot(corners[1] - corners[0], direction);
  const float third = dot(corners[2] - corners[0], direction);
  std::uint32_t id = second > 0 ? 1 : 0;
  if (third > max(second, 0.0f)) id = 2;
  return {corners[id], id};
}

SKERRY_ALWAYS_INLINE CoreVertex support_point(const Convex& convex, Vec3 direction) {
  if (convex.core == Core::kHull) {
    const std::uint32_t id = support_vertex(*convex.hull, direction);
    return {convex.hull->vertices[id], id};
  }
  switch (convex.core) {
    case Core::kSegment:
      return box_support(convex.half_extents, {0, direction.y, 0});
    case Core::kTriangle:
      return triangle_support(*convex.corners, direction);
    case Core::kBox:
      return box_support(convex.half_extents, direction);
    case Core::kCylinder:
      return cylinder_support(convex.half_extents, direction);
    case Core::kPoint:
    case Core::kHull:  // Handled above.
      break;
  }
  return {};
}

// Any byte gives some vertex.
SKERRY_ALWAYS_INLINE CoreVertex vertex_with_id(const Convex& convex, std::uint32_t id) {
  if (convex.hull != nullptr) {
    id = id < convex.hull->vertices.size() ? id : 0;
    return {convex.hull->vertices[id], id};
  }
  switch (convex.core) {
    case Core::kSegment:
      return {box_vertex(convex.half_extents, id), id & 2};
    case Core::kTriangle:
      return {(*convex.corners)[id % 3], id % 3};
    case Core::kBox:
      return {box_vertex(convex.half_extents, id), id & 7};
    case Core::kCylinder:
      return {cylinder_vertex(convex.half_extents, id), id};
    case Core::kPoint:
    case Core::kHull:  // Handled above.
      break;
  }
  return {};
}

}  // namespace skerry::internal::collision

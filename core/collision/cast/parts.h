// Any shape as convex parts: itself, its children or its triangles.
#pragma once

#include <skerry/math.h>

#include <cstdint>

#include "core/collision/distance/convex.h"
#include "core/collision/shapes/bvh.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/triangle_source.h"

namespace skerry::internal::collision {

// It lasts only as long as the visit that hands it over.
struct Part {
  Convex convex;
  Pose pose;  // In the whole shape's frame.
  std::uint32_t index = 0;
  const ShapeData* solid = nullptr;  // Null for a triangle.
  Vec3 front;                        // A triangle's normal.
};

template <class Visit>
auto visit_triangle(TriangleSource surface, std::uint32_t index, const TriangleCorners& corners,
                    const Visit& visit) {
  return visit(Part{convex_of(corners), {}, index, nullptr, surface.normal(index, corners)});
}

template <class Visit>
auto visit_part(const ShapeData& shape, std::uint32_t index, const Visit& visit) {
  if (is_convex(shape.type)) return visit(Part{convex_of(shape), {}, index, &shape});
  if (is_surface(shape.type)) {
    const TriangleSource surface(shape);
    return visit_triangle(surface, index, surface.corners(index), visit);
  }
  const CompoundChild& child = shape.compound->children[index];
  const ShapeData& solid = ShapeAccess::data(child.shape);
  return visit(Part{convex_of(solid), child.pose, index, &solid});
}

// For a convex shape or a compound.
template <class Visit>
void visit_all_parts(const ShapeData& shape, const Visit& visit) {
  const std::size_t count = is_convex(shape.type) ? 1 : shape.compound->children.size();
  for (std::uint32_t index = 0; index < count; ++index) {
    if (is_shown(shape, index)) visit_part(shape, index, visit);
  }
}

// Visits the parts that a box may meet on its way, all in the shape's frame. `visit` returns the
// fraction beyond which nothing matters, or a negative one to stop.
template <class Visit>
void visit_parts_along(const ShapeData& shape, const Bounds& box, Vec3 translation, float limit,
                       const Visit& visit) {
  const auto visit_index = [&](std::uint32_t index) {
    if (is_shown(shape, index)) limit = visit_part(shape, index, visit);
    return limit;
  };
  if (is_convex(shape.type)) {
    visit_index(0);
  } else if (is_surface(shape.type)) {
    const TriangleSource surface(shape);
    surface.visit_along(box, translation, limit,
                        [&](std::uint32_t index, const TriangleCorners& corners) {
                          return visit_triangle(surface, index, corners, visit);
                        });
  } else {
    visit_along(shape.compound->bvh, box, translation, limit, visit_index);
  }
}

// The greatest value of dot(direction, point) over a convex set, for a unit direction.
inline float support_extent(const Convex& convex, Vec3 direction) {
  return dot(direction, support(convex, direction)) + convex.radius;
}

inline float support_extent(const Convex& convex, const Pose& pose, Vec3 direction) {
  return dot(direction, pose.position) + support_extent(convex, unrotate(pose.rotation, direction));
}

}  // namespace skerry::internal::collision

// Finds the convex pieces of a shape that are near something.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstdint>

#include "core/collision/shapes/bvh.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/bounds.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {

// The child index of a shape that is convex itself.
inline constexpr std::uint32_t kWhole = 0xffffffff;

inline Bounds bounds_in_frame(const Pose& frame, const PlacedShape& placed) {
  return world_bounds({placed.shape, to_local(frame, placed.pose)});
}

// Whether any piece or triangle of the shape may overlap bounds given in its own frame.
inline bool has_piece_in(const ShapeData& shape, const Bounds& bounds) {
  if (is_convex(shape.type)) return math::overlaps(shape.bounds, bounds);
  bool found = false;
  visit_overlaps(is_surface(shape.type) ? shape.mesh->bvh : shape.compound->bvh, bounds,
                 [&](std::uint32_t) {
                   found = true;
                   return false;
                 });
  return found;
}

// Calls `visit(piece, child index)` for the pieces of a convex shape or a compound that may be
// within `reach` of `other`, which is any shape. Whole branches of children are passed over.
template <class Visit>
void visit_pieces_near(const PlacedShape& placed, const PlacedShape& other, float reach,
                       const Visit& visit) {
  if (is_convex(placed.shape->type)) return visit(placed, kWhole);
  const Compound& compound = *placed.shape->compound;
  const Bounds box = inflate(bounds_in_frame(placed.pose, other), reach);
  const Pose in_other = to_local(other.pose, placed.pose);
  std::array<std::int32_t, 3 * kMaxBvhDepth + 1> stack;
  stack[0] = 0;
  for (int size = 1; size > 0;) {
    const BvhNode& node = compound.bvh.nodes[stack[--size]];
    for (unsigned hits = overlapping_children(node, box); hits != 0; hits &= hits - 1) {
      const int lane = __builtin_ctz(hits);
      const std::int32_t child = node.children[lane];
      const Bounds branch{{node.min[0][lane], node.min[1][lane], node.min[2][lane]},
                          {node.max[0][lane], node.max[1][lane], node.max[2][lane]}};
      if (child == 0 || !has_piece_in(*other.shape, inflate(to_world(in_other, branch), reach))) {
        continue;
      }
      if (child > 0) {
        stack[size++] = child;
      } else {
        const auto index = static_cast<std::uint32_t>(~child);
        visit(place_child(placed.pose, compound.children[index]), index);
      }
    }
  }
}

}  // namespace skerry::internal::collision

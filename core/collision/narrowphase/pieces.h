// Finds the convex pieces of a shape that are near something.
#pragma once

#include <skerry/math.h>

#include <array>
#include <bit>
#include <cstdint>

#include "core/collision/shapes/bvh.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/triangle_source.h"
#include "core/math/bounds.h"
#include "core/math/rotation.h"
#include "core/math/vec3x4.h"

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
  const auto stop = [&](const auto&... /*part*/) {
    found = true;
    return false;
  };
  if (is_surface(shape.type)) {
    TriangleSource(shape).visit_overlaps(bounds, stop);
  } else {
    visit_overlaps(shape.compound->bvh, bounds, stop);
  }
  return found;
}

// The bounds of a node's four children, as another frame sees them.
struct TurnedBoxes {
  TurnedBoxes(const BvhNode& node, const Mat3& turn, Vec3 shift, float reach) {
    const auto lanes = [](const std::array<std::array<float, 4>, 3>& rows) {
      return Vec3x4{load4(rows[0].data()), load4(rows[1].data()), load4(rows[2].data())};
    };
    // Halving first keeps an unused lane's empty bounds finite.
    const Vec3x4 from = splat4(0.5f) * lanes(node.min);
    const Vec3x4 to = splat4(0.5f) * lanes(node.max);
    const Vec3x4 middle = rotate(turn, from + to) + Vec3x4::all(shift);
    const Vec3x4 half =
        rotate(Mat3{abs(turn.x), abs(turn.y), abs(turn.z)}, to - from) + Vec3x4::all(splat(reach));
    low = middle - half;
    high = middle + half;
  }

  [[nodiscard]] unsigned overlapping(const Bounds& box) const {
    return lane_bits((low.x <= box.max.x) & (low.y <= box.max.y) & (low.z <= box.max.z) &
                     (high.x >= box.min.x) & (high.y >= box.min.y) & (high.z >= box.min.z));
  }

  Vec3x4 low, high;
};

// Calls `visit(piece, child index)` for the pieces of a convex shape or a compound that may be
// within `reach` of `other`, which is any shape. Whole branches of children are passed over.
template <class Visit>
void visit_pieces_near(const PlacedShape& placed, const PlacedShape& other, float reach,
                       const Visit& visit) {
  if (is_convex(placed.shape->type)) return visit(placed, kWhole);
  const Compound& compound = *placed.shape->compound;
  const Pose in_other = to_local(other.pose, placed.pose);
  const Mat3 turn = to_matrix(in_other.rotation);
  const Vec3 middle = unrotate(turn, center(other.shape->bounds) - in_other.position);
  const Vec3 half =
      unrotate(Mat3{abs(turn.x), abs(turn.y), abs(turn.z)}, half_extents(other.shape->bounds));
  const Bounds box = inflate({middle - half, middle + half}, reach);
  std::array<std::int32_t, 3 * kMaxBvhDepth + 1> stack;
  stack[0] = 0;
  for (int size = 1; size > 0;) {
    const BvhNode& node = compound.bvh.nodes[stack[--size]];
    unsigned hits = overlapping_children(node, box);
    if (hits == 0) continue;
    const TurnedBoxes boxes(node, turn, in_other.position, reach);
    for (hits &= boxes.overlapping(other.shape->bounds); hits != 0; hits &= hits - 1) {
      const int lane = std::countr_zero(hits);
      const std::int32_t child = node.children[lane];
      if (child == 0 ||
          (!is_convex(other.shape->type) &&
           !has_piece_in(*other.shape, {boxes.low.lane(lane), boxes.high.lane(lane)}))) {
        continue;
      }
      if (child > 0) {
        stack[size++] = child;
      } else if (const auto index = static_cast<std::uint32_t>(~child);
                 is_shown(*placed.shape, index)) {
        visit(place_child(placed.pose, compound.children[index]), index);
      }
    }
  }
}

}  // namespace skerry::internal::collision

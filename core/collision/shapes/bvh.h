// A tree of bounds over items that never move, four children to a node, tested in lanes.
// The order of visits depends on the tree and the query alone.
#pragma once

#include <skerry/math.h>

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "core/math/bounds.h"
#include "core/math/float4.h"

namespace skerry::internal::collision {

inline constexpr int kMaxBvhDepth = 40;

// An unused lane has empty bounds, and the root as its child.
struct alignas(64) BvhNode {
  std::array<std::array<float, 4>, 3> min;  // By axis, then by child.
  std::array<std::array<float, 4>, 3> max;
  std::array<std::int32_t, 4> children;  // A node's index, or the complement of an item's.

  friend bool operator==(const BvhNode&, const BvhNode&) = default;
};

struct Bvh {
  std::vector<BvhNode> nodes;  // The root comes first, and is always there.

  friend bool operator==(const Bvh&, const Bvh&) = default;
};

// Items are numbered as in `bounds`. Those with empty bounds are never visited.
Bvh build_bvh(std::span<const Bounds> bounds);

// Bit i is set if child i overlaps the box.
inline unsigned overlapping_children(const BvhNode& node, const Bounds& box) {
  const auto along = [&](int axis, float low, float high) {
    return (load4(node.min[axis].data()) <= high) & (load4(node.max[axis].data()) >= low);
  };
  return lane_bits(along(0, box.min.x, box.max.x) & along(1, box.min.y, box.max.y) &
                   along(2, box.min.z, box.max.z));
}

// Calls `visit(item)` for each item whose bounds overlap the box. If `visit` returns a bool, false
// ends the search.
template <class Visit>
void visit_overlaps(const Bvh& bvh, const Bounds& box, Visit&& visit) {
  std::array<std::int32_t, 3 * kMaxBvhDepth + 1> stack;
  stack[0] = 0;
  for (int size = 1; size > 0;) {
    const BvhNode& node = bvh.nodes[stack[--size]];
    for (unsigned hits = overlapping_children(node, box); hits != 0; hits &= hits - 1) {
      const std::int32_t child = node.children[std::countr_zero(hits)];
      if (child > 0) stack[size++] = child;
      if (child >= 0) continue;
      const auto item = static_cast<std::uint32_t>(~child);
      if constexpr (std::is_void_v<decltype(visit(item))>) {
        visit(item);
      } else if (!visit(item)) {
        return;
      }
    }
  }
}

// A moving box, ready for slab tests (Kay and Kajiya, 1986) against four children at once.
class BvhSweep {
 public:
  BvhSweep(const Bounds& box, Vec3 translation) {
    for (int axis = 0; axis < 3; ++axis) {
      const float step = component(translation, axis);
      // The margin keeps a ray that runs in a face of some bounds inside them.
      const float low = component(box.min, axis);
      const float high = component(box.max, axis);
      const float margin = kRounding * (max(-low, high) + std::abs(step)) + kTiny;
      const bool backward = step < 0;
      slabs_[axis] = {backward ? low - margin : high + margin,
                      backward ? high + margin : low - margin,
                      (backward ? -1.0f : 1.0f) / max(std::abs(step), kTiny * kRounding), backward};
    }
  }

  // Bit i is set if the box meets child i by `max_fraction`, which it first does at `entry[i]`.
  unsigned hits(const BvhNode& node, float max_fraction, Float4& entry) const {
    Float4 exit = splat4(max_fraction);
    entry = splat4(0);
    for (int axis = 0; axis < 3; ++axis) {
      const Slab& slab = slabs_[axis];
      slab.clip(load4((slab.backward ? node.max : node.min)[axis].data()),
                load4((slab.backward ? node.min : node.max)[axis].data()), entry, exit);
    }
    return lane_bits(entry <= exit);
  }

  // Narrows four spans of fractions to those in which the box is between `low` and `high`.
  void clip(int axis, Float4 low, Float4 high, Float4& entry, Float4& exit) const {
    const Slab& slab = slabs_[axis];
    slab.clip(slab.backward ? high : low, slab.backward ? low : high, entry, exit);
  }

 private:
  static constexpr float kRounding = 4e-7f;  // Of a coordinate: about three float epsilons.
  static constexpr float kTiny = 1e-18f;     // In metres. It keeps 1 / step finite.

  struct Slab {
    float front;
    float back;
    float inverse_step;
    bool backward;

    void clip(Float4 near, Float4 far, Float4& entry, Float4& exit) const {
      entry = max((near - front) * inverse_step, entry);
      exit = min((far - back) * inverse_step, exit);
    }
  };
  std::array<Slab, 3> slabs_;
};

// Moves the box (a point, for a ray) by up to `max_fraction` of the translation, and calls
// `visit(item)` for the items whose bounds it meets, the nearer child first. `visit` returns the
// fraction beyond which nothing matters any more; a negative one ends the search.
template <class Visit>
void visit_along(const Bvh& bvh, const Bounds& box, Vec3 translation, float max_fraction,
                 Visit&& visit) {
  struct PendingChild {
    std::int32_t child;
    float entry;
  };
  const BvhSweep sweep(box, translation);
  std::array<PendingChild, 3 * kMaxBvhDepth + 1> stack;
  stack[0] = {0, 0};
  for (int size = 1; size > 0;) {
    const PendingChild next = stack[--size];
    if (next.entry > max_fraction) continue;
    if (next.child < 0) {
      max_fraction = min(visit(static_cast<std::uint32_t>(~next.child)), max_fraction);
      continue;
    }
    const BvhNode& node = bvh.nodes[next.child];
    const int base = size;
    Float4 entry;
    for (unsigned hits = sweep.hits(node, max_fraction, entry); hits != 0; hits &= hits - 1) {
      const int lane = std::countr_zero(hits);
      if (node.children[lane] == 0) continue;
      int slot = size++;
      for (; slot > base && stack[slot - 1].entry <= entry[lane]; --slot) {
        stack[slot] = stack[slot - 1];
      }
      stack[slot] = {node.children[lane], entry[lane]};
    }
  }
}

}  // namespace skerry::internal::collision

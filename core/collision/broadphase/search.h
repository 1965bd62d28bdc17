// Walks over a tree: for a box, and for a box on the move.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/collision/broadphase/node.h"
#include "core/collision/broadphase/tree.h"

namespace skerry::internal::collision::broad {

inline constexpr std::size_t kBatch = 64;
// In nodes above the lowest level. The search for a box of usual size meets fewer.
inline constexpr std::size_t kShortWalk = 12;

// Room for all that a depth-first walk can leave pending. Only freak trees (boxes spread over
// dozens of orders of magnitude) are tall enough to need the heap.
template <class Item>
class WalkMemory {
 public:
  Item* reserve(const Tree& tree) {
    const std::size_t needed = kWidth * (tree.node(tree.root()).height() + 1);
    if (needed <= local_.size()) return local_.data();
    heap_.resize(needed);
    return heap_.data();
  }

 private:
  std::array<Item, 256> local_;
  std::vector<Item> heap_;
};

// Appends the children in `lanes` to a list with kWidth places to spare. It has no branch, because
// none could be predicted.
inline std::size_t append_children(const TreeNode& node, LaneSet lanes, std::uint32_t* list,
                                   std::size_t count) {
  for (unsigned lane = 0; lane < kWidth; ++lane) {
    list[count] = node.children[lane];
    count += lanes >> lane & 1;
  }
  return count;
}

// Calls visit(nodes) with batches of indices, which take in every node that has an item
// overlapping the box. The nodes of a batch can be tested without waiting for one another.
// Once a search has proved long, it passes over the lanes that needless(node) gives.
template <class Visit, class Needless>
void search_nodes(const Tree& tree, const WideBounds& box, const Visit& visit,
                  const Needless& needless) {
  if (tree.empty()) return;
  std::array<std::uint32_t, kBatch> batch;
  // A world often has only a few static bodies.
  if (tree.node(tree.root()).branches == 0) {
    batch[0] = tree.root();
    return visit(std::span(batch).first(1));
  }
  WalkMemory<std::uint32_t> memory;
  std::uint32_t* const pending = memory.reserve(tree);
  std::size_t batched = 0;
  std::size_t walked = 0;
  pending[0] = tree.root();
  for (std::size_t count = 1; count > 0;) {
    const std::uint32_t index = pending[--count];
    const TreeNode& node = tree.node(index);
    LaneSet lanes = overlapping(node, box);
    if (++walked > kShortWalk) lanes &= ~needless(node);
    // Most nodes have only one kind of child.
    if (node.branches != node.leaves) {
      count = append_children(node, lanes & node.branches & ~node.leaves, pending, count);
    }
    if (node.leaves != 0)
      batched = append_children(node, lanes & node.leaves, batch.data(), batched);
    batch[batched] = index;
    batched += (lanes & ~node.branches) != 0 ? 1 : 0;
    if (batched + kWidth >= kBatch) visit(std::span(batch).first(std::exchange(batched, 0)));
  }
  if (batched > 0) visit(std::span(batch).first(batched));
}

// Calls visit(id) for the items that overlap the bounds.
template <class Visit>
void search(const Tree& tree, const Bounds& bounds, const Visit& visit) {
  if (tree.empty()) return;
  const WideBounds box(bounds);
  const auto visit_items = [&](std::span<const std::uint32_t> batch) {
    for (const std::uint32_t index : batch) {
      const TreeNode& node = tree.node(index);
      LaneSet items = overlapping(node, box) & ~node.branches;
      for (; items != 0; items = without_first(items)) visit(node.id(first_lane(items)));
    }
  };
  search_nodes(tree, box, visit_items, [](const TreeNode& /*node*/) { return LaneSet{0}; });
}

// Calls visit(id) for the items of each node whose box, like those above it, passes the test.
template <class Test, class Visit>
void search_region(const Tree& tree, const Test& test, const Visit& visit) {
  if (tree.empty()) return;
  WalkMemory<std::uint32_t> memory;
  std::uint32_t* const pending = memory.reserve(tree);
  pending[0] = tree.root();
  for (std::size_t count = 1; count > 0;) {
    const TreeNode& node = tree.node(pending[--count]);
    for (LaneSet rest = node.used; rest != 0; rest = without_first(rest)) {
      const unsigned lane = first_lane(rest);
      if (node.heights[lane] == 0) {
        visit(node.id(lane));
      } else if (test(node.entry(lane).bounds)) {
        pending[count++] = node.children[lane];
      }
    }
  }
}

// A box on its way along a translation.
class MovingBox {
 public:
  // Fractions are compared with this much to spare, which covers their rounding.
  static constexpr float kAllowance = 1.000002f;

  MovingBox(const Bounds& bounds, Vec3 translation) : box_(bounds) {
    for (int axis = 0; axis < 3; ++axis) {
      inverse_[axis] = splat4(1 / component(translation, axis));
      backward_[axis] = std::signbit(component(translation, axis));
    }
  }

  // The lanes that it meets before `limit`, and the fraction at which it meets each.
  LaneSet meet(const TreeNode& node, float limit, TreeNode::LaneRow& fractions) const {
    LaneSet lanes = 0;
    for (unsigned first = 0; first < kWidth; first += 4) {
      Float4 enter = splat4(0);
      Float4 leave = splat4(limit);
      for (int axis = 0; axis < 3; ++axis) {
        const Float4 low = (load4(&node.low[axis][first]) - box_.high[axis]) * inverse_[axis];
        const Float4 high = (load4(&node.high[axis][first]) - box_.low[axis]) * inverse_[axis];
        // Moving along a face gives NaN, for which min and max return their second argument.
        enter = max(backward_[axis] ? high : low, enter);
        leave = min(backward_[axis] ? low : high, leave);
      }
      std::memcpy(&fractions[first], &enter, sizeof enter);
      lanes |= lane_bits(enter <= leave * kAllowance) << first;
    }
    return lanes & node.used;
  }

 private:
  WideBounds box_;
  std::array<Float4, 3> inverse_{};
  std::array<bool, 3> backward_{};
};

// Calls visit(id), nearest branch first, and lowers `limit` to what it returns.
template <class Visit>
void sweep(const Tree& tree, const MovingBox& box, float& limit, const Visit& visit) {
  struct Pending {
    float fraction;
    std::uint32_t child;  // Marked if it is an item.
  };
  if (tree.empty()) return;
  WalkMemory<Pending> memory;
  Pending* const pending = memory.reserve(tree);
  pending[0] = {0, tree.root()};
  for (std::size_t count = 1; count > 0;) {
    const Pending next = pending[--count];
    if (next.fraction > limit * MovingBox::kAllowance) continue;
    if ((next.child & kMark) != 0) {
      limit = min(visit(next.child & ~kMark), limit);
      continue;
    }
    const TreeNode& node = tree.node(next.child);
    TreeNode::LaneRow fractions;
    const std::size_t first = count;
    for (LaneSet rest = box.meet(node, limit, fractions); rest != 0; rest = without_first(rest)) {
      const unsigned lane = first_lane(rest);
      std::size_t at = count++;
      for (; at > first && pending[at - 1].fraction < fractions[lane]; --at) {
        pending[at] = pending[at - 1];
      }
      pending[at] = {fractions[lane], node.children[lane] | (node.heights[lane] == 0 ? kMark : 0)};
    }
  }
}

}  // namespace skerry::internal::collision::broad

// A node of the broad phase's tree: eight boxes side by side, and the tests that run on all of
// them.
#pragma once

#include <skerry/math.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/math/float4.h"
#include "core/math/vector.h"

namespace skerry::internal::collision::broad {

inline constexpr unsigned kWidth = 8;
inline constexpr std::uint32_t kNone = 0xffffffff;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
// A flag on an item's id, which travels with the item and can be read for all lanes at once.
inline constexpr std::uint32_t kMark = 0x80000000;

using LaneSet = unsigned;  // One bit for each lane.
inline constexpr LaneSet kAllLanes = 0xff;

inline unsigned first_lane(LaneSet lanes) { return std::countr_zero(lanes); }
constexpr LaneSet without_first(LaneSet lanes) { return lanes & (lanes - 1); }

// What one lane holds.
struct TreeEntry {
  Bounds bounds;
  std::uint32_t child = 0;   // An item's id and mark, or a node's index.
  std::uint16_t height = 0;  // Zero for an item.

  friend bool operator==(const TreeEntry&, const TreeEntry&) = default;
};

// A box, repeated across lanes.
struct WideBounds {
  WideBounds() = default;
  explicit WideBounds(const Bounds& b)
      : low{splat4(b.min.x), splat4(b.min.y), splat4(b.min.z)},
        high{splat4(b.max.x), splat4(b.max.y), splat4(b.max.z)} {}

  std::array<Float4, 3> low;
  std::array<Float4, 3> high;
};

// A lane of a node, as node * kWidth + lane.
using TreeSlot = std::uint32_t;

struct alignas(64) TreeNode {
  using LaneRow = std::array<float, kWidth>;

  static constexpr std::array<LaneRow, 3> filled(float x) {
    const LaneRow row{x, x, x, x, x, x, x, x};
    return {row, row, row};
  }

  std::array<LaneRow, 3> low = filled(kInfinity);  // By axis. An unused lane's box is inside out.
  std::array<LaneRow, 3> high = filled(-kInfinity);
  std::array<std::uint32_t, kWidth> children{};
  std::array<std::uint16_t, kWidth> heights{};
  TreeSlot parent = kNone;  // In a free node, the index of the next free one.
  std::uint8_t used = 0;
  std::uint8_t branches = 0;  // The lanes that hold nodes.
  std::uint8_t leaves = 0;    // Those of them whose nodes hold only items.

  [[nodiscard]] TreeEntry entry(unsigned lane) const {
    return {
        {{low[0][lane], low[1][lane], low[2][lane]}, {high[0][lane], high[1][lane], high[2][lane]}},
        children[lane],
        heights[lane]};
  }

  // Returns whether the box changed. It stores whole vectors, because a vector load that follows
  // a narrower store has to wait for it.
  bool set_bounds(unsigned lane, const WideBounds& bounds) {
    const Int4 chosen = Int4{0, 1, 2, 3} == static_cast<int>(lane % 4);
    Int4 changed{};
    const auto write = [&](LaneRow& row, Float4 value) {
      const Float4 old = load4(&row[lane & 4]);
      const Float4 now = chosen ? value : old;
      changed |= now != old;
      std::memcpy(&row[lane & 4], &now, sizeof now);
    };
    for (int axis = 0; axis < 3; ++axis) {
      write(low[axis], bounds.low[axis]);
      write(high[axis], bounds.high[axis]);
    }
    return lane_bits(changed) != 0;
  }

  void set_height(unsigned lane, std::uint16_t height) {
    heights[lane] = height;
    branches = (branches & ~(1U << lane)) | (height > 0 ? 1U << lane : 0);
    leaves = (leaves & ~(1U << lane)) | (height == 1 ? 1U << lane : 0);
  }

  void set(unsigned lane, const TreeEntry& entry) {
    set_bounds(lane, WideBounds(entry.bounds));
    children[lane] = entry.child;
    set_height(lane, entry.height);
    used |= 1U << lane;
  }

  void clear(unsigned lane) {
    set(lane, {{splat(kInfinity), splat(-kInfinity)}});
    used &= ~(1U << lane);
  }

  [[nodiscard]] std::uint32_t id(unsigned lane) const { return children[lane] & ~kMark; }

  [[nodiscard]] LaneSet marked() const {
    const auto halves = std::bit_cast<std::array<Int4, 2>>(children);
    return lane_bits(halves[0] < 0) | lane_bits(halves[1] < 0) << 4;
  }

  [[nodiscard]] std::uint16_t height() const {
    std::uint16_t tallest = 0;
    for (const std::uint16_t lane : heights) tallest = lane > tallest ? lane : tallest;
    return tallest + 1;
  }
};

inline LaneSet overlapping(const TreeNode& node, const WideBounds& box) {
  const auto four = [&](unsigned first) {
    const auto along = [&](int axis) {
      return (load4(&node.low[axis][first]) <= box.high[axis]) &
             (box.low[axis] <= load4(&node.high[axis][first]));
    };
    return lane_bits(along(0) & along(1) & along(2));
  };
  return (four(0) | four(4) << 4) & node.used;
}

// The lanes whose boxes lie inside this one, and touch none of its sides.
inline LaneSet lying_inside(const TreeNode& node, const WideBounds& box) {
  const auto four = [&](unsigned first) {
    const auto along = [&](int axis) {
      return (box.low[axis] < load4(&node.low[axis][first])) &
             (load4(&node.high[axis][first]) < box.high[axis]);
    };
    return lane_bits(along(0) & along(1) & along(2));
  };
  return four(0) | four(4) << 4;
}

}  // namespace skerry::internal::collision::broad

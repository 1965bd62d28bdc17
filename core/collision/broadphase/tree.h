// A tree of boxes whose quality does not depend on the order of the edits that made it.
//
// An item belongs where the upper corner of its box falls in a fixed binary subdivision of space
// (cells.h). The cuts that part any items form a radix tree, which is packed into nodes of up to
// eight lanes by the rules of Binna et al., "HOT: a height optimized trie index", 2018. An edit
// touches one path, and nothing is ever rebuilt. No keys are stored: boxes are kept tight, so a
// subtree's upper corner lies in its cell and stands for it.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <vector>

#include "core/base/tracked_array.h"
#include "core/collision/broadphase/node.h"
#include "core/math/double3.h"

namespace skerry::internal::collision::broad {

// Ids are below kMark, and boxes are finite. `insert` and `move` mark the item.
class Tree {
 public:
  void insert(std::uint32_t id, const Bounds& bounds);
  void remove(std::uint32_t id);
  void move(std::uint32_t id, const Bounds& bounds);
  void unmark(std::uint32_t id) {
    nodes_.edit(places_[id] / kWidth).children[places_[id] % kWidth] = id;
  }
  void clear();
  // Subtracts `origin` from every box. The subdivision moves with them, so each keeps its place.
  void shift_origin(Vec3 origin);

  [[nodiscard]] bool empty() const { return root_ == kNone; }
  [[nodiscard]] std::uint32_t root() const { return root_; }
  [[nodiscard]] const TreeNode& node(std::uint32_t index) const { return nodes_[index]; }
  [[nodiscard]] TreeSlot place(std::uint32_t id) const { return places_[id]; }
  [[nodiscard]] TreeEntry entry(TreeSlot place) const {
    return nodes_[place / kWidth].entry(place % kWidth);
  }
  // The entry that stands for a node in its parent.
  [[nodiscard]] TreeEntry summary(std::uint32_t index) const;
  [[nodiscard]] std::size_t bytes() const {
    return nodes_.size() * sizeof(TreeNode) + places_.size() * sizeof(TreeSlot);
  }

 private:
  std::uint32_t allocate();
  void release(std::uint32_t index);
  void put(TreeSlot place, const TreeEntry& entry);
  void append(std::uint32_t index, const TreeEntry& entry);
  void transfer(std::uint32_t from, LaneSet lanes, std::uint32_t to);
  void refit(std::uint32_t index);
  void refit_bounds(std::uint32_t index);

  std::uint32_t open_node_for(Vec3 corner);
  TreeEntry split(std::uint32_t index, const TreeEntry& extra);
  bool join_sibling(std::uint32_t index);
  void dissolve(std::uint32_t index);
  [[nodiscard]] bool still_belongs(TreeSlot place, Vec3 corner) const;

  TrackedArray<TreeNode> nodes_;
  TrackedArray<TreeSlot> places_;  // By id.
  Vec3 cell_offset_;               // From a point to where it is in the subdivision.
  std::uint32_t root_ = kNone;
  std::uint32_t first_free_ = kNone;
  Double3 exact_offset_;
};

}  // namespace skerry::internal::collision::broad

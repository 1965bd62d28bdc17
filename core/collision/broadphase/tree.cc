#include "core/collision/broadphase/tree.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/base/platform.h"
#include "core/collision/broadphase/cells.h"

namespace skerry::internal::collision::broad {
namespace {

// Joining stops short of a full node, so that one item going to and fro does not split it again.
constexpr int kJoinedLanes = kWidth - 1;

bool is_single(LaneSet lanes) { return without_first(lanes) == 0; }

// Whether one lane will do: a point as near to several belongs beside them, not inside one.
bool is_decisive(LevelSet nearest) { return is_single(nearest.lanes) || nearest.coincide; }

// Folds a row's eight lanes into one value, in every lane.
template <class Fold>
Float4 fold_row(const TreeNode::LaneRow& row, Fold fold) {
  const Float4 four = fold(load4(row.data()), load4(&row[4]));
  const Float4 two = fold(four, Float4{four[2], four[3], four[0], four[1]});
  return fold(two, Float4{two[1], two[0], two[3], two[2]});
}

inline WideBounds enclose(const TreeNode& node) {
  WideBounds all;
  for (int axis = 0; axis < 3; ++axis) {
    all.low[axis] = fold_row(node.low[axis], [](Float4 a, Float4 b) { return min(a, b); });
    all.high[axis] = fold_row(node.high[axis], [](Float4 a, Float4 b) { return max(a, b); });
  }
  return all;
}

}  // namespace

TreeEntry Tree::summary(std::uint32_t index) const {
  const auto [low, high] = enclose(nodes_[index]);
  return {{{low[0][0], low[1][0], low[2][0]}, {high[0][0], high[1][0], high[2][0]}},
          index,
          nodes_[index].height()};
}

void Tree::insert(std::uint32_t id, const Bounds& bounds) {
  if (id >= places_.size()) places_.resize(id + 1);
  if (empty()) {
    root_ = allocate();
    cell_offset_ = narrow(exact_offset_ = {});
  }
  TreeEntry extra{bounds, id | kMark};
  std::uint32_t index = open_node_for(bounds.max);
  while (nodes_[index].used == kAllLanes) {
    extra = split(index, extra);
    const TreeEntry kept = summary(index);
    const TreeSlot above = nodes_[index].parent;
    if (above != kNone &&
        std::max(kept.height, extra.height) + 1 >= nodes_[above / kWidth].height()) {
      put(above, kept);
      index = above / kWidth;
    } else {
      // A node of their own makes the tree no taller, or else there is no parent to take them.
      index = allocate();
      append(index, kept);
      if (above == kNone) {
        root_ = index;
      } else {
        put(above, summary(index));
      }
    }
  }
  append(index, extra);
  refit(index);
}

void Tree::remove(std::uint32_t id) {
  std::uint32_t index = places_[id] / kWidth;
  nodes_.edit(index).clear(places_[id] % kWidth);
  if (nodes_[index].used == 0) {
    nodes_.clear();
    root_ = first_free_ = kNone;
    return;
  }
  while (!is_single(nodes_[index].used)) {
    refit(index);
    const TreeSlot above = nodes_[index].parent;
    if (above == kNone || !join_sibling(index)) return;
    index = above / kWidth;
  }
  dissolve(index);
}

void Tree::move(std::uint32_t id, const Bounds& bounds) {
  const TreeSlot place = places_[id];
  if (!still_belongs(place, bounds.max)) {
    remove(id);
    return insert(id, bounds);
  }
  TreeNode& node = nodes_.edit(place / kWidth);
  node.set_bounds(place % kWidth, WideBounds(bounds));
  node.children[place % kWidth] = id | kMark;
  refit_bounds(place / kWidth);
}

void Tree::clear() {
  nodes_.clear();
  places_.clear();
  root_ = first_free_ = kNone;
}

void Tree::shift_origin(Vec3 origin) {
  if (empty()) return;
  for (TreeNode& node : nodes_.edit_all()) {
    for (int axis = 0; axis < 3; ++axis) {
      const float amount = component(origin, axis);
      for (float& low : node.low[axis]) low -= amount;
      for (float& high : node.high[axis]) high -= amount;
    }
  }
  // The subdivision repeats at any power of two that is wider than the content. Taking whole
  // periods off the offset keeps it from swamping the coordinates, however far the origin travels.
  const Bounds all = summary(root_).bounds;
  int exponent = 0;
  std::frexp(max(largest(all.max - all.min), largest(abs(all.max))), &exponent);
  const double period = std::ldexp(4.0, exponent);
  const Double3 sum = exact_offset_ + widen(origin);
  exact_offset_ = {std::remainder(sum.x, period), std::remainder(sum.y, period),
                   std::remainder(sum.z, period)};
  cell_offset_ = narrow(exact_offset_);
}

std::uint32_t Tree::allocate() {
  if (first_free_ == kNone) {
    nodes_.push_back({});
    return nodes_.size() - 1;
  }
  const std::uint32_t index = first_free_;
  first_free_ = std::exchange(nodes_.edit(index), TreeNode{}).parent;
  return index;
}

void Tree::release(std::uint32_t index) {
  nodes_.edit(index).parent = std::exchange(first_free_, index);
}

SKERRY_ALWAYS_INLINE void Tree::put(TreeSlot place, const TreeEntry& entry) {
  nodes_.edit(place / kWidth).set(place % kWidth, entry);
  (entry.height == 0 ? places_.edit(entry.child & ~kMark) : nodes_.edit(entry.child).parent) =
      place;
}

void Tree::append(std::uint32_t index, const TreeEntry& entry) {
  put(index * kWidth + std::countr_one(nodes_[index].used), entry);
}

void Tree::transfer(std::uint32_t from, LaneSet lanes, std::uint32_t to) {
  for (; lanes != 0; lanes = without_first(lanes)) {
    append(to, nodes_[from].entry(first_lane(lanes)));
    nodes_.edit(from).clear(first_lane(lanes));
  }
}

// Brings a node's ancestors up to date, as far up as they change.
void Tree::refit(std::uint32_t index) {
  refit_bounds(index);
  for (TreeSlot above = nodes_[index].parent; above != kNone; above = nodes_[index].parent) {
    const std::uint16_t height = nodes_[index].height();
    index = above / kWidth;
    if (nodes_[index].heights[above % kWidth] == height) return;
    nodes_.edit(index).set_height(above % kWidth, height);
  }
}

void Tree::refit_bounds(std::uint32_t index) {
  for (const TreeNode* node = &nodes_[index]; node->parent != kNone;) {
    TreeNode* const parent = &nodes_.edit(node->parent / kWidth);
    if (!parent->set_bounds(node->parent % kWidth, enclose(*node))) return;
    node = parent;
  }
}

// The node in which an item with this corner should get a lane.
std::uint32_t Tree::open_node_for(Vec3 corner) {
  std::uint32_t index = root_;
  while (nodes_[index].branches != 0) {
    const LevelSet nearest = Levels(nodes_[index], corner, cell_offset_).nearest();
    if (!is_decisive(nearest)) break;
    const TreeSlot place = index * kWidth + first_lane(nearest.lanes);
    const TreeEntry found = entry(place);
    if (found.height > 0) {
      index = found.child;
    } else {
      // Two items pair up below, which keeps the upper nodes' lanes for branches.
      index = allocate();
      append(index, found);
      put(place, summary(index));
    }
  }
  return index;
}

// Parts a full node's entries and one more at their largest cut. The node keeps one side, and the
// other is returned.
TreeEntry Tree::split(std::uint32_t index, const TreeEntry& extra) {
  const LevelSet farthest = Levels(nodes_[index], extra.bounds.max, cell_offset_).farthest();
  const LaneSet beyond = farthest.coincide ? kAllLanes >> 4 : farthest.lanes;
  if (beyond == kAllLanes) return extra;
  if (is_single(beyond)) {
    const TreeSlot place = index * kWidth + first_lane(beyond);
    const TreeEntry outlier = entry(place);
    put(place, extra);
    return outlier;
  }
  const std::uint32_t other = allocate();
  transfer(index, kAllLanes & ~beyond, other);
  append(other, extra);
  return summary(other);
}

// Makes one entry of a node and the one across its nearest cut, if they fit.
bool Tree::join_sibling(std::uint32_t index) {
  TreeSlot kept = nodes_[index].parent;
  const std::uint32_t parent = kept / kWidth;
  Levels levels(nodes_[parent], entry(kept).bounds.max, cell_offset_);
  levels.ignore(kept % kWidth);
  const LevelSet nearest = levels.nearest();
  if (!is_decisive(nearest)) return false;

  TreeSlot gone = parent * kWidth + first_lane(nearest.lanes);
  if (entry(gone).height > entry(kept).height) std::swap(kept, gone);
  const TreeEntry host = entry(kept);
  const TreeEntry guest = entry(gone);
  const bool are_level = host.height == guest.height;
  const int arriving = are_level ? std::popcount(nodes_[guest.child].used) : 1;
  if (std::popcount(nodes_[host.child].used) + arriving > kJoinedLanes) return false;

  if (are_level) {
    transfer(guest.child, nodes_[guest.child].used, host.child);
    release(guest.child);
  } else {
    append(host.child, guest);
  }
  nodes_.edit(parent).clear(gone % kWidth);
  put(kept, summary(host.child));
  return true;
}

// Replaces a node by its only entry.
void Tree::dissolve(std::uint32_t index) {
  const TreeEntry only = nodes_[index].entry(first_lane(nodes_[index].used));
  const TreeSlot above = nodes_[index].parent;
  if (above != kNone) {
    release(index);
    put(above, only);
    refit(above / kWidth);
  } else if (only.height > 0) {
    release(index);
    root_ = only.child;
    nodes_.edit(root_).parent = kNone;
  }
}

bool Tree::still_belongs(TreeSlot place, Vec3 corner) const {
  // Among other items any lane will do, so what counts is the node's own place.
  if (const TreeNode& node = nodes_[place / kWidth]; node.branches == 0) place = node.parent;
  if (place == kNone) return true;
  const LevelSet nearest = Levels(nodes_[place / kWidth], corner, cell_offset_).nearest();
  return (nearest.lanes >> place % kWidth & 1) != 0 && is_decisive(nearest);
}

}  // namespace skerry::internal::collision::broad

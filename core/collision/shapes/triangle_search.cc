#include "core/collision/shapes/triangle_search.h"

#include <algorithm>
#include <bit>

namespace skerry::internal::collision {
namespace {

// How many visits ahead a node is asked for.
constexpr std::uint32_t kPrefetchDistance = 12;

template <class Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  if (items.size() < count) items.resize(std::bit_ceil(count));
}

}  // namespace

// Breadth first, and with no branch that depends on a box. Returns how many leaves it found.
std::uint32_t TriangleSearch::descend() {
  auto queued = static_cast<std::uint32_t>(searches_.size());
  std::uint32_t found = 0;
  make_room(branches_, queued);
  for (std::uint32_t i = 0; i < queued; ++i) branches_[i] = {i, 0};
  for (std::uint32_t next = 0; next < queued;) {
    const std::uint32_t level_end = queued;
    make_room(branches_, queued + 4 * (level_end - next));
    make_room(leaves_, found + 4 * (level_end - next));
    Visit* const branches = branches_.data();
    Visit* const leaves = leaves_.data();
    const Search* const searches = searches_.data();
    const auto node_of = [&](Visit visit) -> const BvhNode& {
      return searches[visit.search].mesh->bvh.nodes[visit.child];
    };
    for (; next < level_end; ++next) {
      const BvhNode& later = node_of(branches[std::min(next + kPrefetchDistance, queued - 1)]);
      __builtin_prefetch(&later.min);
      __builtin_prefetch(&later.children);
      const Visit visit = branches[next];
      const BvhNode& node = node_of(visit);
      const unsigned hits = overlapping_children(node, searches[visit.search].box);
      const Int4 children = std::bit_cast<Int4>(node.children);
      const unsigned to_branches = hits & lane_bits(children > 0);
      const unsigned to_leaves = hits & lane_bits(children < 0);
      for (int lane = 0; lane < 4; ++lane) {
        branches[queued] = leaves[found] = {visit.search, node.children[lane]};
        queued += to_branches >> lane & 1;
        found += to_leaves >> lane & 1;
      }
    }
  }
  return found;
}

void TriangleSearch::run() {
  const std::uint32_t total = descend();
  const std::span<const Visit> leaves(leaves_.data(), total);
  for (const Visit leaf : leaves) ++searches_[leaf.search].count;
  std::uint32_t first = 0;
  for (Search& search : searches_) {
    search.first = first;
    first += search.count;
    search.count = 0;
  }
  make_room(records_, total);
  make_room(indices_, total);
  for (const Visit leaf : leaves) {
    Search& search = searches_[leaf.search];
    const std::uint32_t place = search.first + search.count++;
    indices_[place] = ~leaf.child;
    records_[place] = &search.mesh->records[~leaf.child];
    __builtin_prefetch(records_[place]);
  }
}

}  // namespace skerry::internal::collision

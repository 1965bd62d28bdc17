#include "core/collision/shapes/triangle_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "core/base/platform.h"

namespace skerry::internal::collision {
namespace {

// How many visits ahead a node is asked for.
constexpr std::uint32_t kPrefetchDistance = 16;

std::uint32_t search_of(std::uint64_t visit) { return static_cast<std::uint32_t>(visit); }
std::int32_t child_of(std::uint64_t visit) { return static_cast<std::int32_t>(visit >> 32); }

// For each set of four lanes: where each lane goes in a list of those in the set, and their count.
constexpr auto kPlaces = [] {
  std::array<std::array<std::uint8_t, 4>, 16> places{};
  for (unsigned set = 0; set < 16; ++set) {
    for (unsigned lane = 0; lane < 4; ++lane) {
      places[set][lane] = static_cast<std::uint8_t>(std::popcount(set & ((2U << lane) - 1)));
    }
  }
  return places;
}();

// Appends the visits in a set of lanes. It may write up to four.
std::uint64_t* append(std::uint64_t* end, const std::array<std::uint64_t, 4>& visits,
                      unsigned set) {
  const std::array<std::uint8_t, 4>& after = kPlaces[set];
  end[0] = visits[0];
  end[after[0]] = visits[1];
  end[after[1]] = visits[2];
  end[after[2]] = visits[3];
  return end + after[3];
}

template <class Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  if (items.size() < count) items.resize(std::bit_ceil(count));
}

}  // namespace

std::uint32_t TriangleSearch::add(const ShapeData& surface, const Bounds& box) {
  if (const Mesh* const mesh = surface.mesh.get()) {
    searches_.push_back({{splat4(box.min.x), splat4(box.min.y), splat4(box.min.z)},
                         {splat4(box.max.x), splat4(box.max.y), splat4(box.max.z)},
                         mesh->bvh.nodes.data(),
                         mesh->records.data()});
  } else {
    surface.height_field->find_runs(box, runs_);
    searches_.push_back(
        {.field = surface.height_field.get(), .end_run = static_cast<std::uint32_t>(runs_.size())});
  }
  return static_cast<std::uint32_t>(searches_.size() - 1);
}

// Breadth first, and with no branch that depends on a box. Returns how many leaves it found.
std::uint32_t TriangleSearch::descend() {
  std::size_t queued = 0;
  std::size_t found = 0;
  make_room(branches_, searches_.size());
  for (std::uint32_t i = 0; i < searches_.size(); ++i) {
    if (searches_[i].field == nullptr) branches_[queued++] = i;
  }
  const Search* const searches = searches_.data();
  const auto node_of = [&](Visit visit) -> const BvhNode& {
    return searches[search_of(visit)].nodes[child_of(visit)];
  };
  for (std::size_t done = 0; done < queued;) {
    make_room(branches_, queued + 4 * (queued - done));
    make_room(leaves_, found + 4 * (queued - done));
    Visit* branches = branches_.data() + queued;
    Visit* leaves = leaves_.data() + found;
    const Visit* const level_end = branches;
    for (const Visit* visit = branches_.data() + done; visit < level_end; ++visit) {
      const BvhNode& later =
          node_of(visit[std::min<std::ptrdiff_t>(kPrefetchDistance, branches - visit - 1)]);
      prefetch_line(&later.min);
      prefetch_line(&later.children);
      const std::uint32_t number = search_of(*visit);
      const Search& search = searches[number];
      const BvhNode& node = node_of(*visit);
      const auto along = [&](int axis) {
        return (load4(node.min[axis].data()) <= search.high[axis]) &
               (load4(node.max[axis].data()) >= search.low[axis]);
      };
      const Int4 hits = along(0) & along(1) & along(2);
      const Int4 children = std::bit_cast<Int4>(node.children);
      std::array<Visit, 4> next;
      for (int lane = 0; lane < 4; ++lane) {
        next[lane] = Visit{static_cast<std::uint32_t>(node.children[lane])} << 32 | number;
      }
      branches = append(branches, next, lane_bits(hits & (children > 0)));
      leaves = append(leaves, next, lane_bits(hits & (children < 0)));
    }
    done = queued;
    queued = branches - branches_.data();
    found = leaves - leaves_.data();
  }
  return static_cast<std::uint32_t>(found);
}

void TriangleSearch::run() {
  const std::uint32_t total = descend();
  const std::span<const Visit> leaves(leaves_.data(), total);
  for (const Visit leaf : leaves) ++searches_[search_of(leaf)].count;
  std::uint32_t first = 0;
  for (Search& search : searches_) {
    search.first = first;
    first += search.count;
    search.count = 0;
  }
  make_room(records_, total);
  make_room(indices_, total);
  for (const Visit leaf : leaves) {
    Search& search = searches_[search_of(leaf)];
    const std::uint32_t place = search.first + search.count++;
    indices_[place] = ~child_of(leaf);
    records_[place] = &search.records[~child_of(leaf)];
    prefetch_line(records_[place]);
  }
  if (!runs_.empty()) make_records(total);
}

// Those of height fields go after the `first` that are of meshes.
void TriangleSearch::make_records(std::uint32_t first) {
  const std::size_t most = 8 * runs_.size() + 1;
  make_room(made_, most);
  make_room(records_, first + most);
  make_room(indices_, first + most);
  std::uint32_t made = 0;
  std::uint32_t run = 0;
  for (Search& search : searches_) {
    if (search.field == nullptr) continue;
    search.first = first + made;
    for (; run < search.end_run; ++run)
      made += search.field->make_records(runs_[run], &made_[made], &indices_[first + made]);
    search.count = first + made - search.first;
  }
  for (std::uint32_t i = 0; i < made; ++i) records_[first + i] = &made_[i];
}

}  // namespace skerry::internal::collision

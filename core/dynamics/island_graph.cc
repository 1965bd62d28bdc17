#include "core/dynamics/island_graph.h"

#include <cassert>
#include <utility>

namespace skerry::internal::dynamics {

void IslandGraph::add_node(std::uint32_t node) {
  edges_.add_node(node);
  reach(nodes_, node);
}

void IslandGraph::enrol(std::uint32_t node, bool awake) {
  assert(nodes_[node].island == kNone && edges_.degree(node) == 0);
  join(node, new_island(awake));
}

void IslandGraph::withdraw(std::uint32_t node) {
  assert(edges_.degree(node) == 0);
  nodes_.edit(node).ready = false;
  leave(node);
}

void IslandGraph::link(std::uint32_t edge, std::uint32_t a, std::uint32_t b) {
  edges_.add_edge(edge, a, b);
  std::uint32_t smaller = island_of(a);
  std::uint32_t larger = island_of(b);
  if (smaller == kNone || larger == kNone || smaller == larger) return;
  if (size_of(smaller) > size_of(larger)) std::swap(smaller, larger);
  merge(smaller, larger);
}

void IslandGraph::unlink(std::uint32_t edge) {
  const auto [a, b] = edges_.ends(edge);
  edges_.remove_edge(edge);
  seed(a);
  seed(b);
  if (island_of(a) != kNone && island_of(b) != kNone) suspect_split(island_of(a));
}

void IslandGraph::set_ready(std::uint32_t node, bool ready) {
  nodes_.edit(node).ready = ready;
  seed(node);
}

void IslandGraph::set_small(std::uint32_t node, bool is_small) {
  islands_.edit(island_of(node)).small_count +=
      int{is_small} - int{std::exchange(nodes_.edit(node).is_small, is_small)};
}

void IslandGraph::wake(std::uint32_t island) { islands_.edit(island).awake = true; }

std::uint32_t IslandGraph::force_sleep(std::uint32_t node) {
  flood(node);
  return lift_found(false);
}

// A component can become wholly ready only when a node does, or when it loses an edge. Both leave a
// seed, so nothing else needs searching. A search also stops at a node that an earlier one of this
// step reached, since that one failed on the same component. So no edge is crossed twice from one
// side.
void IslandGraph::find_sleepers(FunctionRef<std::uint64_t(std::uint32_t node)> step_at,
                                FunctionRef<void(std::uint32_t island)> fell_asleep) {
  const auto is_thorough = [&](std::uint32_t node) { return step_at(node) % kSearchPeriod == 0; };
  std::erase_if(deferred_, [&](std::uint32_t node) {
    if (!is_thorough(node)) return false;
    seeds_.push_back(node);
    return true;
  });
  const std::uint64_t before = searches_;
  const auto blocks = [before](const Node& node) { return !node.ready || node.search > before; };
  for (const std::uint32_t start : seeds_) {
    nodes_.edit(start).seeded = false;
    if (blocks(nodes_[start])) continue;
    const Outcome outcome = search(start, is_thorough(start) ? kNone : kSearchBudget, blocks);
    if (outcome == Outcome::kWhole) fell_asleep(lift_found(false));
    if (outcome == Outcome::kOverBudget) deferred_.push_back(start);
  }
  seeds_.clear();
  found_.clear();
}

std::uint32_t IslandGraph::split_one() {
  while (next_to_split_ < to_split_.size()) {
    const std::uint32_t island = to_split_[next_to_split_++];
    if (2 * next_to_split_ > to_split_.size()) {
      to_split_.erase(to_split_.begin(), to_split_.begin() + std::exchange(next_to_split_, 0));
    }
    islands_.edit(island).queued = false;
    if (!islands_[island].may_be_split) continue;
    const std::uint32_t size = size_of(island);
    split(island);
    return size;
  }
  return 0;
}

void IslandGraph::split(std::uint32_t island) {
  while (islands_[island].may_be_split) {
    flood(islands_[island].first);
    lift_found(true);
  }
}

std::uint32_t IslandGraph::new_island(bool awake) {
  const std::uint32_t island = islands_.acquire();
  islands_.edit(island).awake = awake;
  return island;
}

void IslandGraph::join(std::uint32_t node, std::uint32_t island) {
  Island& home = islands_.edit(island);
  Node& member = nodes_.edit(node);
  member.island = island;
  home.small_count += int{member.is_small};
  if (home.size++ == 0) {
    home.first = member.previous = member.next = node;
    return;
  }
  member.next = home.first;
  member.previous = std::exchange(nodes_.edit(home.first).previous, node);
  nodes_.edit(member.previous).next = node;
}

void IslandGraph::leave(std::uint32_t node) {
  Node& member = nodes_.edit(node);
  const std::uint32_t island = std::exchange(member.island, kNone);
  Island& home = islands_.edit(island);
  nodes_.edit(member.previous).next = member.next;
  nodes_.edit(member.next).previous = member.previous;
  home.small_count -= int{member.is_small};
  if (home.first == node) home.first = member.next;
  if (--home.size == 0) {
    home.may_be_split = false;
    islands_.release(island);
  }
}

void IslandGraph::merge(std::uint32_t from, std::uint32_t into) {
  assert(is_awake(from) == is_awake(into));
  if (islands_[from].may_be_split) suspect_split(into);
  while (size_of(from) > 0) {
    const std::uint32_t node = islands_[from].first;
    leave(node);
    join(node, into);
  }
}

void IslandGraph::suspect_split(std::uint32_t island) {
  assert(is_awake(island));
  islands_.edit(island).may_be_split = true;
  if (!std::exchange(islands_.edit(island).queued, true)) to_split_.push_back(island);
}

void IslandGraph::seed(std::uint32_t node) {
  if (nodes_[node].ready && !std::exchange(nodes_.edit(node).seeded, true)) seeds_.push_back(node);
}

// Breadth first, leaving the nodes that it reached in `found_`.
template <class Blocks>
IslandGraph::Outcome IslandGraph::search(std::uint32_t start, std::uint32_t budget,
                                         const Blocks& blocks) {
  nodes_.edit(start).search = ++searches_;
  found_.assign(1, start);
  for (std::size_t next = 0; next < found_.size(); ++next) {
    const std::uint32_t degree = edges_.degree(found_[next]);
    if (degree > budget) return Outcome::kOverBudget;
    budget -= degree;
    for (const Adjacency::Link link : edges_.links(found_[next])) {
      Node& other = nodes_.edit(link.other);
      if (other.island == kNone || other.search == searches_) continue;
      if (blocks(other)) return Outcome::kBlocked;
      other.search = searches_;
      found_.push_back(link.other);
    }
  }
  return Outcome::kWhole;
}

void IslandGraph::flood(std::uint32_t start) {
  search(start, kNone, [](const Node& /*node*/) { return false; });
}

// Makes an island of exactly the component in `found_`. Sleepers are never ready, so that they
// seed no search and wake with a full timer to run.
std::uint32_t IslandGraph::lift_found(bool awake) {
  std::uint32_t island = island_of(found_[0]);
  if (found_.size() < size_of(island)) {
    island = new_island(awake);
    for (const std::uint32_t node : found_) {
      leave(node);
      join(node, island);
    }
  }
  islands_.edit(island).awake = awake;
  islands_.edit(island).may_be_split = false;
  for (const std::uint32_t node : found_) nodes_.edit(node).ready &= awake;
  found_.clear();
  return island;
}

}  // namespace skerry::internal::dynamics

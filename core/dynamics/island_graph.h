// Which bodies are linked, and which of them may sleep. It knows no physics.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/adjacency.h"
#include "core/base/function_ref.h"
#include "core/base/pool.h"

namespace skerry::internal::dynamics {

// A search for sleepers that would cross more edges than this is put off...
inline constexpr std::uint32_t kSearchBudget = 1024;
// ...to the next step whose number is a multiple of this.
inline constexpr std::uint32_t kSearchPeriod = 8;

// Nodes are bodies and edges are constraints. A dynamic node is a member of one island; the others
// link nothing. A sleeping island is exactly one connected component. An awake one is a union of
// components, because losing an edge only marks it as perhaps split.
class IslandGraph {
 public:
  // A node starts as not dynamic.
  void add_node(std::uint32_t node);
  // Gives a node an island of its own, or takes it out of an awake one. It must have no edges.
  void enrol(std::uint32_t node, bool awake);
  void withdraw(std::uint32_t node);

  // Merges the ends' islands, which must be both awake or both asleep.
  void link(std::uint32_t edge, std::uint32_t a, std::uint32_t b);
  // The ends' island must be awake.
  void unlink(std::uint32_t edge);
  // For an edge whose loss splits no component. The ends' island may be asleep.
  void unlink_spare(std::uint32_t edge) { edges_.remove_edge(edge); }

  void set_ready(std::uint32_t node, bool ready);
  // The node must be dynamic. Its island counts those that are small.
  void set_small(std::uint32_t node, bool is_small);
  void wake(std::uint32_t island);
  // Lifts an awake node's component out as a sleeping island, which it returns.
  std::uint32_t force_sleep(std::uint32_t node);
  // Does the same for each component whose nodes are all ready. The step on which that happens
  // depends on the component alone, not on the island that held it or on the order of its edges.
  void find_sleepers(FunctionRef<std::uint64_t(std::uint32_t node)> step_at,
                     FunctionRef<void(std::uint32_t island)> fell_asleep);
  // Splits the awake island that has waited longest into its components. Returns how many nodes it
  // visited: zero if none was waiting.
  std::uint32_t split_one();
  // Splits an awake island into its components now.
  void split(std::uint32_t island);

  [[nodiscard]] const Adjacency& edges() const { return edges_; }
  // kNone unless the node is dynamic.
  [[nodiscard]] std::uint32_t island_of(std::uint32_t node) const { return nodes_[node].island; }
  [[nodiscard]] bool is_ready(std::uint32_t node) const { return nodes_[node].ready; }
  [[nodiscard]] bool is_small(std::uint32_t node) const { return nodes_[node].is_small; }
  [[nodiscard]] bool has_small(std::uint32_t island) const {
    return islands_[island].small_count > 0;
  }
  [[nodiscard]] bool is_awake(std::uint32_t island) const { return islands_[island].awake; }
  [[nodiscard]] std::uint32_t size_of(std::uint32_t island) const { return islands_[island].size; }
  [[nodiscard]] std::uint32_t island_count() const { return islands_.count(); }

  template <class Visit>
  void for_members(std::uint32_t island, const Visit& visit) const {
    std::uint32_t node = islands_[island].first;
    for (std::uint32_t left = islands_[island].size; left > 0; --left, node = nodes_[node].next) {
      visit(node);
    }
  }

 private:
  struct Node {
    std::uint64_t search = 0;  // The last one that reached it.
    std::uint32_t island = kNone;
    std::uint32_t previous = kNone;  // An island's members form a ring.
    std::uint32_t next = kNone;
    bool ready = false;
    bool seeded = false;
    bool is_small = false;
  };
  struct Island {
    std::uint32_t first = kNone;
    std::uint32_t size = 0;
    std::uint32_t small_count = 0;
    bool awake = false;
    bool may_be_split = false;
    bool queued = false;
  };
  enum class Outcome : std::uint8_t { kWhole, kBlocked, kOverBudget };

  std::uint32_t new_island(bool awake);
  void join(std::uint32_t node, std::uint32_t island);
  void leave(std::uint32_t node);
  void merge(std::uint32_t from, std::uint32_t into);
  void suspect_split(std::uint32_t island);
  void seed(std::uint32_t node);
  template <class Blocks>
  Outcome search(std::uint32_t start, std::uint32_t budget, const Blocks& blocks);
  void flood(std::uint32_t start);
  std::uint32_t lift_found(bool awake);

  Adjacency edges_;
  TrackedArray<Node> nodes_;
  Pool<Island> islands_;
  std::vector<std::uint32_t> seeds_;     // Ready nodes whose component may now be wholly ready.
  std::vector<std::uint32_t> deferred_;  // Seeds whose search ran over its budget.
  std::vector<std::uint32_t> to_split_;  // Islands, taken from `next_to_split_` on.
  std::uint32_t next_to_split_ = 0;
  std::uint64_t searches_ = 0;
  std::vector<std::uint32_t> found_;  // By the current search. Empty between calls.
};

}  // namespace skerry::internal::dynamics

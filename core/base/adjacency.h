#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/base/platform.h"
#include "core/base/pool.h"

namespace skerry::internal::inline base {

// The edges at each node of a graph, as linked lists in flat arrays. Callers choose all the ids.
// The order of a node's edges follows from history, so no result may depend on it.
class Adjacency {
 public:
  struct Link {
    std::uint32_t edge;
    std::uint32_t other;  // The node at its far end.
  };

  // The edge that an iterator is at may be removed.
  class Iterator {
   public:
    Iterator(const Adjacency& graph, std::uint32_t end) : graph_(&graph), next_(end) { ++*this; }
    Link operator*() const { return link_; }
    bool operator!=(std::nullptr_t) const { return link_.edge != kNone; }
    void operator++() {
      if (next_ == kNone) {
        link_.edge = kNone;
        return;
      }
      link_ = {next_ / 2, graph_->ends_[next_ ^ 1].node};
      next_ = graph_->ends_[next_].next;
    }
    [[nodiscard]] Iterator begin() const { return *this; }
    [[nodiscard]] static std::nullptr_t end() { return nullptr; }

   private:
    const Adjacency* graph_;
    std::uint32_t next_;
    Link link_{};
  };

  void add_node(std::uint32_t node) { reach(nodes_, node); }

  void add_edge(std::uint32_t edge, std::uint32_t a, std::uint32_t b) {
    reach(ends_, 2 * edge + 1);
    attach(2 * edge, a);
    attach(2 * edge + 1, b);
  }

  void remove_edge(std::uint32_t edge) {
    detach(2 * edge);
    detach(2 * edge + 1);
  }

  [[nodiscard]] std::array<std::uint32_t, 2> ends(std::uint32_t edge) const {
    return {ends_[2 * edge].node, ends_[2 * edge + 1].node};
  }
  void prefetch(std::uint32_t edge) const { prefetch_line(&ends_[2 * edge]); }
  // What removing an edge writes to, other than itself.
  void prefetch_around(std::uint32_t edge) const {
    for (const End& end : {ends_[2 * edge], ends_[2 * edge + 1]}) {
      prefetch_line(&nodes_[end.node]);
      prefetch_line(&ends_[end.previous == kNone ? 0 : end.previous]);
      prefetch_line(&ends_[end.next == kNone ? 0 : end.next]);
    }
  }
  [[nodiscard]] std::uint32_t degree(std::uint32_t node) const { return nodes_[node].degree; }
  [[nodiscard]] Iterator links(std::uint32_t node) const { return {*this, nodes_[node].first}; }

  // An edge between two nodes that passes the test, or kNone. It searches the shorter list.
  template <class Test>
  [[nodiscard]] std::uint32_t find(std::uint32_t a, std::uint32_t b, const Test& test) const {
    if (degree(b) < degree(a)) std::swap(a, b);
    for (const Link link : links(a)) {
      if (link.other == b && test(link.edge)) return link.edge;
    }
    return kNone;
  }

  // Appends an edge between each two nodes, if they have one, in no fixed order. It walks many
  // lists side by side, so that no load waits for the one before.
  template <class NodePair>
  void find_each(std::span<const NodePair> wanted, std::vector<std::uint32_t>& edges) const {
    constexpr std::size_t kWalks = 32;
    struct Walk {
      std::uint32_t end;
      std::uint32_t goal;
    };
    std::array<Walk, kWalks> walks;
    std::array<std::uint32_t, kWalks> found;
    for (std::size_t next = 0, count = 0; next < wanted.size() || count > 0;) {
      for (; next < wanted.size() && count < kWalks; ++next) {
        const auto [a, b] = wanted[next];
        const bool from_a = degree(a) <= degree(b);
        walks[count] = {nodes_[from_a ? a : b].first, from_a ? b : a};
        count += walks[count].end != kNone ? 1 : 0;
      }
      std::size_t hits = 0;
      for (const Walk walk : std::span(walks).first(std::exchange(count, 0))) {
        const std::size_t hit = ends_[walk.end ^ 1].node == walk.goal ? 1 : 0;
        const std::uint32_t end = ends_[walk.end].next;
        found[hits] = walk.end / 2;
        hits += hit;
        walks[count] = {end, walk.goal};
        count += (end != kNone ? 1 : 0) & ~hit;
      }
      edges.insert(edges.end(), found.begin(), found.begin() + hits);
    }
  }

 private:
  struct Node {
    std::uint32_t first = kNone;
    std::uint32_t degree = 0;
  };
  // Edge e has ends 2e and 2e + 1.
  struct End {
    std::uint32_t node = kNone;
    std::uint32_t previous = kNone;
    std::uint32_t next = kNone;
  };

  void attach(std::uint32_t end, std::uint32_t node) {
    Node& owner = nodes_.edit(node);
    ends_.edit(end) = {node, kNone, owner.first};
    if (owner.first != kNone) ends_.edit(owner.first).previous = end;
    owner.first = end;
    ++owner.degree;
  }

  void detach(std::uint32_t end) {
    const End gone = ends_[end];
    Node& owner = nodes_.edit(gone.node);
    (gone.previous == kNone ? owner.first : ends_.edit(gone.previous).next) = gone.next;
    if (gone.next != kNone) ends_.edit(gone.next).previous = gone.previous;
    --owner.degree;
  }

  TrackedArray<Node> nodes_;
  TrackedArray<End> ends_;
};

}  // namespace skerry::internal::inline base

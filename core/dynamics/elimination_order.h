// Chooses the trees of the direct solver, and the order in which it eliminates their bodies. Every
// choice goes by order of creation within one system, so no other system can disturb it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// Its memory is kept from one use to the next.
class EliminationOrder {
 public:
  // Joints are taken into trees in this order. A distance joint holds little, so it comes late.
  enum class Rank : std::uint8_t {
    kJoint,
    kAnchor,
    kDistance,
    kDistanceAnchor,
    kCoupling,
    kContact
  };

  struct Edge {
    Rank rank = Rank::kJoint;
    bool in_tree = false;
    bool is_cut = false;  // It would be in a tree, were that less deep.
    std::array<std::uint64_t, 2> age{};
    std::uint32_t part = 0;
    std::uint32_t constraint = 0;
    // Nodes, or kNone for a body that is not dynamic. Only a coupling has more than two.
    std::array<std::uint32_t, 4> ends{kNone, kNone, kNone, kNone};
  };

  struct Node {
    std::uint32_t body = 0;
    std::uint32_t system = 0;
    std::uint32_t parent = kNone;
    std::uint32_t joint = kNone;  // The edge to its parent, or to a body that is not dynamic.
    std::uint32_t turn = kNone;   // Its place in `order()`.
    std::uint32_t level = 0;
  };

  void make(const State& state, std::span<const std::uint32_t> constraints);
  // Whether that would cost in proportion to the bodies. It gives up as soon as it knows.
  bool is_cheap(const State& state, std::span<const std::uint32_t> constraints);

  [[nodiscard]] std::span<const Edge> edges() const { return edges_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }  // Oldest first.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  [[nodiscard]] std::uint32_t system_count() const { return system_count_; }
  // The nodes that are tied to this one when it is eliminated, in their order.
  [[nodiscard]] std::span<const std::uint32_t> columns(std::uint32_t node) const {
    return neighbours_[node];
  }

 private:
  struct Progress {
    std::uint32_t tree_degree = 0;
    std::uint32_t tree_edges = 0;  // Their indices, by exclusive or.
    std::uint32_t children = 0;    // That are not yet eliminated.
    std::uint32_t height = 0;
    std::uint32_t touched = 0;  // The last pass in which a neighbour was eliminated.
    bool is_deep = false;       // Whether its tree is.
  };

  void collect(const State& state, std::span<const std::uint32_t> constraints);
  void number_systems();
  void grow_trees();
  void root_trees();
  void cut_long_chains(const State& state);
  void tie(std::uint32_t a, std::uint32_t b);
  void eliminate(std::uint32_t node, std::uint32_t pass);
  bool eliminate_all(std::uint32_t max_columns, std::uint64_t max_work);
  std::uint32_t find_set(std::uint32_t node);

  std::vector<Edge> edges_;
  std::vector<Node> nodes_;
  std::vector<Progress> progress_;
  std::vector<std::vector<std::uint32_t>> neighbours_;
  std::vector<std::uint32_t> node_of_body_;  // kNone between uses.
  std::vector<std::uint32_t> sets_;
  std::vector<std::uint32_t> order_, ready_, waiting_, least_columns_;
  std::uint32_t system_count_ = 0;
};

}  // namespace skerry::internal::dynamics

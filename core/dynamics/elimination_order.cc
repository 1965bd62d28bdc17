#include "core/dynamics/elimination_order.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/dynamics/joint_tuning.h"
#include "core/dynamics/joints.h"

namespace skerry::internal::dynamics {
namespace {

// A chain is eliminated one link after another, in a single lane. So a tree that is deeper than the
// first of these is cut into lengths of the second, whose ends are then joined as loops are.
constexpr std::uint32_t kMaxUncutDepth = 48;
constexpr std::uint32_t kSegmentLength = 16;

// Eliminating a body with c columns costs about c² times as much as one with a single column. An
// order is cheap if no body has more columns than the first of these, and the sum of c² is within
// so much for each body, and so much more.
constexpr std::uint32_t kMaxCheapColumns = 4;
constexpr std::uint64_t kCheapWorkPerBody = 4;
constexpr std::uint64_t kCheapWork = 64;

// Every second body of a chain or a ring can go at once with no more than these (cyclic reduction).
constexpr std::uint32_t kColumnsOfChain = 2;

using Edge = EliminationOrder::Edge;
using Rank = EliminationOrder::Rank;

// Its ends are bodies as yet.
Edge describe(const State& state, std::uint32_t constraint) {
  const Constraint& entry = state.constraints[constraint];
  const auto [a, b] = state.graph.edges().ends(constraint);
  Edge edge{.constraint = constraint, .ends = {a, b, simd::kWorldBody, simd::kWorldBody}};
  if (is_contact(entry.kind)) {
    edge.rank = Rank::kContact;
    edge.age = {state.bodies[a].creation_index, state.bodies[b].creation_index};
    edge.part = entry.part;
    return edge;
  }
  edge.age[0] = state.joints[entry.owner].creation_index;
  if (entry.kind == simd::Kind::kCoupling) {
    edge.rank = Rank::kCoupling;
    const auto [first, second] = state.couplings.ends(entry.owner);
    std::ranges::copy(ends_of_joint(state, first), edge.ends.begin());
    std::ranges::copy(ends_of_joint(state, second), edge.ends.begin() + 2);
    return edge;
  }
  const bool anchors = !state.is_dynamic(a) || !state.is_dynamic(b);
  if (entry.kind == simd::Kind::kDistance) {
    edge.rank = anchors ? Rank::kDistanceAnchor : Rank::kDistance;
  } else {
    edge.rank = anchors ? Rank::kAnchor : Rank::kJoint;
  }
  return edge;
}

// A spring is nearly as good as these, since they bear no bending along a chain.
bool can_be_cut(const State& state, const Edge& edge) {
  const JointEntry& joint = state.joints[state.constraints[edge.constraint].owner];
  return (joint.type == JointType::kBall || joint.type == JointType::kHinge ||
          joint.type == JointType::kDistance) &&
         strength_of(joint.type, state.tuning_of(joint)) == Strength{};
}

}  // namespace

void EliminationOrder::make(const State& state, std::span<const std::uint32_t> constraints) {
  collect(state, constraints);
  grow_trees();
  root_trees();
  cut_long_chains(state);
  eliminate_all(kNone, ~std::uint64_t{0});
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    std::ranges::sort(neighbours_[node], {},
                      [&](std::uint32_t other) { return nodes_[other].turn; });
  }
}

bool EliminationOrder::is_cheap(const State& state, std::span<const std::uint32_t> constraints) {
  collect(state, constraints);
  grow_trees();
  root_trees();
  return eliminate_all(kMaxCheapColumns, kCheapWork + kCheapWorkPerBody * nodes_.size());
}

void EliminationOrder::collect(const State& state, std::span<const std::uint32_t> constraints) {
  edges_.clear();
  nodes_.clear();
  node_of_body_.resize(state.bodies.extent(), kNone);
  for (const std::uint32_t constraint : constraints) {
    for (const std::uint32_t body : edges_.emplace_back(describe(state, constraint)).ends) {
      if (!state.is_dynamic(body) || node_of_body_[body] != kNone) continue;
      node_of_body_[body] = 0;
      nodes_.push_back({.body = body});
    }
  }
  std::ranges::sort(edges_, {},
                    [](const Edge& edge) { return std::tie(edge.rank, edge.age, edge.part); });
  std::ranges::sort(nodes_, {},
                    [&](const Node& node) { return state.bodies[node.body].creation_index; });
  for (std::uint32_t node = 0; node < nodes_.size(); ++node)
    node_of_body_[nodes_[node].body] = node;
  for (Edge& edge : edges_) {
    for (std::uint32_t& end : edge.ends) end = node_of_body_[end];
  }
  for (const Node& node : nodes_) node_of_body_[node.body] = kNone;

  progress_.assign(nodes_.size(), {});
  if (neighbours_.size() < nodes_.size()) neighbours_.resize(nodes_.size());
  for (std::size_t node = 0; node < nodes_.size(); ++node) neighbours_[node].clear();
  number_systems();
}

std::uint32_t EliminationOrder::find_set(std::uint32_t node) {
  while (sets_[node] != node) node = sets_[node] = sets_[sets_[node]];
  return node;
}

// Each set is named by its oldest node, which is so numbered before the rest.
void EliminationOrder::number_systems() {
  sets_.resize(nodes_.size());
  std::iota(sets_.begin(), sets_.end(), 0);
  for (const Edge& edge : edges_) {
    std::uint32_t oldest = kNone;
    for (const std::uint32_t end : edge.ends) {
      if (end != kNone) oldest = std::min(oldest, find_set(end));
    }
    for (const std::uint32_t end : edge.ends) {
      if (end != kNone) sets_[find_set(end)] = oldest;
    }
  }
  system_count_ = 0;
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    const std::uint32_t oldest = find_set(node);
    nodes_[node].system = oldest == node ? system_count_++ : nodes_[oldest].system;
  }
}

// Kruskal's method, with all the bodies that are not dynamic as one more node.
void EliminationOrder::grow_trees() {
  const auto ground = static_cast<std::uint32_t>(nodes_.size());
  sets_.resize(ground + 1);
  std::iota(sets_.begin(), sets_.end(), 0);
  for (std::uint32_t index = 0; index < edges_.size() && edges_[index].rank < Rank::kCoupling;
       ++index) {
    Edge& edge = edges_[index];
    const std::uint32_t a = find_set(std::min(edge.ends[0], ground));
    const std::uint32_t b = find_set(std::min(edge.ends[1], ground));
    if (a == b) continue;
    sets_[std::min(a, b)] = std::max(a, b);
    edge.in_tree = true;
    for (const std::uint32_t end : edge.ends) {
      if (end == kNone) continue;
      ++progress_[end].tree_degree;
      progress_[end].tree_edges ^= index;
    }
  }
}

// Peels leaves off until each tree has only its ground or, if it floats, its middle body left. This
// leaves `order_` with every child before its parent.
void EliminationOrder::root_trees() {
  order_.clear();
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    if (progress_[node].tree_degree == 1) order_.push_back(node);
  }
  for (std::size_t next = 0; next < order_.size(); ++next) {
    const std::uint32_t node = order_[next];
    if (progress_[node].tree_degree == 0) continue;
    const std::uint32_t joint = nodes_[node].joint = progress_[node].tree_edges;
    const Edge& edge = edges_[joint];
    const std::uint32_t parent = nodes_[node].parent = edge.ends[edge.ends[0] == node ? 1 : 0];
    if (parent == kNone) continue;
    Progress& above = progress_[parent];
    above.tree_edges ^= joint;
    above.height = std::max(above.height, progress_[node].height + 1);
    ++above.children;
    if (--above.tree_degree == 1) order_.push_back(parent);
  }
}

void EliminationOrder::cut_long_chains(const State& state) {
  for (std::size_t i = order_.size(); i-- > 0;) {
    const std::uint32_t parent = nodes_[order_[i]].parent;
    Progress& own = progress_[order_[i]];
    own.is_deep = parent == kNone ? own.height > kMaxUncutDepth : progress_[parent].is_deep;
    own.height = 0;
  }
  for (const std::uint32_t index : order_) {
    Node& node = nodes_[index];
    if (!progress_[index].is_deep || node.parent == kNone) continue;
    Progress& above = progress_[node.parent];
    const std::uint32_t height = progress_[index].height + 1;
    if (height < kSegmentLength || !can_be_cut(state, edges_[node.joint])) {
      above.height = std::max(above.height, height);
      continue;
    }
    --above.children;
    edges_[node.joint].in_tree = false;
    edges_[node.joint].is_cut = true;
    node.parent = node.joint = kNone;
  }
}

void EliminationOrder::tie(std::uint32_t a, std::uint32_t b) {
  if (a == b || a == kNone || b == kNone) return;
  const bool a_has_fewer = neighbours_[a].size() <= neighbours_[b].size();
  const std::vector<std::uint32_t>& fewer = neighbours_[a_has_fewer ? a : b];
  if (std::ranges::find(fewer, a_has_fewer ? b : a) != fewer.end()) return;
  neighbours_[a].push_back(b);
  neighbours_[b].push_back(a);
}

// Its parent and its columns are all tied to each other afterwards.
void EliminationOrder::eliminate(std::uint32_t node, std::uint32_t pass) {
  Node& gone = nodes_[node];
  gone.turn = static_cast<std::uint32_t>(order_.size());
  order_.push_back(node);
  const std::vector<std::uint32_t>& columns = neighbours_[node];
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const std::uint32_t other = columns[k];
    std::erase(neighbours_[other], node);
    nodes_[other].level = std::max(nodes_[other].level, gone.level + 1);
    progress_[other].touched = pass;
    tie(gone.parent, other);
    for (std::size_t j = 0; j < k; ++j) tie(columns[j], other);
  }
  if (gone.parent == kNone) return;
  nodes_[gone.parent].level = std::max(nodes_[gone.parent].level, gone.level + 1);
  if (--progress_[gone.parent].children == 0) waiting_.push_back(gone.parent);
}

// Multiple minimum degree (Liu, 1985), among the bodies that have no children left. Each pass takes
// as many as are not tied to each other, so that they can share registers.
bool EliminationOrder::eliminate_all(std::uint32_t max_columns, std::uint64_t max_work) {
  for (const Edge& edge : edges_) {
    for (std::size_t k = 1; k < edge.ends.size() && !edge.in_tree; ++k) {
      for (std::size_t j = 0; j < k; ++j) tie(edge.ends[j], edge.ends[k]);
    }
  }
  order_.clear();
  waiting_.clear();
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    if (progress_[node].children == 0) waiting_.push_back(node);
  }
  least_columns_.resize(system_count_);
  const auto count = [&](std::uint32_t node) {
    return static_cast<std::uint32_t>(neighbours_[node].size());
  };
  const auto least = [&](std::uint32_t node) -> std::uint32_t& {
    return least_columns_[nodes_[node].system];
  };
  std::uint64_t work = 0;
  for (std::uint32_t pass = 1; !waiting_.empty(); ++pass) {
    ready_.assign(waiting_.begin(), waiting_.end());
    waiting_.clear();
    for (const std::uint32_t node : ready_) least(node) = kNone;
    for (const std::uint32_t node : ready_) least(node) = std::min(least(node), count(node));
    for (const std::uint32_t node : ready_) {
      if (progress_[node].touched == pass || count(node) > std::max(least(node), kColumnsOfChain)) {
        waiting_.push_back(node);
        continue;
      }
      work += std::uint64_t{count(node)} * count(node);
      if (count(node) > max_columns || work > max_work) return false;
      eliminate(node, pass);
    }
  }
  return true;
}

}  // namespace skerry::internal::dynamics

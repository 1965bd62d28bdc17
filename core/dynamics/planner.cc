#include "core/dynamics/planner.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <tuple>
#include <utility>

#include "core/dynamics/bodies.h"
#include "core/math/vector.h"

namespace skerry::internal::dynamics {
namespace {

using Edge = EliminationOrder::Edge;
using Node = EliminationOrder::Node;
using Rank = EliminationOrder::Rank;

// A bundle takes no more systems once it has so many links.
constexpr std::uint32_t kLinksPerBundle = 256;

// A spring's impedance, in masses of its whole system. With 16, a system that hangs from one at
// 240 substeps a second stretches it by 0.01 mm. A contact has up to four points.
constexpr float kLoopImpedance = 16;
constexpr float kContactImpedance = 4;
// What its motors could lift, or a rotor weighs, counts as mass too, up to so many times the true
// one.
constexpr float kMaxDrivenMassRatio = 16;
// The most that it may be, in masses of its lighter body. A float then keeps two digits of that.
constexpr float kMaxImpedance = 1e5f;

// Bodies, or kNone for one that is not dynamic.
using SpringEnds = std::array<std::uint32_t, 4>;

simd::PlannedSpring describe_spring(const State& state, const Plan& plan, std::uint32_t constraint,
                                    std::uint32_t system_index, const SpringEnds& ends) {
  constexpr float kMost = std::numeric_limits<float>::max();
  simd::PlannedSpring spring{
      .constraint = constraint, .system = system_index, .tolerance = kMost, .max_impedance = kMost};
  const simd::PlannedSystem& system = plan.systems[system_index];
  // A joint's stiffness is steady, or a spring that was stretched would gain energy.
  float mass = system.mass;
  float most_inertia = kMost;
  for (std::size_t k = 0; k < ends.size(); ++k) {
    const std::uint32_t body = ends[k];
    if (body == kNone) continue;
    const BodySpec& spec = state.specs[body];
    const float most = kMaxImpedance * spec.mass.mass;
    spring.tolerance = min(spring.tolerance, state.bodies[body].tolerance);
    spring.max_impedance = min(spring.max_impedance, most);
    most_inertia = min(most_inertia, most * spec.outer_radius * spec.outer_radius);
    mass = max(mass, min(state.bodies[body].heaviest_link, kMaxDrivenMassRatio * system.mass));
    spring.same_as[k] = static_cast<std::uint8_t>(std::ranges::find(ends, body) - ends.begin());
  }
  const float wanted = is_contact(state.constraints[constraint].kind)
                           ? kContactImpedance * system.mass
                           : kLoopImpedance * mass;
  spring.impedance = min(wanted, spring.max_impedance);
  spring.angular_impedance = min(wanted * system.radius * system.radius, most_inertia);
  return spring;
}

class PlanWriter {
 public:
  PlanWriter(const State& state, Planner& planner, Plan& plan)
      : state_(state),
        planner_(planner),
        order_(planner.order),
        nodes_(order_.nodes()),
        plan_(plan) {}

  void write() {
    bundle_systems();
    add_links();
    add_springs();
    // Each reader's inputs are counted, given a place, and then handed to their writers.
    route([](simd::Inputs& inputs) { return inputs.count++; });
    place_inputs();
    route([](simd::Inputs& inputs) { return inputs.first + inputs.count++; });
    note_branches();
  }

 private:
  void bundle_systems() {
    plan_.systems.assign(order_.system_count(), {});
    std::vector<std::uint32_t>& bundles = planner_.bundle_of_system;
    bundles.assign(order_.system_count(), 0);  // At first, how many links each has.
    for (const Node& node : nodes_) {
      simd::PlannedSystem& system = plan_.systems[node.system];
      system.mass += state_.specs[node.body].mass.mass;
      system.radius = max(system.radius, state_.specs[node.body].outer_radius);
      ++bundles[node.system];
    }
    plan_.bundles.clear();
    const auto total = static_cast<std::uint32_t>(nodes_.size());
    for (std::uint32_t system = 0, links = 0; system < bundles.size(); ++system) {
      const bool is_full = system == 0 || (plan_.bundles.back().links.count >= kLinksPerBundle &&
                                           total - links >= kLinksPerBundle / 2);
      if (is_full) plan_.bundles.push_back({.systems = {system, 0}, .links = {links, 0}});
      ++plan_.bundles.back().systems.count;
      plan_.bundles.back().links.count += bundles[system];
      links += std::exchange(bundles[system], static_cast<std::uint32_t>(plan_.bundles.size()) - 1);
    }
  }

  [[nodiscard]] float tolerance_of(const Edge& edge) const {
    float least = std::numeric_limits<float>::max();
    for (const std::uint32_t end : edge.ends) {
      if (end != kNone) least = min(least, state_.bodies[nodes_[end].body].tolerance);
    }
    return least;
  }

  // Links that do the same work lie together. Their order within a level changes no result.
  [[nodiscard]] std::uint32_t shape_of(std::uint32_t index) const {
    constexpr std::size_t kMostColumns = 15;
    const auto columns =
        static_cast<std::uint32_t>(std::min(order_.columns(index).size(), kMostColumns));
    const std::uint32_t joint = nodes_[index].joint;
    if (joint == kNone) return columns << 4;
    const Constraint& constraint = state_.constraints[order_.edges()[joint].constraint];
    return columns << 4 | (1 + static_cast<std::uint32_t>(state_.joints[constraint.owner].type));
  }

  void add_links() {
    // By bundle, and then by level, shape and node.
    static_assert(kMaxBodies <= 1 << 28);
    std::vector<std::uint64_t>& keys = planner_.sort_keys;
    keys.resize(nodes_.size());
    for (Bundle& bundle : plan_.bundles) bundle.links.count = 0;
    for (std::uint32_t index = 0; index < nodes_.size(); ++index) {
      simd::Inputs& links = plan_.bundles[planner_.bundle_of_system[nodes_[index].system]].links;
      keys[links.first + links.count++] =
          std::uint64_t{nodes_[index].level} << 36 | std::uint64_t{shape_of(index)} << 28 | index;
    }
    for (const Bundle& bundle : plan_.bundles) {
      std::ranges::sort(std::span(keys).subspan(bundle.links.first, bundle.links.count));
    }
    plan_.links.clear();
    plan_.columns.clear();
    plan_.crossings.clear();
    planner_.link_of_node.resize(nodes_.size());
    for (const std::uint64_t key : keys) add_link(key & ((1U << 28) - 1));
  }

  void add_link(std::uint32_t index) {
    const Node& node = nodes_[index];
    const std::span<const std::uint32_t> columns = order_.columns(index);
    const auto count = static_cast<std::uint32_t>(columns.size());
    const Edge* joint = node.joint == kNone ? nullptr : &order_.edges()[node.joint];
    planner_.link_of_node[index] = static_cast<std::uint32_t>(plan_.links.size());
    plan_.links.push_back(
        {.constraint = joint != nullptr ? joint->constraint : kNone,
         .system = node.system,
         .tolerance = joint != nullptr ? tolerance_of(*joint) : state_.bodies[node.body].tolerance,
         .body = node.body,
         .columns = {static_cast<std::uint32_t>(plan_.columns.size()), count},
         .first_crossing = static_cast<std::uint32_t>(plan_.crossings.size()),
         .level = node.level});
    for (const std::uint32_t other : columns) {
      plan_.columns.push_back({.body = nodes_[other].body, .is_parent = other == node.parent});
    }
    if (count > 1) plan_.crossings.resize(plan_.crossings.size() + count * (count - 1) / 2);
  }

  [[nodiscard]] std::vector<simd::PlannedSpring>& springs_for(Rank rank) const {
    if (rank == Rank::kContact) return plan_.contacts;
    return rank == Rank::kCoupling ? plan_.couplings : plan_.loops;
  }

  [[nodiscard]] std::uint32_t system_of(const Edge& edge) const {
    return nodes_[std::ranges::min(edge.ends)].system;
  }

  [[nodiscard]] simd::Inputs& range_for(const Edge& edge) const {
    Bundle& bundle = plan_.bundles[planner_.bundle_of_system[system_of(edge)]];
    if (edge.rank == Rank::kContact) return bundle.contacts;
    return edge.rank == Rank::kCoupling ? bundle.couplings : bundle.loops;
  }

  [[nodiscard]] simd::PlannedSpring describe(const Edge& edge) const {
    SpringEnds ends;
    for (std::size_t k = 0; k < ends.size(); ++k)
      ends[k] = edge.ends[k] == kNone ? kNone : nodes_[edge.ends[k]].body;
    return describe_spring(state_, plan_, edge.constraint, system_of(edge), ends);
  }

  void add_springs() {
    const std::span<const Edge> edges = order_.edges();
    for (const Edge& edge : edges) {
      if (edge.ends[0] == kNone || edge.ends[1] == kNone)
        plan_.systems[system_of(edge)].is_grounded = true;
      if (edge.in_tree) continue;
      ++range_for(edge).count;
      if (!edge.is_cut && edge.rank != Rank::kContact)
        plan_.systems[system_of(edge)].has_loops = true;
    }
    const auto make_room = [&](simd::Inputs Bundle::* range,
                               std::vector<simd::PlannedSpring>& springs) {
      std::uint32_t total = 0;
      for (Bundle& bundle : plan_.bundles) total += std::exchange(bundle.*range, {total, 0}).count;
      springs.resize(total);
    };
    make_room(&Bundle::loops, plan_.loops);
    make_room(&Bundle::couplings, plan_.couplings);
    make_room(&Bundle::contacts, plan_.contacts);
    planner_.spring_of_edge.resize(edges.size());
    for (std::size_t index = 0; index < edges.size(); ++index) {
      const Edge& edge = edges[index];
      if (edge.in_tree) continue;
      simd::Inputs& range = range_for(edge);
      const std::uint32_t place = planner_.spring_of_edge[index] = range.first + range.count++;
      springs_for(edge.rank)[place] = describe(edge);
    }
  }

  [[nodiscard]] simd::PlannedLink& link_of(std::uint32_t node) const {
    return plan_.links[planner_.link_of_node[node]];
  }

  // For a block whose rows are a's, and whose columns are b's.
  template <class Take>
  simd::BlockOutput route_block(std::uint32_t a, std::uint32_t b, const Take& take) const {
    const bool transposed = nodes_[b].turn < nodes_[a].turn;
    if (transposed) std::swap(a, b);
    const std::span<const std::uint32_t> columns = order_.columns(a);
    const auto column = std::ranges::find(columns, b) - columns.begin();
    return {take(plan_.columns[link_of(a).columns.first + column].blocks), transposed};
  }

  // Goes through the writers in an order that their system alone decides, since sums follow it.
  template <class Take>
  void route(const Take& take) const {
    const std::span<const Edge> edges = order_.edges();
    for (std::size_t index = 0; index < edges.size(); ++index) {
      const Edge& edge = edges[index];
      if (edge.in_tree) continue;
      simd::PlannedSpring& spring = springs_for(edge.rank)[planner_.spring_of_edge[index]];
      const auto acts = [&](std::size_t k) {
        return edge.ends[k] != kNone && spring.same_as[k] == k;
      };
      for (std::size_t k = 0; k < edge.ends.size(); ++k) {
        if (!acts(k)) continue;
        spring.outputs[k] = take(link_of(edge.ends[k]).terms);
        for (std::size_t j = 0; j < k; ++j) {
          if (acts(j))
            spring.blocks[k * (k - 1) / 2 + j] = route_block(edge.ends[j], edge.ends[k], take);
        }
      }
    }
    for (const std::uint32_t node : order_.order()) route_link(node, take);
  }

  template <class Take>
  void route_link(std::uint32_t node, const Take& take) const {
    simd::PlannedLink& link = link_of(node);
    const std::uint32_t parent = nodes_[node].parent;
    if (parent != kNone) link.output = take(link_of(parent).terms);
    const std::span<const std::uint32_t> others = order_.columns(node);
    for (std::size_t k = 0; k < others.size(); ++k) {
      simd::PlannedColumn& column = plan_.columns[link.columns.first + k];
      column.output = take(link_of(others[k]).terms);
      if (parent != kNone && !column.is_parent)
        column.carried = route_block(parent, others[k], take);
      for (std::size_t j = 0; j < k; ++j) {
        plan_.crossings[link.first_crossing + k * (k - 1) / 2 + j] =
            route_block(others[j], others[k], take).index;
      }
    }
  }

  void place_inputs() {
    const auto place = [](simd::Inputs& inputs, std::uint32_t& total) {
      total += std::exchange(inputs, {total, 0}).count;
    };
    for (Bundle& bundle : plan_.bundles) {
      for (simd::PlannedLink& link :
           std::span(plan_.links).subspan(bundle.links.first, bundle.links.count)) {
        place(link.terms, bundle.terms);
        for (std::uint32_t k = 0; k < link.columns.count; ++k) {
          place(plan_.columns[link.columns.first + k].blocks, bundle.blocks);
        }
      }
    }
  }

  void note_branches() {
    std::vector<Branch>& branches = plan_.branches;
    branches.clear();
    if (!plan_.columns.empty() || !plan_.loops.empty() || !plan_.couplings.empty()) return;
    branches.resize(nodes_.size());
    for (const std::uint32_t node : order_.order()) {
      Branch& own = branches[planner_.link_of_node[node]];
      // A body with no joint is in the plan only while it has a contact.
      if (nodes_[node].joint == kNone && own.children == 0) return branches.clear();
      if (nodes_[node].parent == kNone) continue;
      own.parent = planner_.link_of_node[nodes_[node].parent];
      own.rank = branches[own.parent].children++;
    }
  }

  const State& state_;
  Planner& planner_;
  const EliminationOrder& order_;
  std::span<const Node> nodes_;
  Plan& plan_;
};

// Lists the group's direct contacts by system, and those of one link in the order that a new plan
// would sum them. Returns false if one is not between a link and a body that is not dynamic.
bool find_ground_contacts(const State& state, const Group& group, Planner& planner) {
  const std::vector<simd::PlannedLink>& links = group.plan.links;
  planner.link_of_body.resize(state.bodies.extent());
  for (std::uint32_t link = 0; link < links.size(); ++link)
    planner.link_of_body[links[link].body] = link;
  planner.ground_contacts.clear();
  for (const DirectRow& direct : group.direct) {
    const Constraint& entry = state.constraints[direct.constraint];
    if (!is_contact(entry.kind)) continue;
    const auto [a, b] = state.graph.edges().ends(direct.constraint);
    const std::uint32_t link = planner.link_of_body[b];
    if (state.is_dynamic(a) || link >= links.size() || links[link].body != b) return false;
    planner.ground_contacts.push_back(
        {link, links[link].system, state.bodies[a].creation_index, entry.part, direct.constraint});
  }
  std::ranges::sort(planner.ground_contacts, {}, [](const GroundContact& contact) {
    return std::tie(contact.system, contact.ground_age, contact.part);
  });
  return true;
}

// Puts these in place of the plan's contacts, and gives every term its new place.
void replace_ground_contacts(const State& state, std::span<const GroundContact> contacts,
                             Plan& plan) {
  for (simd::PlannedSystem& system : plan.systems) system.is_grounded = false;
  for (simd::PlannedLink& link : plan.links) link.terms.count = 0;
  for (const GroundContact& contact : contacts) ++plan.links[contact.link].terms.count;
  plan.contacts.clear();
  for (Bundle& bundle : plan.bundles) {
    const std::uint32_t end = bundle.links.first + bundle.links.count;
    bundle.terms = simd::kFirstOutput;
    for (std::uint32_t i = bundle.links.first; i < end; ++i) {
      bundle.terms +=
          std::exchange(plan.links[i].terms, {bundle.terms, 0}).count + plan.branches[i].children;
    }
    bundle.contacts = {static_cast<std::uint32_t>(plan.contacts.size()), 0};
    for (; !contacts.empty() && contacts[0].link < end; contacts = contacts.subspan(1)) {
      simd::PlannedLink& link = plan.links[contacts[0].link];
      plan.contacts.push_back(describe_spring(state, plan, contacts[0].constraint, link.system,
                                              {kNone, link.body, kNone, kNone}));
      plan.contacts.back().outputs[1] = link.terms.first + link.terms.count++;
      plan.systems[link.system].is_grounded = true;
      ++bundle.contacts.count;
    }
  }
  // Children lie before their parents, whose counts are therefore still of contacts alone.
  for (std::size_t i = 0; i < plan.links.size(); ++i) {
    simd::PlannedLink& link = plan.links[i];
    const Branch& branch = plan.branches[i];
    link.terms.count += branch.children;
    if (branch.parent != kNone) {
      const simd::Inputs above = plan.links[branch.parent].terms;
      link.output = above.first + above.count + branch.rank;
    } else if (link.constraint != kNone) {
      plan.systems[link.system].is_grounded = true;
    }
  }
}

}  // namespace

void make_plan(const State& state, Group& group, Planner& planner) {
  group.plan.is_current = true;
  if (!group.plan.branches.empty() && find_ground_contacts(state, group, planner))
    return replace_ground_contacts(state, planner.ground_contacts, group.plan);
  planner.constraints.clear();
  for (const DirectRow& direct : group.direct) planner.constraints.push_back(direct.constraint);
  planner.order.make(state, planner.constraints);
  PlanWriter(state, planner, group.plan).write();
}

}  // namespace skerry::internal::dynamics

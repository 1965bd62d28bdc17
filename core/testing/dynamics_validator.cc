#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/dynamics/joint_tuning.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/pace.h"
#include "core/dynamics/state_hash.h"
#include "core/testing/world_validator.h"
#include "simd/kernels.h"

namespace skerry::internal {
namespace {

using namespace dynamics;
using namespace simd;

// Kernels write results, such as timers, to all of a block. The first `bytes` of a row name bodies
// and set them moving, so those must stay zero.
bool spare_lanes_are_zero(const LaneTable& table, std::size_t bytes) {
  const std::uint32_t used = table.size() % kBlockLanes;
  if (used == 0) return true;
  // Nothing is written through it.
  const Line* block = const_cast<LaneTable&>(table).block(table.size() / kBlockLanes);
  return std::all_of(block, block + bytes / 4, [&](const Line& line) {
    return std::all_of(line.bytes.begin() + 4 * used, line.bytes.end(),
                       [](std::byte byte) { return byte == std::byte{}; });
  });
}

class DynamicsValidator {
 public:
  DynamicsValidator(const State& dynamics, Verdict& verdict)
      : dynamics_(dynamics),
        graph_(dynamics.graph),
        storage_(dynamics.storage),
        verdict_(verdict),
        body_lanes_(dynamics.bodies.extent()),
        constraint_lanes_(dynamics.constraints.extent()),
        rings_(dynamics.bodies.extent()) {}

  void run() {
    check_group(kKinematicGroup);
    for (const std::uint32_t group : storage_.groups()) check_group(group);
    std::uint64_t hash = 0;
    std::uint32_t ends = graph_.edges().degree(kWorldBody);
    for (std::uint32_t body = 1; body < dynamics_.bodies.extent() && verdict_.ok(); ++body) {
      ends += graph_.edges().degree(body);
      check_body(body);
      if (dynamics_.is_live(body)) hash += hash_of_body(dynamics_, body).term;
    }
    verdict_.require(hash == state_hash(dynamics_), "the hash is the sum of every body's term");
    verdict_.require(islands_ == graph_.island_count(), "no island is empty");
    verdict_.require(ends == 2 * dynamics_.constraints.count(), "each constraint is an edge");
    for (std::uint32_t id = 0; id < dynamics_.constraints.extent() && verdict_.ok(); ++id) {
      if (dynamics_.constraints[id].owner != kNone) check_constraint(id);
    }
  }

 private:
  void check_group(std::uint32_t index) {
    const Group& group = storage_.group(index);
    verdict_.require(spare_lanes_are_zero(group.bodies, offsetof(BodyRow, rest)),
                     "a group's spare lanes are zero", index);
    for (std::uint32_t lane = 0; lane < group.bodies.size(); ++lane) {
      const auto body = group.bodies.read<std::uint32_t>(lane);
      if (!verdict_.require(body < body_lanes_.size() && dynamics_.bodies[body].creation_index != 0,
                            "a lane holds a live body", body))
        return;
      ++body_lanes_[body];
      const auto depth = static_cast<std::int32_t>(lane);
      verdict_.require(storage_.group_of_body(body) == index, "a body knows its group", body);
      verdict_.require(
          storage_.slots()[body] == (index == kKinematicGroup ? kStillSlot - 1 - depth : depth),
          "a body's slot is its lane", body);
    }
    auto constraints = static_cast<std::uint32_t>(group.direct.size());
    for (const DirectRow& direct : group.direct) {
      ++constraint_lanes_[direct.constraint];
      verdict_.require(dynamics_.constraints[direct.constraint].is_direct &&
                           storage_.group_of_constraint(direct.constraint) == index,
                       "a group lists its own direct constraints", direct.constraint);
    }
    check_plan(group);
    for (const std::uint32_t batch : group.batches) {
      constraints += storage_.batch(batch).lanes.size();
      check_batch(storage_.batch(batch), index);
    }
    verdict_.require(constraints == group.constraints, "a group counts its constraints", index);
    const auto colour = [&](std::uint32_t batch) { return storage_.batch(batch).colour; };
    verdict_.require(!group.tidy || std::ranges::is_sorted(group.batches, {}, colour),
                     "a tidy group's batches are in order of colour", index);
  }

  void check_plan(const Group& group) {
    const Plan& plan = group.plan;
    if (!plan.is_current || group.direct.empty()) return;
    std::vector<std::uint32_t> planned;
    for (const PlannedLink& link : plan.links) {
      if (link.constraint != kNone) planned.push_back(link.constraint);
    }
    for (const std::vector<PlannedSpring>* springs :
         {&plan.loops, &plan.couplings, &plan.contacts}) {
      for (const PlannedSpring& spring : *springs) planned.push_back(spring.constraint);
    }
    std::vector<std::uint32_t> listed;
    listed.reserve(group.direct.size());
    for (const DirectRow& direct : group.direct) listed.push_back(direct.constraint);
    std::ranges::sort(planned);
    std::ranges::sort(listed);
    verdict_.require(planned == listed, "a current plan has each direct constraint once");
  }

  void check_batch(const LaneBatch& batch, std::uint32_t group) {
    verdict_.require(batch.group == group, "a batch knows its group", group);
    verdict_.require(spare_lanes_are_zero(batch.lanes, sizeof(Link<InRow>)),
                     "a batch's spare lanes are zero", group);
    for (std::uint32_t lane = 0; lane < batch.lanes.size(); ++lane) {
      const auto id = batch.lanes.read<std::uint32_t>(lane);
      if (!verdict_.require(
              id < constraint_lanes_.size() && dynamics_.constraints[id].owner != kNone,
              "a lane holds a live constraint", id))
        return;
      ++constraint_lanes_[id];
      const Constraint& constraint = dynamics_.constraints[id];
      verdict_.require(!constraint.is_direct &&
                           std::min(constraint.colour, kSharedColours) == batch.colour &&
                           constraint.kind == batch.kind,
                       "a constraint has its batch's colour and kind", id);
      verdict_.require(storage_.group_of_constraint(id) == group, "a constraint knows its group",
                       id);
    }
  }

  void check_body(std::uint32_t body) {
    if (dynamics_.bodies[body].creation_index == 0) {
      verdict_.require(!dynamics_.is_dynamic(body) && graph_.edges().degree(body) == 0 &&
                           dynamics_.pair_links.degree(body) == 0,
                       "a removed body has no island, constraint or pair", body);
      return;
    }
    const BodyType type = dynamics_.specs[body].type;
    const BodyRow row = storage_.read_body(body);
    const bool moving = dynamics_.is_moving(body);
    const bool still = row.velocity.linear == Vec3{} && row.velocity.angular == Vec3{};
    verdict_.require(static_cast<std::uint32_t>(row.id) == body, "a body's place holds it", body);
    verdict_.require(body_lanes_[body] == (moving ? 1 : 0), "a moving body has one lane", body);
    verdict_.require(
        moving ? dynamics_.bodies[body].listed : still && storage_.slots()[body] == kStillSlot,
        "a body is listed as moving, or is still", body);
    verdict_.require((storage_.group_of_body(body) == kKinematicGroup) ==
                         (type == BodyType::kKinematic && !still),
                     "the kinematic group is the kinematic bodies with a velocity", body);
    verdict_.require(graph_.is_ready(body) == (moving && row.rest.ready > 0),
                     "the graph knows which bodies are ready", body);
    if (!verdict_.require(dynamics_.is_dynamic(body) == (type == BodyType::kDynamic),
                          "just the dynamic bodies have islands", body))
      return;
    if (type == BodyType::kDynamic) check_member(body);
    check_colours(body);
  }

  void check_member(std::uint32_t body) {
    const std::uint32_t island = graph_.island_of(body);
    verdict_.require(graph_.is_awake(island) == dynamics_.is_moving(body),
                     "a body moves if its island is awake", body);
    verdict_.require(graph_.is_small(body) == is_small(dynamics_, dynamics_.specs[body]),
                     "the graph knows which bodies are small", body);
    verdict_.require(!graph_.is_small(body) || !dynamics_.is_moving(body) ||
                         storage_.group(storage_.group_of_body(body)).pace == Pace::kFine,
                     "a small body is in a fine group", body);
    if (rings_[body] == 0) {
      ++islands_;
      graph_.for_members(island, [&](std::uint32_t member) {
        ++rings_[member];
        verdict_.require(graph_.island_of(member) == island &&
                             storage_.group_of_body(member) == storage_.group_of_body(body),
                         "an island lies in one group, or wholly at rest", member);
      });
    }
    verdict_.require(rings_[body] == 1, "a dynamic body is in exactly one island", body);
  }

  void check_colours(std::uint32_t body) {
    std::vector<Colour> colours;
    std::uint32_t mask = 0;
    std::uint32_t joints = 0;
    for (const Adjacency::Link link : graph_.edges().links(body)) {
      const Constraint& constraint = dynamics_.constraints[link.edge];
      if (is_joint(constraint.kind)) ++joints;
      if (!dynamics_.is_dynamic(body)) continue;
      verdict_.require(!holds_bodies_together(constraint.kind) ||
                           !dynamics_.changed_links.empty() ||
                           constraint.is_direct == (dynamics_.bodies[body].heaviest_link > 0),
                       "a mechanism has one solver", body);
      colours.push_back(constraint.colour);
      if (constraint.colour < kSharedColours) mask |= 1U << constraint.colour;
    }
    std::ranges::sort(colours);
    verdict_.require(std::ranges::adjacent_find(colours) == colours.end(),
                     "no colour holds a dynamic body twice", body);
    verdict_.require(mask == dynamics_.bodies[body].colours,
                     "a body's mask is its constraints' colours", body);
    verdict_.require(joints == dynamics_.bodies[body].joint_count, "a body counts its joints",
                     body);
  }

  void check_constraint(std::uint32_t id) {
    const auto [a, b] = graph_.edges().ends(id);
    std::uint32_t group = kResting;
    for (const std::uint32_t body : {a, b}) {
      if (dynamics_.is_dynamic(body)) group = storage_.group_of_body(body);
    }
    verdict_.require(!dynamics_.is_dynamic(a) || !dynamics_.is_dynamic(b) ||
                         graph_.island_of(a) == graph_.island_of(b),
                     "no constraint crosses two islands", id);
    verdict_.require(storage_.group_of_constraint(id) == group &&
                         constraint_lanes_[id] == (group == kResting ? 0 : 1),
                     "a constraint has one lane beside its bodies, and none if they sleep", id);
    if (!verdict_.ok()) return;
    const simd::Kind kind = dynamics_.constraints[id].kind;
    Link<InRow> link;
    if (is_contact(kind)) link = check_contact(id);
    if (is_joint(kind)) link = check_joint(id);
    if (kind == simd::Kind::kWheel) link = storage_.read<simd::WheelRow>(id).link;
    verdict_.require(std::array<std::int64_t, 3>{link.id, link.body_a, link.body_b} ==
                         std::array<std::int64_t, 3>{id, a, b},
                     "a row names its constraint and bodies", id);
  }

  Link<InRow> check_contact(std::uint32_t id) {
    const Constraint& contact = dynamics_.constraints[id];
    const auto row = storage_.read<ContactRow>(id);
    verdict_.require(row.point_count >= 1 && contact_kind(row) == contact.kind,
                     "a contact's kind fits its points", id);
    verdict_.require(contact.touching == (row.touching > 0),
                     "a contact agrees with its row on touching", id);
    verdict_.require(contact.is_direct == (contact.grace > 0),
                     "a contact is direct while it has grace", id);
    verdict_.require(id == (contact.newer_sibling == kNone
                                ? dynamics_.pairs[contact.owner].first_contact
                                : dynamics_.constraints[contact.newer_sibling].sibling),
                     "a contact knows what comes before it in its pair's list", id);
    std::uint32_t listed = 0;
    std::uint32_t count = 0;
    for (std::uint32_t other = dynamics_.pairs[contact.owner].first_contact; other != kNone;
         other = dynamics_.constraints[other].sibling) {
      if (dynamics_.constraints[other].part == contact.part) listed += other == id ? 1 : 2;
      ++count;
    }
    verdict_.require(count == dynamics_.pairs[contact.owner].contact_count,
                     "a pair counts its contacts", id);
    verdict_.require(listed == 1 && dynamics_.pairs[contact.owner].alive &&
                         dynamics_.pair_links.ends(contact.owner) == graph_.edges().ends(id),
                     "a contact is listed by its pair, under an id of its own", id);
    return row.link;
  }

  Link<InRow> check_joint(std::uint32_t id) {
    const JointEntry& joint = dynamics_.joints[dynamics_.constraints[id].owner];
    verdict_.require(joint.creation_index != 0 && joint.constraint == id &&
                         kind_of(dynamics_, joint) == dynamics_.constraints[id].kind,
                     "a joint and its constraint agree", id);
    verdict_.require(joint.type != JointType::kCoupling ||
                         (dynamics_.constraints[id].is_direct &&
                          graph_.edges().ends(id) ==
                              ends_for_coupling(dynamics_, dynamics_.constraints[id].owner)),
                     "a coupling is direct, and links a body of each joint", id);
    return storage_.read<JointRow>(id).link;
  }

  const State& dynamics_;
  const IslandGraph& graph_;
  const Storage& storage_;
  Verdict& verdict_;
  // How often each was met in a lane, or in an island's ring of members.
  std::vector<int> body_lanes_;
  std::vector<int> constraint_lanes_;
  std::vector<int> rings_;
  std::uint32_t islands_ = 0;
};

}  // namespace

void Verdict::record(std::string_view rule, std::uint32_t index) {
  fault_ = "broken rule: " + std::string(rule);
  if (index != kNone) fault_ += " (index " + std::to_string(index) + ")";
}

void validate(const dynamics::Dynamics& dynamics, Verdict& verdict) {
  DynamicsValidator(DynamicsAccess::state(dynamics), verdict).run();
}

}  // namespace skerry::internal

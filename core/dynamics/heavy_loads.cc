#include "core/dynamics/heavy_loads.h"

#include <algorithm>
#include <utility>

#include "core/base/tolerances.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/step_constants.h"
#include "core/math/vector.h"

namespace skerry::internal::dynamics {
namespace {

// In m/s²: a contact's force over its lighter body's mass. The first, 24 g, sinks an iterated
// contact by about a slop. A contact stays promoted while it bears the second.
constexpr float kOverload = 240;
constexpr float kLeastKeptLoad = 120;
// And for so many steps more, since a load that has just landed may hop.
constexpr std::uint8_t kGraceSteps = 20;
// A body is heavy for one that has no more than its mass over this.
constexpr float kHeavyRatio = 20;
// Even one that is only so many times as heavy rings on a light body that something else holds.
constexpr float kLopsidedRatio = 2.5f;
// Between like masses, a lasting load builds up slowly, while blows and piles are common. So such a
// contact is looked at only in steps whose number is a multiple of the first of these, and only if
// its bodies move against each other by less than the second, in m/s.
constexpr std::uint64_t kReviewPeriod = 8;
constexpr float kQuietSpeed = 0.25f;
// A component with more contacts or more loops than these is a pile.
constexpr std::size_t kMaxContacts = 256;
constexpr std::size_t kMaxLoops = 32;

// A contact's two bodies, by mass.
struct Sides {
  std::uint32_t contact = 0;
  std::uint32_t light = 0;
  float light_mass = 0;
  float heavy_mass = 0;     // Of the heaviest that either body is, or is joined to.
  std::uint32_t heavy = 0;  // Which of the two that is.
  bool is_one_sided = false;
  bool has_link = false;
  float loose_mass = 0;  // Of the heavier body that has no joints, if there is one.

  [[nodiscard]] bool is_uneven() const { return heavy_mass > kHeavyRatio * light_mass; }
  [[nodiscard]] bool is_lopsided() const { return loose_mass > kLopsidedRatio * light_mass; }
  [[nodiscard]] bool needs_ground() const { return !has_link && !is_uneven(); }
  // Such as a finger, with the load that it grips.
  [[nodiscard]] bool is_always_overloaded() const { return has_link && is_lopsided(); }
  // An iterated blow feels one link, and the rest of its mechanism a substep later. That spoils a
  // bounce, and gives a loose body a slight one that it should not have.
  [[nodiscard]] bool minds_blows(float restitution) const {
    return is_lopsided() || (has_link && (restitution > 0 || loose_mass > 0));
  }
};

Sides sides_of(const State& state, std::uint32_t contact) {
  Sides sides{.contact = contact};
  for (const std::uint32_t body : state.graph.edges().ends(contact)) {
    if (!state.is_dynamic(body)) {
      sides.is_one_sided = true;
      continue;
    }
    const float mass = state.specs[body].mass.mass;
    const float heaviest_link = state.bodies[body].heaviest_link;
    if (sides.light_mass == 0 || mass < sides.light_mass) {
      sides.light = body;
      sides.light_mass = mass;
    }
    if (max(mass, heaviest_link) > sides.heavy_mass) {
      sides.heavy = body;
      sides.heavy_mass = max(mass, heaviest_link);
    }
    sides.has_link |= heaviest_link > 0;
    if (heaviest_link == 0) sides.loose_mass = max(sides.loose_mass, mass);
  }
  return sides;
}

// The ground stiffens by itself under a body that has no joints.
bool may_be_overloaded(const Sides& sides) { return sides.has_link || !sides.is_one_sided; }

float closing_speed(const State& state, std::uint32_t contact, const simd::ContactRow& row) {
  const Twist a = velocity_of(state, state.graph.edges().ends(contact)[0]);
  const Twist b = velocity_of(state, state.graph.edges().ends(contact)[1]);
  float fastest = 0;
  for (std::size_t i = 0; i < static_cast<std::size_t>(row.point_count); ++i) {
    const Vec3 arm = row.points[i].arm;
    const Vec3 relative =
        b.linear + cross(b.angular, arm) - a.linear - cross(a.angular, row.offset + arm);
    fastest = max(fastest, -dot(row.normal, relative));
  }
  return fastest;
}

bool is_quiet(const State& state, std::uint32_t contact, const simd::ContactRow& row) {
  const auto [a, b] = state.graph.edges().ends(contact);
  const float speed = length(velocity_of(state, b).linear - velocity_of(state, a).linear);
  return max(speed, row.approach_speed) < kQuietSpeed * state.settings.length_unit;
}

// A heavy body counts by its weight, if it lies on the contact, and by the force that would stop it
// in a usual step.
bool is_overloaded(const State& state, const Sides& sides, const simd::ContactRow& row,
                   float limit) {
  if (sides.is_always_overloaded()) return true;
  const bool minds_blows = sides.minds_blows(row.restitution);
  const float closing =
      sides.is_uneven() || minds_blows ? closing_speed(state, sides.contact, row) : 0;
  if (minds_blows && closing > restitution_threshold_of(state.settings)) return true;
  if (!sides.is_uneven() && !is_quiet(state, sides.contact, row)) return false;
  const float along_normal =
      state.specs[sides.heavy].gravity_scale * dot(gravity_at(state, sides.heavy), row.normal);
  const float falling =
      sides.heavy == state.graph.edges().ends(sides.contact)[0] ? along_normal : -along_normal;
  float force = sides.is_uneven() ? sides.heavy_mass * (max(falling, 0) + closing / kUsualStep) : 0;
  for (const simd::PointFields<simd::InRow>& point : row.points) force += point.force;
  return force > limit * state.settings.length_unit * sides.light_mass;
}

// Whether a lone body strikes one plane that two separate bodies make up. Solved in turn, the first
// contact would take the whole blow, and set it spinning.
bool lands_across_seam(const State& state, const Sides& sides, const simd::ContactRow& row) {
  constexpr float kSamePlaneCosine = 0.999f;
  if (!sides.is_one_sided) return false;
  const std::uint32_t pair = state.constraints[sides.contact].owner;
  const Adjacency& edges = state.graph.edges();
  if (edges.degree(sides.light) == state.pairs[pair].contact_count) return false;
  if (closing_speed(state, sides.contact, row) <= restitution_threshold_of(state.settings))
    return false;
  bool is_shared = false;
  for (const Adjacency::Link link : edges.links(sides.light)) {
    const Constraint& other = state.constraints[link.edge];
    if (!is_contact(other.kind) || state.is_dynamic(link.other)) return false;
    if (other.owner == pair) continue;
    const Vec3 normal = state.storage.read<simd::ContactRow>(link.edge).normal;
    is_shared |= std::abs(dot(normal, row.normal)) > kSamePlaneCosine;
  }
  return is_shared;
}

// With no third body behind it, the lighter body only moves out of the way.
bool is_squeezed(const State& state, const Sides& sides) {
  if (sides.has_link) return true;
  // Of two equal masses, either will do.
  const auto [a, b] = state.graph.edges().ends(sides.contact);
  const std::uint32_t other = a == sides.light ? b : a;
  const std::uint32_t shared = state.pairs[state.constraints[sides.contact].owner].contact_count;
  const bool may_be_joined = state.bodies[a].joint_count > 0 && state.bodies[b].joint_count > 0;
  const auto is_backed = [&](std::uint32_t body, std::uint32_t against) {
    // Two bodies may have thousands of contacts, and each of them asks.
    if (!may_be_joined) return state.graph.edges().degree(body) > shared;
    for (const Adjacency::Link link : state.graph.edges().links(body)) {
      if (link.other != against) return true;
    }
    return false;
  };
  return is_backed(sides.light, other) ||
         (state.specs[other].mass.mass == sides.light_mass && is_backed(other, sides.light));
}

// Each component is searched at most once, and its verdict depends on nothing else.
class LoadReview {
 public:
  LoadReview(State& state, GraphSearch& search) : state_(state), search_(search) {
    search.marks.resize(state.bodies.extent());
    promoted_ = ++search.last_mark;
    pile_ = ++search.last_mark;
  }

  [[nodiscard]] bool is_promoted(const Sides& sides) const {
    return search_.marks[sides.light] == promoted_;
  }
  [[nodiscard]] bool is_in_pile(const Sides& sides) const {
    return search_.marks[sides.light] == pile_;
  }

  // A link's contact with the ground ties no bodies together. It is promoted even in a pile, and
  // among like masses it is promoted alone. Returns whether the contact itself is.
  bool promote(const Sides& sides) {
    const bool is_alone = sides.is_one_sided && sides.has_link && !sides.is_uneven();
    if (!is_alone && !is_promoted(sides) && !is_in_pile(sides)) {
      const bool is_small = gather(sides.light);
      // In flight, little holds the light body, and iterating keeps momentum more exactly.
      if (is_small && sides.needs_ground() && !touches_ground()) return false;
      for (const std::uint32_t body : search_.bodies)
        search_.marks[body] = is_small ? promoted_ : pile_;
      for (std::size_t i = 0; is_small && i < search_.constraints.size(); ++i) {
        renew(search_.constraints[i]);
      }
    }
    if (is_promoted(sides)) return true;
    if (!sides.is_one_sided || !sides.has_link) return false;
    renew(sides.contact);
    return true;
  }

 private:
  void renew(std::uint32_t contact) {
    set_direct(state_, contact, true);
    state_.constraints.edit(contact).grace = kGraceSteps;
  }

  // Whether what was last gathered has a contact with a body that is not dynamic.
  [[nodiscard]] bool touches_ground() const {
    return std::ranges::any_of(search_.constraints, [&](std::uint32_t contact) {
      const auto [a, b] = state_.graph.edges().ends(contact);
      return !state_.is_dynamic(a) || !state_.is_dynamic(b);
    });
  }

  // Returns false as soon as the component is known to be a pile, or to hold a net.
  bool gather(std::uint32_t start) {
    const std::uint64_t reached = ++search_.last_mark;
    const std::uint64_t done = ++search_.last_mark;
    search_.marks[start] = reached;
    search_.bodies.assign(1, start);
    search_.constraints.clear();
    std::size_t loops = 0;
    for (std::size_t next = 0; next < search_.bodies.size(); ++next) {
      const std::uint32_t body = search_.bodies[next];
      search_.marks[body] = done;
      for (const Adjacency::Link link : state_.graph.edges().links(body)) {
        const Constraint& constraint = state_.constraints[link.edge];
        const std::uint64_t mark = state_.is_dynamic(link.other) ? search_.marks[link.other] : 0;
        if (mark == done) continue;
        if (mark == pile_ || (is_joint(constraint.kind) && !constraint.is_direct)) return false;
        if (is_contact(constraint.kind)) search_.constraints.push_back(link.edge);
        loops += mark == reached ? 1 : 0;
        if (loops > kMaxLoops || search_.constraints.size() > kMaxContacts) return false;
        if (mark == reached || !state_.is_dynamic(link.other)) continue;
        search_.marks[link.other] = reached;
        search_.bodies.push_back(link.other);
      }
    }
    return true;
  }

  State& state_;
  GraphSearch& search_;
  std::uint64_t promoted_ = 0;
  std::uint64_t pile_ = 0;
};

}  // namespace

// The kernels report more than they need. What is done about it does not depend on the group.
void set_overload_limits(const State& state, const Group& group, simd::StepConstants& constants) {
  constants.overload = kOverload * state.settings.length_unit;
  const bool looks_at_all =
      state.steps % kReviewPeriod == 0 || !group.direct.empty() || state.has_members();
  constants.overload_mass_ratio = looks_at_all ? 0 : kHeavyRatio / 2;
}

void review_loads(State& state, std::span<const std::uint32_t> reported, GraphSearch& search) {
  if (reported.empty()) return;
  LoadReview review(state, search);
  std::vector<std::uint32_t>& unloaded = search.unloaded;
  unloaded.clear();
  // Which were direct must be known before any is promoted.
  for (const std::uint32_t contact : reported) {
    if (state.constraints[contact].is_direct) unloaded.push_back(contact);
  }
  const auto keeps = [&](std::uint32_t contact, float limit) {
    const Sides sides = sides_of(state, contact);
    if (review.is_promoted(sides)) return true;
    if (!may_be_overloaded(sides) || (review.is_in_pile(sides) && !sides.is_one_sided))
      return false;
    const bool is_due = limit == kLeastKeptLoad || sides.is_uneven() ||
                        state.steps_at(sides.light) % kReviewPeriod == 0;
    return is_due && is_squeezed(state, sides) &&
           is_overloaded(state, sides, state.storage.read<simd::ContactRow>(contact), limit) &&
           review.promote(sides);
  };
  std::erase_if(unloaded, [&](std::uint32_t contact) { return keeps(contact, kLeastKeptLoad); });
  for (const std::uint32_t contact : reported) {
    if (!state.constraints[contact].is_direct) keeps(contact, kOverload);
  }
  for (const std::uint32_t contact : unloaded) {
    if (review.is_promoted(sides_of(state, contact))) continue;
    std::uint8_t& grace = state.constraints.edit(contact).grace;
    grace = grace == 0 ? 0 : grace - 1;
    if (grace == 0) set_direct(state, contact, false);
  }
}

bool expects_heavy_load(const State& state, std::uint32_t contact, const simd::ContactRow& row) {
  const auto [a, b] = state.graph.edges().ends(contact);
  if (!state.is_moving(state.is_dynamic(a) ? a : b)) return false;
  const Sides sides = sides_of(state, contact);
  if (lands_across_seam(state, sides, row)) return true;
  const bool is_due = sides.is_uneven() || sides.minds_blows(row.restitution);
  return is_due && may_be_overloaded(sides) && is_overloaded(state, sides, row, kOverload);
}

void promote_contacts(State& state, std::span<const std::uint32_t> contacts, GraphSearch& search) {
  if (contacts.empty()) return;
  LoadReview review(state, search);
  for (const std::uint32_t contact : contacts) {
    const Sides sides = sides_of(state, contact);
    if (is_squeezed(state, sides)) review.promote(sides);
  }
}

}  // namespace skerry::internal::dynamics

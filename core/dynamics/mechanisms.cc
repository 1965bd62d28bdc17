#include "core/dynamics/mechanisms.h"

#include <utility>

#include "core/base/check.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/joint_tuning.h"
#include "core/dynamics/joints.h"
#include "core/math/vector.h"

namespace skerry::internal::dynamics {
namespace {

// Loops among a mechanism's own bodies; those through the ground cost nothing. With no more than
// the first of these it is never a net, and with more than the second it always is.
constexpr std::size_t kFewLoops = 4;
constexpr std::size_t kManyLoops = 1024;

// Leaves its bodies and joints in `search`. Returns how many of the joints are between two of them.
std::size_t gather(const State& state, std::uint32_t start, std::uint64_t mark,
                   GraphSearch& search) {
  search.marks[start] = mark;
  search.bodies.assign(1, start);
  search.constraints.clear();
  std::size_t inner = 0;
  for (std::size_t next = 0; next < search.bodies.size(); ++next) {
    const std::uint32_t body = search.bodies[next];
    for (const Adjacency::Link link : state.graph.edges().links(body)) {
      if (!holds_bodies_together(state.constraints[link.edge].kind)) continue;
      const bool is_inner = state.is_dynamic(link.other);
      if (is_inner && std::exchange(search.marks[link.other], mark) != mark)
        search.bodies.push_back(link.other);
      if (is_inner && link.other < body) continue;
      search.constraints.push_back(link.edge);
      inner += is_inner ? 1 : 0;
    }
  }
  return inner;
}

// What a joint's motor or drive could lift, or its rotor weighs, at the radius of its larger body
// if it turns.
float apparent_mass_of(const State& state, std::uint32_t joint) {
  constexpr float kGravity = 9.81f;
  const JointEntry& entry = state.joints[joint];
  const Strength strength = strength_of(entry.type, state.tuning_of(entry));
  float radius = kMinSize;
  for (const std::uint32_t body : ends_of_joint(state, joint)) {
    if (state.is_dynamic(body)) radius = max(radius, state.specs[body].outer_radius);
  }
  const float lifted =
      max(strength.force, strength.torque / radius) / (kGravity * state.settings.length_unit);
  const float rotor = max(strength.rotor_mass, strength.rotor_inertia / (radius * radius));
  return min(max(lifted, rotor), kMaxMass);
}

void renew(State& state, std::uint32_t start, std::uint64_t mark, GraphSearch& search,
           EliminationOrder& order) {
  const std::size_t loops = gather(state, start, mark, search) + 1 - search.bodies.size();
  const bool is_direct =
      !search.constraints.empty() &&
      (loops <= kFewLoops || (loops <= kManyLoops && order.is_cheap(state, search.constraints)));
  float heaviest = 0;
  for (const std::uint32_t body : search.bodies)
    heaviest = max(heaviest, state.specs[body].mass.mass);
  for (const std::uint32_t constraint : search.constraints) {
    heaviest = max(heaviest, apparent_mass_of(state, state.constraints[constraint].owner));
  }
  for (const std::uint32_t body : search.bodies)
    state.bodies.edit(body).heaviest_link = is_direct ? heaviest : 0;
  for (const std::uint32_t constraint : search.constraints) {
    if (state.constraints[constraint].is_direct == is_direct) continue;
    set_direct(state, constraint, is_direct);
    // Lanes leave out what their kind has no use for.
    auto row = state.storage.read<simd::JointRow>(constraint);
    write_tuning(state, state.joints[state.constraints[constraint].owner], row);
    state.storage.write(row);
  }
}

}  // namespace

void note_mechanism_changed(State& state, std::uint32_t body) {
  if (!state.is_dynamic(body)) {
    state.bodies.edit(body).heaviest_link = 0;
    return;
  }
  state.changed_links.push_back(body);
  if (state.is_moving(body))
    state.storage.group(state.storage.group_of_body(body)).plan.outdate(/*keeps_trees=*/false);
}

void renew_mechanisms(State& state, GraphSearch& search, EliminationOrder& order) {
  if (state.changed_links.empty()) return;
  search.marks.resize(state.bodies.extent());
  const std::uint64_t mark = ++search.last_mark;
  for (const std::uint32_t body : state.changed_links) {
    if (state.is_dynamic(body) && search.marks[body] != mark)
      renew(state, body, mark, search, order);
  }
  state.changed_links.clear();
}

}  // namespace skerry::internal::dynamics

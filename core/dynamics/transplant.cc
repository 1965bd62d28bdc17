#include "core/dynamics/transplant.h"

#include <utility>

#include "core/dynamics/bodies.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/persistence.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/state_hash.h"
#include "core/dynamics/wheel_links.h"

namespace skerry::internal::dynamics {
namespace {

// Grows a new state's arrays to hold so many indices, none of which is live or on a free list.
void make_room(State& state, std::uint32_t body_extent, std::uint32_t joint_extent) {
  while (state.bodies.extent() < body_extent) add_body(state, {}, {}, {}, false);
  for (std::uint32_t body = 1; body < body_extent; ++body) remove_body(state, body);
  state.bodies.free.clear();
  state.joints.items.resize(joint_extent);
  if (joint_extent > 0) state.couplings.add_node(joint_extent - 1);
}

template <class Test>
void erase_free(TrackedArray<std::uint32_t>& free, const Test& is_gone) {
  const std::span<std::uint32_t> all = free.edit_all();
  free.resize(all.size() - std::ranges::remove_if(all, is_gone).size());
}

void transplant_body(const State& from, std::uint32_t source, State& to, std::uint32_t body) {
  const BodyEntry& original = from.bodies[source];
  if (from.is_live(source)) {
    simd::BodyRow row = from.storage.read_body(source);
    row.id = static_cast<std::int32_t>(body);
    to.bodies.release(body);  // So that this index is the next to be taken.
    add_body(to, from.specs[source], {}, row.velocity, from.is_sleeper(source));
    to.storage.write_body(body, row);
    to.poses.edit(body) = from.poses[source];
    to.user_data.edit(body) = from.user_data[source];
    reach(to.outlines, body) = from.outlines[source];
    to.graph.set_ready(body, from.graph.is_ready(source));
  }
  BodyEntry& entry = to.bodies.edit(body);
  entry.creation_index = original.creation_index;
  entry.generation = original.generation;
  entry.reported_asleep = original.reported_asleep;
  entry.is_quiet = original.is_quiet;
  entry.teleported = original.teleported;
  to.set_born_asleep(body, original.born_asleep);
  renew_hash(to, body);
  if (entry.teleported) list_as_moving(to, body);
  to.sleep_changed.push_back(body);
}

void transplant_joint(const State& from, std::uint32_t source, const Rebase& rebase, State& to) {
  const std::uint32_t joint = rebase.joint(source);
  const JointEntry& original = from.joints[source];
  JointEntry& entry = to.joints.edit(joint) = original;
  entry.tuning = kNone;
  store_tuning(to, entry, from.tuning_of(original));
  if (entry.type == JointType::kCoupling) {
    const auto [first, second] = from.couplings.ends(source);
    to.couplings.add_edge(joint, rebase.joint(first), rebase.joint(second));
  }
  auto row = from.storage.read<simd::JointRow>(original.constraint);
  const auto [a, b] = ends_of_joint(from, source);
  row.link = {.body_a = static_cast<std::int32_t>(rebase(a)),
              .body_b = static_cast<std::int32_t>(rebase(b))};
  const Constraint& constraint = from.constraints[original.constraint];
  attach_joint(to, joint, row, constraint.colour, constraint.is_direct);
}

// A coupling's joints must be there before it.
void transplant_joints(const State& from, const Rebase& rebase, State& to) {
  for (const bool couplings : {false, true}) {
    for (std::uint32_t joint = rebase.from.joint_base; joint < rebase.from.end_joint(); ++joint) {
      const JointEntry& original = from.joints[joint];
      if (original.creation_index == 0) {
        to.joints.edit(rebase.joint(joint)) = {.generation = original.generation};
      } else if ((original.type == JointType::kCoupling) == couplings) {
        transplant_joint(from, joint, rebase, to);
      }
    }
  }
}

// Calls visit(list, ...) with each list that names bodies or joints, of all the states at once.
template <class Visit, class... States>
void for_each_list(const Visit& visit, States&... states) {
  visit(states.activated...);
  visit(states.parted...);
  visit(states.events.contact_begins...);
  visit(states.events.contact_ends...);
  visit(states.events.slept...);
  visit(states.events.woke...);
  visit(states.events.moved...);
  visit(states.events.lost...);
  visit(states.events.broken_joints...);
  visit(states.events.contact_hits...);
}

Member member_in(const State& state, std::uint32_t member) {
  if (state.has_members()) return state.membership.members[member];
  return {state.settings.gravity, 0, state.last_creation_index, state.bodies.extent(),
          state.joints.extent()};
}

}  // namespace

void make_members(State& state, std::uint32_t count, const MemberRange& room) {
  const std::uint32_t bodies_each = std::max(room.body_extent - 1, 1U);
  make_room(state, 1 + count * bodies_each, count * room.joint_extent);
  state.membership = {std::vector<Member>(count), bodies_each, room.joint_extent};
}

void forget_member(State& state, std::uint32_t member) {
  const MemberRange range = state.range_of(member);
  erase_free(state.bodies.free, [&](std::uint32_t body) { return range.holds(body); });
  erase_free(state.joints.free, [&](std::uint32_t joint) { return range.holds_joint(joint); });
  for_each_list([&](auto& list) { erase_entries(list, range); }, state);
}

Rebase transplant_bodies_and_joints(const State& from, std::uint32_t source, State& to,
                                    std::uint32_t target) {
  Member member = member_in(from, source);
  const std::uint64_t steps = from.steps + member.step_offset;
  if (!to.has_members()) {
    to.settings = from.settings;
    to.settings.gravity = member.gravity;
    to.steps = steps;
    make_room(to, member.body_extent, member.joint_extent);
  } else {
    member.step_offset = steps - to.steps;
    to.membership.members[target] = member;
  }
  const Rebase rebase{from.range_of(source), to.range_of(target)};
  const std::size_t activated = to.activated.size();
  for (std::uint32_t body = rebase.from.first_body(); body < rebase.from.end_body(); ++body) {
    transplant_body(from, body, to, rebase(body));
  }
  to.activated.resize(activated);
  to.last_creation_index = member.last_creation_index;
  to.moving_is_current = false;
  transplant_joints(from, rebase, to);
  for (const std::uint32_t body : from.bodies.free) {
    if (rebase.from.holds(body)) to.bodies.release(rebase(body));
  }
  for (const std::uint32_t joint : from.joints.free) {
    if (rebase.from.holds_joint(joint)) to.joints.release(rebase.joint(joint));
  }
  for_each_list([&](const auto& theirs, auto& ours) { rebase.append(theirs, ours); }, from, to);
  return rebase;
}

std::uint32_t transplant_pair(const State& from, std::uint32_t pair, const Rebase& rebase,
                              State& to) {
  const auto [a, b] = from.pair_links.ends(pair);
  const std::uint32_t copy = add_pair(to, rebase(a), rebase(b));
  to.pairs.edit(copy).material = from.pairs[pair].material;
  to.pairs.edit(copy).reported_touching = from.pairs[pair].reported_touching;
  for (const std::uint32_t contact : contacts_of_pair(from, pair)) {
    const Constraint& original = from.constraints[contact];
    const std::uint32_t constraint =
        link_constraint(to, rebase(a), rebase(b), original.kind, copy, original.colour);
    adopt_contact(to, constraint, original.part, original.parts,
                  from.storage.read<simd::ContactRow>(contact));
    set_direct(to, constraint, original.is_direct);
    to.constraints.edit(constraint).grace = original.grace;
  }
  note_touch_change(to, copy);
  return copy;
}

std::uint32_t transplant_wheel(const State& from, std::uint32_t wheel, const Rebase& rebase,
                               State& to) {
  const auto [ground, body] = from.graph.edges().ends(wheel);
  const Constraint& original = from.constraints[wheel];
  return add_wheel(to, rebase(ground), rebase(body), original.owner,
                   from.storage.read<simd::WheelRow>(wheel), original.colour);
}

}  // namespace skerry::internal::dynamics

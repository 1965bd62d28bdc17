// Takes the solver's state apart into records.

#include <algorithm>

#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/persistence.h"

namespace skerry::internal::dynamics {
namespace {

void save_body(const State& state, BodyId id, SavedDynamics& saved, CachedDynamics& cached) {
  const BodyEntry& body = state.bodies[id.index];
  const simd::BodyRow row = state.storage.read_body(id.index);
  saved.bodies.push_back({.id = id,
                          .creation_index = body.creation_index,
                          .spec = state.specs[id.index],
                          .user_data = state.user_data[id.index],
                          .center = state.poses[id.index].center,
                          .remainder = row.remainder,
                          .rotation = state.poses[id.index].rotation,
                          .linear_velocity = row.velocity.linear,
                          .angular_velocity = row.velocity.angular,
                          .force = row.load.linear,
                          .torque = row.load.angular,
                          .sleep_timer = row.rest.timer,
                          .asleep = state.is_sleeper(id.index),
                          .reported_asleep = body.reported_asleep});
  cached.bodies.push_back({.ready = state.graph.is_ready(id.index),
                           .born_asleep = body.born_asleep,
                           .is_quiet = body.is_quiet,
                           .teleported = body.teleported,
                           .acceleration = row.rest.acceleration,
                           .steady_time = row.rest.steady_time});
}

void save_joint(const State& state, JointId id, SavedDynamics& saved, CachedDynamics& cached) {
  const JointEntry& joint = state.joints[id.index];
  const auto row = state.storage.read<simd::JointRow>(joint.constraint);
  const auto [a, b] = state.graph.edges().ends(joint.constraint);
  const auto three = [&](std::size_t first, float simd::AxisFields<simd::InRow>::* field) {
    return Vec3{row.axes[first].*field, row.axes[first + 1].*field, row.axes[first + 2].*field};
  };
  using Fields = simd::AxisFields<simd::InRow>;
  SavedJoint& record = saved.joints.emplace_back();
  record = {.id = id,
            .creation_index = joint.creation_index,
            .type = joint.type,
            .first_length = joint.first_length,
            .tuning = state.tuning_of(joint),
            .user_data = joint.user_data,
            .remainder = joint.remainder};
  if (joint.type == JointType::kCoupling) {
    const auto [first, second] = state.couplings.ends(id.index);
    record.joint_a = {first, state.joints[first].generation};
    record.joint_b = {second, state.joints[second].generation};
    record.ratio = row.ratio;
    record.offset = row.offset;
  } else {
    record.a = {a, row.frame_a.rotation, row.frame_a.anchor};
    record.b = {b, row.frame_b.rotation, row.frame_b.anchor};
  }
  if (joint.type == JointType::kHinge || joint.type == JointType::kGeneral) {
    record.angles = three(simd::kFirstRotation, &Fields::angle);
    record.turns = three(simd::kFirstRotation, &Fields::turns);
  }
  const Constraint& constraint = state.constraints[joint.constraint];
  cached.joints.push_back({constraint.colour, constraint.is_direct, row.strained > 0,
                           constraint.kind == simd::Kind::kCoupling ? 0 : row.energy_debt(),
                           row.force, row.reaction});
  if (row.knows_speeds > 0 && constraint.kind == simd::Kind::kGeneral) {
    cached.joints.back().speeds = {three(0, &Fields::last_speed),
                                   three(simd::kFirstRotation, &Fields::last_speed)};
  }
}

CachedPair cache_pair(const State& state, std::uint32_t pair) {
  const auto [a, b] = state.pair_links.ends(pair);
  CachedPair cached{.a = a, .b = b, .reported_touching = state.pairs[pair].reported_touching};
  for (const std::uint32_t contact : contacts_of_pair(state, pair)) {
    const Constraint& constraint = state.constraints[contact];
    const auto row = state.storage.read<simd::ContactRow>(contact);
    cached.contacts.push_back({.part = constraint.part,
                               .parts = constraint.parts,
                               .colour = constraint.colour,
                               .grace = constraint.grace,
                               .touching = constraint.touching,
                               .point_count = static_cast<std::uint8_t>(row.point_count),
                               .row = row});
  }
  return cached;
}

template <class Id, class Item>
std::vector<Id> free_handles(const Pool<Item>& pool) {
  std::vector<Id> ids;
  ids.reserve(pool.free.size());
  for (const std::uint32_t index : pool.free) ids.push_back({index, pool[index].generation});
  return ids;
}

}  // namespace

std::vector<std::uint32_t> contacts_of_pair(const State& state, std::uint32_t pair) {
  std::vector<std::uint32_t> contacts;
  for (std::uint32_t contact = state.pairs[pair].first_contact; contact != kNone;
       contact = state.constraints[contact].sibling) {
    contacts.push_back(contact);
  }
  std::ranges::sort(contacts, {}, [&](std::uint32_t at) { return state.constraints[at].part; });
  return contacts;
}

std::vector<std::uint32_t> save_dynamics(const State& state, SavedDynamics& saved,
                                         CachedDynamics& cached) {
  saved = {.settings = state.settings,
           .steps = state.steps,
           .last_creation_index = state.last_creation_index,
           .free_bodies = free_handles<BodyId>(state.bodies),
           .free_joints = free_handles<JointId>(state.joints),
           .touching = state.parted};
  cached = {.events = state.events};
  for (const BodyId body : handles_oldest_first<BodyId>(state.bodies)) {
    save_body(state, body, saved, cached);
  }
  for (const JointId joint : handles_oldest_first<JointId>(state.joints)) {
    save_joint(state, joint, saved, cached);
  }

  std::vector<std::uint32_t> pairs;
  for (std::uint32_t pair = 0; pair < state.pairs.extent(); ++pair) {
    if (state.pairs[pair].alive) pairs.push_back(pair);
  }
  std::ranges::sort(pairs, {}, [&](std::uint32_t pair) { return state.pair_links.ends(pair); });
  for (const std::uint32_t pair : pairs) {
    cached.pairs.push_back(cache_pair(state, pair));
    if (state.pairs[pair].reported_touching) {
      saved.touching.push_back(handles_of_pair(state, pair));
    }
  }
  std::ranges::sort(saved.touching);
  return pairs;
}

}  // namespace skerry::internal::dynamics

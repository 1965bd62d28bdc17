#include <algorithm>

#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/snapshot/save.h"

namespace skerry::internal {
namespace {

void save_body(const Dynamics& dynamics, BodyId id, SavedDynamics& saved, CachedDynamics& cached) {
  const Body& body = dynamics.bodies[id.index];
  const BodySpec& spec = dynamics.specs[id.index];
  const simd::BodyRow row = dynamics.storage.read_body(id.index);
  saved.bodies.push_back({.id = id,
                          .creation_index = body.creation_index,
                          .type = spec.type,
                          .center = dynamics.poses[id.index].center,
                          .rotation = dynamics.poses[id.index].rotation,
                          .linear_velocity = row.velocity.linear,
                          .angular_velocity = row.velocity.angular,
                          .force = row.load.linear,
                          .torque = row.load.angular,
                          .linear_damping = spec.linear_damping,
                          .angular_damping = spec.angular_damping,
                          .gravity_scale = spec.gravity_scale,
                          .lock = spec.lock,
                          .can_sleep = spec.can_sleep,
                          .sleep_when = spec.sleep_when,
                          .sleep_timer = row.rest.timer,
                          .asleep = dynamics.is_dynamic(id.index) && !dynamics.is_moving(id.index),
                          .reported_asleep = body.reported_asleep});
  cached.bodies.push_back({.ready = dynamics.graph.is_ready(id.index),
                           .born_asleep = body.born_asleep,
                           .teleported = body.teleported});
}

void save_joint(const Dynamics& dynamics, JointId id, SavedDynamics& saved,
                CachedDynamics& cached) {
  const Joint& joint = dynamics.joints[id.index];
  const auto row = dynamics.storage.read<simd::JointRow>(joint.constraint);
  const auto [a, b] = dynamics.graph.edges().ends(joint.constraint);
  saved.joints.push_back({.id = id,
                          .creation_index = joint.creation_index,
                          .type = joint.type,
                          .a = {a, row.frame_a.rotation, row.frame_a.anchor},
                          .b = {b, row.frame_b.rotation, row.frame_b.anchor},
                          .first_length = joint.first_length,
                          .tuning = joint.tuning});
  cached.joints.push_back(
      {dynamics.constraints[joint.constraint].colour, row.forces, row.reaction});
}

CachedPair cache_pair(const Dynamics& dynamics, std::uint32_t pair) {
  const auto [a, b] = dynamics.pair_links.ends(pair);
  CachedPair cached{.a = a, .b = b, .reported_touching = dynamics.pairs[pair].reported_touching};
  for (const std::uint32_t contact : contacts_of_pair(dynamics, pair)) {
    const Constraint& constraint = dynamics.constraints[contact];
    const auto row = dynamics.storage.read<simd::ContactRow>(contact);
    cached.contacts.push_back({.part = constraint.part,
                               .colour = constraint.colour,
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

std::vector<std::uint32_t> contacts_of_pair(const Dynamics& dynamics, std::uint32_t pair) {
  std::vector<std::uint32_t> contacts;
  for (std::uint32_t contact = dynamics.pairs[pair].first_contact; contact != kNone;
       contact = dynamics.constraints[contact].sibling) {
    contacts.push_back(contact);
  }
  std::ranges::sort(contacts, {}, [&](std::uint32_t at) { return dynamics.constraints[at].part; });
  return contacts;
}

std::vector<std::uint32_t> save_dynamics(const Dynamics& dynamics, SavedDynamics& saved,
                                         CachedDynamics& cached) {
  saved = {.settings = dynamics.settings,
           .steps = dynamics.steps,
           .last_creation_index = dynamics.last_creation_index,
           .free_bodies = free_handles<BodyId>(dynamics.bodies),
           .free_joints = free_handles<JointId>(dynamics.joints),
           .touching = dynamics.parted};
  cached = {.events = dynamics.events};
  for (const BodyId body : handles_oldest_first<BodyId>(dynamics.bodies)) {
    save_body(dynamics, body, saved, cached);
  }
  for (const JointId joint : handles_oldest_first<JointId>(dynamics.joints)) {
    save_joint(dynamics, joint, saved, cached);
  }

  std::vector<std::uint32_t> pairs;
  for (std::uint32_t pair = 0; pair < dynamics.pairs.extent(); ++pair) {
    if (dynamics.pairs[pair].alive) pairs.push_back(pair);
  }
  std::ranges::sort(pairs, {}, [&](std::uint32_t pair) { return dynamics.pair_links.ends(pair); });
  for (const std::uint32_t pair : pairs) {
    cached.pairs.push_back(cache_pair(dynamics, pair));
    if (dynamics.pairs[pair].reported_touching) {
      saved.touching.push_back(handles_of_pair(dynamics, pair));
    }
  }
  std::ranges::sort(saved.touching);
  return pairs;
}

}  // namespace skerry::internal

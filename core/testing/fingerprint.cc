#include "core/base/hash.h"
#include "core/testing/edit.h"

namespace skerry::internal::inline test_support {
namespace {

// What it is given must have no padding.
struct Fingerprint {
  std::uint64_t value = 0;

  template <class... Values>
  void add(const Values&... values) {
    ((value = mix_words(value, values)), ...);
  }
  template <class Item>
  void add_list(std::span<const Item> items) {
    add(items.size());
    for (const Item& item : items) add(item);
  }
};

void add_events(Fingerprint& hash, const Events& events) {
  hash.add_list(events.contact_begins);
  for (const auto pairs : {events.contact_ends, events.sensor_enters, events.sensor_exits}) {
    hash.add_list(pairs);
  }
  for (const auto bodies : {events.slept, events.woke, events.moved, events.lost}) {
    hash.add_list(bodies);
  }
  hash.add_list(events.broken_joints);
}

}  // namespace

std::uint64_t fingerprint(const World& world) {
  Fingerprint hash;
  hash.add(world.state_hash());
  add_events(hash, world.events());
  std::vector<Contact> contacts;
  for (const BodyId body : world.bodies()) {
    const BodyDef def = world.body_def(body).value();
    hash.add(body, def.position, def.shape.bounds(), static_cast<int>(def.type), def.filter,
             def.mass.value_or(0), def.density.value_or(0), def.friction, def.restitution,
             def.linear_damping, def.angular_damping, def.gravity_scale, def.user_data,
             int{def.sensor}, int{def.bullet}, int{def.can_sleep});
    world.contacts(body, contacts).value();
    for (const Contact& contact : contacts) {
      if (contact.a != body) continue;
      hash.add(contact.b, contact.normal, contact.friction_impulse, int{contact.touching},
               contact.points);
    }
  }
  for (const JointId id : world.joints()) {
    const JointState joint = world.joint(id).value();
    hash.add(id, joint.a, joint.b, joint.anchor_a, joint.anchor_b, joint.force, joint.torque,
             joint.turns, joint.coordinates, joint.user_data,
             joint.tuning.limits.value_or(Limits{}), joint.tuning.motor.value_or(Motor{}));
  }
  return hash.value;
}

}  // namespace skerry::internal::inline test_support

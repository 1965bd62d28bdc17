// Steps a World or a Solver, and hashes all that a user can see of it.
#pragma once

#include <skerry/skerry.h>

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace skerry::determinism {

// FNV-1a, a word at a time, with a shift that lets high bits reach low ones. The recorded hashes
// depend on it, and programs outside the checkout build it, so it is not the engine's own.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x100000001b3;
  return hash ^ hash >> 29;
}

template <class Engine>
class Recorder {
 public:
  Recorder(Engine& engine, Executor* executor) : engine_(engine), executor_(executor) {}

  void step(int count, float time_step = 1.0f / 60) {
    for (int i = 0; i < count; ++i) {
      engine_.step(time_step, executor_).value();
      add(engine_.state_hash());
      add_events(engine_.events());
    }
  }

  // What the state hash leaves out: joints' readings and contacts.
  std::uint64_t finish() {
    for (const JointId id : engine_.joints()) {
      const JointState joint = engine_.joint(id).value();
      add(id, joint.anchor_a, joint.anchor_b, joint.angle, joint.travel, joint.force, joint.torque);
    }
    std::vector<Contact> contacts;
    for (const BodyId body : engine_.bodies()) {
      engine_.contacts(body, contacts).value();
      for (const Contact& contact : contacts) {
        add(contact.a, contact.b, contact.normal, contact.friction_impulse);
        add_list(std::span(contact.points).first(contact.point_count));
      }
    }
    return hash_;
  }

  // The values must have no padding.
  template <class... Values>
  void add(const Values&... values) {
    const auto add_words = [this]<class Value>(const Value& value) {
      for (const auto word : std::bit_cast<std::array<std::uint32_t, sizeof(Value) / 4>>(value)) {
        hash_ = mix(hash_, word);
      }
    };
    (add_words(values), ...);
  }

  template <class Value>
  void add_list(std::span<Value> values) {
    add(static_cast<std::uint32_t>(values.size()));
    for (const Value& value : values) add(value);
  }

 private:
  void add_events(const Events& events) {
    add_list(events.contact_begins);
    for (const auto pairs : {events.contact_ends, events.sensor_enters, events.sensor_exits}) {
      add_list(pairs);
    }
    for (const auto bodies : {events.slept, events.woke, events.moved, events.lost}) {
      add_list(bodies);
    }
    add_list(events.broken_joints);
  }

  Engine& engine_;
  Executor* executor_;
  std::uint64_t hash_ = 0;
};

}  // namespace skerry::determinism

// The world of most tests, with calls that abort on an error, and two ready-made scenes.
#pragma once

#include <gtest/gtest.h>
#include <skerry/skerry.h>

#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "core/base/check.h"
#include "core/math/rotation.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal::inline test_support {

inline constexpr float kStep = 1.0f / 60;
inline constexpr float kSubstep = kStep / 4;
inline constexpr float kG = 9.81f;
inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class Item>
std::vector<Item> list(std::span<const Item> items) {
  return {items.begin(), items.end()};
}

inline testing::AssertionResult near(Vec3 actual, Vec3 expected, float tolerance) {
  if (length(actual - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << to_text(actual) << " is not within " << tolerance << " of " << to_text(expected);
}

// Nothing sleeps here unless the settings are replaced, so that sleep cannot hide a drift.
class TestWorld : public World {
 public:
  explicit TestWorld(Vec3 gravity = {0, -kG, 0}, int substeps = 4) {
    set_settings({.gravity = gravity, .substeps = substeps, .sleep_when = {.linear = -1}}).value();
  }

  // A cube of one metre, unless the definition has a shape.
  BodyId add(BodyDef def) {
    if (!def.shape) def.shape = box();
    return add_body(def).value();
  }
  JointId join(const JointDef& def) { return add_joint(def).value(); }
  // Its top is at y = 0.
  BodyId add_ground(float friction = 0.6f) {
    return add({.shape = box({100, 1, 100}),
                .type = BodyType::kStatic,
                .position = -kY,
                .friction = friction});
  }

  BodyState operator[](BodyId id) const { return body(id).value(); }
  JointState operator[](JointId id) const { return joint(id).value(); }
  [[nodiscard]] bool asleep(BodyId id) const { return (*this)[id].asleep; }

  template <class Change>
  void edit(BodyId id, const Change& change) {
    BodyDef def = body_def(id).value();
    change(def);
    set_body_def(id, def).value();
  }

  void run_steps(int count = 1) {
    for (int i = 0; i < count; ++i) step(kStep).value();
  }

  // How many steps it took, or -1 if ten seconds were not enough.
  int run_until_asleep(BodyId id) {
    for (int steps = 0; steps < 600; ++steps, run_steps()) {
      if (asleep(id)) return steps;
    }
    return -1;
  }

  template <class AfterStep>
  void run(float seconds, const AfterStep& after_step) {
    for (long i = std::lround(seconds / kStep); i > 0; --i) {
      step(kStep).value();
      after_step();
    }
  }
  void run(float seconds) {
    run(seconds, [] {});
  }

  // The mean force of all its contacts on a body, over the last step.
  [[nodiscard]] Vec3 contact_force(BodyId id, float time_step = kStep) const {
    std::vector<Contact> found;
    contacts(id, found).value();
    Vec3 sum;
    for (const Contact& contact : found) {
      Vec3 impulse = contact.friction_impulse;
      for (const ContactPoint& point : contact.points) impulse += point.impulse * contact.normal;
      sum += contact.b == id ? impulse : -impulse;
    }
    return sum / time_step;
  }

  [[nodiscard]] Vec3 momentum() const {
    Vec3 sum;
    for (const BodyId id : bodies()) sum += (*this)[id].mass * (*this)[id].linear_velocity;
    return sum;
  }

  // About the origin.
  [[nodiscard]] Vec3 angular_momentum() const {
    Vec3 sum;
    for (const BodyId id : bodies()) {
      const BodyState state = (*this)[id];
      sum += spin_momentum(id) + state.mass * cross(state.center_of_mass, state.linear_velocity);
    }
    return sum;
  }

  [[nodiscard]] float kinetic_energy() const {
    float sum = 0;
    for (const BodyId id : bodies()) {
      const BodyState state = (*this)[id];
      sum += state.mass * length_squared(state.linear_velocity) +
             dot(state.angular_velocity, spin_momentum(id));
    }
    return sum / 2;
  }

  // Kinetic, and potential from the origin.
  [[nodiscard]] float energy() const {
    float sum = kinetic_energy();
    for (const BodyId id : bodies()) {
      sum -=
          (*this)[id].mass * dot(settings().gravity.value_or(-kG * kY), (*this)[id].center_of_mass);
    }
    return sum;
  }

 private:
  [[nodiscard]] Vec3 spin_momentum(BodyId id) const {
    const BodyState state = (*this)[id];
    if (state.mass == 0) return {};
    const MassProperties unit = body_def(id).value().shape.mass_properties();
    const Quat axes = state.rotation * unit.principal_axes;
    return (state.mass / unit.mass) *
           rotate(axes, scale(unit.moments, unrotate(axes, state.angular_velocity)));
  }
};

// The default settings, under which bodies sleep.
struct PlainWorld : TestWorld {
  explicit PlainWorld(Vec3 gravity = {0, -kG, 0}) { set_settings({.gravity = gravity}).value(); }
};

// A floor whose top is at y = 0, and the default settings, under which bodies sleep.
struct FloorWorld : TestWorld {
  FloorWorld() { set_settings({}).value(); }

  BodyId floor =
      add({.shape = box(40, 0.5f, 40), .type = BodyType::kStatic, .position = {0, -0.5f, 0}});
};

// Two cubes in a stack, and one apart on a floor of its own, all asleep.
struct SleepingWorld : FloorWorld {
  SleepingWorld() { run_steps(90); }

  BodyId bottom = add({.position = {0, 0.5f, 0}});
  BodyId top = add({.position = {0, 1.5f, 0}});
  BodyId plinth = add({.type = BodyType::kStatic, .position = {100, -0.5f, 0}});
  BodyId apart = add({.position = {100, 0.5f, 0}});
};

// Follows an oscillation about zero, one sample for each step.
class Oscillation {
 public:
  void add(float value) {
    if (last_ > 0 && value <= 0) {
      crossings_.push_back(kStep * (static_cast<float>(samples_) + value / (last_ - value)));
    }
    last_ = value;
    ++samples_;
  }
  // NaN if there was no whole period.
  [[nodiscard]] float period() const {
    if (crossings_.size() < 2) return kNaN;
    return (crossings_.back() - crossings_.front()) / static_cast<float>(crossings_.size() - 1);
  }

 private:
  std::vector<float> crossings_;
  float last_ = 0;
  int samples_ = 0;
};

}  // namespace skerry::internal::inline test_support

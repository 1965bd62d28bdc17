// A world with short words for setting up experiments in it.
#pragma once

#include <gtest/gtest.h>
#include <skerry/skerry.h>

#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "core/base/check.h"
#include "core/math/rotation.h"

namespace skerry::internal::inline test_support {

inline constexpr float kStep = 1.0f / 60;
inline constexpr float kSubstep = kStep / 4;
inline constexpr float kG = 9.81f;
inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr Vec3 kX{1, 0, 0};
inline constexpr Vec3 kY{0, 1, 0};
inline constexpr Vec3 kZ{0, 0, 1};

inline Shape ball(float radius = 0.5f) { return Shape::sphere(radius).value(); }
inline Shape box(Vec3 half_extents = splat(0.5f)) { return Shape::box(half_extents).value(); }
// The same shape, with its centre of mass away from its frame's origin.
inline Shape shifted(const Shape& shape, Vec3 offset) {
  return Shape::compound(std::array{ChildShape{shape, offset}}).value();
}

inline Quat turn(Vec3 axis, float angle) {
  const Vec3 part = std::sin(angle / 2) * normalized(axis);
  return {part.x, part.y, part.z, std::cos(angle / 2)};
}

inline testing::AssertionResult near(Vec3 actual, Vec3 expected, float tolerance) {
  if (length(actual - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << to_text(actual) << " is not within " << tolerance << " of " << to_text(expected);
}

// Nothing sleeps here unless the settings are replaced, so that sleep cannot hide a drift.
class Lab : public World {
 public:
  explicit Lab(Vec3 gravity = {0, -kG, 0}, int substeps = 4) {
    set_settings({.gravity = gravity, .substeps = substeps, .sleep_when = {.linear = -1}}).value();
  }

  BodyId add(const BodyDef& def) { return add_body(def).value(); }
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

  template <class Change>
  void edit(BodyId id, const Change& change) {
    BodyDef def = body_def(id).value();
    change(def);
    set_body_def(id, def).value();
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

 private:
  [[nodiscard]] Vec3 spin_momentum(BodyId id) const {
    const BodyState state = (*this)[id];
    const MassProperties unit = body_def(id).value().shape.mass_properties();
    const Quat axes = state.rotation * unit.principal_axes;
    return (state.mass / unit.mass) *
           rotate(axes, scale(unit.moments, unrotate(axes, state.angular_velocity)));
  }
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

// How a joint's type and tuning become the six axes of its row. Input has been checked already.
#pragma once

#include <skerry/joint.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// The kernels take rotations about X, Y and Z in that order, and a lone translation along X. So
// they turn a joint's frames by `order`, and its own axis i becomes their axis `places[i]`.
struct AxisMap {
  Quat order;
  std::array<std::size_t, 3> places{0, 1, 2};
  float middle_sign = 1;  // Their Y may be the opposite of the joint's own axis.

  // For any of the six axes.
  [[nodiscard]] std::size_t place_of(std::size_t axis) const {
    return axis / 3 * 3 + places[axis % 3];
  }
  [[nodiscard]] float sign_of(std::size_t axis) const {
    return places[axis % 3] == 1 ? middle_sign : 1;
  }
};

AxisMap axis_map(JointType type, const JointTuning& tuning);

// The most that any of a joint's motors or drives can exert, and its greatest armatures.
struct Strength {
  float force = 0;
  float torque = 0;
  float rotor_mass = 0;
  float rotor_inertia = 0;

  friend bool operator==(const Strength&, const Strength&) = default;
};

Strength strength_of(JointType type, const JointTuning& tuning);

simd::Kind kind_of(const State& state, const JointEntry& joint);

// Leaves the row's frames, forces and counts of turns as they are.
void write_tuning(const State& state, const JointEntry& joint, simd::JointRow& row);
// The same, where only the targets of the drive on that axis have changed.
void write_targets(JointType type, const JointTuning& tuning, Axis axis, simd::JointRow& row);

}  // namespace skerry::internal::dynamics

#include "core/dynamics/joint_tuning.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <optional>

#include "core/math/rotation.h"
#include "core/schema/joint_fields.h"

namespace skerry::internal::dynamics {
namespace {

using AxisRow = simd::AxisFields<simd::InRow>;
using simd::kFirstRotation;
using simd::kJointAxes;
using simd::kNoLimit;

constexpr float kConeDamping = 3;
constexpr float kUnbreakable = std::numeric_limits<float>::infinity();
constexpr float kUnlimitedForce = 1e30f;
constexpr Limits kUnlimited{-kNoLimit, kNoLimit};

// The map whose X and Z are these axes of the joint.
AxisMap map_from(std::size_t first, std::size_t last) {
  constexpr float kRoot = std::numbers::sqrt2_v<float> / 2;
  constexpr std::array<std::array<Quat, 3>, 3> kTurns{{
      {{{}, {-kRoot, 0, 0, kRoot}, {}}},
      {{{0.5f, 0.5f, 0.5f, 0.5f}, {}, {0, 0, kRoot, kRoot}}},
      {{{kRoot, 0, kRoot, 0}, {-0.5f, -0.5f, -0.5f, 0.5f}, {}}},
  }};
  AxisMap map{kTurns[first][last], {1, 1, 1}, (first + 2) % 3 == last ? 1.0f : -1.0f};
  map.places[first] = 0;
  map.places[last] = 2;
  return map;
}

// An angle within a half turn of zero that is pressed past the middle of the gap between its limits
// seems to be at the other one, and is let go. So such limits leave a gap.
Limits with_gap(Limits angles) {
  if (max(-angles.low, angles.high) > schema::kMaxAngle) return angles;
  const float excess = max(angles.high - angles.low - (2 * kPi - 2 * simd::kLeastLimitGap), 0);
  return {angles.low + excess / 2, angles.high - excess / 2};
}

void set_targets(AxisRow& axis, const Drive& drive, float sign) {
  axis.target = sign * drive.target;
  axis.speed = sign * drive.speed;
  axis.force = sign * drive.force;
}

class RowWriter {
 public:
  // Only a tuned axis keeps what the last step left. Kernels may or may not clear another's, as its
  // neighbours in lanes decide.
  explicit RowWriter(simd::JointRow& row) : row_(row), old_axes_(row.axes) {
    row.locked_axes = row.tuned_axes = 0;
    row.axes.fill({.low = -kNoLimit, .high = kNoLimit});
  }

  void lock(std::size_t first, std::size_t last) {
    for (std::size_t i = first; i <= last; ++i) row_.locked_axes += static_cast<float>(1U << i);
  }

  // With a sign of -1, the row's coordinate is the opposite of the one that is described.
  AxisRow& tune(std::size_t i, const JointAxis& given, float sign = 1) {
    row_.tuned_axes += static_cast<float>(1U << i);
    AxisRow& axis = row_.axes[i];
    axis.angle = old_axes_[i].angle;
    axis.turns = old_axes_[i].turns;
    axis.last_speed = old_axes_[i].last_speed;
    const Limits limits = given.limits.value_or(kUnlimited);
    axis.low = sign > 0 ? limits.low : -limits.high;
    axis.high = sign > 0 ? limits.high : -limits.low;
    axis.friction = given.friction;
    axis.armature = given.armature;
    if (!given.drive) return axis;
    axis.stiffness = given.drive->stiffness;
    axis.damping = given.drive->damping;
    set_targets(axis, *given.drive, sign);
    axis.max_force = given.drive->max_force.value_or(kUnlimitedForce);
    return axis;
  }

  // The one coordinate of a hinge, a slider or a distance joint.
  void tune_coordinate(std::size_t i, const JointTuning& tuning, std::optional<Limits> limits,
                       float first_length) {
    AxisRow& axis =
        tune(i, {limits, tuning.drive, tuning.friction.value_or(0), tuning.armature.value_or(0)});
    if (tuning.motor) {
      axis.damping = simd::kMotorDamping;
      axis.speed = tuning.motor->speed;
      axis.max_force = tuning.motor->max_force;
    }
    if (!tuning.spring) return;
    axis.spring_frequency = tuning.spring->frequency;
    axis.spring_damping_ratio = tuning.spring->damping_ratio;
    axis.spring_target = tuning.spring->target.value_or(first_length);
  }

  // The second axis is the way that the swing could turn aside, which only a narrow cone limits.
  void tune_swing_and_twist(const JointTuning& tuning) {
    row_.chart = simd::kSwingTwistChart;
    JointAxis axis{.friction = tuning.friction.value_or(0)};
    Vec3 spin;
    if (const std::optional<RotationDrive>& drive = tuning.rotation_drive) {
      axis.drive = {
          .stiffness = drive->stiffness, .damping = drive->damping, .max_force = drive->max_torque};
      const Quat frame = row_.frame_a.rotation;
      row_.target_rotation = conjugate(frame) * normalized(drive->target) * frame;
      spin = unrotate(frame, drive->spin);
    }
    for (int k = 0; k < 3; ++k) {
      axis.limits.reset();
      if (k < 2 && tuning.cone && *tuning.cone < kPi)
        axis.limits = Limits{-*tuning.cone, *tuning.cone};
      if (k == 2 && tuning.limits) axis.limits = with_gap(*tuning.limits);
      tune(kFirstRotation + k, axis).speed = component(spin, k);
    }
  }

 private:
  simd::JointRow& row_;
  std::array<AxisRow, kJointAxes> old_axes_;
};

bool is_plain_ball(const JointTuning& tuning) {
  return !tuning.cone && !tuning.limits && !tuning.rotation_drive && !tuning.friction;
}

void write_distance(const JointEntry& joint, const JointTuning& tuning, RowWriter& writer,
                    simd::JointRow& row) {
  row.chart = simd::kDistanceChart;
  const bool rod = !tuning.spring && !tuning.drive;
  Limits limits =
      tuning.limits.value_or(rod ? Limits{joint.first_length, joint.first_length} : kUnlimited);
  // A length cannot fall below zero, so a rope needs no limit there.
  if (limits.low == 0) limits.low = -kNoLimit;
  writer.tune_coordinate(0, tuning, limits, joint.first_length);
  // These carry its geometric stiffness.
  writer.tune(1, {});
  writer.tune(2, {});
}

void write_general(const JointTuning& tuning, const AxisMap& map, RowWriter& writer,
                   simd::JointRow& row) {
  const auto axes = schema::axes_of(tuning);
  const auto is_free = [](const std::optional<JointAxis>* axis) { return *axis == JointAxis{}; };
  const bool is_ball = std::all_of(axes.begin() + kFirstRotation, axes.end(), is_free);
  if (is_ball) row.chart = simd::kFreeChart;
  if (tuning.rotation_drive) writer.tune_swing_and_twist(tuning);
  for (std::size_t i = 0; i < (is_ball ? kFirstRotation : kJointAxes); ++i) {
    if (!*axes[i]) {
      writer.lock(map.place_of(i), map.place_of(i));
    } else if (i >= kFirstRotation || !is_free(axes[i])) {
      writer.tune(map.place_of(i), **axes[i], map.sign_of(i));
    }
  }
}

}  // namespace

// A rotation that is locked goes in the middle, where it keeps the other two from gimbal lock.
AxisMap axis_map(JointType type, const JointTuning& tuning) {
  if (type == JointType::kSlider) return map_from(2, 1);
  if (type != JointType::kGeneral || tuning.rotation_drive) return {};
  constexpr std::array<std::array<std::size_t, 3>, 6> kOrders{
      {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};
  std::array<std::size_t, 3> free{};
  std::size_t count = 0;
  for (const std::size_t axis :
       kOrders[static_cast<std::size_t>(tuning.order.value_or(RotationOrder::kXyz))]) {
    if (*schema::axes_of(tuning)[kFirstRotation + axis]) free[count++] = axis;
  }
  if (count == 0) return {};
  return map_from(count == 1 ? (free[0] + 1) % 3 : free[0], free[count - 1]);
}

Strength strength_of(JointType type, const JointTuning& tuning) {
  const auto most = [](const std::optional<Drive>& drive) {
    return drive ? drive->max_force.value_or(kUnlimitedForce) : 0;
  };
  Strength strength;
  (type == JointType::kHinge ? strength.torque : strength.force) =
      max(tuning.motor.value_or(Motor{}).max_force, most(tuning.drive));
  (type == JointType::kHinge ? strength.rotor_inertia : strength.rotor_mass) =
      tuning.armature.value_or(0);
  if (tuning.rotation_drive)
    strength.torque = tuning.rotation_drive->max_torque.value_or(kUnlimitedForce);
  const auto axes = schema::axes_of(tuning);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!*axes[i]) continue;
    float& effort = i < kFirstRotation ? strength.force : strength.torque;
    float& rotor = i < kFirstRotation ? strength.rotor_mass : strength.rotor_inertia;
    effort = max(effort, most((*axes[i])->drive));
    rotor = max(rotor, (*axes[i])->armature);
  }
  return strength;
}

simd::Kind kind_of(const State& state, const JointEntry& joint) {
  if (joint.type == JointType::kCoupling) return simd::Kind::kCoupling;
  if (joint.type == JointType::kDistance) return simd::Kind::kDistance;
  const bool is_ball = joint.type == JointType::kBall && is_plain_ball(state.tuning_of(joint));
  return is_ball ? simd::Kind::kBall : simd::Kind::kGeneral;
}

void write_tuning(const State& state, const JointEntry& joint, simd::JointRow& row) {
  const JointTuning& tuning = state.tuning_of(joint);
  const AxisMap map = axis_map(joint.type, tuning);
  row.chart = simd::kOrderedChart;
  row.order = map.order;
  row.target_rotation = {};
  row.cone_damping = tuning.cone_damping.value_or(0);
  row.cone_damping_in_contact = tuning.cone && !tuning.cone_damping ? kConeDamping : 0;
  row.break_force = tuning.break_force.value_or(kUnbreakable);
  row.break_torque = tuning.break_torque.value_or(kUnbreakable);
  RowWriter writer(row);
  switch (joint.type) {
    case JointType::kFixed:
      return writer.lock(0, 5);
    case JointType::kBall:
      row.chart = simd::kFreeChart;
      if (!is_plain_ball(tuning)) writer.tune_swing_and_twist(tuning);
      return writer.lock(0, 2);
    case JointType::kHinge:
      writer.tune_coordinate(
          5, tuning, tuning.limits ? std::optional(with_gap(*tuning.limits)) : std::nullopt, 0);
      return writer.lock(0, 4);
    case JointType::kSlider:
      writer.tune_coordinate(0, tuning, tuning.limits, 0);
      return writer.lock(1, 5);
    case JointType::kDistance:
      return write_distance(joint, tuning, writer, row);
    case JointType::kGeneral:
      return write_general(tuning, map, writer, row);
    case JointType::kCoupling:
      break;
  }
}

void write_targets(JointType type, const JointTuning& tuning, Axis axis, simd::JointRow& row) {
  const Drive& drive = *schema::drive_of(type, tuning, axis);
  if (type != JointType::kGeneral)
    return set_targets(type == JointType::kHinge ? row.axes.back() : row.axes[0], drive, 1);
  const AxisMap map = axis_map(type, tuning);
  const auto own = static_cast<std::size_t>(axis);
  set_targets(row.axes[map.place_of(own)], drive, map.sign_of(own));
}

}  // namespace skerry::internal::dynamics

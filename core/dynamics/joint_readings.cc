#include "core/dynamics/joint_readings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/dynamics/bodies.h"
#include "core/dynamics/joint_tuning.h"
#include "core/math/rotation.h"

namespace skerry::internal::dynamics {
namespace {

using simd::kFirstRotation;
using simd::kJointAxes;

constexpr double kTurn = 2 * std::numbers::pi;

// The angle of (x, y). It is halved until a short series will do. That needs only square roots,
// which round the same way everywhere, as the C library's atan2 does not.
float angle_of(double y, double x) {
  constexpr int kHalvings = 3;
  double run = std::abs(x);
  for (int i = 0; i < kHalvings; ++i) run += std::sqrt(run * run + y * y);
  const double t = run > 0 ? y / run : 0;
  double series = 0;
  for (int power = 11; power > 0; power -= 2) series = 1.0 / power - t * t * series;
  const double angle = (1 << kHalvings) * t * series;
  return static_cast<float>(x < 0 ? (y < 0 ? -kTurn : kTurn) / 2 - angle : angle);
}

// The rule is that of simd/joint_axes-inl.h.
float turns_of(const simd::AxisFields<simd::InRow>& axis, float angle) {
  const bool is_narrow = axis.high - axis.low < 2 * kPi - simd::kLeastLimitGap;
  const float near = is_narrow ? 0.5f * (axis.low + axis.high) : axis.angle;
  return (is_narrow ? 0 : axis.turns) + std::floor((near - angle) / (2 * kPi) + 0.5f);
}

bool is_tuned(const simd::JointRow& row, std::size_t axis) {
  return (static_cast<unsigned>(row.tuned_axes) >> axis & 1) != 0;
}

// A joint as its bodies stand.
struct JointPose {
  JointPose(const State& state, std::uint32_t joint)
      : row(state.storage.read<simd::JointRow>(state.joints[joint].constraint)) {
    const simd::PoseRecord& a = state.poses[row.link.body_a];
    const simd::PoseRecord& b = state.poses[row.link.body_b];
    frame_a = a.rotation * row.frame_a.rotation;
    frame_b = b.rotation * row.frame_b.rotation;
    const Vec3 arm_a = rotate(frame_a, row.frame_a.anchor);
    const Vec3 arm_b = rotate(frame_b, row.frame_b.anchor);
    anchor_a = a.center + arm_a;
    anchor_b = b.center + arm_b;
    gap = (b.center - a.center) + arm_b - arm_a;
    const Twist of_a = velocity_of(state, row.link.body_a);
    const Twist of_b = velocity_of(state, row.link.body_b);
    relative = {
        of_b.linear + cross(of_b.angular, arm_b) - of_a.linear - cross(of_a.angular, arm_a + gap),
        of_b.angular - of_a.angular};
  }

  [[nodiscard]] float twist() const {
    const Quat q = conjugate(frame_a) * frame_b;
    return 2 * angle_of(q.w < 0 ? -q.z : q.z, std::abs(q.w));
  }
  [[nodiscard]] float twist_speed() const {
    const Vec3 a = rotate(frame_a, {0, 0, 1});
    const Vec3 b = rotate(frame_b, {0, 0, 1});
    return dot(a + b, relative.angular) / max(1 + dot(a, b), simd::kMinTwistDivisor);
  }

  // In the kernels' order, with angles within ±π.
  void measure_ordered(std::array<float, kJointAxes>& values,
                       std::array<float, kJointAxes>& speeds) const {
    const Mat3 a = to_matrix(frame_a * row.order);
    const Mat3 b = to_matrix(frame_b * row.order);
    const float cosine = length(cross(b.z, a.x));
    const Vec3 middle = cosine > 0 ? cross(b.z, a.x) / cosine : a.y;
    const Vec3 spin = relative.angular / max(cosine, simd::kMinMiddleCosine);
    const Vec3 travel = unrotate(a, gap);
    const Vec3 slide = unrotate(a, relative.linear);
    values = {travel.x,
              travel.y,
              travel.z,
              angle_of(-dot(a.y, b.z), dot(a.z, b.z)),
              angle_of(dot(a.x, b.z), cosine),
              angle_of(-dot(a.x, b.y), dot(a.x, b.x))};
    speeds = {slide.x,
              slide.y,
              slide.z,
              dot(cross(middle, b.z), spin),
              dot(middle, relative.angular),
              dot(cross(a.x, middle), spin)};
  }

  simd::JointRow row;
  Quat frame_a, frame_b;
  Vec3 anchor_a, anchor_b, gap;
  Twist relative;  // At b's anchor.
};

JointCoordinates read_axes(const JointPose& pose, const JointTuning& tuning) {
  std::array<float, kJointAxes> values{};
  std::array<float, kJointAxes> speeds{};
  pose.measure_ordered(values, speeds);
  for (std::size_t i = kFirstRotation; i < kJointAxes && pose.row.chart == simd::kOrderedChart;
       ++i) {
    values[i] += 2 * kPi * turns_of(pose.row.axes[i], values[i]);
  }
  const AxisMap map = axis_map(JointType::kGeneral, tuning);
  JointCoordinates read;
  for (std::size_t i = 0; i < kJointAxes; ++i) {
    read.values[i] = map.sign_of(i) * values[map.place_of(i)];
    read.speeds[i] = map.sign_of(i) * speeds[map.place_of(i)];
  }
  return read;
}

Pose frame_in_body(const State& state, std::uint32_t body,
                   const simd::JointFrame<simd::InRow>& frame) {
  return {state.specs[body].mass.center + rotate(frame.rotation, frame.anchor), frame.rotation};
}

JointId id_of_joint(const State& state, std::uint32_t joint) {
  return {joint, state.joints[joint].generation};
}

}  // namespace

JointCoordinates coordinates_of(const State& state, std::uint32_t joint) {
  const JointEntry& entry = state.joints[joint];
  const JointPose pose(state, joint);
  if (entry.type == JointType::kGeneral) return read_axes(pose, state.tuning_of(entry));
  if (entry.type == JointType::kSlider) {
    return {{unrotate(pose.frame_a, pose.gap).z}, {unrotate(pose.frame_a, pose.relative.linear).z}};
  }
  const float angle = pose.twist();
  return {{angle + 2 * kPi * turns_of(pose.row.axes.back(), angle)}, {pose.twist_speed()}};
}

void expect_coordinates(State& state, std::uint32_t joint, const std::array<float, 6>& values) {
  const JointEntry& entry = state.joints[joint];
  auto row = state.storage.read<simd::JointRow>(entry.constraint);
  const auto expect = [&](std::size_t place, float angle) {
    if (!is_tuned(row, place)) return;
    simd::AxisFields<simd::InRow>& axis = row.axes[place];
    axis.turns = clamp(std::floor(angle / (2 * kPi) + 0.5f), -kMaxTurns, kMaxTurns);
    axis.angle = clamp(angle - 2 * kPi * axis.turns, -kPi, kPi);
  };
  if (entry.type == JointType::kHinge) expect(kJointAxes - 1, values[0]);
  if (entry.type == JointType::kGeneral && row.chart == simd::kOrderedChart) {
    const AxisMap map = axis_map(entry.type, state.tuning_of(entry));
    for (std::size_t i = kFirstRotation; i < kJointAxes; ++i)
      expect(map.place_of(i), map.sign_of(i) * values[i]);
  }
  state.storage.write(row);
}

JointState joint_state(const State& state, std::uint32_t joint) {
  const JointEntry& entry = state.joints[joint];
  const JointPose pose(state, joint);
  const simd::JointRow& row = pose.row;
  JointState read{.type = entry.type,
                  .a = state.id_of(row.link.body_a),
                  .b = state.id_of(row.link.body_b),
                  .force = row.reaction.linear,
                  .torque = row.reaction.angular,
                  .tuning = state.tuning_of(entry),
                  .user_data = entry.user_data};
  if (entry.type == JointType::kCoupling) {
    const auto [first, second] = state.couplings.ends(joint);
    read.anchor_a = JointPose(state, first).anchor_b;
    read.anchor_b = JointPose(state, second).anchor_b;
    return read;
  }
  read.anchor_a = pose.anchor_a;
  read.anchor_b = pose.anchor_b;
  read.angle = pose.twist();
  read.travel = unrotate(pose.frame_a, pose.gap).z;
  if (entry.type == JointType::kDistance) {
    read.travel = length(pose.gap);
    read.speed = read.travel > 0 ? dot(pose.gap, pose.relative.linear) / read.travel : 0;
  }
  if (entry.type == JointType::kSlider) read.speed = unrotate(pose.frame_a, pose.relative.linear).z;
  if (entry.type == JointType::kHinge || entry.type == JointType::kBall)
    read.speed = pose.twist_speed();
  if (entry.type == JointType::kHinge) {
    read.turns = static_cast<std::int32_t>(
        clamp(turns_of(row.axes.back(), read.angle), -kMaxTurns, kMaxTurns));
  }
  if (entry.type == JointType::kGeneral) {
    const JointCoordinates axes = read_axes(pose, read.tuning);
    read.coordinates = axes.values;
    read.speeds = axes.speeds;
  }
  return read;
}

JointDef joint_def(const State& state, std::uint32_t joint) {
  const JointEntry& entry = state.joints[joint];
  const auto row = state.storage.read<simd::JointRow>(entry.constraint);
  JointDef def{.type = entry.type, .tuning = state.tuning_of(entry), .user_data = entry.user_data};
  if (entry.type == JointType::kCoupling) {
    const auto [first, second] = state.couplings.ends(joint);
    def.joint_a = id_of_joint(state, first);
    def.joint_b = id_of_joint(state, second);
    def.ratio = row.ratio;
    def.offset = row.offset;
    return def;
  }
  def.a = state.id_of(row.link.body_a);
  def.b = state.id_of(row.link.body_b);
  def.frame_a = frame_in_body(state, def.a.index, row.frame_a);
  def.frame_b = frame_in_body(state, def.b.index, row.frame_b);
  return def;
}

double coordinate_of(const State& state, std::uint32_t joint) {
  const JointState now = joint_state(state, joint);
  return now.type == JointType::kHinge ? now.angle + kTurn * now.turns : now.travel;
}

void count_turns(State& state, std::uint32_t joint) {
  if (state.constraints[state.joints[joint].constraint].kind != simd::Kind::kGeneral) return;
  JointPose pose(state, joint);
  if (pose.row.chart != simd::kOrderedChart) return;
  std::array<float, kJointAxes> values{};
  std::array<float, kJointAxes> speeds{};
  pose.measure_ordered(values, speeds);
  for (std::size_t i = kFirstRotation; i < kJointAxes; ++i) {
    if (!is_tuned(pose.row, i)) continue;
    simd::AxisFields<simd::InRow>& axis = pose.row.axes[i];
    axis.turns = turns_of(axis, values[i]);
    axis.angle = values[i];
  }
  state.storage.write(pose.row);
}

}  // namespace skerry::internal::dynamics

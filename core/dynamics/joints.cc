#include "core/dynamics/joints.h"

#include <cmath>
#include <limits>

#include "core/dynamics/bodies.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/sleep.h"
#include "core/math/rotation.h"
#include "core/schema/joint_fields.h"

namespace skerry::internal::dynamics {
namespace {

constexpr float kConeDamping = 3;
constexpr float kUnbreakable = std::numeric_limits<float>::infinity();

// The shortest turn that takes Z to the axis, by way of -Z for axes behind.
Quat frame_around(Vec3 axis) {
  const Vec3 unit = normalized(axis);
  if (unit.z >= 0) return normalized(Quat{-unit.y, unit.x, 0, 1 + unit.z});
  return normalized(Quat{unit.y, -unit.x, 0, 1 - unit.z}) * Quat{1, 0, 0, 0};
}

simd::JointFrame<simd::InRow> frame_on(const simd::PoseRecord& body, Quat frame, Vec3 anchor) {
  return {normalized(conjugate(body.rotation) * frame), unrotate(frame, anchor - body.center)};
}

// Twice the angle of (w, z) for w ≥ 0. Halving the angle until it is tiny needs only square roots,
// which round the same way everywhere, as the C library's atan2 does not.
float twice_angle(double z, double w) {
  constexpr int kHalvings = 14;
  for (int i = 0; i < kHalvings; ++i) w += std::sqrt(w * w + z * z);
  return w > 0 ? static_cast<float>(z / w * (2 << kHalvings)) : 0;
}

// An angle that is pressed past the middle of the gap between its limits seems to be at the other
// one, and is let go. So limits a whole turn apart give up a little of their range.
Limits with_gap(Limits angles) {
  constexpr float kWidestRange = 2 * kPi - 0.009f;
  const float excess = max(angles.high - angles.low - kWidestRange, 0);
  return {angles.low + excess / 2, angles.high - excess / 2};
}

void wake_ends(State& state, std::uint32_t joint) {
  for (const std::uint32_t body : ends_of_joint(state, joint)) wake(state, body);
}

void count_joint(State& state, const simd::JointRow& row, int change) {
  for (const std::uint32_t body : {row.link.body_a, row.link.body_b}) {
    const std::uint32_t count = state.bodies[body].joint_count += change;
    if (count <= 1 && state.is_dynamic(body)) refresh_row(state, body);
  }
}

// A rig that is being built asleep stays asleep, unless it has somewhere to go.
bool stays_asleep(const State& state, const JointDef& def) {
  const auto undisturbed = [&](BodyId body) {
    return !state.is_dynamic(body.index) || state.bodies[body.index].born_asleep;
  };
  return undisturbed(def.a) && undisturbed(def.b) && def.tuning.motor.value_or(Motor{}).speed == 0;
}

}  // namespace

simd::Kind kind_of(const JointEntry& joint) {
  switch (joint.type) {
    case JointType::kFixed:
      return simd::Kind::kFixed;
    case JointType::kBall:
      return joint.tuning.cone || joint.tuning.limits ? simd::Kind::kLimitedBall
                                                      : simd::Kind::kBall;
    case JointType::kHinge:
      return simd::Kind::kHinge;
    case JointType::kSlider:
      return simd::Kind::kSlider;
    case JointType::kDistance:
      break;
  }
  return simd::Kind::kDistance;
}

void write_tuning(const JointEntry& joint, simd::JointRow& row) {
  const JointTuning& tuning = joint.tuning;
  const bool rod = joint.type == JointType::kDistance && !tuning.spring;
  Limits limits = tuning.limits.value_or(rod ? Limits{joint.first_length, joint.first_length}
                                             : Limits{-simd::kNoLimit, simd::kNoLimit});
  if (schema::traits_of(joint.type).is_angular && tuning.limits) limits = with_gap(limits);
  const Motor motor = tuning.motor.value_or(Motor{});
  const Spring spring = tuning.spring.value_or(Spring{.frequency = 0});
  // A length cannot fall below zero, so a rope needs no limit there.
  const bool rope = joint.type == JointType::kDistance && limits.low == 0;
  row.drive = {.low = rope ? -simd::kNoLimit : limits.low,
               .high = limits.high,
               .motor_speed = motor.speed,
               .motor_max_force = motor.max_force,
               .spring_frequency = spring.frequency,
               .spring_damping_ratio = spring.damping_ratio,
               .spring_target = spring.target.value_or(joint.first_length)};
  row.cone = tuning.cone.value_or(simd::kNoLimit);
  row.cone_damping = tuning.cone_damping.value_or(0);
  row.cone_damping_in_contact = tuning.cone && !tuning.cone_damping ? kConeDamping : 0;
  row.break_force = tuning.break_force.value_or(kUnbreakable);
  row.break_torque = tuning.break_torque.value_or(kUnbreakable);
}

std::uint32_t add_joint(State& state, const JointDef& def) {
  const Vec3 anchor_b = def.anchor_b.value_or(def.anchor);
  const std::uint32_t joint = state.joints.acquire();
  JointEntry& entry = state.joints[joint];
  entry = {.creation_index = ++state.last_creation_index,
           .generation = entry.generation + 1,
           .type = def.type,
           .first_length = length(anchor_b - def.anchor),
           .tuning = def.tuning};
  const Quat frame = frame_around(def.axis);
  simd::JointRow row{.link = {.body_a = static_cast<std::int32_t>(def.a.index),
                              .body_b = static_cast<std::int32_t>(def.b.index)},
                     .frame_a = frame_on(state.poses[def.a.index], frame, def.anchor),
                     .frame_b = frame_on(state.poses[def.b.index], frame, anchor_b)};
  write_tuning(entry, row);
  const bool asleep = stays_asleep(state, def);
  attach_joint(state, joint, row);
  if (!asleep) wake_ends(state, joint);
  return joint;
}

void remove_joint(State& state, std::uint32_t joint) {
  detach_joint(state, joint);
  state.joints[joint].creation_index = 0;
  state.joints.release(joint);
}

void tune_joint(State& state, std::uint32_t joint, const JointTuning& tuning) {
  JointEntry& entry = state.joints[joint];
  if (tuning == entry.tuning) return;
  wake_ends(state, joint);
  entry.tuning = tuning;
  auto row = state.storage.read<simd::JointRow>(entry.constraint);
  write_tuning(entry, row);
  if (kind_of(entry) == state.constraints[entry.constraint].kind) {
    return state.storage.write(row);
  }
  detach_joint(state, joint);
  row.forces = {};
  attach_joint(state, joint, row);
}

simd::JointRow detach_joint(State& state, std::uint32_t joint) {
  wake_ends(state, joint);
  const std::uint32_t constraint = state.joints[joint].constraint;
  auto row = state.storage.read<simd::JointRow>(constraint);
  row.forces = {};
  row.reaction = {};
  count_joint(state, row, -1);
  remove_constraint(state, constraint);
  return row;
}

void attach_joint(State& state, std::uint32_t joint, const simd::JointRow& row,
                  std::optional<Colour> colour) {
  JointEntry& entry = state.joints[joint];
  const auto [id, a, b] = row.link;
  entry.constraint = colour ? link_constraint(state, a, b, kind_of(entry), joint, *colour)
                            : link_constraint(state, a, b, kind_of(entry), joint);
  store_constraint(state, entry.constraint, row);
  count_joint(state, row, 1);
}

void shift_anchors(State& state, std::uint32_t body, Vec3 shift) {
  for (const Adjacency::Link link : state.graph.edges().links(body)) {
    if (is_contact(state.constraints[link.edge].kind)) continue;
    auto row = state.storage.read<simd::JointRow>(link.edge);
    simd::JointFrame<simd::InRow>& frame =
        static_cast<std::uint32_t>(row.link.body_a) == body ? row.frame_a : row.frame_b;
    frame.anchor += unrotate(frame.rotation, shift);
    state.storage.write(row);
  }
}

JointState joint_state(const State& state, std::uint32_t joint) {
  const JointEntry& entry = state.joints[joint];
  const auto row = state.storage.read<simd::JointRow>(entry.constraint);
  const simd::PoseRecord& a = state.poses[row.link.body_a];
  const simd::PoseRecord& b = state.poses[row.link.body_b];
  const Quat frame_a = a.rotation * row.frame_a.rotation;
  const Quat frame_b = b.rotation * row.frame_b.rotation;
  const Vec3 arm_a = rotate(frame_a, row.frame_a.anchor);
  const Vec3 arm_b = rotate(frame_b, row.frame_b.anchor);
  const Vec3 gap = (b.center - a.center) + arm_b - arm_a;
  const Quat relative = conjugate(frame_a) * frame_b;
  return {.type = entry.type,
          .a = state.id_of(row.link.body_a),
          .b = state.id_of(row.link.body_b),
          .anchor_a = a.center + arm_a,
          .anchor_b = b.center + arm_b,
          .angle = twice_angle(relative.w < 0 ? -relative.z : relative.z, std::abs(relative.w)),
          .travel = entry.type == JointType::kDistance ? length(gap) : unrotate(frame_a, gap).z,
          .force = row.reaction.linear,
          .torque = row.reaction.angular,
          .tuning = entry.tuning};
}

bool joint_forbids_contact(const State& state, std::uint32_t a, std::uint32_t b) {
  if (state.bodies[a].joint_count == 0 || state.bodies[b].joint_count == 0) return false;
  return state.graph.edges().find(a, b, [&](std::uint32_t edge) {
    const Constraint& constraint = state.constraints[edge];
    return !is_contact(constraint.kind) && !state.joints[constraint.owner].tuning.collide;
  }) != kNone;
}

}  // namespace skerry::internal::dynamics

#include "core/dynamics/joints.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/base/check.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/joint_readings.h"
#include "core/dynamics/joint_tuning.h"
#include "core/dynamics/mechanisms.h"
#include "core/dynamics/sleep.h"
#include "core/math/rotation.h"
#include "core/schema/joint_fields.h"

namespace skerry::internal::dynamics {
namespace {

using Frame = simd::JointFrame<simd::InRow>;

// The shortest turn that takes Z to the axis, by way of -Z for axes behind.
Quat frame_around(Vec3 axis) {
  const Vec3 unit = normalized(axis);
  if (unit.z >= 0) return normalized(Quat{-unit.y, unit.x, 0, 1 + unit.z});
  return normalized(Quat{unit.y, -unit.x, 0, 1 - unit.z}) * Quat{1, 0, 0, 0};
}

Frame frame_from_world(const simd::PoseRecord& body, Quat frame, Vec3 anchor) {
  return {normalized(conjugate(body.rotation) * frame), unrotate(frame, anchor - body.center)};
}

Frame frame_from_body(const BodySpec& body, const Pose& frame) {
  const Quat rotation = unit_rotation(frame.rotation);
  return {rotation, unrotate(rotation, frame.position - body.mass.center)};
}

// Returns the distance between the anchors.
float place_frames(const State& state, const JointDef& def, simd::JointRow& row) {
  const std::uint32_t a = def.a.index;
  const std::uint32_t b = def.b.index;
  row.link = {.body_a = static_cast<std::int32_t>(a), .body_b = static_cast<std::int32_t>(b)};
  if (def.frame_a && def.frame_b) {
    row.frame_a = frame_from_body(state.specs[a], *def.frame_a);
    row.frame_b = frame_from_body(state.specs[b], *def.frame_b);
    return length(to_world(pose_of(state, b), def.frame_b->position) -
                  to_world(pose_of(state, a), def.frame_a->position));
  }
  const Vec3 anchor_b = def.anchor_b.value_or(def.anchor);
  const Quat frame = def.type == JointType::kGeneral ? Quat{} : frame_around(def.axis);
  row.frame_a = frame_from_world(state.poses[a], frame, def.anchor);
  row.frame_b = frame_from_world(state.poses[b], frame, anchor_b);
  return length(anchor_b - def.anchor);
}

void wake_ends(State& state, std::uint32_t joint) {
  for (const std::uint32_t body : ends_of_joint(state, joint)) wake(state, body);
}

void note_ends_changed(State& state, std::uint32_t joint) {
  for (const std::uint32_t body : ends_of_joint(state, joint)) note_mechanism_changed(state, body);
}

void count_joint(State& state, std::uint32_t joint, int change) {
  note_ends_changed(state, joint);
  for (const std::uint32_t body : ends_of_joint(state, joint)) {
    const std::uint32_t count = state.bodies.edit(body).joint_count += change;
    if (count <= 1 && state.is_dynamic(body)) refresh_row(state, body);
  }
}

bool has_somewhere_to_go(const JointTuning& tuning) {
  const auto is_idle = [](const std::optional<Drive>& drive) {
    return !drive || (drive->target == 0 && drive->speed == 0 && drive->force == 0);
  };
  const RotationDrive turning = tuning.rotation_drive.value_or(RotationDrive{});
  return tuning.motor.value_or(Motor{}).speed != 0 || !is_idle(tuning.drive) ||
         turning.target != Quat{} || turning.spin != Vec3{} ||
         std::ranges::any_of(schema::axes_of(tuning), [&](const std::optional<JointAxis>* axis) {
           return *axis && !is_idle((*axis)->drive);
         });
}

bool has_rotor(const JointTuning& tuning) {
  return tuning.armature ||
         std::ranges::any_of(schema::axes_of(tuning), [](const std::optional<JointAxis>* axis) {
           return *axis && (*axis)->armature > 0;
         });
}

// Makes the row agree with the tuning, where the joint's kind has not changed.
void rewrite_row(State& state, const JointEntry& joint) {
  auto row = state.storage.read<simd::JointRow>(joint.constraint);
  write_tuning(state, joint, row);
  state.storage.write(row);
}

}  // namespace

void store_tuning(State& state, JointEntry& joint, const JointTuning& tuning) {
  joint.has_rotor = has_rotor(tuning);
  if (tuning == JointTuning{}) {
    if (joint.tuning != kNone) state.tunings.release(std::exchange(joint.tuning, kNone));
    return;
  }
  if (joint.tuning == kNone) joint.tuning = state.tunings.acquire();
  state.tunings.edit(joint.tuning) = tuning;
}

std::uint32_t add_joint(State& state, const JointDef& def) {
  const std::uint32_t joint = state.joints.acquire();
  state.couplings.add_node(joint);
  JointEntry& entry = state.joints.edit(joint);
  entry = {.creation_index = ++state.last_creation_index,
           .user_data = def.user_data,
           .generation = entry.generation + 1,
           .type = def.type};
  store_tuning(state, entry, def.tuning);
  simd::JointRow row;
  std::array ends{def.a.index, def.b.index};
  if (def.type == JointType::kCoupling) {
    state.couplings.add_edge(joint, def.joint_a.index, def.joint_b.index);
    row.ratio = def.ratio.value_or(1);
    row.offset = def.offset.value_or(
        static_cast<float>(coordinate_of(state, def.joint_b.index) -
                           row.ratio * coordinate_of(state, def.joint_a.index)));
    ends = ends_for_coupling(state, joint);
  } else {
    const float distance = place_frames(state, def, row);
    entry.first_length = def.type == JointType::kDistance ? distance : 0;
  }
  write_tuning(state, entry, row);
  // A rig that is being built asleep stays asleep, unless it has somewhere to go.
  const bool stays_asleep =
      !has_somewhere_to_go(def.tuning) && std::ranges::all_of(ends, [&](std::uint32_t body) {
        return !state.is_dynamic(body) || state.bodies[body].born_asleep;
      });
  attach_joint(state, joint, row);
  if (!stays_asleep) wake_ends(state, joint);
  return joint;
}

void remove_joint(State& state, std::uint32_t joint) {
  // The order in which indices are freed decides the handles to come.
  while (state.couplings.degree(joint) > 0) {
    std::uint32_t lowest = kNone;
    for (const Adjacency::Link link : state.couplings.links(joint))
      lowest = std::min(lowest, link.edge);
    remove_joint(state, lowest);
  }
  detach_joint(state, joint);
  JointEntry& entry = state.joints.edit(joint);
  if (entry.type == JointType::kCoupling) state.couplings.remove_edge(joint);
  store_tuning(state, entry, {});
  entry.creation_index = 0;
  state.joints.release(joint);
}

void tune_joint(State& state, std::uint32_t joint, const JointTuning& tuning) {
  JointEntry& entry = state.joints.edit(joint);
  const JointTuning& old = state.tuning_of(entry);
  if (tuning == old) return;
  wake_ends(state, joint);
  if (strength_of(entry.type, tuning) != strength_of(entry.type, old))
    note_ends_changed(state, joint);
  const bool had_rotor = entry.has_rotor;
  store_tuning(state, entry, tuning);
  auto row = state.storage.read<simd::JointRow>(entry.constraint);
  const auto layout = [&row] { return std::tuple(row.order, row.chart, row.tuned_axes); };
  const auto before = layout();
  write_tuning(state, entry, row);
  if (!had_rotor || layout() != before) row.knows_speeds = 0;
  if (row.order != std::get<0>(before) || row.chart != std::get<1>(before)) {
    for (simd::AxisFields<simd::InRow>& axis : row.axes) axis.angle = axis.turns = 0;
  }
  if (kind_of(state, entry) == state.constraints[entry.constraint].kind)
    return state.storage.write(row);
  detach_joint(state, joint);
  row.force = {};
  attach_joint(state, joint, row);
}

void set_joint_target(State& state, const JointTarget& target) {
  const JointEntry& entry = state.joints[target.joint.index];
  JointTuning& tuning = state.tunings.edit(entry.tuning);
  bool changed = false;
  const auto set = [&changed](auto& field, const auto& value) {
    changed |= std::exchange(field, value) != value;
  };
  Drive* const drive = schema::drive_of(entry.type, tuning, target.axis);
  if (drive != nullptr) {
    set(drive->target, target.target);
    set(drive->speed, target.speed);
    set(drive->force, target.force);
  } else if (tuning.rotation_drive) {
    set(tuning.rotation_drive->target, target.rotation);
    set(tuning.rotation_drive->spin, target.spin);
  }
  if (changed) wake_ends(state, target.joint.index);
  if (drive == nullptr || !state.constraints[entry.constraint].is_direct)
    return rewrite_row(state, entry);
  write_targets(entry.type, tuning, target.axis,
                state.storage.plain_row<simd::JointRow>(entry.constraint));
}

simd::JointRow detach_joint(State& state, std::uint32_t joint) {
  wake_ends(state, joint);
  const std::uint32_t constraint = state.joints[joint].constraint;
  auto row = state.storage.read<simd::JointRow>(constraint);
  row.force = {};
  row.reaction = {};
  row.knows_speeds = row.strained = 0;
  count_joint(state, joint, -1);
  remove_constraint(state, constraint);
  return row;
}

void attach_joint(State& state, std::uint32_t joint, simd::JointRow row,
                  std::optional<Colour> colour, bool is_direct) {
  JointEntry& entry = state.joints.edit(joint);
  const simd::Kind kind = kind_of(state, entry);
  const auto [a, b] = kind == simd::Kind::kCoupling
                          ? ends_for_coupling(state, joint)
                          : std::array{static_cast<std::uint32_t>(row.link.body_a),
                                       static_cast<std::uint32_t>(row.link.body_b)};
  entry.constraint = colour ? link_constraint(state, a, b, kind, joint, *colour)
                            : link_constraint(state, a, b, kind, joint);
  state.constraints.edit(entry.constraint).is_direct = is_direct || kind == simd::Kind::kCoupling;
  store_constraint(state, entry.constraint, row);
  count_joint(state, joint, 1);
}

std::array<std::uint32_t, 2> ends_for_coupling(const State& state, std::uint32_t coupling) {
  const auto mover = [&](std::uint32_t joint) {
    const auto [a, b] = ends_of_joint(state, joint);
    return !state.is_dynamic(b) && (state.is_dynamic(a) || b == simd::kWorldBody) ? a : b;
  };
  const auto [first, second] = state.couplings.ends(coupling);
  return {mover(first) == mover(second) ? simd::kWorldBody : mover(first), mover(second)};
}

std::vector<std::uint32_t> joints_around(const State& state, std::uint32_t body) {
  std::vector<std::uint32_t> joints;
  for (const Adjacency::Link link : state.graph.edges().links(body)) {
    const Constraint& constraint = state.constraints[link.edge];
    if (!is_joint(constraint.kind)) continue;
    joints.push_back(constraint.owner);
    for (const Adjacency::Link coupling : state.couplings.links(constraint.owner))
      joints.push_back(coupling.edge);
  }
  std::ranges::sort(joints, {},
                    [&](std::uint32_t joint) { return state.joints[joint].creation_index; });
  joints.erase(std::ranges::unique(joints).begin(), joints.end());
  return joints;
}

void shift_anchors(State& state, std::uint32_t body, Vec3 shift) {
  if (shift == Vec3{}) return;
  for (const Adjacency::Link link : state.graph.edges().links(body)) {
    if (!holds_bodies_together(state.constraints[link.edge].kind)) continue;
    auto row = state.storage.read<simd::JointRow>(link.edge);
    Frame& frame = static_cast<std::uint32_t>(row.link.body_a) == body ? row.frame_a : row.frame_b;
    frame.anchor += unrotate(frame.rotation, shift);
    state.storage.write(row);
  }
}

void forget_rotor_speeds(State& state, std::uint32_t body) {
  if (state.bodies[body].joint_count == 0) return;
  for (const Adjacency::Link link : state.graph.edges().links(body)) {
    const Constraint& constraint = state.constraints[link.edge];
    if (!is_joint(constraint.kind) || !state.joints[constraint.owner].has_rotor) continue;
    auto row = state.storage.read<simd::JointRow>(link.edge);
    row.knows_speeds = 0;
    state.storage.write(row);
  }
}

bool joint_forbids_contact(const State& state, std::uint32_t a, std::uint32_t b) {
  if (state.bodies[a].joint_count == 0 || state.bodies[b].joint_count == 0) return false;
  return state.graph.edges().find(a, b, [&](std::uint32_t edge) {
    const Constraint& constraint = state.constraints[edge];
    return holds_bodies_together(constraint.kind) &&
           !state.tuning_of(state.joints[constraint.owner]).collide;
  }) != kNone;
}

}  // namespace skerry::internal::dynamics

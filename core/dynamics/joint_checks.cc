#include "core/dynamics/joint_checks.h"

#include <optional>
#include <string>

#include "core/base/check.h"
#include "core/dynamics/bodies.h"
#include "core/math/vector.h"
#include "core/schema/check_fields.h"
#include "core/schema/joint_fields.h"

namespace skerry::internal::dynamics {
namespace {

// "a hinge or a slider"
std::string list_types(schema::TypeSet types) {
  std::string list;
  for (const schema::JointTraits& traits : schema::kJointTraits) {
    const bool listed = (types & 1) != 0;
    types >>= 1;
    if (!listed) continue;
    if (!list.empty()) list += types == 0 ? " or " : ", ";
    list += traits.noun;
  }
  return list;
}

// Refuses a field that is set, though the joint's type lacks it.
template <class Record>
Result<void> check_type_has_fields(JointType type, const Record& record) {
  Result<void> result;
  const auto check = [&](const schema::Field& field, const auto& value, const auto& unset) {
    if (!result.ok() || schema::has_field(type, field) || value == unset) return;
    result = invalid(field.name, "is only for " + list_types(field.types));
  };
  static constexpr Record kUnset;
  schema::Schema<Record>::fields(check, record, kUnset);
  return result;
}

Result<void> check_limits(const Limits& limits, schema::Range range) {
  SKERRY_TRY(check_range("limits.low", limits.low, range.low, range.high));
  SKERRY_TRY(check_range("limits.high", limits.high, range.low, range.high));
  if (limits.low <= limits.high) return {};
  return invalid("limits", "must have low at most high, not " + to_text(limits.low) + " and " +
                               to_text(limits.high));
}

Result<void> check_axes(const JointTuning& tuning) {
  const auto axes = schema::axes_of(tuning);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::string_view name = schema::Vocabulary<Axis>::kWords[i];
    const bool turns = i >= simd::kFirstRotation;
    if (turns && tuning.rotation_drive && *axes[i] != JointAxis{}) {
      return invalid(name, "must be free, with nothing set, to have a rotation_drive");
    }
    if (!*axes[i] || !(*axes[i])->limits) continue;
    const Result<void> sound =
        check_limits(*(*axes[i])->limits, turns ? schema::kManyTurns : schema::kCoordinates);
    if (!sound) return inside(name, sound.error());
  }
  return {};
}

Result<void> check_frames(const JointDef& def) {
  if (!def.frame_a || !def.frame_b) {
    return invalid(def.frame_a ? "frame_b" : "frame_a", "must be given if the other frame is");
  }
  const char* other = def.anchor_b ? "anchor_b" : def.anchor != Vec3{} ? "anchor" : "axis";
  if (!def.anchor_b && def.anchor == Vec3{} && def.axis == JointDef{}.axis) return {};
  return invalid(other, "cannot be given beside frames, which take its place");
}

Result<void> check_coupled(const State& state, JointId joint, std::string_view field) {
  SKERRY_TRY(check_joint(state, joint, field));
  const JointType type = state.joints[joint.index].type;
  if ((schema::set_of(type) & schema::kDriveTypes) != 0) return {};
  return invalid(field, "must be " + list_types(schema::kDriveTypes) + ", not " +
                            std::string(schema::traits_of(type).noun));
}

}  // namespace

Error no_such_joint(JointId joint, std::string_view field) {
  return Error{ErrorCode::kStaleHandle, std::string(field),
               "names no joint: index " + std::to_string(joint.index) + ", generation " +
                   std::to_string(joint.generation) + " was removed, broken or never made"};
}

Result<void> check_joint(const State& state, JointId joint, std::string_view field) {
  if (joint.index < state.joints.extent() && state.joints[joint.index].creation_index != 0 &&
      state.joints[joint.index].generation == joint.generation) {
    return {};
  }
  return no_such_joint(joint, field);
}

Result<void> check_tuning(JointType type, const JointTuning& tuning) {
  SKERRY_TRY(check_type_has_fields(type, tuning));
  SKERRY_TRY(schema::check_fields(tuning));
  if (tuning.cone_damping && !tuning.cone) return invalid("cone_damping", "needs a cone");
  if (tuning.motor && tuning.drive) return invalid("drive", "cannot be given beside a motor");
  if (type == JointType::kGeneral) return check_axes(tuning);
  const schema::Range range = schema::traits_of(type).coordinate;
  if (tuning.limits) SKERRY_TRY(check_limits(*tuning.limits, range));
  if (!tuning.spring) return {};
  return check_range("spring.target", tuning.spring->target.value_or(0), range.low, range.high);
}

Result<void> check_coupling(const State& state, const JointDef& def) {
  SKERRY_TRY(check_coupled(state, def.joint_a, "joint_a"));
  SKERRY_TRY(check_coupled(state, def.joint_b, "joint_b"));
  if (def.joint_a == def.joint_b) return invalid("joint_b", "must differ from joint_a");
  return {};
}

Result<void> check_new_joint(const State& state, const JointDef& def) {
  SKERRY_TRY(schema::check_fields(def));
  SKERRY_TRY(check_type_has_fields(def.type, def));
  SKERRY_TRY(check_tuning(def.type, def.tuning));
  if (state.joints.count() >= kMaxJoints) return over_limit("joints", kMaxJoints + 1, kMaxJoints);
  if (def.type == JointType::kCoupling) return check_coupling(state, def);
  if (def.a != BodyId{}) SKERRY_TRY(check_body(state, def.a, "a"));
  if (def.b != BodyId{}) SKERRY_TRY(check_body(state, def.b, "b"));
  if (def.a == def.b) return invalid("b", "must differ from a");
  if (def.frame_a || def.frame_b) return check_frames(def);
  if (def.type == JointType::kDistance && !def.anchor_b) {
    return invalid("anchor_b", "must be given for a distance joint");
  }
  if (length_squared(def.axis) < 1e-12f) {
    return invalid("axis", "must have a direction, not " + to_text(def.axis));
  }
  return {};
}

Result<void> check_target(const State& state, const JointTarget& target) {
  SKERRY_TRY(check_joint(state, target.joint));
  SKERRY_TRY(schema::check_fields(target));
  const JointEntry& joint = state.joints[target.joint.index];
  const JointTuning& tuning = state.tuning_of(joint);
  const bool is_general = joint.type == JointType::kGeneral;
  if (!is_general && target.axis != Axis::kX) return invalid("axis", "is only for a general joint");
  if (schema::drive_of(joint.type, tuning, target.axis) != nullptr) {
    if (target.rotation == Quat{} && target.spin == Vec3{}) return {};
    return invalid(target.spin == Vec3{} ? "rotation" : "spin", "is only for a rotation_drive");
  }
  if (!tuning.rotation_drive || (is_general && target.axis < Axis::kRx)) {
    return invalid(is_general ? "axis" : "joint", "has no drive");
  }
  if (target.target == 0 && target.speed == 0 && target.force == 0) return {};
  return invalid(target.target != 0  ? "target"
                 : target.speed != 0 ? "speed"
                                     : "force",
                 "is not for a rotation_drive, which takes a rotation and a spin");
}

}  // namespace skerry::internal::dynamics

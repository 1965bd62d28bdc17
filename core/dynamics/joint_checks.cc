#include "core/dynamics/joint_checks.h"

#include <string>

#include "core/base/check.h"
#include "core/dynamics/bodies.h"
#include "core/math/vector.h"

namespace skerry::internal {
namespace {

constexpr float kMaxForce = 1e30f;
// Leaves room for a π that was written with few digits.
constexpr float kMaxAngle = 3.15f;

Result<void> check_coordinate(std::string_view field, JointType type, float value) {
  if (type == JointType::kSlider) return check_range(field, value, -kMaxCoordinate, kMaxCoordinate);
  if (type == JointType::kDistance) return check_range(field, value, 0, kMaxCoordinate);
  return check_range(field, value, -kMaxAngle, kMaxAngle);
}

Result<void> check_limits(JointType type, const Limits& limits) {
  if (type == JointType::kFixed) return invalid("limits", "are not for a fixed joint");
  SKERRY_TRY(check_coordinate("limits.low", type, limits.low));
  SKERRY_TRY(check_coordinate("limits.high", type, limits.high));
  if (limits.low <= limits.high) return {};
  return invalid("limits", "must have low at most high, not " + to_text(limits.low) + " and " +
                               to_text(limits.high));
}

Result<void> check_motor(JointType type, const Motor& motor) {
  if (type != JointType::kHinge && type != JointType::kSlider) {
    return invalid("motor", "is only for a hinge or a slider");
  }
  SKERRY_TRY(check_range("motor.speed", motor.speed, -kMaxCoordinate, kMaxCoordinate));
  return check_range("motor.max_force", motor.max_force, 0, kMaxForce);
}

Result<void> check_spring(JointType type, const Spring& spring) {
  if (type == JointType::kFixed || type == JointType::kBall) {
    return invalid("spring", "is only for a hinge, a slider or a distance joint");
  }
  SKERRY_TRY(check_range("spring.frequency", spring.frequency, 1e-6f, 1e4f));
  SKERRY_TRY(check_range("spring.damping_ratio", spring.damping_ratio, 0, 1e4f));
  return check_coordinate("spring.target", type, spring.target.value_or(0));
}

}  // namespace

Result<void> check_joint(const Dynamics& dynamics, JointId joint) {
  if (joint.index < dynamics.joints.extent() && dynamics.joints[joint.index].creation_index != 0 &&
      dynamics.joints[joint.index].generation == joint.generation) {
    return {};
  }
  return Error{ErrorCode::kStaleHandle, "joint",
               "names no joint: index " + std::to_string(joint.index) + ", generation " +
                   std::to_string(joint.generation) + " was removed, broken or never made"};
}

Result<void> check_tuning(JointType type, const JointTuning& tuning) {
  if (type > JointType::kDistance) return invalid("type", "is not a JointType");
  if (tuning.limits) SKERRY_TRY(check_limits(type, *tuning.limits));
  if (tuning.motor) SKERRY_TRY(check_motor(type, *tuning.motor));
  if (tuning.spring) SKERRY_TRY(check_spring(type, *tuning.spring));
  if (tuning.cone && type != JointType::kBall) return invalid("cone", "is only for a ball joint");
  SKERRY_TRY(check_range("cone", tuning.cone.value_or(0), 0, kMaxAngle));
  if (tuning.cone_damping && !tuning.cone) return invalid("cone_damping", "needs a cone");
  SKERRY_TRY(check_range("cone_damping", tuning.cone_damping.value_or(0), 0, 1e9f));
  SKERRY_TRY(check_range("break_force", tuning.break_force.value_or(0), 0, kMaxForce));
  return check_range("break_torque", tuning.break_torque.value_or(0), 0, kMaxForce);
}

Result<void> check_new_joint(const Dynamics& dynamics, const JointDef& def) {
  SKERRY_TRY(check_tuning(def.type, def.tuning));
  if (def.a != BodyId{}) SKERRY_TRY(check_body(dynamics, def.a, "a"));
  if (def.b != BodyId{}) SKERRY_TRY(check_body(dynamics, def.b, "b"));
  if (def.a == def.b) return invalid("b", "must differ from a");
  SKERRY_TRY(check_coordinates("anchor", def.anchor));
  if (def.anchor_b.has_value() != (def.type == JointType::kDistance)) {
    return invalid("anchor_b", "must be given for a distance joint, and for no other");
  }
  SKERRY_TRY(check_coordinates("anchor_b", def.anchor_b.value_or(Vec3{})));
  SKERRY_TRY(check_coordinates("axis", def.axis));
  if (length_squared(def.axis) < 1e-12f) {
    return invalid("axis", "must have a direction, not " + to_text(def.axis));
  }
  if (dynamics.joints.count() >= kMaxJoints)
    return over_limit("joints", kMaxJoints + 1, kMaxJoints);
  return {};
}

}  // namespace skerry::internal

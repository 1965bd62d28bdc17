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

// Refuses an optional field that is set, though the joint's type lacks it.
template <class Record>
Result<void> check_type_has_fields(JointType type, const Record& record) {
  Result<void> result;
  const auto check = [&](const schema::Field& field, const auto& value) {
    if constexpr (requires { value.has_value(); }) {
      if (!result.ok() || !value.has_value() || schema::has_field(type, field)) return;
      result = invalid(field.name, "is only for " + list_types(field.types));
    }
  };
  schema::Schema<Record>::fields(check, record);
  return result;
}

Result<void> check_coordinate(std::string_view field, JointType type, float value) {
  const auto [low, high] = schema::traits_of(type).coordinate;
  return check_range(field, value, low, high);
}

Result<void> check_limits(JointType type, const Limits& limits) {
  SKERRY_TRY(check_coordinate("limits.low", type, limits.low));
  SKERRY_TRY(check_coordinate("limits.high", type, limits.high));
  if (limits.low <= limits.high) return {};
  return invalid("limits", "must have low at most high, not " + to_text(limits.low) + " and " +
                               to_text(limits.high));
}

}  // namespace

Result<void> check_joint(const State& state, JointId joint) {
  if (joint.index < state.joints.extent() && state.joints[joint.index].creation_index != 0 &&
      state.joints[joint.index].generation == joint.generation) {
    return {};
  }
  return Error{ErrorCode::kStaleHandle, "joint",
               "names no joint: index " + std::to_string(joint.index) + ", generation " +
                   std::to_string(joint.generation) + " was removed, broken or never made"};
}

Result<void> check_tuning(JointType type, const JointTuning& tuning) {
  SKERRY_TRY(check_type_has_fields(type, tuning));
  SKERRY_TRY(schema::check_fields(tuning));
  if (tuning.cone_damping && !tuning.cone) return invalid("cone_damping", "needs a cone");
  if (tuning.limits) SKERRY_TRY(check_limits(type, *tuning.limits));
  if (!tuning.spring) return {};
  return check_coordinate("spring.target", type, tuning.spring->target.value_or(0));
}

Result<void> check_new_joint(const State& state, const JointDef& def) {
  SKERRY_TRY(schema::check_fields(def));
  SKERRY_TRY(check_type_has_fields(def.type, def));
  SKERRY_TRY(check_tuning(def.type, def.tuning));
  if (def.a != BodyId{}) SKERRY_TRY(check_body(state, def.a, "a"));
  if (def.b != BodyId{}) SKERRY_TRY(check_body(state, def.b, "b"));
  if (def.a == def.b) return invalid("b", "must differ from a");
  if (def.type == JointType::kDistance && !def.anchor_b) {
    return invalid("anchor_b", "must be given for a distance joint");
  }
  if (length_squared(def.axis) < 1e-12f) {
    return invalid("axis", "must have a direction, not " + to_text(def.axis));
  }
  if (state.joints.count() >= kMaxJoints) return over_limit("joints", kMaxJoints + 1, kMaxJoints);
  return {};
}

}  // namespace skerry::internal::dynamics

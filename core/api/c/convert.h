// Translates structs between C and C++. A value that C++ cannot hold is refused; the engine checks
// the rest.
#pragma once

#include <skerry.h>
#include <skerry/solver.h>
#include <skerry/world.h>

#include <cstdint>
#include <optional>

namespace skerry::internal::c_api {

inline Vec3 from_c(skerry_vec3 v) { return {v.x, v.y, v.z}; }
inline skerry_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline Quat from_c(skerry_quat q) { return {q.x, q.y, q.z, q.w}; }
inline skerry_quat to_c(Quat q) { return {q.x, q.y, q.z, q.w}; }
inline Pose from_c(const skerry_pose& pose) {
  return {from_c(pose.position), from_c(pose.rotation)};
}
inline skerry_pose to_c(const Pose& pose) { return {to_c(pose.position), to_c(pose.rotation)}; }
inline Ray from_c(const skerry_ray& ray) { return {from_c(ray.origin), from_c(ray.translation)}; }
inline BodyId from_c(skerry_body_id id) { return {id.index, id.generation}; }
inline skerry_body_id to_c(BodyId id) { return {id.index, id.generation}; }
inline JointId from_c(skerry_joint_id id) { return {id.index, id.generation}; }
inline skerry_joint_id to_c(JointId id) { return {id.index, id.generation}; }

inline std::optional<Vec3> optional_point(const skerry_vec3* point) {
  return point == nullptr ? std::nullopt : std::optional(from_c(*point));
}

BodyType body_type(std::int32_t type);
skerry_mass_properties to_c(const MassProperties& mass);

Settings from_c(const skerry_settings& settings);
skerry_settings to_c(const Settings& settings);
BodyDef from_c(const skerry_body_def& def);
skerry_body_def to_c(const BodyDef& def);  // With no shape.
SolverBodyDef from_c(const skerry_solver_body_def& def);
skerry_solver_body_def to_c(const SolverBodyDef& def);
JointDef from_c(const skerry_joint_def& def);  // With no tuning.
skerry_joint_def to_c(const JointDef& def);
JointTuning from_c(const skerry_joint_tuning& tuning);
skerry_joint_tuning to_c(const JointTuning& tuning);
JointTarget from_c(const skerry_joint_target& target);
skerry_joint_target to_c(const JointTarget& target);
skerry_query_filter to_c(const QueryFilter& filter);  // Ignoring no body.
skerry_pair_def to_c(const PairDef& def);             // With no points, as is the next.
PairDef from_c(const skerry_pair_def& def);
PairPoint from_c(const skerry_pair_point& point);
skerry_material to_c(const Material& material);
ChildShape from_c(const skerry_child_shape& child);
skerry_child_shape to_c(const ChildShape& child);  // With no shape.
PairRule from_c(const skerry_pair_rule& rule);
skerry_pair_rule to_c(const PairRule& rule);
Blast from_c(const skerry_blast& blast);
skerry_blast to_c(const Blast& blast);
Fluid from_c(const skerry_fluid& fluid);
skerry_fluid to_c(const Fluid& fluid);
CharacterDef from_c(const skerry_character_def& def);
skerry_character_def to_c(const CharacterDef& def);
CharacterMove from_c(const skerry_character_move& move);
skerry_character_move to_c(const CharacterMove& move);
VehicleDef from_c(const skerry_vehicle_def& def);  // With no wheels.
skerry_vehicle_def to_c(const VehicleDef& def);
WheelDef from_c(const skerry_wheel_def& def);
skerry_wheel_def to_c(const WheelDef& def);
WheelControl from_c(const skerry_wheel_control& control);
skerry_wheel_control to_c(const WheelControl& control);
DrawOptions from_c(const skerry_draw_options& options);
skerry_draw_options to_c(const DrawOptions& options);  // With no region.

skerry_body_state to_c(const BodyState& state);
skerry_joint_state to_c(const JointState& state);
skerry_contact to_c(const Contact& contact);
skerry_contact_begin to_c(const ContactBegin& begin);
inline skerry_body_pair to_c(const BodyPair& pair) { return {to_c(pair.a), to_c(pair.b)}; }
skerry_hit to_c(const Hit& hit);
skerry_contact_hit to_c(const ContactHit& hit);
skerry_shape_contact to_c(const ShapeContact& contact);
skerry_closest_point to_c(const ClosestPoint& closest);
skerry_motion to_c(const Motion& motion);
skerry_character_state to_c(const CharacterState& state);
skerry_wheel_state to_c(const WheelState& state);
skerry_awake_report to_c(const AwakeReport& report);
skerry_statistics to_c(const Statistics& statistics);
skerry_phase_time to_c(const PhaseTime& phase);

}  // namespace skerry::internal::c_api

// Translates what the engine hands back.

#include <algorithm>

#include "core/api/c/convert.h"

namespace skerry::internal::c_api {

static skerry_contact_point to_c(const ContactPoint& point) {
  return {to_c(point.position), point.separation, point.impulse, point.feature};
}

skerry_body_state to_c(const BodyState& state) {
  return {
      .user_data = state.user_data,
      .position = to_c(state.position),
      .rotation = to_c(state.rotation),
      .linear_velocity = to_c(state.linear_velocity),
      .angular_velocity = to_c(state.angular_velocity),
      .center_of_mass = to_c(state.center_of_mass),
      .mass = state.mass,
      .type = static_cast<std::int32_t>(state.type),
      .asleep = state.asleep,
      .sleep_timer = state.sleep_timer,
      .island = state.island,
  };
}

skerry_joint_state to_c(const JointState& state) {
  skerry_joint_state out{
      .type = static_cast<std::int32_t>(state.type),
      .a = to_c(state.a),
      .b = to_c(state.b),
      .anchor_a = to_c(state.anchor_a),
      .anchor_b = to_c(state.anchor_b),
      .angle = state.angle,
      .travel = state.travel,
      .force = to_c(state.force),
      .torque = to_c(state.torque),
      .turns = state.turns,
      .speed = state.speed,
      .user_data = state.user_data,
  };
  std::ranges::copy(state.coordinates, out.coordinates);
  std::ranges::copy(state.speeds, out.speeds);
  return out;
}

skerry_contact to_c(const Contact& contact) {
  return {
      .a = to_c(contact.a),
      .b = to_c(contact.b),
      .normal = to_c(contact.normal),
      .friction_impulse = to_c(contact.friction_impulse),
      .touching = contact.touching,
      .point_count = contact.point_count,
      .points = {to_c(contact.points[0]), to_c(contact.points[1]), to_c(contact.points[2]),
                 to_c(contact.points[3])},
      .part_a = contact.part_a,
      .part_b = contact.part_b,
  };
}

skerry_contact_begin to_c(const ContactBegin& begin) {
  return {
      .a = to_c(begin.a),
      .b = to_c(begin.b),
      .point = to_c(begin.point),
      .normal = to_c(begin.normal),
      .approach_speed = begin.approach_speed,
  };
}

skerry_hit to_c(const Hit& hit) {
  return {
      .body = to_c(hit.body),
      .fraction = hit.fraction,
      .point = to_c(hit.point),
      .normal = to_c(hit.normal),
      .part = hit.part,
  };
}

skerry_contact_hit to_c(const ContactHit& hit) {
  return {
      .a = to_c(hit.a),
      .b = to_c(hit.b),
      .point = to_c(hit.point),
      .normal = to_c(hit.normal),
      .speed = hit.speed,
      .impulse = hit.impulse,
      .part_a = hit.part_a,
      .part_b = hit.part_b,
      .material_a = hit.material_a,
      .material_b = hit.material_b,
  };
}

skerry_shape_contact to_c(const ShapeContact& contact) {
  return {
      .body = to_c(contact.body),
      .point = to_c(contact.point),
      .normal = to_c(contact.normal),
      .depth = contact.depth,
      .part = contact.part,
      .own_part = contact.own_part,
  };
}

skerry_closest_point to_c(const ClosestPoint& closest) {
  return {
      .body = to_c(closest.body),
      .point = to_c(closest.point),
      .normal = to_c(closest.normal),
      .distance = closest.distance,
      .part = closest.part,
  };
}

skerry_motion to_c(const Motion& motion) {
  return {to_c(motion.from), to_c(motion.to), motion.teleported};
}

skerry_character_state to_c(const CharacterState& state) {
  return {
      .position = to_c(state.position),
      .velocity = to_c(state.velocity),
      .up = to_c(state.up),
      .height = state.height,
      .turn = to_c(state.turn),
      .footing = static_cast<std::int32_t>(state.footing),
      .ground = to_c(state.ground),
      .ground_part = state.ground_part,
      .ground_material = state.ground_material,
      .ground_point = to_c(state.ground_point),
      .ground_normal = to_c(state.ground_normal),
      .ground_velocity = to_c(state.ground_velocity),
  };
}

skerry_wheel_state to_c(const WheelState& state) {
  return {
      .pose = to_c(state.pose),
      .radius = state.radius,
      .extension = state.extension,
      .spin = state.spin,
      .steer = state.control.steer,
      .drive_torque = state.control.drive_torque,
      .brake_torque = state.control.brake_torque,
      .ground = to_c(state.ground),
      .ground_part = state.ground_part,
      .ground_material = state.ground_material,
      .ground_point = to_c(state.ground_point),
      .ground_normal = to_c(state.ground_normal),
      .load = state.load,
      .longitudinal_force = state.longitudinal_force,
      .lateral_force = state.lateral_force,
      .longitudinal_slip = state.longitudinal_slip,
      .lateral_slip = state.lateral_slip,
  };
}

skerry_awake_report to_c(const AwakeReport& report) {
  static_assert(static_cast<int>(AwakeReason::kWheelDriven) == SKERRY_AWAKE_WHEEL_DRIVEN);
  return {.reason = static_cast<std::int32_t>(report.reason),
          .linear_speed = report.linear_speed,
          .linear_threshold = report.linear_threshold,
          .angular_speed = report.angular_speed,
          .angular_threshold = report.angular_threshold,
          .sleep_timer = report.sleep_timer,
          .sleep_time = report.sleep_time,
          .body = to_c(report.body),
          .joint = to_c(report.joint)};
}

skerry_statistics to_c(const Statistics& statistics) {
  return {
      .bodies = statistics.bodies,
      .awake_bodies = statistics.awake_bodies,
      .contacts = statistics.contacts,
      .joints = statistics.joints,
      .islands = statistics.islands,
  };
}

skerry_phase_time to_c(const PhaseTime& phase) { return {phase.name, phase.milliseconds}; }

}  // namespace skerry::internal::c_api

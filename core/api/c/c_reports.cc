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

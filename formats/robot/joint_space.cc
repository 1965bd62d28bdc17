#include "formats/robot/joint_space.h"

#include <cmath>
#include <numbers>

#include "core/math/trigonometry.h"
#include "core/schema/joint_fields.h"

namespace skerry::robot {

using namespace internal::math;

namespace {

// For an angle of any size.
Quat turn_about(Vec3 unit_axis, double angle) {
  constexpr double kTurn = 2 * std::numbers::pi;
  return rotation_about(unit_axis,
                        static_cast<float>(angle - kTurn * std::floor(angle / kTurn + 0.5)));
}

void turn_ball(Vec3 turn, Vec3 spin, MovingFrame& frame) {
  if (const float angle = length(turn); angle > 0)
    frame.pose.rotation = frame.pose.rotation * turn_about(turn / angle, angle);
  frame.angular += rotate(frame.pose.rotation, spin);
}

void move_along(const Coordinate& coordinate, float position, float speed, MovingFrame& frame) {
  const float travel = position - coordinate.source.reference;
  const Vec3 axis = rotate(frame.pose.rotation, coordinate.direction);
  if (coordinate.source.type == Freedom::kSlider) {
    frame = frame.carry({travel * coordinate.direction});
    frame.linear += speed * axis;
    return;
  }
  frame.pose.rotation = frame.pose.rotation * turn_about(coordinate.direction, travel);
  frame.angular += speed * axis;
}

float limited(float value, const std::optional<Limits>& limits) {
  return limits ? clamp(value, limits->low, limits->high) : value;
}

}  // namespace

MovingFrame MovingFrame::carry(const Pose& local) const {
  return {to_world(pose, local), linear + cross(angular, rotate(pose.rotation, local.position)),
          angular};
}

Pose inverse(const Pose& pose) { return to_local(pose, Pose{}); }

void place_bodies(const Rig& rig, std::span<const float> positions, std::span<const float> speeds,
                  std::span<const MovingFrame> roots, std::span<MovingFrame> bodies) {
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const LinkFrame& link = rig.links[rig.roots[i]];
    bodies[link.body] = roots[i].carry(inverse(link.pose));
  }
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const RigBody& body = rig.bodies[i];
    if (body.def.type == BodyType::kStatic) bodies[i] = {{body.def.position, body.def.rotation}};
    if (!body.joint) continue;
    const RigJoint& joint = rig.joints[*body.joint];
    MovingFrame frame =
        (joint.a == kWorld ? MovingFrame{} : bodies[joint.a]).carry(*joint.def.frame_a);
    const std::uint32_t first = joint.first_coordinate;
    if (joint.def.type == JointType::kBall) {
      turn_ball({positions[first], positions[first + 1], positions[first + 2]},
                {speeds[first], speeds[first + 1], speeds[first + 2]}, frame);
    } else {
      for (std::uint32_t k = first; k < first + joint.coordinate_count; ++k)
        move_along(rig.coordinates[k], positions[k], speeds[k], frame);
    }
    bodies[i] = frame.carry(inverse(*joint.def.frame_b));
    bodies[i].pose.rotation = normalized(bodies[i].pose.rotation);
  }
}

std::array<float, 6> engine_coordinates(const Rig& rig, const RigJoint& joint,
                                        std::span<const float> positions) {
  std::array<float, 6> values{};
  for (std::uint32_t k = 0; k < joint.coordinate_count; ++k) {
    const Coordinate& coordinate = rig.coordinates[joint.first_coordinate + k];
    values[static_cast<std::size_t>(coordinate.axis)] =
        coordinate.sign * (positions[joint.first_coordinate + k] - coordinate.source.reference);
  }
  return values;
}

// Springs in parallel are one spring about the mean of their targets, weighted by stiffness, and
// dampers likewise. A plain force is limited here. Any other limit can only be the whole drive's.
Drive drive_of(const Rig& rig, const Coordinate& coordinate, const Commands& commands) {
  const LinkJoint& joint = coordinate.source;
  Drive drive{.stiffness = joint.stiffness, .damping = joint.damping, .target = joint.rest};
  const auto add = [](float gain, float setpoint, float& sum, float& mean) {
    sum += gain;
    if (gain > 0) mean = gain == sum ? setpoint : mean + gain / sum * (setpoint - mean);
  };
  bool has_servo = false;
  bool is_limited = true;
  float limit = 0;
  for (const std::uint32_t i : coordinate.actuators) {
    const Actuator& actuator = rig.actuators[i];
    const float setpoint =
        actuator.scale * limited(commands.controls[i], actuator.control_limits) + actuator.offset;
    if (actuator.setpoint == Setpoint::kForce)
      drive.force += limited(setpoint, actuator.force_limits);
    if (actuator.setpoint == Setpoint::kPosition)
      add(commands.stiffnesses[i], setpoint, drive.stiffness, drive.target);
    add(commands.dampings[i], actuator.setpoint == Setpoint::kVelocity ? setpoint : 0,
        drive.damping, drive.speed);
    has_servo |= actuator.setpoint != Setpoint::kForce;
    is_limited &= actuator.force_limits.has_value();
    if (is_limited) limit += max(-actuator.force_limits->low, actuator.force_limits->high);
  }
  if (has_servo && is_limited) drive.max_force = limit;
  drive.target = coordinate.sign * (drive.target - joint.reference);
  drive.speed *= coordinate.sign;
  drive.force *= coordinate.sign;
  return drive;
}

void set_drives(const Rig& rig, const RigJoint& joint, const Commands& commands,
                JointTuning& tuning) {
  if (joint.def.type == JointType::kBall) return;
  for (const Coordinate& coordinate :
       std::span(rig.coordinates).subspan(joint.first_coordinate, joint.coordinate_count)) {
    const LinkJoint& source = coordinate.source;
    if (coordinate.actuators.empty() && source.stiffness == 0 && source.damping == 0) continue;
    std::optional<JointAxis>& axis =
        *internal::schema::axes_of(tuning)[static_cast<std::size_t>(coordinate.axis)];
    (axis ? axis->drive : tuning.drive) = drive_of(rig, coordinate, commands);
  }
}

float idle_control(const Actuator& actuator, float position) {
  if (actuator.setpoint != Setpoint::kPosition || actuator.scale == 0) return 0;
  return (position - actuator.offset) / actuator.scale;
}

}  // namespace skerry::robot

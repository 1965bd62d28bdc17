// The fields of each struct that crosses into Python. Most come from core/schema.
#pragma once

#include <skerry/skerry.h>

#include <array>
#include <string_view>

#include "core/schema/body_fields.h"
#include "core/schema/game_fields.h"
#include "core/schema/joint_fields.h"
#include "core/schema/shape_words.h"
#include "formats/robot/assembly.h"
#include "formats/robot/urdf_options.h"

namespace skerry::internal::schema {

template <>
struct Vocabulary<robot::Freedom> {
  static constexpr std::string_view kName = "joint type";
  static constexpr std::array<std::string_view, 4> kWords{"hinge", "slider", "ball", "free"};
};

template <>
struct Vocabulary<AwakeReason> {
  static constexpr std::string_view kName = "reason";
  static constexpr std::array<std::string_view, 10> kWords{
      "not_awake",         "may_not_sleep", "too_fast", "settling", "gathering_speed",
      "held_by_kinematic", "driven",        "waiting",  "conveyed", "wheel_driven"};
};

}  // namespace skerry::internal::schema

namespace skerry::python {

namespace schema = internal::schema;

// Each has `static void fields(auto&& row, auto& record)`, as in core/schema/field.h.
template <class Record>
struct Table {};

template <schema::Described Record>
struct Table<Record> {
  static void fields(auto&& row, auto& record) { schema::Schema<Record>::fields(row, record); }
};

template <class Record>
concept Tabled =
    requires(Record record) { Table<Record>::fields([](const schema::Field&, auto&) {}, record); };

template <>
struct Table<BodyDef> {
  static void fields(auto&& row, auto& body) {
    row({"shape"}, body.shape);
    schema::Schema<BodyDef>::fields(row, body);
  }
};

template <>
struct Table<JointDef> {
  static void fields(auto&& row, auto& joint) {
    schema::Schema<JointDef>::fields(row, joint);
    schema::Schema<JointTuning>::fields(row, joint.tuning);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SKERRY_TABLE(Record, ...)                                 \
  template <>                                                     \
  struct Table<Record> {                                          \
    static void fields(auto&& row, auto& record) { __VA_ARGS__; } \
  }
#define SKERRY_ROW(member) row({#member}, record.member)
// NOLINTEND(bugprone-macro-parentheses)

SKERRY_TABLE(ChildShape, SKERRY_ROW(shape), SKERRY_ROW(position), SKERRY_ROW(rotation),
             schema::child_fields(row, record));
SKERRY_TABLE(ShapeGeometry, SKERRY_ROW(type), SKERRY_ROW(radius), SKERRY_ROW(half_height),
             SKERRY_ROW(half_extents), SKERRY_ROW(vertices), SKERRY_ROW(triangles),
             SKERRY_ROW(children));
SKERRY_TABLE(Bounds, SKERRY_ROW(min), SKERRY_ROW(max));
SKERRY_TABLE(BodyState, SKERRY_ROW(position), SKERRY_ROW(rotation), SKERRY_ROW(linear_velocity),
             SKERRY_ROW(angular_velocity), SKERRY_ROW(center_of_mass), SKERRY_ROW(mass),
             SKERRY_ROW(type), SKERRY_ROW(asleep), SKERRY_ROW(sleep_timer), SKERRY_ROW(island),
             SKERRY_ROW(user_data));
SKERRY_TABLE(AwakeReport, SKERRY_ROW(reason), SKERRY_ROW(linear_speed),
             SKERRY_ROW(linear_threshold), SKERRY_ROW(angular_speed), SKERRY_ROW(angular_threshold),
             SKERRY_ROW(sleep_timer), SKERRY_ROW(sleep_time), SKERRY_ROW(body), SKERRY_ROW(joint));
SKERRY_TABLE(JointState, SKERRY_ROW(type), SKERRY_ROW(a), SKERRY_ROW(b), SKERRY_ROW(anchor_a),
             SKERRY_ROW(anchor_b), SKERRY_ROW(angle), SKERRY_ROW(turns), SKERRY_ROW(travel),
             SKERRY_ROW(speed), SKERRY_ROW(force), SKERRY_ROW(torque), SKERRY_ROW(coordinates),
             SKERRY_ROW(speeds), SKERRY_ROW(user_data));
SKERRY_TABLE(ContactPoint, SKERRY_ROW(position), SKERRY_ROW(separation), SKERRY_ROW(impulse));
SKERRY_TABLE(Contact, SKERRY_ROW(a), SKERRY_ROW(b), SKERRY_ROW(normal),
             SKERRY_ROW(friction_impulse), SKERRY_ROW(touching), SKERRY_ROW(point_count),
             SKERRY_ROW(points), SKERRY_ROW(part_a), SKERRY_ROW(part_b));
SKERRY_TABLE(BodyPair, SKERRY_ROW(a), SKERRY_ROW(b));
SKERRY_TABLE(ContactBegin, SKERRY_ROW(a), SKERRY_ROW(b), SKERRY_ROW(point), SKERRY_ROW(normal),
             SKERRY_ROW(approach_speed));
SKERRY_TABLE(ContactHit, SKERRY_ROW(a), SKERRY_ROW(b), SKERRY_ROW(point), SKERRY_ROW(normal),
             SKERRY_ROW(speed), SKERRY_ROW(impulse), SKERRY_ROW(part_a), SKERRY_ROW(part_b),
             SKERRY_ROW(material_a), SKERRY_ROW(material_b));
SKERRY_TABLE(Statistics, SKERRY_ROW(bodies), SKERRY_ROW(awake_bodies), SKERRY_ROW(contacts),
             SKERRY_ROW(joints), SKERRY_ROW(islands));
SKERRY_TABLE(Hit, SKERRY_ROW(body), SKERRY_ROW(fraction), SKERRY_ROW(point), SKERRY_ROW(normal),
             SKERRY_ROW(part));
SKERRY_TABLE(ShapeContact, SKERRY_ROW(body), SKERRY_ROW(point), SKERRY_ROW(normal),
             SKERRY_ROW(depth), SKERRY_ROW(part), SKERRY_ROW(own_part));
SKERRY_TABLE(ClosestPoint, SKERRY_ROW(body), SKERRY_ROW(point), SKERRY_ROW(normal),
             SKERRY_ROW(distance), SKERRY_ROW(part));

SKERRY_TABLE(CharacterMove, SKERRY_ROW(character),
             schema::Schema<CharacterMove>::fields(row, record));
SKERRY_TABLE(CharacterState, SKERRY_ROW(position), SKERRY_ROW(velocity), SKERRY_ROW(up),
             SKERRY_ROW(height), SKERRY_ROW(turn), SKERRY_ROW(footing), SKERRY_ROW(ground),
             SKERRY_ROW(ground_part), SKERRY_ROW(ground_material), SKERRY_ROW(ground_point),
             SKERRY_ROW(ground_normal), SKERRY_ROW(ground_velocity));
SKERRY_TABLE(WheelState, row({"position"}, record.pose.position),
             row({"rotation"}, record.pose.rotation), SKERRY_ROW(radius), SKERRY_ROW(extension),
             SKERRY_ROW(spin), SKERRY_ROW(control), SKERRY_ROW(ground), SKERRY_ROW(ground_part),
             SKERRY_ROW(ground_material), SKERRY_ROW(ground_point), SKERRY_ROW(ground_normal),
             SKERRY_ROW(load), SKERRY_ROW(longitudinal_force), SKERRY_ROW(lateral_force),
             SKERRY_ROW(longitudinal_slip), SKERRY_ROW(lateral_slip));

// A QueryFilter that owns its list.
struct OwnFilter {
  std::uint32_t mask = QueryFilter{}.mask;
  bool sensors = false;
  std::vector<BodyId> ignore{};
  bool skip_initial_overlaps = false;
  bool every_part = false;

  [[nodiscard]] QueryFilter view() const {
    return {mask, sensors, ignore, skip_initial_overlaps, every_part};
  }
};
SKERRY_TABLE(OwnFilter, SKERRY_ROW(mask), SKERRY_ROW(sensors), SKERRY_ROW(ignore),
             SKERRY_ROW(skip_initial_overlaps), SKERRY_ROW(every_part));

SKERRY_TABLE(robot::Geometry, SKERRY_ROW(name), SKERRY_ROW(shape), SKERRY_ROW(pose),
             SKERRY_ROW(friction), SKERRY_ROW(filter));
SKERRY_TABLE(robot::LinkJoint, SKERRY_ROW(name), SKERRY_ROW(type), SKERRY_ROW(anchor),
             SKERRY_ROW(axis), SKERRY_ROW(limits), SKERRY_ROW(reference), SKERRY_ROW(stiffness),
             SKERRY_ROW(rest), SKERRY_ROW(damping), SKERRY_ROW(friction), SKERRY_ROW(armature));
SKERRY_TABLE(robot::Link, SKERRY_ROW(name), SKERRY_ROW(parent), SKERRY_ROW(pose),
             SKERRY_ROW(joints), SKERRY_ROW(geometries), SKERRY_ROW(mass),
             SKERRY_ROW(inertial_frame), SKERRY_ROW(inertia), SKERRY_ROW(gravity_scale));
SKERRY_TABLE(robot::Actuator, SKERRY_ROW(name), SKERRY_ROW(joint), SKERRY_ROW(setpoint),
             SKERRY_ROW(scale), SKERRY_ROW(offset), SKERRY_ROW(stiffness), SKERRY_ROW(damping),
             SKERRY_ROW(control_limits), SKERRY_ROW(force_limits));
SKERRY_TABLE(robot::Mimic, SKERRY_ROW(joint), SKERRY_ROW(leader), SKERRY_ROW(ratio),
             SKERRY_ROW(offset));
SKERRY_TABLE(robot::Connection, SKERRY_ROW(name), SKERRY_ROW(a), SKERRY_ROW(b), SKERRY_ROW(frame_a),
             SKERRY_ROW(frame_b), SKERRY_ROW(is_weld));
SKERRY_TABLE(robot::LinkPair, SKERRY_ROW(a), SKERRY_ROW(b));
SKERRY_TABLE(robot::Note, SKERRY_ROW(name), SKERRY_ROW(text));
SKERRY_TABLE(robot::Description, SKERRY_ROW(links), SKERRY_ROW(actuators), SKERRY_ROW(mimics),
             SKERRY_ROW(connections), SKERRY_ROW(exclusions), SKERRY_ROW(excludes_overlaps),
             SKERRY_ROW(notes));
SKERRY_TABLE(robot::Placement, SKERRY_ROW(pose), SKERRY_ROW(group), SKERRY_ROW(joint_positions));
SKERRY_TABLE(robot::RigBody, SKERRY_ROW(name), SKERRY_ROW(def));
SKERRY_TABLE(robot::RigJoint, SKERRY_ROW(name));
SKERRY_TABLE(robot::Coordinate, SKERRY_ROW(source), SKERRY_ROW(start));
SKERRY_TABLE(robot::Rig, SKERRY_ROW(bodies), SKERRY_ROW(joints), SKERRY_ROW(coordinates),
             SKERRY_ROW(driven), SKERRY_ROW(roots), SKERRY_ROW(notes));
SKERRY_TABLE(robot::RigHandles, SKERRY_ROW(bodies), SKERRY_ROW(joints));

#undef SKERRY_ROW
#undef SKERRY_TABLE

}  // namespace skerry::python

#include "formats/scene/definitions.h"

#include <array>

namespace skerry::scene {
namespace {

// Each is in the order of its enumeration or struct.
constexpr std::array<std::string_view, 2> kReductions = {"simple", "scored"};
constexpr std::array<std::string_view, 3> kBodyTypes = {"static", "kinematic", "dynamic"};
constexpr std::array<std::string_view, 6> kAxes = {"x", "y", "z", "rx", "ry", "rz"};
constexpr std::array<std::string_view, 5> kJointTypes = {"fixed", "ball", "hinge", "slider",
                                                         "distance"};

SleepRule read_sleep_rule(Value owner) {
  SleepRule rule;
  if (const std::optional<Value> value = owner.find("sleep_when")) {
    value->expect_fields("sleep_when", {"linear", "angular", "time"});
    value->read("linear", rule.linear);
    value->read("angular", rule.angular);
    value->read("time", rule.time);
  }
  return rule;
}

AxisLocks read_locks(Value list) {
  std::array<bool, 6> locked{};
  for (const Value item : list.items()) {
    bool& axis = locked[item.choice(kAxes, "axis")];
    if (axis) item.refuse("is given twice");
    axis = true;
  }
  return {locked[0], locked[1], locked[2], locked[3], locked[4], locked[5]};
}

Limits read_limits(Value value) {
  std::array<float, 2> ends{};
  value.numbers(ends, "two numbers [low, high]");
  return {ends[0], ends[1]};
}

Motor read_motor(Value value) {
  value.expect_fields("a motor", {"speed", "max_force"});
  return {value["speed"].number(), value["max_force"].number()};
}

Spring read_spring(Value value) {
  value.expect_fields("a spring", {"frequency", "damping_ratio", "target"});
  Spring spring{.frequency = value["frequency"].number()};
  value.read("damping_ratio", spring.damping_ratio);
  value.read("target", spring.target);
  return spring;
}

JointTuning read_tuning(Value joint) {
  JointTuning tuning;
  if (const auto limits = joint.find("limits")) tuning.limits = read_limits(*limits);
  if (const auto motor = joint.find("motor")) tuning.motor = read_motor(*motor);
  if (const auto spring = joint.find("spring")) tuning.spring = read_spring(*spring);
  joint.read("cone", tuning.cone);
  joint.read("cone_damping", tuning.cone_damping);
  joint.read("break_force", tuning.break_force);
  joint.read("break_torque", tuning.break_torque);
  joint.read("collide", tuning.collide);
  return tuning;
}

void expect_joint_fields(Value value, JointType type) {
  switch (type) {
    case JointType::kFixed:
      return value.expect_fields("a fixed joint", {"name", "type", "a", "b", "anchor",
                                                   "break_force", "break_torque", "collide"});
    case JointType::kBall:
      return value.expect_fields(
          "a ball joint", {"name", "type", "a", "b", "anchor", "axis", "cone", "cone_damping",
                           "limits", "break_force", "break_torque", "collide"});
    case JointType::kHinge:
    case JointType::kSlider:
      return value.expect_fields(type == JointType::kHinge ? "a hinge" : "a slider",
                                 {"name", "type", "a", "b", "anchor", "axis", "limits", "motor",
                                  "spring", "break_force", "break_torque", "collide"});
    case JointType::kDistance:
      return value.expect_fields(
          "a distance joint", {"name", "type", "a", "b", "anchor_a", "anchor_b", "limits", "spring",
                               "break_force", "collide"});
  }
}

}  // namespace

void read_settings(Value value, Scene& scene) {
  value.expect_fields("settings", {"gravity", "time_step", "substeps", "sleep", "sleep_when",
                                   "length_unit", "reduction", "optimize_islands"});
  Settings& settings = scene.settings;
  value.read("gravity", settings.gravity);
  value.read("time_step", scene.time_step);
  if (!(scene.time_step > 0)) value["time_step"].refuse_as_not("positive");
  value.read("substeps", settings.substeps);
  value.read("length_unit", settings.length_unit);
  value.read("optimize_islands", settings.optimize_islands);
  if (const std::optional<Value> reduction = value.find("reduction")) {
    settings.reduction = static_cast<Reduction>(reduction->choice(kReductions, "reduction"));
  }
  settings.sleep_when = read_sleep_rule(value);
  bool sleep = true;
  value.read("sleep", sleep);
  if (!sleep) settings.sleep_when.linear = -1.0f;
}

BodyType read_body_type(Value value) {
  return static_cast<BodyType>(value.choice(kBodyTypes, "body type"));
}

BodyDef read_body_def(Value value, ShapeReader& shapes) {
  // clang-format off
  value.expect_fields("a body", {
      "name", "shape", "type", "position", "rotation", "linear_velocity", "angular_velocity",
      "density", "mass", "friction", "restitution", "linear_damping", "angular_damping",
      "gravity_scale", "lock", "group", "layers", "mask", "sensor", "bullet", "can_sleep",
      "asleep", "sleep_when"});
  // clang-format on
  BodyDef def{.shape = shapes.read(value["shape"])};
  if (const std::optional<Value> type = value.find("type")) def.type = read_body_type(*type);
  value.read("position", def.position);
  value.read("rotation", def.rotation);
  value.read("linear_velocity", def.linear_velocity);
  value.read("angular_velocity", def.angular_velocity);
  value.read("density", def.density);
  value.read("mass", def.mass);
  value.read("friction", def.friction);
  value.read("restitution", def.restitution);
  value.read("linear_damping", def.linear_damping);
  value.read("angular_damping", def.angular_damping);
  value.read("gravity_scale", def.gravity_scale);
  if (const std::optional<Value> lock = value.find("lock")) def.lock = read_locks(*lock);
  value.read("group", def.filter.group);
  value.read("layers", def.filter.layers);
  value.read("mask", def.filter.mask);
  value.read("sensor", def.sensor);
  value.read("bullet", def.bullet);
  value.read("can_sleep", def.can_sleep);
  value.read("asleep", def.asleep);
  def.sleep_when = read_sleep_rule(value);
  return def;
}

JointDef read_joint_def(Value value) {
  JointDef def{.type = static_cast<JointType>(value.tag("type").choice(kJointTypes, "joint type"))};
  expect_joint_fields(value, def.type);
  def.tuning = read_tuning(value);
  if (def.type == JointType::kDistance) {
    def.anchor = value["anchor_a"].vec3();
    def.anchor_b = value["anchor_b"].vec3();
    return def;
  }
  def.anchor = value["anchor"].vec3();
  const bool limited = def.tuning.cone || def.tuning.limits;
  if (def.type == JointType::kHinge || def.type == JointType::kSlider || limited) {
    def.axis = value["axis"].vec3();
  } else if (const std::optional<Value> axis = value.find("axis")) {
    axis->refuse(R"(does nothing on a ball joint without "cone" or "limits")");
  }
  return def;
}

}  // namespace skerry::scene

#include "formats/scene/definitions.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include "core/schema/body_fields.h"
#include "core/schema/game_fields.h"
#include "core/schema/joint_fields.h"
#include "core/schema/settings_fields.h"
#include "formats/scene/read_fields.h"

namespace skerry::scene {
namespace {

// In the order of AxisLocks.
constexpr std::array<std::string_view, 6> kAxes = {"x", "y", "z", "rx", "ry", "rz"};

// All but the user data.
void scene_body_fields(auto&& row, auto& def) {
  schema::motion_fields(row, def);
  schema::spec_fields(row, def);
  schema::collider_fields(row, def);
}

void scene_joint_fields(auto&& row, auto& def) {
  schema::Schema<JointDef>::fields(row, def);
  schema::Schema<JointTuning>::fields(row, def.tuning);
}

Keys list_joint_keys(JointType type) {
  Keys keys{"name"};
  const auto add = [&](const schema::Field& field, const auto& /*member*/) {
    if (schema::has_field(type, field)) keys.push_back(field.name);
  };
  const JointDef def;
  scene_joint_fields(add, def);
  std::erase(keys, "user_data");
  // The engine takes these on any joint, but on these types they would do nothing.
  if (schema::traits_of(type).axis == schema::AxisUse::kNever) std::erase(keys, "axis");
  if (type == JointType::kDistance) {
    std::erase(keys, "break_torque");
    *std::ranges::find(keys, "anchor") = "anchor_a";
  }
  return keys;
}

const Keys& joint_keys(JointType type) {
  static const auto by_type = [] {
    std::array<Keys, schema::kJointTraits.size()> lists;
    for (std::size_t i = 0; i < lists.size(); ++i)
      lists[i] = list_joint_keys(static_cast<JointType>(i));
    return lists;
  }();
  return by_type[static_cast<std::size_t>(type)];
}

float read_time_step(Value value) {
  const float seconds = value.number();
  if (!(seconds > 0)) value.refuse_as_not("positive");
  return seconds;
}

std::vector<float> read_time_steps(Value value) {
  if (value.kind() != JsonKind::kArray) return {read_time_step(value)};
  std::vector<float> steps;
  for (const Value item : value.items()) steps.push_back(read_time_step(item));
  if (steps.empty()) value.refuse("must not be an empty list");
  return steps;
}

}  // namespace

AxisLocks read_locks(Value list) {
  std::array<bool, 6> locked{};
  for (const Value item : list.items()) {
    bool& axis = locked[item.choice(kAxes, "axis")];
    if (axis) item.refuse("is given twice");
    axis = true;
  }
  return {locked[0], locked[1], locked[2], locked[3], locked[4], locked[5]};
}

Limits read_limits(Value list) {
  std::array<float, 2> ends{};
  list.numbers(ends, "two numbers [low, high]");
  return {ends[0], ends[1]};
}

void read_settings(Value value, Scene& scene) {
  Keys keys{"time_step", "sleep"};
  schema::Schema<Settings>::fields(KeyLister{keys}, scene.settings);
  value.expect_fields("settings", keys);
  schema::Schema<Settings>::fields(FieldReader(value), scene.settings);
  if (const auto steps = value.find("time_step")) scene.time_steps = read_time_steps(*steps);
  bool sleep = true;
  value.read("sleep", sleep);
  if (!sleep) scene.settings.sleep_when.linear = -1.0f;
}

BodyType read_body_type(Value value) { return read_word<BodyType>(value); }

Body read_body(Value value, ShapeReader& shapes) {
  if (const std::optional<Value> type =
          value.kind() == JsonKind::kObject ? value.find("type") : std::nullopt;
      type && type->kind() == JsonKind::kString && type->string() == "character") {
    return {.character = std::make_shared<CharacterDef>(
                read_record<CharacterDef>(value, "a character", {"name", "type"}))};
  }
  Body body;
  BodyDef& def = body.def;
  static const Keys keys = [&def] {
    Keys list{"name", "shape", "vehicle"};
    scene_body_fields(KeyLister{list}, def);
    return list;
  }();
  value.expect_fields("a body", keys);
  def.shape = shapes.read(value["shape"]);
  scene_body_fields(FieldReader(value), def);
  if (const std::optional<Value> vehicle = value.find("vehicle")) {
    body.vehicle = std::make_shared<VehicleDef>(read_record<VehicleDef>(*vehicle, "a vehicle"));
    if (body.vehicle->wheels.empty()) (*vehicle)["wheels"].refuse("must not be empty");
  }
  return body;
}

JointDef read_joint_def(Value value) {
  JointDef def{.type = read_word<JointType>(value.tag("type"))};
  const schema::JointTraits& traits = schema::traits_of(def.type);
  value.expect_fields(traits.noun, joint_keys(def.type));
  scene_joint_fields(FieldReader(value), def);
  if (def.type == JointType::kCoupling) return def;
  if (def.frame_a || def.frame_b) {
    for (const std::string_view key : {"anchor", "anchor_a", "anchor_b", "axis"}) {
      if (const std::optional<Value> other = value.find(key))
        other->refuse("cannot be given beside frames, which take its place");
    }
    return def;
  }
  // The engine has defaults for the anchors and the axis, but a scene must say them.
  if (def.type == JointType::kDistance) {
    def.anchor = value["anchor_a"].vec3();
    def.anchor_b = value["anchor_b"].vec3();
    return def;
  }
  def.anchor = value["anchor"].vec3();
  const bool limited = def.tuning.cone || def.tuning.limits;
  if (traits.axis == schema::AxisUse::kAlways ||
      (limited && traits.axis == schema::AxisUse::kWithLimits)) {
    def.axis = value["axis"].vec3();
  } else if (const std::optional<Value> axis = value.find("axis")) {
    axis->refuse("does nothing on " + std::string(traits.noun) + R"( without "cone" or "limits")");
  }
  return def;
}

}  // namespace skerry::scene

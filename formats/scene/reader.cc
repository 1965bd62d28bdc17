#include "formats/scene/reader.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/schema/game_fields.h"
#include "core/schema/joint_fields.h"
#include "formats/scene/definitions.h"
#include "formats/scene/read_fields.h"
#include "formats/scene/read_file.h"
#include "formats/scene/refusal.h"
#include "formats/scene/roster.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/shape_reader.h"
#include "formats/scene/text.h"
#include "formats/scene/value.h"

namespace skerry::scene {
namespace {

constexpr std::array<std::string_view, std::variant_size_v<Edit>> kVerbs = {
    "add_body",          "remove_body",    "wake",          "sleep",       "set_pose",
    "set_velocity",      "apply_impulse",  "apply_force",   "set_type",    "set_shape",
    "set_gravity",       "add_joint",      "remove_joint",  "set_motor",   "set_target",
    "set_enabled",       "move_kinematic", "set_pair_rule", "apply_blast", "move_character",
    "set_wheel_controls"};

// An optional list of the scene.
Value::Items list_of(Value root, std::string_view key) {
  const std::optional<Value> list = root.find(key);
  if (!list) return {};
  if (list->items().size() > kMaxItems) {
    list->refuse("has more than the limit of " + counted(kMaxItems, "", key));
  }
  return list->items();
}

// Before all else, since another version may have other fields.
void check_version(Value root) {
  if (root.kind() != JsonKind::kObject) root.refuse_as_not("a scene, which is a JSON object");
  const Value version = root.tag("version");
  if (version.kind() != JsonKind::kNumber || version.number() != 1) {
    version.refuse_as_not("1, the only version that this release reads");
  }
}

// Follows the actions in the order in which they will run, to know what each name means then.
class SceneReader {
 public:
  SceneReader(const JsonDocument& document, const ModelLoader& load_model,
              const RobotReader& read_robot, const Decomposer& decompose)
      : root_(document), shapes_(load_model, decompose), read_robot_(read_robot) {}

  Scene read() && {
    check_version(root_);
    root_.expect_fields("a scene", {"version", "steps", "settings", "shapes", "bodies", "joints",
                                    "actions", "fluid", "robots"});
    scene_.steps = root_["steps"].integer(0, kMaxSteps);
    if (!root_.find("bodies")) refuse("bodies", "is required but missing");
    const Value::Items bodies = list_of(root_, "bodies");
    const Value::Items joints = list_of(root_, "joints");
    const Value::Items actions = list_of(root_, "actions");
    if (const std::optional<Value> value = root_.find("settings")) read_settings(*value, scene_);
    if (const std::optional<Value> value = root_.find("shapes")) shapes_.define(*value);
    if (const std::optional<Value> value = root_.find("fluid"))
      scene_.fluid = read_record<Fluid>(*value, "a fluid");

    scene_.bodies.reserve(bodies.size() + actions.size());
    bodies_.reserve(bodies.size());
    for (const Value body : bodies) add_body(body);
    std::vector<std::pair<Value, Joint>> robot_joints;
    for (const Value robot : list_of(root_, "robots"))
      add_robot(robot, joints.size(), robot_joints);
    for (const Value joint : joints) add_joint(joint);
    for (auto& [robot, joint] : robot_joints) add_robot_joint(robot, std::move(joint));
    scene_.initial_bodies = scene_.bodies.size();
    scene_.initial_joints = scene_.joints.size();
    read_actions(actions);
    scene_.actions.insert(scene_.actions.begin(), exclusions_.begin(), exclusions_.end());
    return std::move(scene_);
  }

 private:
  BodyNumber add_body(Value value) {
    Body body = read_body(value, shapes_);
    const BodyNumber number = bodies_.add(value["name"]);
    body.name = value["name"].name();
    histories_.push_back({.shape = body.def.shape});
    scene_.bodies.push_back(std::move(body));
    return number;
  }

  // Its joints wait until the scene's own have their numbers, which are their places in the file.
  void add_robot(Value value, std::size_t own_joints,
                 std::vector<std::pair<Value, Joint>>& joints) {
    if (!read_robot_) value.refuse("cannot be read, since this program was built without urdfdom");
    RobotParts parts = read_robot_(value, scene_.settings, next_group_++);
    const std::string prefix = std::string(value["name"].name()) + "/";
    const auto first_body = static_cast<BodyNumber>(scene_.bodies.size());
    const auto first_joint = static_cast<JointNumber>(own_joints + joints.size());
    for (Body& body : parts.bodies) {
      bodies_.add(body.name.insert(0, prefix), value["name"]);
      histories_.push_back({.shape = body.def.shape});
      scene_.bodies.push_back(std::move(body));
    }
    for (Joint& joint : parts.joints) {
      joint.name.insert(0, prefix);
      if (joint.a) *joint.a += first_body;
      if (joint.b) *joint.b += first_body;
      if (joint.coupled)
        joint.coupled = {first_joint + joint.coupled->front(), first_joint + joint.coupled->back()};
      joints.emplace_back(value, std::move(joint));
    }
    for (const auto [a, b] : parts.exclusions)
      exclusions_.push_back(
          {.edit = SetPairRule{first_body + a, first_body + b, {.collide = false}}});
  }

  void add_robot_joint(Value robot, Joint joint) {
    const JointNumber number = joints_.add(joint.name, robot["name"]);
    for (const std::optional<BodyNumber> end : {joint.a, joint.b}) {
      if (end) histories_[*end].joints.push_back(number);
    }
    for (std::size_t i = 0; joint.coupled && i < 2; ++i)
      couplings_.emplace((*joint.coupled)[i], number);
    scene_.joints.push_back(std::move(joint));
  }

  std::optional<BodyNumber> joint_end(Value value, JointNumber joint) {
    if (value.kind() == JsonKind::kNull) return std::nullopt;
    const BodyNumber body = bodies_.find(value);
    histories_[body].joints.push_back(joint);
    return body;
  }

  JointNumber add_joint(Value value) {
    Joint joint{.def = read_joint_def(value)};
    const bool couples = joint.def.type == JointType::kCoupling;
    if (couples) joint.coupled = {joints_.find(value["joint_a"]), joints_.find(value["joint_b"])};
    const JointNumber number = joints_.add(value["name"]);
    joint.name = value["name"].name();
    if (joint.coupled) {
      for (const JointNumber other : *joint.coupled) {
        if (scene_.joints[other].coupled)
          value.refuse("cannot couple " + quote(scene_.joints[other].name) +
                       ", which is a coupling itself");
        couplings_.emplace(other, number);
      }
    } else {
      joint.a = joint_end(value["a"], number);
      joint.b = joint_end(value["b"], number);
      if (joint.a == joint.b) value["b"].refuse("must differ from \"a\"");
    }
    scene_.joints.push_back(std::move(joint));
    return number;
  }

  void remove_joint(JointNumber joint, Value action) {
    joints_.remove(joint, action);
    for (auto [at, end] = couplings_.equal_range(joint); at != end; ++at)
      joints_.remove(at->second, action);
  }

  void read_actions(const Value::Items& items) {
    std::vector<Value> values;
    for (const Value value : items) {
      const Value after = value.tag("after");
      const auto step = static_cast<std::uint32_t>(after.integer(0, kMaxSteps));
      if (step > scene_.steps) {
        after.refuse(std::to_string(step) + " is past the end of a scene of " +
                     counted(scene_.steps, "step", "steps"));
      }
      scene_.actions.push_back({step, static_cast<std::uint32_t>(values.size())});
      values.push_back(value);
    }
    std::ranges::sort(scene_.actions, {},
                      [](const Action& action) { return std::pair(action.after, action.place); });
    for (Action& action : scene_.actions)
      action.edit = read_edit(values[action.place], action.after);
  }

  Edit read_edit(Value value, std::uint32_t after) {
    const std::string_view verb = kVerbs[value.tag("do").choice(kVerbs, "action")];
    if (verb == "set_gravity") {
      value.expect_fields(verb, {"after", "do", "gravity"});
      return SetGravity{value["gravity"].vec3()};
    }
    if (std::optional<Edit> edit = read_game_edit(value, verb, after)) return std::move(*edit);
    if (verb == "set_motor") return read_set_motor(value);
    if (verb == "set_target") {
      const auto target = read_record<JointTarget>(value, verb, {"after", "do"});
      return SetTarget{joints_.find(value["joint"]), target};
    }
    if (verb == "add_joint" || verb == "remove_joint") {
      value.expect_fields(verb, {"after", "do", "joint"});
      if (verb == "add_joint") return AddJoint{add_joint(value["joint"])};
      const JointNumber joint = joints_.find(value["joint"]);
      remove_joint(joint, value);
      return RemoveJoint{joint};
    }
    if (verb == "set_pose") return read_set_pose(value);
    if (verb == "set_velocity") return read_either<SetVelocity>(value, verb, "linear", "angular");
    if (verb == "apply_force") return read_either<ApplyForce>(value, verb, "force", "torque");
    if (verb == "set_shape") return read_set_shape(value);
    if (verb == "apply_impulse") {
      value.expect_fields(verb, {"after", "do", "body", "impulse"});
      return ApplyImpulse{body_of(value), value["impulse"].vec3()};
    }
    if (verb == "set_type") {
      value.expect_fields(verb, {"after", "do", "body", "type"});
      return SetType{body_of(value), read_body_type(value["type"])};
    }
    value.expect_fields(verb, {"after", "do", "body"});
    if (verb == "add_body") return AddBody{add_body(value["body"])};
    if (verb == "wake") return Wake{body_of(value)};
    if (verb == "sleep") return Sleep{body_of(value)};
    return read_remove_body(value);
  }

  [[nodiscard]] std::optional<Edit> read_game_edit(Value value, std::string_view verb,
                                                   std::uint32_t after) const {
    if (verb == "apply_blast") return ApplyBlast{read_record<Blast>(value, verb, {"after", "do"})};
    if (verb == "set_enabled") {
      value.expect_fields(verb, {"after", "do", "body", "enabled"});
      return SetEnabled{body_of(value), value["enabled"].boolean()};
    }
    if (verb == "move_kinematic") {
      value.expect_fields(verb, {"after", "do", "body", "position", "rotation", "time"});
      MoveKinematic edit{.body = body_of(value),
                         .position = value["position"].vec3(),
                         .time = scene_.time_step_after(after)};
      value.read("rotation", edit.rotation);
      value.read("time", edit.time);
      return edit;
    }
    if (verb == "set_pair_rule") {
      const auto rule = read_record<PairRule>(value, verb, {"after", "do", "a", "b"});
      return SetPairRule{bodies_.find(value["a"]), bodies_.find(value["b"]), rule};
    }
    if (verb == "move_character") {
      const auto move = read_record<CharacterMove>(value, verb, {"after", "do", "body"});
      if (!scene_.bodies[body_of(value)].character) value["body"].refuse("is not a character");
      return MoveCharacter{body_of(value), move};
    }
    if (verb != "set_wheel_controls") return {};
    value.expect_fields(verb, {"after", "do", "body", "controls"});
    return SetWheelControls{body_of(value), read_records<WheelControl>(value["controls"])};
  }

  [[nodiscard]] BodyNumber body_of(Value action) const { return bodies_.find(action["body"]); }

  RemoveBody read_remove_body(Value value) {
    const BodyNumber body = body_of(value);
    bodies_.remove(body, value);
    for (const JointNumber joint : histories_[body].joints) remove_joint(joint, value);
    return {body};
  }

  [[nodiscard]] SetPose read_set_pose(Value value) const {
    value.expect_fields("set_pose", {"after", "do", "body", "position", "rotation"});
    SetPose edit{body_of(value), value["position"].vec3()};
    value.read("rotation", edit.rotation);
    return edit;
  }

  // An edit of two vectors, of which one may be left out.
  template <class TwoVectors>
  [[nodiscard]] TwoVectors read_either(Value value, std::string_view verb, std::string_view first,
                                       std::string_view second) const {
    value.expect_fields(verb, {"after", "do", "body", first, second});
    std::array<std::optional<Vec3>, 2> vectors;
    value.read(first, vectors[0]);
    value.read(second, vectors[1]);
    if (!vectors[0] && !vectors[1]) {
      value.refuse("needs " + quote(first) + ", " + quote(second) + " or both");
    }
    return {body_of(value), vectors[0], vectors[1]};
  }

  SetShape read_set_shape(Value value) {
    value.expect_fields("set_shape", {"after", "do", "body", "shape"});
    const BodyNumber body = body_of(value);
    const Shape shape = shapes_.read(value["shape"]);
    if (std::exchange(histories_[body].shape, shape) == shape) return {body};
    return {body, shape};
  }

  [[nodiscard]] SetMotor read_set_motor(Value value) const {
    value.expect_fields("set_motor", {"after", "do", "joint", "speed", "max_force"});
    const JointNumber number = joints_.find(value["joint"]);
    const Joint& joint = scene_.joints[number];
    if ((internal::schema::kMotorTypes & internal::schema::set_of(joint.def.type)) == 0) {
      value["joint"].refuse(quote(joint.name) + " can have no motor, since it is " +
                            std::string(internal::schema::traits_of(joint.def.type).noun));
    }
    if (joint.def.tuning.drive) {
      value["joint"].refuse(quote(joint.name) + " has a drive, which takes set_target");
    }
    return {number, {value["speed"].number(), value["max_force"].number()}};
  }

  // What the actions so far have left a body with.
  struct History {
    Shape shape{};
    std::vector<JointNumber> joints{};
  };

  Value root_;
  ShapeReader shapes_;
  const RobotReader& read_robot_;
  std::int32_t next_group_ = INT32_MIN;  // Far from those that a scene would choose.
  std::vector<Action> exclusions_;       // Of robots' links.
  Roster bodies_{"body"};
  Roster joints_{"joint"};
  std::vector<History> histories_;
  std::multimap<JointNumber, JointNumber> couplings_;  // Of each joint.
  Scene scene_;
};

}  // namespace

Result<Scene> parse_scene(std::string_view text, const ModelLoader& load_model,
                          const RobotReader& read_robot, const Decomposer& decompose) {
  try {
    const JsonDocument document = parse_json(text);
    return SceneReader(document, load_model, read_robot, decompose).read();
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

Result<Scene> read_scene(const std::string& path, const ModelLoader& load_model) {
  const Result<std::string> text = read_file(path, kMaxFileBytes);
  if (!text) return text.error();
  return parse_scene(text.value(), load_model);
}

std::string_view verb_of(const Edit& edit) { return kVerbs[edit.index()]; }

}  // namespace skerry::scene

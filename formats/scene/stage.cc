#include "formats/scene/stage.h"

#include <skerry/version.h>

#include <algorithm>
#include <string>

#include "formats/scene/text.h"
#include "formats/scene/value.h"

namespace skerry::scene {
namespace {

// The engine's error, with its field as a scene spells it under `place`.
Error located(Error error, std::string place) {
  std::string_view field = error.field;
  // The API's structs that a scene flattens.
  for (const std::string_view group :
       {"settings.", "def.", "pose.", "filter.", "tuning.", "targets[0].", "moves[0]."}) {
    if (field.starts_with(group)) field.remove_prefix(group.size());
  }
  error.field = join_places(std::move(place), field);
  return error;
}

std::string item_of(const char* list, std::uint32_t index) {
  return list + ("[" + std::to_string(index) + "]");
}

// Makes the engine's plain call for each edit.
struct Performer {
  const Scene& scene;
  Stage& stage;
  World& world = stage.world;

  [[nodiscard]] BodyId id(BodyNumber body) const { return stage.bodies[body]; }

  Result<void> operator()(const AddBody& edit) const {
    const Body& body = scene.bodies[edit.body];
    const Result<BodyId> added =
        body.character ? world.add_character(*body.character) : world.add_body(body.def);
    if (!added) return added.error();
    stage.bodies[edit.body] = added.value();
    if (!body.vehicle) return {};
    const Result<void> set = world.set_vehicle(added.value(), *body.vehicle);
    if (set) return {};
    Error error = set.error();
    error.field = error.field == "body" ? "type" : join_places("vehicle", error.field);
    return error;
  }

  Result<void> operator()(const RemoveBody& edit) const { return world.remove_body(id(edit.body)); }
  Result<void> operator()(const Wake& edit) const { return world.wake(id(edit.body)); }
  Result<void> operator()(const Sleep& edit) const { return world.sleep(id(edit.body)); }

  Result<void> operator()(const SetPose& edit) const {
    const Result<BodyState> now = world.body(id(edit.body));
    if (!now) return now.error();
    return world.set_pose(id(edit.body),
                          {edit.position, edit.rotation.value_or(now.value().rotation)});
  }

  Result<void> operator()(const SetVelocity& edit) const {
    const Result<BodyState> now = world.body(id(edit.body));
    if (!now) return now.error();
    const Result<void> set =
        world.set_velocity(id(edit.body), edit.linear.value_or(now.value().linear_velocity),
                           edit.angular.value_or(now.value().angular_velocity));
    if (set) return {};
    Error error = set.error();
    error.field = error.field.substr(0, error.field.find("_velocity"));
    return error;
  }

  Result<void> operator()(const ApplyImpulse& edit) const {
    return world.apply_impulse(id(edit.body), edit.impulse);
  }

  Result<void> operator()(const ApplyForce& edit) const {
    if (edit.force) {
      if (Result<void> done = world.apply_force(id(edit.body), *edit.force); !done) return done;
    }
    return edit.torque ? world.apply_torque(id(edit.body), *edit.torque) : Result<void>();
  }

  Result<void> operator()(const SetType& edit) const {
    return world.set_type(id(edit.body), edit.type);
  }

  Result<void> operator()(const SetShape& edit) const {
    return edit.shape ? world.set_shape(id(edit.body), *edit.shape) : Result<void>();
  }

  Result<void> operator()(const SetGravity& edit) const { return world.set_gravity(edit.gravity); }

  Result<void> operator()(const AddJoint& edit) const {
    const Joint& joint = scene.joints[edit.joint];
    JointDef def = joint.def;
    if (joint.a) def.a = id(*joint.a);
    if (joint.b) def.b = id(*joint.b);
    if (joint.coupled) {
      def.joint_a = stage.joints[joint.coupled->front()];
      def.joint_b = stage.joints[joint.coupled->back()];
    }
    const Result<JointId> added = world.add_joint(def);
    if (added) {
      stage.joints[edit.joint] = added.value();
      if (joint.after_adding) joint.after_adding(world, added.value());
      return {};
    }
    Error error = added.error();
    if (def.type == JointType::kDistance && error.field == "anchor") error.field = "anchor_a";
    return error;
  }

  Result<void> operator()(const RemoveJoint& edit) const {
    return world.remove_joint(stage.joints[edit.joint]);
  }

  Result<void> operator()(const SetMotor& edit) const {
    const Result<JointState> now = world.joint(stage.joints[edit.joint]);
    if (!now) return now.error();
    JointTuning tuning = now.value().tuning;
    tuning.motor = edit.motor;
    const Result<void> tuned = world.tune_joint(stage.joints[edit.joint], tuning);
    if (tuned) return {};
    Error error = tuned.error();
    error.field.erase(0, error.field.rfind('.') + 1);
    return error;
  }

  Result<void> operator()(const SetTarget& edit) const {
    JointTarget target = edit.target;
    target.joint = stage.joints[edit.joint];
    return world.set_joint_targets({&target, 1});
  }

  Result<void> operator()(const SetEnabled& edit) const {
    return world.set_enabled(id(edit.body), edit.enabled);
  }

  Result<void> operator()(const MoveKinematic& edit) const {
    const Result<BodyState> now = world.body(id(edit.body));
    if (!now) return now.error();
    const Result<void> moved = world.move_kinematic(
        id(edit.body), {edit.position, edit.rotation.value_or(now.value().rotation)}, edit.time);
    if (moved) return {};
    Error error = moved.error();
    if (error.field == "time_step") error.field = "time";
    if (error.field == "target") error.field = "position";
    return error;
  }

  Result<void> operator()(const SetPairRule& edit) const {
    return world.set_pair_rule(id(edit.body), id(edit.other), edit.rule);
  }

  Result<void> operator()(const ApplyBlast& edit) const { return world.apply_blast(edit.blast); }

  // The player makes the moves.
  Result<void> operator()(const MoveCharacter& /*edit*/) const { return {}; }

  Result<void> operator()(const SetWheelControls& edit) const {
    return world.set_wheel_controls(id(edit.body), edit.controls);
  }
};

// The body or the joint that an edit adds or acts on.
struct ActionTarget {
  std::optional<BodyNumber> body{};
  std::optional<JointNumber> joint{};
};

ActionTarget target_of(const Edit& edit) {
  return std::visit(
      [](const auto& typed) -> ActionTarget {
        if constexpr (requires { typed.body; }) return {.body = typed.body};
        if constexpr (requires { typed.joint; }) return {.joint = typed.joint};
        return {};
      },
      edit);
}

// The reader has ruled out removals, so the simulation itself took it.
std::string why_gone(const Scene& scene, const Action& action) {
  const auto [body, joint] = target_of(action.edit);
  const std::string when = " by step " + std::to_string(action.after);
  if (std::holds_alternative<SetPairRule>(action.edit)) return "one of its bodies was lost" + when;
  if (body) return quote(scene.bodies[*body].name) + " was lost" + when;
  if (std::holds_alternative<AddJoint>(action.edit)) {
    return (scene.joints[*joint].coupled ? "one of its joints was gone"
                                         : "one of its bodies was lost") +
           when;
  }
  return quote(scene.joints[*joint].name) + " had broken, or lost a body," + when;
}

Result<void> ensure_body(const Scene& scene, std::optional<BodyNumber> body, Stage& stage) {
  if (!body || *body >= scene.initial_bodies || stage.bodies[*body] != BodyId{}) return {};
  return add_initial_body(scene, *body, stage);
}

Result<void> ensure_joint(const Scene& scene, std::optional<JointNumber> joint, Stage& stage) {
  if (!joint || stage.joints[*joint] != JointId{}) return {};
  for (const std::optional<BodyNumber> end : {scene.joints[*joint].a, scene.joints[*joint].b}) {
    if (Result<void> added = ensure_body(scene, end, stage); !added) return added;
  }
  if (const auto& coupled = scene.joints[*joint].coupled) {
    for (const JointNumber other : *coupled) {
      if (Result<void> added = ensure_joint(scene, other, stage); !added) return added;
    }
  }
  return *joint < scene.initial_joints ? add_initial_joint(scene, *joint, stage) : Result<void>();
}

Result<void> rehearse_fluid(const Fluid& fluid) {
  World world;
  const BodyId ball = world.add_body({.shape = Shape::sphere(1).value()}).value();
  const Result<void> applied = world.apply_buoyancy(ball, fluid, 1);
  return applied ? applied : located(applied.error(), "fluid");
}

Result<void> rehearse_move(const Action& action, float time_step, Stage& stage) {
  const auto* const edit = std::get_if<MoveCharacter>(&action.edit);
  if (edit == nullptr) return {};
  CharacterMove move = edit->move;
  move.character = stage.bodies[edit->body];
  const Result<void> moved = stage.world.move_characters({&move, 1}, time_step);
  return moved ? moved : located(moved.error(), item_of("actions", action.place));
}

}  // namespace

Result<Stage> make_empty_stage(const Scene& scene) {
  Stage stage;
  if (const Result<void> set = stage.world.set_settings(scene.settings); !set) {
    return located(set.error(), "settings");
  }
  stage.bodies.resize(scene.bodies.size());
  stage.joints.resize(scene.joints.size());
  return stage;
}

Result<void> add_initial_body(const Scene& scene, BodyNumber body, Stage& stage) {
  const Result<void> added = Performer{scene, stage}(AddBody{body});
  return added ? added : located(added.error(), item_of("bodies", body));
}

Result<void> add_initial_joint(const Scene& scene, JointNumber joint, Stage& stage) {
  const Result<void> added = Performer{scene, stage}(AddJoint{joint});
  return added ? added : located(added.error(), item_of("joints", joint));
}

Result<void> perform(const Scene& scene, const Action& action, Stage& stage) {
  const Result<void> done = std::visit(Performer{scene, stage}, action.edit);
  if (done) return {};
  std::string place = item_of("actions", action.place);
  if (done.error().code == ErrorCode::kStaleHandle) {
    return Error{ErrorCode::kStaleHandle, std::move(place), why_gone(scene, action)};
  }
  if (std::holds_alternative<AddBody>(action.edit)) place += ".body";
  if (std::holds_alternative<AddJoint>(action.edit)) place += ".joint";
  return located(done.error(), std::move(place));
}

Result<void> rehearse(const Scene& scene) {
  if (const Result<std::string_view> target = simd_target(); !target) return target.error();
  Result<Stage> made = make_empty_stage(scene);
  if (!made) return made.error();
  Stage& stage = made.value();
  const auto [shortest, longest] = std::ranges::minmax(scene.time_steps);
  for (const float time_step : {shortest, longest}) {
    if (const Result<void> stepped = stage.world.step(time_step); !stepped) {
      return located(stepped.error(), "settings");
    }
  }
  for (const Action& action : scene.actions) {
    const auto [body, joint] = target_of(action.edit);
    if (Result<void> added = ensure_body(scene, body, stage); !added) return added;
    if (Result<void> added = ensure_joint(scene, joint, stage); !added) return added;
    if (const auto* const edit = std::get_if<SetPairRule>(&action.edit)) {
      if (Result<void> added = ensure_body(scene, edit->other, stage); !added) return added;
    }
  }
  for (const Action& action : scene.actions) {
    if (Result<void> done = perform(scene, action, stage); !done) return done;
    if (Result<void> done = rehearse_move(action, longest, stage); !done) return done;
  }
  return scene.fluid ? rehearse_fluid(*scene.fluid) : Result<void>();
}

}  // namespace skerry::scene

// A scene as plain data: definitions for the engine, and edits to make on the way.
// See docs/scenes.md.
#pragma once

#include <skerry/body.h>
#include <skerry/character.h>
#include <skerry/forces.h>
#include <skerry/joint.h>
#include <skerry/settings.h>
#include <skerry/vehicle.h>
#include <skerry/world.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace skerry::scene {

using BodyNumber = std::uint32_t;   // An index of Scene::bodies.
using JointNumber = std::uint32_t;  // An index of Scene::joints.

struct Body {
  std::string name{};
  BodyDef def{};
  // Each is null for most bodies. A character's definition takes the place of `def`.
  std::shared_ptr<const CharacterDef> character{};
  std::shared_ptr<const VehicleDef> vehicle{};
};

struct Joint {
  std::string name{};
  std::optional<BodyNumber> a{};  // Unset for the world.
  std::optional<BodyNumber> b{};
  std::optional<std::array<JointNumber, 2>> coupled{};  // A coupling's, in place of bodies.
  JointDef def{};                                       // Without its handles.
  std::function<void(World&, JointId)> after_adding{};  // If it is a robot's.
};

struct AddBody {
  BodyNumber body = 0;
};

struct RemoveBody {
  BodyNumber body = 0;
};

struct Wake {
  BodyNumber body = 0;
};

struct Sleep {
  BodyNumber body = 0;
};

struct SetPose {
  BodyNumber body = 0;
  Vec3 position{};
  std::optional<Quat> rotation{};  // Kept if unset.
};

struct SetVelocity {
  BodyNumber body = 0;
  std::optional<Vec3> linear{};  // Each is kept if unset.
  std::optional<Vec3> angular{};
};

struct ApplyImpulse {
  BodyNumber body = 0;
  Vec3 impulse{};
};

struct ApplyForce {
  BodyNumber body = 0;
  std::optional<Vec3> force{};
  std::optional<Vec3> torque{};
};

struct SetType {
  BodyNumber body = 0;
  BodyType type = BodyType::kDynamic;
};

struct SetShape {
  BodyNumber body = 0;
  // Unset where the body has that very shape already. The engine tells shapes apart by identity,
  // which a saved world does not share with its scene.
  std::optional<Shape> shape{};
};

struct SetGravity {
  Vec3 gravity{};
};

struct AddJoint {
  JointNumber joint = 0;
};

struct RemoveJoint {
  JointNumber joint = 0;
};

struct SetMotor {
  JointNumber joint = 0;
  Motor motor{};
};

struct SetTarget {
  JointNumber joint = 0;
  JointTarget target{};  // Without its handle.
};

struct SetEnabled {
  BodyNumber body = 0;
  bool enabled = true;
};

struct MoveKinematic {
  BodyNumber body = 0;
  Vec3 position{};
  std::optional<Quat> rotation{};  // Kept if unset.
  float time = 0;
};

struct SetPairRule {
  BodyNumber body = 0;
  BodyNumber other = 0;
  PairRule rule{};
};

struct ApplyBlast {
  Blast blast{};
};

// The player makes this move after every step from then on. It jumps only once.
struct MoveCharacter {
  BodyNumber body = 0;
  CharacterMove move{};  // Without its handle.
};

struct SetWheelControls {
  BodyNumber body = 0;
  std::vector<WheelControl> controls{};
};

using Edit = std::variant<AddBody, RemoveBody, Wake, Sleep, SetPose, SetVelocity, ApplyImpulse,
                          ApplyForce, SetType, SetShape, SetGravity, AddJoint, RemoveJoint,
                          SetMotor, SetTarget, SetEnabled, MoveKinematic, SetPairRule, ApplyBlast,
                          MoveCharacter, SetWheelControls>;

struct Action {
  std::uint32_t after = 0;  // The number of steps that come before it.
  std::uint32_t place = 0;  // Its index in the file, for messages.
  Edit edit{};
};

struct Scene {
  Settings settings{};
  std::vector<float> time_steps{1.0f / 60};  // Taken in turn, going round.
  std::uint32_t steps = 0;
  std::optional<Fluid> fluid{};  // It buoys every body, in every step.
  // Those that exist at the start, and then those that actions add.
  std::vector<Body> bodies{};
  std::vector<Joint> joints{};
  std::uint32_t initial_bodies = 0;
  std::uint32_t initial_joints = 0;
  std::vector<Action> actions{};  // In the order in which they run.

  // Of the step that follows so many.
  [[nodiscard]] float time_step_after(std::uint64_t count) const {
    return time_steps[count % time_steps.size()];
  }
  // The time that so many steps take.
  [[nodiscard]] double seconds_after(std::uint64_t count) const {
    const auto sum = [&](std::size_t size) {
      return std::accumulate(time_steps.begin(), time_steps.begin() + size, 0.0);
    };
    const std::uint64_t rounds = count / time_steps.size();
    return static_cast<double>(rounds) * sum(time_steps.size()) + sum(count % time_steps.size());
  }
};

}  // namespace skerry::scene

// Joints. See docs/joints.md.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

namespace skerry {

// Names a joint until it is removed or breaks.
struct JointId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  friend auto operator<=>(const JointId&, const JointId&) = default;
};

enum class JointType : std::uint8_t {
  kFixed,
  kBall,
  kHinge,
  kSlider,
  kDistance,
  kGeneral,
  kCoupling
};

// Limits, motors, springs and drives act on a joint's coordinate: a hinge's angle, a ball's twist,
// a slider's travel or a distance joint's length.
struct Limits {
  float low = 0;
  float high = 0;

  friend bool operator==(const Limits&, const Limits&) = default;
};

struct Motor {
  float speed = 0;
  float max_force = 0;  // A torque, for a hinge.

  friend bool operator==(const Motor&, const Motor&) = default;
};

struct Spring {
  float frequency = 1;  // Hz.
  float damping_ratio = 1;
  std::optional<float> target{};  // Default: zero, or a distance joint's first length.

  friend bool operator==(const Spring&, const Spring&) = default;
};

// A servo in physical units. For a coordinate x that moves at v, its force or torque is
//   stiffness · (target - x) + damping · (speed - v) + force,   within ±max_force.
// It is stable at any gain.
struct Drive {
  float stiffness = 0;
  float damping = 0;
  float target = 0;  // An angle may be many turns.
  float speed = 0;
  float force = 0;
  std::optional<float> max_force{};

  friend bool operator==(const Drive&, const Drive&) = default;
};

// The same for all three rotations at once. `target` turns b away from where the joint's angles are
// zero. It and `spin` are relative to a, along a's own axes.
struct RotationDrive {
  float stiffness = 0;
  float damping = 0;
  Quat target{};
  Vec3 spin{};
  std::optional<float> max_torque{};

  friend bool operator==(const RotationDrive&, const RotationDrive&) = default;
};

// A general joint's translations along the axes of a's frame, and its rotations.
enum class Axis : std::uint8_t { kX, kY, kZ, kRx, kRy, kRz };
// Those rotations are hinges in a row, from the one that is fixed in a to the one fixed in b.
enum class RotationOrder : std::uint8_t { kXyz, kXzy, kYxz, kYzx, kZxy, kZyx };

// One that is not locked. With nothing set, it is free.
struct JointAxis {
  std::optional<Limits> limits{};
  std::optional<Drive> drive{};
  float friction = 0;
  float armature = 0;

  friend bool operator==(const JointAxis&, const JointAxis&) = default;
};

// The part of a joint that can change after its creation. A field that its type lacks is an error.
struct JointTuning {
  // Ball, hinge, slider and distance. A distance joint with no limits, spring or drive is a rod;
  // limits from zero make it a rope.
  std::optional<Limits> limits{};
  std::optional<float> cone{};  // Ball: the half-angle within which the axis may swing.
  // Ball with a cone: how fast it damps that swing, per second. By default it is free until either
  // body has a contact, and then damped by 3, which lets ragdolls come to rest.
  std::optional<float> cone_damping{};
  std::optional<Motor> motor{};    // Hinge and slider.
  std::optional<Spring> spring{};  // Hinge, slider and distance.
  std::optional<float> break_force{};
  std::optional<float> break_torque{};
  bool collide = false;             // Whether the two bodies collide with each other.
  std::optional<Drive> drive{};     // Hinge, slider and distance, in place of a motor.
  std::optional<float> friction{};  // Those and ball: the force or torque that it takes to move.
  std::optional<float> armature{};  // Hinge and slider: a rotor's inertia or mass, as felt here.
  std::optional<RotationDrive> rotation_drive{};  // Ball, and general with three free rotations.
  // General. An axis that is left unset is locked.
  std::optional<JointAxis> x{};
  std::optional<JointAxis> y{};
  std::optional<JointAxis> z{};
  std::optional<JointAxis> rx{};
  std::optional<JointAxis> ry{};
  std::optional<JointAxis> rz{};
  std::optional<RotationOrder> order{};  // Default: kXyz.

  friend bool operator==(const JointTuning&, const JointTuning&) = default;
};

// Anchors and the axis are in the world frame at creation, where angle and travel are zero.
struct JointDef {
  JointType type = JointType::kFixed;
  BodyId a{};  // Either body may be left as BodyId{}, for the world.
  BodyId b{};
  Vec3 anchor{};  // Where the bodies are joined; for a distance joint, its end on a.
  std::optional<Vec3> anchor_b{};  // Distance, which needs it: the end on b.
  Vec3 axis{0, 1, 0};              // A general joint has the world's axes instead.
  JointTuning tuning{};
  // In place of the anchors and the axis: a frame in each body's own frame, whose Z is the axis.
  // Angle and travel are zero where the two coincide.
  std::optional<Pose> frame_a{};
  std::optional<Pose> frame_b{};
  // A coupling has these in place of bodies. It keeps the coordinate of `joint_b` at
  // ratio · that of `joint_a` + offset. Each is a hinge, a slider or a distance joint.
  JointId joint_a{};
  JointId joint_b{};
  std::optional<float> ratio{};   // Default: 1.
  std::optional<float> offset{};  // Default: what fits the joints as they are.
  std::uint64_t user_data = 0;
};

struct JointState {
  JointType type = JointType::kFixed;
  BodyId a{};
  BodyId b{};
  Vec3 anchor_a{};  // Where the two ends are now, in the world frame.
  Vec3 anchor_b{};
  float angle = 0;   // Of b relative to a about the axis, from -π to π.
  float travel = 0;  // Of b along the axis; a distance joint's length.
  Vec3 force{};      // What the joint applied to b at its anchor, averaged over the last step.
  Vec3 torque{};
  JointTuning tuning{};
  std::int32_t turns = 0;  // A hinge has turned by angle + 2π turns in all.
  float speed = 0;         // Of the coordinate of a ball, hinge, slider or distance joint.
  // Of a general joint, by Axis. Its angles include their whole turns.
  std::array<float, 6> coordinates{};
  std::array<float, 6> speeds{};
  std::uint64_t user_data = 0;
};

// What a drive is to aim for from now on.
struct JointTarget {
  JointId joint{};
  Axis axis = Axis::kX;  // Only for a general joint.
  // For a Drive:
  float target = 0;
  float speed = 0;
  float force = 0;
  // For a RotationDrive, which a general joint has under any of its three rotations:
  Quat rotation{};
  Vec3 spin{};
};

}  // namespace skerry

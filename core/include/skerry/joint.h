// Joints. See docs/joints.md.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>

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

enum class JointType : std::uint8_t { kFixed, kBall, kHinge, kSlider, kDistance };

// Limits, motors and springs act on a joint's coordinate: a hinge's angle, a ball's twist, a
// slider's travel or a distance joint's length.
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
  std::optional<float> target{};  // Default: the coordinate at creation.

  friend bool operator==(const Spring&, const Spring&) = default;
};

// The part of a joint that can change after its creation. A field that its type lacks is an error.
struct JointTuning {
  // All but fixed. A distance joint with neither limits nor a spring is a rod; limits from zero
  // make it a rope.
  std::optional<Limits> limits{};
  std::optional<float> cone{};  // Ball: the half-angle within which the axis may swing.
  // Ball with a cone: how fast it damps that swing, per second. By default it is free until either
  // body has a contact, and then damped by 3, which lets ragdolls come to rest.
  std::optional<float> cone_damping{};
  std::optional<Motor> motor{};    // Hinge and slider.
  std::optional<Spring> spring{};  // Hinge, slider and distance.
  std::optional<float> break_force{};
  std::optional<float> break_torque{};
  bool collide = false;  // Whether the two bodies collide with each other.

  friend bool operator==(const JointTuning&, const JointTuning&) = default;
};

// Anchors and the axis are in the world frame at creation, where angle and travel are zero.
struct JointDef {
  JointType type = JointType::kFixed;
  BodyId a{};  // Either body may be left as BodyId{}, for the world.
  BodyId b{};
  Vec3 anchor{};  // Where the bodies are joined; for a distance joint, its end on a.
  std::optional<Vec3> anchor_b{};  // Distance, which needs it: the end on b.
  Vec3 axis{0, 1, 0};
  JointTuning tuning{};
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
};

}  // namespace skerry

// From a rig's coordinates and controls to the engine's poses and drives.
#pragma once

#include <array>
#include <span>

#include "formats/robot/rig.h"

namespace skerry::robot {

// A frame in the world, and the velocity of its origin.
struct MovingFrame {
  Pose pose{};
  Vec3 linear{};
  Vec3 angular{};

  // Another frame that is fixed in this one.
  [[nodiscard]] MovingFrame carry(const Pose& local) const;
};

Pose inverse(const Pose& pose);

// Forward kinematics. `roots` are the frames of the free links, with unit rotations. It fills one
// frame for each body.
void place_bodies(const Rig& rig, std::span<const float> positions, std::span<const float> speeds,
                  std::span<const MovingFrame> roots, std::span<MovingFrame> bodies);

// The engine's coordinates of one joint, by axis, from all of the rig's.
std::array<float, 6> engine_coordinates(const Rig& rig, const RigJoint& joint,
                                        std::span<const float> positions);

// One of each for every actuator.
struct Commands {
  std::span<const float> controls;
  std::span<const float> stiffnesses;
  std::span<const float> dampings;
};

// The one drive that acts as a coordinate's spring, damper and actuators do together.
Drive drive_of(const Rig& rig, const Coordinate& coordinate, const Commands& commands);
// Gives a joint's tuning those drives.
void set_drives(const Rig& rig, const RigJoint& joint, const Commands& commands,
                JointTuning& tuning);
// The control with which an actuator holds its coordinate there, or else does nothing.
float idle_control(const Actuator& actuator, float position);

}  // namespace skerry::robot

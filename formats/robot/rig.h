// A robot as the engine's bodies and joints, with what it takes to work them in joint space.
#pragma once

#include <skerry/world.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/robot/description.h"

namespace skerry::robot {

// Each index is into one of the Rig's lists. In place of a body, this is the world.
inline constexpr std::uint32_t kWorld = 0xffffffff;

// A link that moves, with all that are fixed to it, or one geometry of a link that does not.
struct RigBody {
  std::string name{};
  BodyDef def{};  // As the robot starts. Its friction is the greatest of its parts'.
  std::vector<std::uint32_t> link_of_part{};
  std::optional<std::uint32_t> joint{};  // The one to its parent, unless it is free or static.
};

struct RigJoint {
  std::string name{};
  std::uint32_t a = kWorld;
  std::uint32_t b = kWorld;
  std::optional<std::array<std::uint32_t, 2>> coupled{};  // A coupling's, in place of bodies.
  JointDef def{};                                         // Without its handles.
  std::uint32_t first_coordinate = 0;
  std::uint32_t coordinate_count = 0;  // Slides come first, and then turns in their order.
  std::array<float, 6> start{};        // The engine's coordinates as the robot starts, by axis.
};

// One number of joint space. A ball has three: its rotation vector.
struct Coordinate {
  LinkJoint source{};  // With this coordinate's name.
  std::uint32_t joint = 0;
  // The engine's coordinate, on that axis of a general joint, is sign · (this - reference).
  Axis axis = Axis::kX;
  float sign = 1;
  Vec3 direction{};  // Of its axis, in the joint's frame.
  float start = 0;
  std::vector<std::uint32_t> actuators{};
};

struct LinkFrame {
  std::uint32_t body = kWorld;
  Pose pose{};  // In that body's frame.
};

struct Rig {
  std::vector<RigBody> bodies{};  // Parents come before their children.
  std::vector<RigJoint> joints{};
  std::vector<std::array<std::uint32_t, 2>> exclusions{};  // Bodies.
  std::vector<Coordinate> coordinates{};
  std::vector<Actuator> actuators{};
  std::vector<std::uint32_t> driven{};  // Beside the actuators: the coordinate of each.
  std::vector<LinkFrame> links{};       // Beside the description's.
  std::vector<std::uint32_t> roots{};   // The links that are free.
  std::vector<Note> notes{};            // The description's, and those of its assembly.
};

struct RigHandles {
  std::vector<BodyId> bodies{};
  std::vector<JointId> joints{};
};

// Tells a joint that has just been added which whole turns its angles include.
void count_start_turns(World& world, JointId joint, const std::array<float, 6>& start);

// After an error, which names the body or the joint, the world holds a part of the rig.
Result<RigHandles> add_rig(const Rig& rig, World& world);

}  // namespace skerry::robot

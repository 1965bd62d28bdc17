// A robot as its file describes it, in metres, kilograms and radians: a tree of links, each of
// which moves against its parent by any number of joints in a row. URDF and MJCF both fit this.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>
#include <skerry/shape.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace skerry::robot {

struct Geometry {
  std::string name{};
  Shape shape{};
  Pose pose{};  // In its link's frame.
  float friction = 1;
  Filter filter{};  // Any group but 0 stands for the robot's own.
};

enum class Freedom : std::uint8_t { kHinge, kSlider, kBall, kFree };

struct LinkJoint {
  std::string name{};
  Freedom type = Freedom::kHinge;
  Vec3 anchor{};  // In its link's frame, as is the axis.
  Vec3 axis{0, 0, 1};
  std::optional<Limits> limits{};  // A ball's `high` is the half-angle of its cone.
  float reference = 0;             // Its coordinate when the link stands as described.
  // A passive spring about the coordinate `rest`, and a damper.
  float stiffness = 0;
  float rest = 0;
  float damping = 0;
  float friction = 0;
  float armature = 0;
};

struct Link {
  std::string name{};
  std::optional<std::uint32_t> parent{};  // An earlier link, or else the world.
  Pose pose{};                            // In its parent's frame.
  std::vector<LinkJoint> joints{};        // With none, it is fixed to its parent.
  std::vector<Geometry> geometries{};
  float mass = 0;
  Pose inertial_frame{};  // At the centre of mass. The inertia is along its axes.
  Inertia inertia{};
  float gravity_scale = 1;
};

// What an actuator's control sets.
enum class Setpoint : std::uint8_t { kForce, kPosition, kVelocity };

// With s = scale · control + offset, its force on a coordinate x that moves at v is
//   kForce      s - damping · v
//   kPosition   stiffness · (s - x) - damping · v
//   kVelocity   damping · (s - v)
struct Actuator {
  std::string name{};
  std::string joint{};
  Setpoint setpoint = Setpoint::kForce;
  float scale = 1;
  float offset = 0;
  float stiffness = 0;
  float damping = 0;
  std::optional<Limits> control_limits{};
  std::optional<Limits> force_limits{};
};

// Keeps a joint's coordinate at ratio · the leader's + offset.
struct Mimic {
  std::string joint{};
  std::string leader{};
  float ratio = 1;
  float offset = 0;
};

// Closes a loop: holds two frames together, wholly or at their origins.
struct Connection {
  std::string name{};
  std::uint32_t a = 0;  // Links.
  std::uint32_t b = 0;
  Pose frame_a{};
  Pose frame_b{};
  bool is_weld = false;
};

struct LinkPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

// A repair, or something that could not be kept.
struct Note {
  std::string name{};  // Of the link, joint or other part of the file.
  std::string text{};
};

struct Description {
  std::vector<Link> links{};
  std::vector<Actuator> actuators{};
  std::vector<Mimic> mimics{};
  std::vector<Connection> connections{};
  std::vector<LinkPair> exclusions{};  // They do not collide, as is so for parent and child too.
  bool excludes_overlaps = false;      // Nor do links that overlap as the robot starts.
  std::vector<Note> notes{};
};

}  // namespace skerry::robot

// The content that every later release must open. The order of these fields is format 1, which
// docs/snapshots.md sets out: a change needs a new format, with this one still read.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/joint.h>
#include <skerry/settings.h>
#include <skerry/shape.h>
#include <skerry/solver.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/snapshot/archive.h"

namespace skerry::internal {

void fields(auto& archive, BodyId& id) { archive(id.index, id.generation); }
void fields(auto& archive, JointId& id) { archive(id.index, id.generation); }
void fields(auto& archive, BodyPair& pair) { archive(pair.a, pair.b); }
void fields(auto& archive, SleepRule& rule) { archive(rule.linear, rule.angular, rule.time); }
void fields(auto& archive, Filter& filter) { archive(filter.layers, filter.mask, filter.group); }
void fields(auto& archive, Limits& limits) { archive(limits.low, limits.high); }
void fields(auto& archive, Motor& motor) { archive(motor.speed, motor.max_force); }
void fields(auto& archive, AxisLocks& lock) {
  archive(lock.x, lock.y, lock.z, lock.rx, lock.ry, lock.rz);
}
void fields(auto& archive, Spring& spring) {
  archive(spring.frequency, spring.damping_ratio, spring.target);
}
// These two name every member, so that a new one cannot be forgotten.
void fields(auto& archive, JointTuning& tuning) {
  auto& [limits, cone, cone_damping, motor, spring, break_force, break_torque, collide] = tuning;
  archive(limits, cone, cone_damping, motor, spring, break_force, break_torque, collide);
}
void fields(auto& archive, Settings& settings) {
  auto& [gravity, substeps, length_unit, sleep_when, reduction, optimize_islands] = settings;
  archive(gravity, substeps, length_unit, sleep_when, reduction, optimize_islands);
}
void fields(auto& archive, MassProperties& mass) {
  archive(mass.mass, mass.center, mass.moments, mass.principal_axes);
}
void fields(auto& archive, PairPoint& point) {
  archive(point.position, point.separation, point.feature);
}

struct SavedBody {
  BodyId id;
  std::uint64_t creation_index = 0;
  BodyType type = BodyType::kStatic;
  Vec3 center;
  Quat rotation;
  Vec3 linear_velocity;
  Vec3 angular_velocity;
  Vec3 force;
  Vec3 torque;
  float linear_damping = 0;
  float angular_damping = 0;
  float gravity_scale = 0;
  AxisLocks lock;
  bool can_sleep = false;
  SleepRule sleep_when;
  float sleep_timer = 0;
  bool asleep = false;
  bool reported_asleep = false;
};
void fields(auto& archive, SavedBody& body) {
  archive(body.id, body.creation_index, body.type, body.center, body.rotation, body.linear_velocity,
          body.angular_velocity, body.force, body.torque, body.linear_damping, body.angular_damping,
          body.gravity_scale, body.lock, body.can_sleep, body.sleep_when, body.sleep_timer,
          body.asleep, body.reported_asleep);
}

struct SavedJointEnd {
  std::uint32_t body = 0;
  Quat rotation;
  Vec3 anchor;
};
void fields(auto& archive, SavedJointEnd& end) { archive(end.body, end.rotation, end.anchor); }

struct SavedJoint {
  JointId id;
  std::uint64_t creation_index = 0;
  JointType type = JointType::kFixed;
  SavedJointEnd a;
  SavedJointEnd b;
  float first_length = 0;
  JointTuning tuning;
};
void fields(auto& archive, SavedJoint& joint) {
  archive(joint.id, joint.creation_index, joint.type, joint.a, joint.b, joint.first_length,
          joint.tuning);
}

// What a World and a Solver have in common.
struct SavedDynamics {
  Settings settings;
  std::uint64_t steps = 0;
  std::uint64_t last_creation_index = 0;
  std::vector<SavedBody> bodies;    // Oldest first, as are the joints.
  std::vector<BodyId> free_bodies;  // The last is reused first.
  std::vector<SavedJoint> joints;
  std::vector<JointId> free_joints;
  std::vector<BodyPair> touching;  // As events have reported, in rising order.
};

// Serves both an EnvelopeWriter and an EnvelopeReader. `section` says whether to go on.
bool sections(const auto& section, SavedDynamics& saved) {
  return section("HEAD", saved.settings, saved.steps, saved.last_creation_index) &&
         section("BODY", saved.bodies, saved.free_bodies) &&
         section("JOIN", saved.joints, saved.free_joints) && section("TOUC", saved.touching);
}

struct SavedChild {
  std::uint32_t shape = 0;  // An earlier one.
  Vec3 position;
  Quat rotation;
};
void fields(auto& archive, SavedChild& child) {
  archive(child.shape, child.position, child.rotation);
}

struct SavedShape {
  ShapeType type = ShapeType::kSphere;
  float radius = 0;
  float half_height = 0;
  Vec3 half_extents;
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  std::vector<float> heights;
  std::uint32_t count_x = 0;
  std::uint32_t count_z = 0;
  float cell = 0;
  std::vector<SavedChild> children;
};
void fields(auto& archive, SavedShape& shape) {
  archive(shape.type);
  switch (shape.type) {
    case ShapeType::kSphere:
      return archive(shape.radius);
    case ShapeType::kCapsule:
    case ShapeType::kCylinder:
      return archive(shape.radius, shape.half_height);
    case ShapeType::kBox:
      return archive(shape.half_extents);
    case ShapeType::kHull:
      return archive(shape.points);
    case ShapeType::kCompound:
      return archive(shape.children);
    case ShapeType::kMesh:
      return archive(shape.points, shape.triangles);
    case ShapeType::kHeightField:
      return archive(shape.count_x, shape.count_z, shape.cell, shape.heights);
  }
}

struct SavedCollider {
  std::uint32_t shape = 0;
  Vec3 position;
  std::optional<float> density;
  std::optional<float> mass;
  float friction = 0;
  float restitution = 0;
  Filter filter;
  bool sensor = false;
  bool bullet = false;
  std::uint64_t user_data = 0;
};
void fields(auto& archive, SavedCollider& collider) {
  archive(collider.shape, collider.position, collider.density, collider.mass, collider.friction,
          collider.restitution, collider.filter, collider.sensor, collider.bullet,
          collider.user_data);
}

struct SavedWorld {
  SavedDynamics dynamics;
  std::vector<SavedShape> shapes;
  std::vector<SavedCollider> colliders;  // One for each body.
  std::vector<BodyPair> overlapping;     // With sensors, as events have reported, in rising order.
};
bool sections(const auto& section, SavedWorld& saved) {
  return sections(section, saved.dynamics) && section("SHAP", saved.shapes) &&
         section("FIXT", saved.colliders) && section("SENS", saved.overlapping);
}

struct SavedMass {
  MassProperties mass;
  float radius = 0;
  std::uint64_t user_data = 0;
};
void fields(auto& archive, SavedMass& saved) { archive(saved.mass, saved.radius, saved.user_data); }

// A Solver cannot find its pairs again, so they are lasting.
struct SavedPair {
  std::uint64_t key = 0;
  BodyPair bodies;
  Vec3 normal;
  float friction = 0;
  float restitution = 0;
  std::vector<PairPoint> points;
};
void fields(auto& archive, SavedPair& pair) {
  archive(pair.key, pair.bodies, pair.normal, pair.friction, pair.restitution, pair.points);
}

struct SavedSolver {
  SavedDynamics dynamics;
  std::vector<SavedMass> masses;  // One for each body.
  std::vector<SavedPair> pairs;
};
bool sections(const auto& section, SavedSolver& saved) {
  return sections(section, saved.dynamics) && section("MASS", saved.masses) &&
         section("PAIR", saved.pairs);
}

}  // namespace skerry::internal

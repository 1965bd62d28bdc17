// The order of the fields here is format 1, so nothing in this file may change it.

#include "core/snapshot/format_1.h"

#include <cstdint>
#include <vector>

#include "core/base/check.h"

namespace skerry::internal::snapshot {

using dynamics::SavedBody;
using dynamics::SavedDynamics;
using dynamics::SavedJoint;
using dynamics::SavedJointEnd;

void fields(Reader& in, SleepRule& rule) { in(rule.linear, rule.angular, rule.time); }
void fields(Reader& in, Limits& limits) { in(limits.low, limits.high); }
void fields(Reader& in, Motor& motor) { in(motor.speed, motor.max_force); }
void fields(Reader& in, Spring& spring) {
  in(spring.frequency, spring.damping_ratio, spring.target);
}
void fields(Reader& in, PairPoint& point) { in(point.position, point.separation, point.feature); }
void fields(Reader& in, SavedJointEnd& end) { in(end.body, end.rotation, end.anchor); }
void fields(Reader& in, SavedChild& child) { in(child.shape, child.position, child.rotation); }

void fields(Reader& in, Settings& settings) {
  in(settings.gravity, settings.substeps, settings.length_unit, settings.sleep_when,
     settings.reduction, settings.optimize_islands);
}

void fields(Reader& in, SavedBody& body) {
  dynamics::BodySpec& spec = body.spec;
  in(body.id, body.creation_index, spec.type, body.center, body.rotation, body.linear_velocity,
     body.angular_velocity, body.force, body.torque, spec.linear_damping, spec.angular_damping,
     spec.gravity_scale, spec.lock, spec.can_sleep, spec.sleep_when, body.sleep_timer, body.asleep,
     body.reported_asleep);
}

void fields(Reader& in, SavedJoint& joint) {
  JointTuning& tuning = joint.tuning;
  in(joint.id, joint.creation_index, joint.type, joint.a, joint.b, joint.first_length,
     tuning.limits, tuning.cone, tuning.cone_damping, tuning.motor, tuning.spring,
     tuning.break_force, tuning.break_torque, tuning.collide);
}

void fields(Reader& in, SavedShape& shape) {
  collision::ShapeRecipe& recipe = shape.recipe;
  in(recipe.type);
  switch (recipe.type) {
    case ShapeType::kSphere:
      return in(recipe.radius);
    case ShapeType::kCapsule:
    case ShapeType::kCylinder:
      return in(recipe.radius, recipe.half_height);
    case ShapeType::kBox:
      return in(recipe.half_extents);
    case ShapeType::kHull:
      return in(recipe.points);
    case ShapeType::kCompound:
      return in(shape.children);
    case ShapeType::kMesh:
      return in(recipe.points, recipe.triangles);
    case ShapeType::kHeightField:
      return in(recipe.count_x, recipe.count_z, recipe.cell, recipe.heights);
    default:
      return in.fail("holds a type of shape that format 1 lacks");
  }
}

void fields(Reader& in, SavedPair& pair) {
  PairDef& def = pair.def;
  in(def.key, def.a, def.b, def.normal, def.friction, def.restitution, pair.points);
}

// Format 1 keeps a body's user data with its collider or its extent.
template <class Part>
struct WithUserData {
  Part part;
  std::uint64_t user_data = 0;
};

void fields(Reader& in, WithUserData<SavedCollider>& saved) {
  world::Collider& collider = saved.part.collider;
  in(saved.part.shape, saved.part.position, collider.density, collider.mass, collider.friction,
     collider.restitution, collider.filter.layers, collider.filter.mask, collider.filter.group,
     collider.sensor, collider.bullet, saved.user_data);
}

void fields(Reader& in, WithUserData<SavedExtent>& saved) {
  MassProperties& mass = saved.part.mass;
  in(mass.mass, mass.center, mass.moments, mass.principal_axes, saved.part.radius, saved.user_data);
}

namespace {

Result<void> read_dynamics(EnvelopeReader& envelope, SavedDynamics& saved) {
  SKERRY_TRY(envelope.section("HEAD", saved.settings, saved.steps, saved.last_creation_index));
  SKERRY_TRY(envelope.section("BODY", saved.bodies, saved.free_bodies));
  SKERRY_TRY(envelope.section("JOIN", saved.joints, saved.free_joints));
  return envelope.section("TOUC", saved.touching);
}

// Whether there is one part for each body is checked on loading.
template <class Part>
Result<void> read_parts(EnvelopeReader& envelope, std::string_view section,
                        std::vector<SavedBody>& bodies, std::vector<Part>& parts) {
  std::vector<WithUserData<Part>> found;
  SKERRY_TRY(envelope.section(section, found));
  for (std::size_t i = 0; i < found.size(); ++i) {
    parts.push_back(found[i].part);
    if (i < bodies.size()) bodies[i].user_data = found[i].user_data;
  }
  return {};
}

}  // namespace

Result<void> read_format_1(EnvelopeReader& envelope, SavedWorld& saved) {
  SKERRY_TRY(read_dynamics(envelope, saved.dynamics));
  SKERRY_TRY(envelope.section("SHAP", saved.shapes));
  SKERRY_TRY(read_parts(envelope, "FIXT", saved.dynamics.bodies, saved.colliders));
  return envelope.section("SENS", saved.overlapping);
}

Result<void> read_format_1(EnvelopeReader& envelope, SavedSolver& saved) {
  SKERRY_TRY(read_dynamics(envelope, saved.dynamics));
  SKERRY_TRY(read_parts(envelope, "MASS", saved.dynamics.bodies, saved.extents));
  return envelope.section("PAIR", saved.pairs);
}

}  // namespace skerry::internal::snapshot

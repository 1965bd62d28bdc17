#include "core/world/world_edits.h"

#include <utility>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/collision/narrowphase/collide.h"
#include "core/collision/shapes/recipe.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/sleep.h"
#include "core/math/rotation.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"

namespace skerry::internal {
namespace {

constexpr float kWaterDensity = 1000;  // kg/m³.

Result<MassProperties> mass_from(const BodyDef& def, float length_unit) {
  MassProperties mass = ShapeAccess::data(def.shape).mass;
  if (def.density) SKERRY_TRY(check_range("density", *def.density, 1e-20f, 1e20f));
  if (def.mass) SKERRY_TRY(check_range("mass", *def.mass, kMinMass, kMaxMass));
  if (def.type != BodyType::kDynamic) return mass;
  const float volume = mass.mass;
  const float usual = kWaterDensity / (length_unit * length_unit * length_unit);
  mass.mass = def.mass.value_or(volume * def.density.value_or(usual));
  if (const Result<void> sound = check_range("mass", mass.mass, kMinMass, kMaxMass); !sound) {
    return invalid("density", "gives this shape a mass that " + sound.error().cause);
  }
  mass.moments = mass.mass * (mass.moments / volume);
  return mass;
}

// A change to the shape or place of a body, which may bring it to touch others.
void note_edited_static(WorldState& state, std::uint32_t body) {
  if (!state.dynamics.is_dynamic(body)) state.edited_statics.push_back(body);
}

// Whether a change can alter which pairs a body has, or what their caches mean.
bool needs_new_pairs(const BodyDef& old, const BodyDef& def) {
  return def.type != old.type || !collision::same_geometry(def.shape, old.shape) ||
         def.filter != old.filter || def.sensor != old.sensor;
}

// A body that was only just added asleep may have no contacts yet with what it rests on.
void wake_newcomers_around(WorldState& state, std::uint32_t body) {
  if (state.dynamics.born_asleep_count == 0) return;
  const float margin = kContactMargin * state.dynamics.settings.length_unit;
  state.broad_phase.query(
      state.broad_phase.bounds(body), collision::BroadPhase::Among::kMoving,
      [&](std::uint32_t other) {
        if (!state.dynamics.bodies[other].born_asleep) return;
        if (!are_solid_to_each_other(state.colliders[body], state.colliders[other])) return;
        collision::PairCache cache;
        collision::Gap gap;
        if (collision::NarrowPhase::overlap(state.proxies[body].placed, state.proxies[other].placed,
                                            cache, gap) ||
            gap.distance <= margin) {
          wake(state.dynamics, other);
        }
      });
}

// A static can bury features of its neighbours, so what it touched must look at those again.
void leave_contacts(WorldState& state, std::uint32_t body) {
  wake_around(state.dynamics, body);
  wake_newcomers_around(state, body);
  if (state.dynamics.specs[body].type != BodyType::kStatic) return;
  for (const Adjacency::Link link : state.dynamics.graph.edges().links(body)) {
    if (state.dynamics.is_dynamic(link.other)) queue_pairs_of(state, link.other);
  }
}

void introduce(WorldState& state, std::uint32_t body) {
  insert_bounds(state, body);
  if (is_kinematic_surface(state, body)) ++state.kinematic_surfaces;
}

void withdraw(WorldState& state, std::uint32_t body) {
  leave_contacts(state, body);
  remove_pairs_of(state, body);
  state.broad_phase.remove(body);
  if (is_kinematic_surface(state, body)) --state.kinematic_surfaces;
}

}  // namespace

Result<BodySpec> spec_from(const BodyDef& def, const Settings& settings) {
  if (!def.shape) return invalid("shape", "must be given");
  const ShapeData& shape = ShapeAccess::data(def.shape);
  if (def.type == BodyType::kDynamic && collision::is_surface(shape.type)) {
    return invalid("shape",
                   "a mesh or height field has no volume, so its body cannot be dynamic; make it "
                   "static or kinematic, or use a hull or a compound of hulls");
  }
  SKERRY_TRY(check_range("friction", def.friction, 0, 1e6f));
  SKERRY_TRY(check_range("restitution", def.restitution, 0, 1));
  const Result<MassProperties> mass = mass_from(def, settings.length_unit);
  SKERRY_TRY(mass);
  return BodySpec{.type = def.type,
                  .lock = def.lock,
                  .can_sleep = def.can_sleep,
                  .mass = mass.value(),
                  .outer_radius = shape.outer_radius,
                  .turning_radius = shape.turning_radius,
                  .linear_damping = def.linear_damping,
                  .angular_damping = def.angular_damping,
                  .gravity_scale = def.gravity_scale,
                  .sleep_when = def.sleep_when};
}

Collider collider_from(const BodyDef& def) {
  return {.shape = def.shape,
          .density = def.density,
          .mass = def.mass,
          .friction = def.friction,
          .restitution = def.restitution,
          .filter = def.filter,
          .sensor = def.sensor,
          .bullet = def.bullet,
          .user_data = def.user_data};
}

BodyDef def_of(const WorldState& state, std::uint32_t body) {
  const Collider& collider = state.colliders[body];
  const BodySpec& spec = state.dynamics.specs[body];
  const Pose& pose = state.proxies[body].placed.pose;
  const Twist velocity = velocity_of(state.dynamics, body);
  return {.shape = collider.shape,
          .type = spec.type,
          .position = pose.position,
          .rotation = pose.rotation,
          .linear_velocity = velocity.linear,
          .angular_velocity = velocity.angular,
          .density = collider.density,
          .mass = collider.mass,
          .friction = collider.friction,
          .restitution = collider.restitution,
          .linear_damping = spec.linear_damping,
          .angular_damping = spec.angular_damping,
          .gravity_scale = spec.gravity_scale,
          .lock = spec.lock,
          .filter = collider.filter,
          .sensor = collider.sensor,
          .bullet = collider.bullet,
          .can_sleep = spec.can_sleep,
          .asleep = spec.type == BodyType::kDynamic && !state.dynamics.is_moving(body),
          .sleep_when = spec.sleep_when,
          .user_data = collider.user_data};
}

Result<BodySpec> check_def(const Dynamics& dynamics, const BodyDef& def) {
  Result<BodySpec> spec = spec_from(def, dynamics.settings);
  SKERRY_TRY(spec);
  SKERRY_TRY(check_new_body(dynamics, spec.value(), {def.position, def.rotation},
                            {def.linear_velocity, def.angular_velocity}, def.asleep));
  return spec;
}

Result<BodyId> create_body(WorldState& state, const BodyDef& def) {
  Dynamics& dynamics = state.dynamics;
  const Result<BodySpec> spec = check_def(dynamics, def);
  SKERRY_TRY(spec);
  const Twist velocity{def.linear_velocity, def.angular_velocity};
  const Pose pose{def.position, unit_rotation(def.rotation)};
  const std::uint32_t body = add_body(dynamics, spec.value(), pose, velocity,
                                      starts_asleep(dynamics, spec.value(), def.asleep));
  reach(state.colliders, body) = collider_from(def);
  reach(state.proxies, body) = {};
  place_shape(state, body, pose);
  introduce(state, body);
  if (!def.asleep) note_edited_static(state, body);
  return dynamics.id_of(body);
}

void destroy_body(WorldState& state, std::uint32_t body) {
  withdraw(state, body);
  remove_body(state.dynamics, body);
  state.colliders[body] = {};
  state.proxies[body].placed.shape = nullptr;
}

Result<void> redefine_body(WorldState& state, std::uint32_t body, const BodyDef& def) {
  Dynamics& dynamics = state.dynamics;
  const BodyDef old = def_of(state, body);
  const Result<BodySpec> spec = spec_from(def, dynamics.settings);
  SKERRY_TRY(spec);
  SKERRY_TRY(check_spec(spec.value()));
  SKERRY_TRY(check_pose({def.position, def.rotation}));
  // A velocity that is left as it was just stops when the body is made static.
  const Twist velocity{def.linear_velocity, def.angular_velocity};
  if (velocity.linear != old.linear_velocity || velocity.angular != old.angular_velocity) {
    SKERRY_TRY(check_velocity(def.type, velocity));
  }

  const Pose old_pose{old.position, old.rotation};
  const bool new_pairs = needs_new_pairs(old, def);
  if (new_pairs) withdraw(state, body);
  state.colliders[body] = collider_from(def);
  set_spec(dynamics, body, spec.value(), old_pose);
  place_shape(state, body, old_pose);
  if (new_pairs) {
    introduce(state, body);
    note_edited_static(state, body);
  }
  if (def.friction != old.friction || def.restitution != old.restitution) {
    wake_around(dynamics, body);
    remix_pairs_of(state, body);
  }
  teleport_body(state, body, {def.position, def.rotation});
  set_velocity(dynamics, body, velocity);
  return {};
}

void teleport_body(WorldState& state, std::uint32_t body, Pose pose) {
  pose.rotation = unit_rotation(pose.rotation);
  if (is_same_pose(pose, state.proxies[body].placed.pose)) return;
  leave_contacts(state, body);
  set_pose(state.dynamics, body, pose);
  place_shape(state, body, pose);
  update_bounds(state, body);
  queue_pairs_of(state, body);
  note_edited_static(state, body);
}

void destroy_joint(WorldState& state, std::uint32_t joint) {
  const auto [a, b] = ends_of_joint(state.dynamics, joint);
  remove_joint(state.dynamics, joint);
  remute_pair(state, a, b);
}

}  // namespace skerry::internal

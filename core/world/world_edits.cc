#include "core/world/world_edits.h"

#include <utility>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/collision/narrowphase/collide.h"
#include "core/collision/shapes/mass.h"
#include "core/collision/shapes/recipe.h"
#include "core/math/rotation.h"
#include "core/schema/check_fields.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"
#include "core/world/sensors.h"

namespace skerry::internal::world {
namespace {

constexpr float kWaterDensity = 1000;  // kg/m³.

// A flat plate's greatest moment is just the sum of the others. This share of it allows for one
// that was written with four digits.
constexpr float kPlateAllowance = 1e-3f;

Result<void> check_inertia(const Inertia& inertia) {
  MassProperties mass;
  collision::set_inertia(inertia, mass);
  const Vec3 moments = mass.moments;
  const auto refuse = [&](const char* rule) {
    return invalid("inertia", "is that of no real body: its principal moments are " +
                                  to_text(moments) + ", and " + rule);
  };
  if (!(smallest(moments) > 0)) return refuse("all must be positive");
  if ((2 - kPlateAllowance) * largest(moments) > moments.x + moments.y + moments.z) {
    return refuse("none may exceed the sum of the other two");
  }
  if (smallest(moments) >= dynamics::kMinMoment && largest(moments) <= dynamics::kMaxMoment)
    return {};
  return invalid("inertia", "needs principal moments from 1e-24 to 1e30, not " + to_text(moments));
}

Result<MassProperties> mass_from(const BodyDef& def, float length_unit) {
  MassProperties mass = ShapeAccess::data(def.shape).mass;
  mass.center = def.center_of_mass.value_or(mass.center);
  if (def.inertia) SKERRY_TRY(check_inertia(*def.inertia));
  if (def.type != BodyType::kDynamic) return mass;
  const float volume = mass.mass;
  const float usual = kWaterDensity / (length_unit * length_unit * length_unit);
  mass.mass = def.mass.value_or(volume * def.density.value_or(usual));
  if (const Result<void> sound = check_range("mass", mass.mass, kMinMass, kMaxMass); !sound) {
    return invalid("density", "gives this shape a mass that " + sound.error().cause);
  }
  mass.moments = mass.mass * (mass.moments / volume);
  if (def.inertia) collision::set_inertia(*def.inertia, mass);
  return mass;
}

// A change to the shape or place of a body, which may bring it to touch others.
void note_edited_static(WorldState& state, std::uint32_t body) {
  if (!state.dynamics.is_dynamic(body)) state.edited_statics.push_back(body);
}

// Whether a change can alter which pairs a body has, or what their caches mean.
bool needs_new_pairs(const BodyDef& old, const BodyDef& def) {
  return def.type != old.type || !collision::same_geometry(def.shape, old.shape) ||
         def.center_of_mass != old.center_of_mass || def.filter != old.filter ||
         def.sensor != old.sensor;
}

// A body that was only just added asleep may have no contacts yet with what it rests on.
void wake_born_asleep_around(WorldState& state, std::uint32_t body) {
  if (!state.dynamics.has_born_asleep() || state.colliders[body].sensor) return;
  const float margin = kContactMargin * state.dynamics.settings().length_unit;
  state.broad_phase.query(
      state.broad_phase.bounds(body), collision::BroadPhase::Among::kMoving,
      [&](std::uint32_t other) {
        if (!state.dynamics.is_born_asleep(other)) return;
        if (!are_solid_to_each_other(state.colliders[body], state.colliders[other])) return;
        collision::PairCache cache;
        collision::Gap gap;
        if (collision::NarrowPhase::overlap(state.proxies[body].placed, state.proxies[other].placed,
                                            cache, gap) ||
            gap.distance <= margin) {
          state.dynamics.wake(other);
        }
      });
}

// Before a body is moved or removed. A static hides the edges of other statics that it covers, so
// the bodies that touched it collide again with all that is near them.
void leave_contacts(WorldState& state, std::uint32_t body) {
  state.dynamics.wake_around(body);
  wake_born_asleep_around(state, body);
  if (state.dynamics.spec(body).type != BodyType::kStatic) return;
  for (const Adjacency::Link link : state.dynamics.neighbours(body)) {
    if (state.dynamics.is_dynamic(link.other)) queue_pairs_of(state, link.other);
  }
}

void introduce(WorldState& state, std::uint32_t body) {
  insert_bounds(state, body);
  if (is_solid_kinematic(state, body)) list_solid_kinematic(state, body);
}

void withdraw(WorldState& state, std::uint32_t body) {
  leave_contacts(state, body);
  remove_pairs_of(state, body);
  state.broad_phase.remove(body);
  if (is_solid_kinematic(state, body)) unlist_solid_kinematic(state, body);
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
  SKERRY_TRY(schema::check_fields(def));
  const Result<MassProperties> mass = mass_from(def, settings.length_unit);
  SKERRY_TRY(mass);
  BodySpec spec = dynamics::copy_spec(def);
  spec.mass = mass.value();
  const float off_center = length(spec.mass.center - shape.mass.center);
  spec.outer_radius = shape.outer_radius + off_center;
  spec.turning_radius = shape.turning_radius + off_center;
  SKERRY_TRY(check_mass(spec));
  return spec;
}

void attach_body(WorldState& state, std::uint32_t body, const BodyDef& def, const Pose& pose) {
  reach(state.colliders, body) = collider_of(def);
  reach(state.proxies, body) = {};
  place_shape(state, body, pose);
  introduce(state, body);
  if (!def.asleep) note_edited_static(state, body);
}

void destroy_body(WorldState& state, std::uint32_t body) {
  withdraw(state, body);
  state.dynamics.remove_body(body);
  state.colliders[body] = {};
  state.proxies[body].placed.shape = nullptr;
}

void redefine_body(WorldState& state, std::uint32_t body, const BodyDef& old, const BodyDef& def,
                   const BodySpec& spec) {
  Dynamics& dynamics = state.dynamics;
  const Pose old_pose{old.position, old.rotation};
  const bool new_pairs = needs_new_pairs(old, def);
  if (new_pairs) withdraw(state, body);
  state.colliders[body] = collider_of(def);
  dynamics.set_spec(body, spec, old_pose);
  place_shape(state, body, old_pose);
  if (new_pairs) {
    introduce(state, body);
    note_edited_static(state, body);
  }
  if (def.friction != old.friction || def.restitution != old.restitution) {
    dynamics.wake_around(body);
    remix_pairs_of(state, body);
  }
  teleport_body(state, body, {def.position, def.rotation});
}

void teleport_body(WorldState& state, std::uint32_t body, Pose pose) {
  pose.rotation = unit_rotation(pose.rotation);
  const Pose from = state.proxies[body].placed.pose;
  if (is_same_pose(pose, from)) return;
  leave_contacts(state, body);
  state.dynamics.set_pose(body, pose);
  place_shape(state, body, pose);
  update_bounds(state, body);
  if (state.colliders[body].sensor) {
    follow_placed_sensor(state, body, from);
  } else {
    queue_pairs_of(state, body);
  }
  note_edited_static(state, body);
}

void describe_body(const WorldState& state, std::uint32_t body, BodyDef& def) {
  def.shape = state.colliders[body].shape;
  schema::collider_fields(schema::kCopy, def, state.colliders[body]);
}

}  // namespace skerry::internal::world

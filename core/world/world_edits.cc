#include "core/world/world_edits.h"

#include <utility>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/collision/narrowphase/collide.h"
#include "core/collision/shapes/mass.h"
#include "core/collision/shapes/recipe.h"
#include "core/math/rotation.h"
#include "core/schema/check_fields.h"
#include "core/world/materials.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"
#include "core/world/sensors.h"
#include "core/world/terrain.h"
#include "core/world/wheels.h"

namespace skerry::internal::world {
namespace {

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
  const ShapeData& shape = ShapeAccess::data(def.shape);
  const float density = def.density.value_or(water_density(length_unit));
  MassProperties mass = shape.is_mixed && shape.compound
                            ? collision::compound_mass(*shape.compound, density)
                            : shape.mass;
  mass.center = def.center_of_mass.value_or(mass.center);
  if (def.inertia) SKERRY_TRY(check_inertia(*def.inertia));
  if (def.type != BodyType::kDynamic) return mass;
  const float volume = mass.mass;
  mass.mass = def.mass.value_or(volume * density);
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
  const bool shifts_center = def.density != old.density && ShapeAccess::data(def.shape).is_mixed;
  const bool keeps_shape =
      collision::same_grid(def.shape, old.shape) || collision::same_geometry(def.shape, old.shape);
  return def.type != old.type || !keeps_shape || def.center_of_mass != old.center_of_mass ||
         def.filter != old.filter || def.sensor != old.sensor || def.enabled != old.enabled ||
         def.one_way != old.one_way || shifts_center;
}

// A body that was only just added asleep may have no contacts yet with what it rests on.
void wake_born_asleep_around(WorldState& state, std::uint32_t body) {
  if (!state.dynamics.has_born_asleep() || state.colliders[body].sensor) return;
  const float margin = kContactMargin * state.dynamics.settings().length_unit;
  state.space_of(body).broad_phase.query(
      state.space_of(body).broad_phase.bounds(body), collision::BroadPhase::Among::kMoving,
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
  outdate_wheels_around(state, body);
  if (state.dynamics.spec(body).type != BodyType::kStatic) return;
  for (const Adjacency::Link link : state.dynamics.neighbours(body)) {
    if (state.dynamics.is_dynamic(link.other)) queue_pairs_of(state, link.other);
  }
}

void note_placed(WorldState& state, std::uint32_t body) {
  state.starts.edit(body) = {state.proxies[body].placed.pose, step_number(state),
                             step_number(state) + 1};
}

void introduce(WorldState& state, std::uint32_t body) {
  insert_bounds(state, body);
  if (is_solid_kinematic(state, body)) list_solid_kinematic(state, body);
}

void withdraw(WorldState& state, std::uint32_t body) {
  leave_contacts(state, body);
  remove_pairs_of(state, body);
  lift_wheels_around(state, body);
  state.space_of(body).broad_phase.remove(body);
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
  if (def.sensor && shape.hidden != 0) {
    return invalid("sensor",
                   "is not for a compound that has sensor children: choose one or the other");
  }
  if (def.one_way) {
    SKERRY_TRY(check_direction("one_way", *def.one_way));
    if (!collision::is_convex(shape.type)) {
      return invalid(
          "one_way",
          "needs a convex shape: use a body for each platform. Meshes are one-sided already");
    }
  }
  const Result<MassProperties> mass = mass_from(def, settings.length_unit);
  SKERRY_TRY(mass);
  BodySpec spec = dynamics::copy_spec(def);
  spec.mass = mass.value();
  const float off_center = length(spec.mass.center - shape.mass.center);
  spec.outer_radius = shape.outer_radius + off_center;
  spec.turning_radius = shape.turning_radius + off_center;
  SKERRY_TRY(check_mass(spec));
  if (!def.enabled) spec.type = BodyType::kStatic;
  return spec;
}

void attach_body(WorldState& state, std::uint32_t body, const BodyDef& def, const Pose& pose) {
  reach(state.colliders, body) = collider_of(def);
  reach(state.proxies, body) = {};
  place_shape(state, body, pose);
  note_placed(state, body);
  introduce(state, body);
  if (!def.asleep) note_edited_static(state, body);
}

void destroy_body(WorldState& state, std::uint32_t body) {
  withdraw(state, body);
  state.dynamics.remove_body(body);
  state.rules.remove_all_of(body);
  state.characters.remove(body);
  state.vehicles.remove(body);
  state.colliders.edit(body) = {};
  state.proxies.edit(body).placed.shape = nullptr;
}

void redefine_body(WorldState& state, std::uint32_t body, const BodyDef& old, const BodyDef& def,
                   const BodySpec& spec) {
  Dynamics& dynamics = state.dynamics;
  const Pose old_pose{old.position, old.rotation};
  const MassProperties old_mass = dynamics.spec(body).mass;
  const bool new_pairs = needs_new_pairs(old, def);
  if (new_pairs) withdraw(state, body);
  state.colliders.edit(body) = collider_of(def);
  dynamics.set_spec(body, spec, old_pose);
  place_shape(state, body, old_pose);
  if (new_pairs) {
    introduce(state, body);
    note_edited_static(state, body);
    renew_wheel_reach(state, body);
  } else if (collision::same_grid(def.shape, old.shape) &&
             !collision::same_geometry(def.shape, old.shape)) {
    follow_terrain(state, body, old.shape);
  }
  if (def.enabled && !old.enabled) note_placed(state, body);
  if (spec.mass != old_mass) outdate_wheels_around(state, body);
  if (def.friction != old.friction || def.restitution != old.restitution ||
      def.rolling_resistance != old.rolling_resistance ||
      def.surface_velocity != old.surface_velocity) {
    dynamics.wake_around(body);
    outdate_wheels_around(state, body);
    remix_pairs_of(state, body);
  }
  teleport_body(state, body, {def.position, def.rotation});
}

void teleport_body(WorldState& state, std::uint32_t body, Pose pose) {
  pose.rotation = unit_rotation(pose.rotation);
  if (is_same_pose(pose, state.proxies[body].placed.pose)) return;
  shift_body(state, body, pose);
  note_placed(state, body);
  if (Character* const character = state.characters.edit(body)) {
    character->pose = pose;
    character->free_velocity = {};
    character->report = {};
  }
}

void replace_shape(WorldState& state, std::uint32_t body, const Shape& shape) {
  const ShapeData& data = ShapeAccess::data(shape);
  const Pose pose = state.proxies[body].placed.pose;
  BodySpec spec = state.dynamics.spec(body);
  spec.mass = data.mass;
  spec.outer_radius = data.outer_radius;
  spec.turning_radius = data.turning_radius;
  withdraw(state, body);
  state.colliders.edit(body).shape = shape;
  state.dynamics.set_spec(body, spec, pose);
  place_shape(state, body, pose);
  introduce(state, body);
  note_edited_static(state, body);
}

void shift_body(WorldState& state, std::uint32_t body, const Pose& pose) {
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
  if (!def.enabled) copy_parked(state.colliders[body].parked, def);
}

Result<void> check_redefinition(const WorldState& state, std::uint32_t body, const BodyDef& def) {
  if (state.characters.find(body) == nullptr) return {};
  const auto refuse = [](const char* field) {
    return invalid(field, "cannot be changed on a character");
  };
  if (def.type != BodyType::kKinematic) return refuse("type");
  if (!collision::same_geometry(def.shape, state.colliders[body].shape)) return refuse("shape");
  if (def.sensor) return refuse("sensor");
  return def.center_of_mass ? refuse("center_of_mass") : Result<void>();
}

void follow_settings(WorldState& state, const Settings& old) {
  Dynamics& dynamics = state.dynamics;
  const Settings& now = dynamics.settings();
  if (now.friction_mixing == old.friction_mixing &&
      now.restitution_mixing == old.restitution_mixing)
    return;
  for (std::uint32_t body = 1; body < dynamics.body_extent(); ++body) {
    if (!dynamics.is_dynamic(body)) continue;
    if (now.friction_mixing != old.friction_mixing) dynamics.wake(body);
    remix_pairs_of(state, body);
    outdate_wheels_around(state, body);
  }
}

void set_pair_rule(WorldState& state, std::uint32_t a, std::uint32_t b, const PairRule& rule) {
  Dynamics& dynamics = state.dynamics;
  if (state.rules.find(a, b) == rule) return;
  state.rules.set(a, b, rule);
  const std::uint32_t pair = dynamics.find_pair(a, b);
  bool is_felt = dynamics.has_wheel_between(a, b);
  if (pair != kNone && !state.broad_phase_pairs[pair].sensing) {
    collision::PairCache cache;
    collision::Gap gap;
    const auto [first, second] = dynamics.ends_of_pair(pair);
    is_felt |= dynamics.has_contacts(pair) ||
               (state.broad_phase_pairs[pair].muted && may_collide(state, a, b) &&
                collision::NarrowPhase::overlap(state.proxies[first].placed,
                                                state.proxies[second].placed, cache, gap));
    refilter_pair(state, a, b);
    remix_pair(state, pair);
  }
  if (!is_felt) return;
  for (const std::uint32_t body : {a, b}) {
    dynamics.wake(body);
    outdate_vehicle(state, body);
    // A static that it no longer meets may have hidden the edges of others.
    if (dynamics.is_dynamic(body)) queue_pairs_of(state, body);
  }
}

}  // namespace skerry::internal::world

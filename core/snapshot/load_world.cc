// Loads a world's saved content.

#include "core/snapshot/load_world.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "core/math/rotation.h"
#include "core/schema/check_fields.h"
#include "core/snapshot/game_records.h"
#include "core/snapshot/load.h"
#include "core/snapshot/saved_fields.h"
#include "core/snapshot/shape_records.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"
#include "core/world/world_edits.h"

namespace skerry::internal::snapshot {

using namespace world;

namespace {

BodyDef def_from(const dynamics::SavedBody& body, const SavedCollider& saved, const Shape& shape) {
  BodyDef def{.shape = shape};
  schema::spec_fields(schema::kCopy, def, body.spec);
  schema::collider_fields(schema::kCopy, def, saved.collider);
  if (!def.enabled) copy_parked(saved.collider.parked, def);
  return def;
}

// A shape's origin and its centre of mass are both saved, since each follows from the other only to
// rounding. Another release may work the centre out differently, and then the origin is kept.
Result<void> place_body(std::uint32_t body, const Pose& pose, bool exact, WorldState& state) {
  SKERRY_TRY(check_reach("position", pose.position));
  const BodySpec& spec = state.dynamics.spec(body);
  const Vec3 center = state.dynamics.center_pose(body).center;
  const Vec3 implied = to_world(pose, spec.mass.center);
  const float scale = largest(abs(center)) + length(spec.mass.center) + spec.outer_radius;
  if (largest(abs(implied - center)) > 1e-5f * scale) {
    if (exact) return invalid("position", "does not agree with the centre of mass");
    state.dynamics.correct_pose(body, pose);
  }
  place_shape(state, body, pose);
  state.starts.edit(body) = {pose, step_number(state), step_number(state) + 1};
  return {};
}

Result<void> load_shaped_bodies(SavedWorld& saved, const std::vector<Shape>& shapes,
                                const dynamics::CachedDynamics* cached, WorldState& state) {
  std::vector<dynamics::SavedBody>& bodies = saved.dynamics.bodies;
  SKERRY_TRY(check_same_size("colliders", saved.colliders.size(), "bodies", bodies.size()));
  const auto def_at = [&](std::size_t i) {
    return def_from(bodies[i], saved.colliders[i], shapes[saved.colliders[i].shape]);
  };
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (saved.colliders[i].shape >= shapes.size()) {
      return inside(indexed("bodies", i), no_such_shape(saved.colliders[i].shape));
    }
    const Result<BodySpec> spec = spec_from(def_at(i), saved.dynamics.settings);
    SKERRY_TRY_ENTRY("bodies", i, spec);
    bodies[i].spec = spec.value();
  }
  SKERRY_TRY(state.dynamics.load_bodies_and_joints(saved.dynamics, cached));
  state.colliders.resize(state.dynamics.body_extent());
  state.proxies.resize(state.dynamics.body_extent());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const std::uint32_t body = bodies[i].id.index;
    state.colliders.edit(body) = collider_of(def_at(i));
    const Pose pose{saved.colliders[i].position, bodies[i].rotation};
    SKERRY_TRY_ENTRY("bodies", i, place_body(body, pose, cached != nullptr, state));
    if (is_solid_kinematic(state, body)) list_solid_kinematic(state, body);
  }
  return {};
}

// The next step reports the difference between what overlaps and what was last reported.
void schedule_sensor_events(const std::vector<BodyPair>& reported, WorldState& state) {
  std::vector<BodyPair> overlaps;
  for (std::uint32_t pair = 0; pair < state.dynamics.pair_extent(); ++pair) {
    append_overlaps(state, pair, overlaps);
  }
  std::ranges::sort(overlaps);
  state.entered.clear();
  std::ranges::set_difference(overlaps, reported, std::back_inserter(state.entered));
  std::ranges::set_difference(reported, overlaps, std::back_inserter(state.exited));
}

}  // namespace

Result<void> load(SavedWorld& saved, const CachedWorld* cached, WorldState& state) {
  SKERRY_TRY(schema::check_fields(saved.dynamics.settings));
  std::vector<Shape> shapes;
  for (const SavedShape& recipe : saved.shapes) {
    const Result<Shape> shape = load_shape(recipe, shapes);
    SKERRY_TRY_ENTRY("shapes", shapes.size(), shape);
    shapes.push_back(shape.value());
  }
  const dynamics::CachedDynamics* hints = cached ? &cached->dynamics : nullptr;
  SKERRY_TRY(load_shaped_bodies(saved, shapes, hints, state));
  SKERRY_TRY(state.dynamics.check_reports("overlapping", saved.overlapping));
  SKERRY_TRY(load_game_records(saved, state));
  SKERRY_TRY(cached ? load_caches(saved, *cached, state) : rebuild_caches(saved, state));
  schedule_sensor_events(saved.overlapping, state);
  return {};
}

}  // namespace skerry::internal::snapshot

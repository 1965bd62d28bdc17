// World's calls that concern bodies.

#include <skerry/world.h>

#include "core/api/simulation.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/sleep.h"
#include "core/world/step.h"
#include "core/world/world_edits.h"

namespace skerry {

using namespace internal;

namespace {

template <class Change>
Result<void> change_def(World& world, BodyId body, const Change& change) {
  Result<BodyDef> def = world.body_def(body);
  SKERRY_TRY(def);
  change(def.value());
  return world.set_body_def(body, def.value());
}

BodyState full_state(const WorldState& state, std::uint32_t body) {
  BodyState result = state_of(state.dynamics, body);
  // Exactly as it was given, where the solver would work it out from the centre of mass.
  result.position = state.proxies[body].placed.pose.position;
  result.user_data = state.colliders[body].user_data;
  return result;
}

}  // namespace

Result<BodyId> World::add_body(const BodyDef& def) {
  const FloatMode float_mode;
  return create_body(simulation_->state, def);
}

Result<void> World::add_bodies(std::span<const BodyDef> defs, std::span<BodyId> bodies) {
  const FloatMode float_mode;
  WorldState& state = simulation_->state;
  const auto check = [&](const BodyDef& def) { return check_def(state.dynamics, def); };
  SKERRY_TRY(check_new_bodies(state.dynamics, defs, bodies, check));
  for (std::size_t i = 0; i < defs.size(); ++i) bodies[i] = create_body(state, defs[i]).value();
  return {};
}

Result<void> World::remove_body(BodyId body) {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(simulation_->state.dynamics, body));
  destroy_body(simulation_->state, body.index);
  return {};
}

std::vector<BodyId> World::bodies() const {
  return handles_oldest_first<BodyId>(simulation_->state.dynamics.bodies);
}

Result<BodyState> World::body(BodyId body) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(simulation_->state.dynamics, body));
  return full_state(simulation_->state, body.index);
}

Result<void> World::states(std::span<const BodyId> bodies, std::span<BodyState> states) const {
  const FloatMode float_mode;
  const WorldState& state = simulation_->state;
  SKERRY_TRY(check_same_size("states", states.size(), "bodies", bodies.size()));
  SKERRY_TRY(check_bodies(state.dynamics, bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i) states[i] = full_state(state, bodies[i].index);
  return {};
}

Result<void> World::poses(std::span<const BodyId> bodies, std::span<Pose> poses) const {
  const WorldState& state = simulation_->state;
  SKERRY_TRY(check_same_size("poses", poses.size(), "bodies", bodies.size()));
  SKERRY_TRY(check_bodies(state.dynamics, bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    poses[i] = state.proxies[bodies[i].index].placed.pose;
  }
  return {};
}

Result<void> World::contacts(BodyId body, std::vector<Contact>& contacts) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(simulation_->state.dynamics, body));
  read_contacts(simulation_->state.dynamics, body.index, contacts);
  return {};
}

Result<BodyDef> World::body_def(BodyId body) const {
  SKERRY_TRY(check_body(simulation_->state.dynamics, body));
  return def_of(simulation_->state, body.index);
}

Result<void> World::set_body_def(BodyId body, const BodyDef& def) {
  const FloatMode float_mode;
  const Dynamics& dynamics = simulation_->state.dynamics;
  SKERRY_TRY(check_body(dynamics, body));
  const bool was_asleep = dynamics.is_dynamic(body.index) && !dynamics.is_moving(body.index);
  SKERRY_TRY(redefine_body(simulation_->state, body.index, def));
  if (def.asleep == was_asleep) return {};
  return def.asleep ? sleep(body) : wake(body);
}

Result<void> World::set_pose(BodyId body, const Pose& pose) {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(simulation_->state.dynamics, body));
  SKERRY_TRY(check_pose(pose));
  teleport_body(simulation_->state, body.index, pose);
  return {};
}

Result<void> World::set_velocity(BodyId body, Vec3 linear, Vec3 angular) {
  const FloatMode float_mode;
  Dynamics& dynamics = simulation_->state.dynamics;
  SKERRY_TRY(check_body(dynamics, body));
  SKERRY_TRY(check_velocity(dynamics.specs[body.index].type, {linear, angular}));
  internal::set_velocity(dynamics, body.index, {linear, angular});
  return {};
}

Result<void> World::set_shape(BodyId body, const Shape& shape) {
  return change_def(*this, body, [&](BodyDef& def) { def.shape = shape; });
}

Result<void> World::set_type(BodyId body, BodyType type) {
  return change_def(*this, body, [&](BodyDef& def) { def.type = type; });
}

Result<void> World::apply_force(BodyId body, Vec3 force, std::optional<Vec3> point) {
  const FloatMode float_mode;
  return apply_load(simulation_->state.dynamics, body, {.linear = force}, point);
}

Result<void> World::apply_torque(BodyId body, Vec3 torque) {
  const FloatMode float_mode;
  return apply_load(simulation_->state.dynamics, body, {.angular = torque}, {});
}

Result<void> World::apply_impulse(BodyId body, Vec3 impulse, std::optional<Vec3> point) {
  const FloatMode float_mode;
  return internal::apply_impulse(simulation_->state.dynamics, body, {.linear = impulse}, point);
}

Result<void> World::apply_angular_impulse(BodyId body, Vec3 impulse) {
  const FloatMode float_mode;
  return internal::apply_impulse(simulation_->state.dynamics, body, {.angular = impulse}, {});
}

Result<void> World::wake(BodyId body) {
  SKERRY_TRY(check_body(simulation_->state.dynamics, body));
  return wake({&body, 1});
}

Result<void> World::wake(std::span<const BodyId> bodies) {
  Dynamics& dynamics = simulation_->state.dynamics;
  SKERRY_TRY(check_bodies(dynamics, bodies));
  for (const BodyId body : bodies) internal::wake(dynamics, body.index);
  return {};
}

Result<void> World::sleep(BodyId body) {
  SKERRY_TRY(check_body(simulation_->state.dynamics, body));
  return sleep({&body, 1});
}

Result<void> World::sleep(std::span<const BodyId> bodies) {
  const FloatMode float_mode;
  WorldState& state = simulation_->state;
  SKERRY_TRY(check_bodies(state.dynamics, bodies));
  // A component is what the body touches now, not what it touched before the latest edits.
  simulation_->scratch.bind(nullptr);
  absorb_edits(state, simulation_->scratch);
  for (const BodyId body : bodies) force_sleep(state.dynamics, body.index);
  return {};
}

}  // namespace skerry

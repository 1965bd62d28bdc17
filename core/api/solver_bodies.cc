// Solver's calls that concern bodies.

#include <skerry/solver.h>

#include "core/api/backend.h"
#include "core/backend/backend_edits.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/sleep.h"

namespace skerry {

using namespace internal;

namespace {

BodyState full_state(const BackendState& state, std::uint32_t body) {
  BodyState result = state_of(state.dynamics, body);
  result.user_data = state.user_data[body];
  return result;
}

}  // namespace

Result<BodyId> Solver::add_body(const SolverBodyDef& def) {
  const FloatMode float_mode;
  SKERRY_TRY(check_def(backend_->state.dynamics, def));
  return create_body(backend_->state, def);
}

Result<void> Solver::add_bodies(std::span<const SolverBodyDef> defs, std::span<BodyId> bodies) {
  const FloatMode float_mode;
  BackendState& state = backend_->state;
  const auto check = [&](const SolverBodyDef& def) { return check_def(state.dynamics, def); };
  SKERRY_TRY(check_new_bodies(state.dynamics, defs, bodies, check));
  for (std::size_t i = 0; i < defs.size(); ++i) bodies[i] = create_body(state, defs[i]);
  return {};
}

Result<void> Solver::remove_body(BodyId body) {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  destroy_body(backend_->state, body.index);
  return {};
}

std::vector<BodyId> Solver::bodies() const {
  return handles_oldest_first<BodyId>(backend_->state.dynamics.bodies);
}

Result<BodyState> Solver::body(BodyId body) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  return full_state(backend_->state, body.index);
}

Result<void> Solver::states(std::span<const BodyId> bodies, std::span<BodyState> states) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_same_size("states", states.size(), "bodies", bodies.size()));
  SKERRY_TRY(check_bodies(backend_->state.dynamics, bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i)
    states[i] = full_state(backend_->state, bodies[i].index);
  return {};
}

Result<void> Solver::poses(std::span<const BodyId> bodies, std::span<Pose> poses) const {
  const FloatMode float_mode;
  const Dynamics& dynamics = backend_->state.dynamics;
  SKERRY_TRY(check_same_size("poses", poses.size(), "bodies", bodies.size()));
  SKERRY_TRY(check_bodies(dynamics, bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i) poses[i] = pose_of(dynamics, bodies[i].index);
  return {};
}

Result<void> Solver::contacts(BodyId body, std::vector<Contact>& contacts) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  read_contacts(backend_->state.dynamics, body.index, contacts);
  return {};
}

Result<SolverBodyDef> Solver::body_def(BodyId body) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  return def_of(backend_->state, body.index);
}

Result<void> Solver::set_body_def(BodyId body, const SolverBodyDef& def) {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  return redefine_body(backend_->state, body.index, def);
}

Result<void> Solver::set_pose(BodyId body, const Pose& pose) {
  const FloatMode float_mode;
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  SKERRY_TRY(check_pose(pose));
  teleport_body(backend_->state, body.index, pose);
  return {};
}

Result<void> Solver::set_velocity(BodyId body, Vec3 linear, Vec3 angular) {
  const FloatMode float_mode;
  Dynamics& dynamics = backend_->state.dynamics;
  SKERRY_TRY(check_body(dynamics, body));
  SKERRY_TRY(check_velocity(dynamics.specs[body.index].type, {linear, angular}));
  internal::set_velocity(dynamics, body.index, {linear, angular});
  return {};
}

Result<void> Solver::set_type(BodyId body, BodyType type) {
  Result<SolverBodyDef> def = body_def(body);
  SKERRY_TRY(def);
  def.value().type = type;
  return set_body_def(body, def.value());
}

Result<void> Solver::apply_force(BodyId body, Vec3 force, std::optional<Vec3> point) {
  const FloatMode float_mode;
  return apply_load(backend_->state.dynamics, body, {.linear = force}, point);
}

Result<void> Solver::apply_torque(BodyId body, Vec3 torque) {
  const FloatMode float_mode;
  return apply_load(backend_->state.dynamics, body, {.angular = torque}, {});
}

Result<void> Solver::apply_impulse(BodyId body, Vec3 impulse, std::optional<Vec3> point) {
  const FloatMode float_mode;
  return internal::apply_impulse(backend_->state.dynamics, body, {.linear = impulse}, point);
}

Result<void> Solver::apply_angular_impulse(BodyId body, Vec3 impulse) {
  const FloatMode float_mode;
  return internal::apply_impulse(backend_->state.dynamics, body, {.angular = impulse}, {});
}

Result<void> Solver::wake(BodyId body) {
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  return wake({&body, 1});
}

Result<void> Solver::wake(std::span<const BodyId> bodies) {
  SKERRY_TRY(check_bodies(backend_->state.dynamics, bodies));
  for (const BodyId body : bodies) internal::wake(backend_->state.dynamics, body.index);
  return {};
}

Result<void> Solver::sleep(BodyId body) {
  SKERRY_TRY(check_body(backend_->state.dynamics, body));
  return sleep({&body, 1});
}

Result<void> Solver::sleep(std::span<const BodyId> bodies) {
  const FloatMode float_mode;
  SKERRY_TRY(check_bodies(backend_->state.dynamics, bodies));
  for (const BodyId body : bodies) force_sleep(backend_->state.dynamics, body.index);
  return {};
}

}  // namespace skerry

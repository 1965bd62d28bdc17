#include "core/backend/backend_edits.h"

#include "core/backend/keyed_pairs.h"
#include "core/base/check.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/sleep.h"
#include "core/math/rotation.h"

namespace skerry::internal {
namespace {

BodySpec spec_from(const SolverBodyDef& def) {
  MassProperties mass = def.mass;
  mass.principal_axes = unit_rotation(mass.principal_axes);
  return {.type = def.type,
          .lock = def.lock,
          .can_sleep = def.can_sleep,
          .mass = mass,
          .outer_radius = def.radius,
          .turning_radius = def.radius,
          .linear_damping = def.linear_damping,
          .angular_damping = def.angular_damping,
          .gravity_scale = def.gravity_scale,
          .sleep_when = def.sleep_when};
}

}  // namespace

Result<void> check_extent(const MassProperties& mass, float radius) {
  SKERRY_TRY(check_finite("mass.mass", mass.mass));
  SKERRY_TRY(check_finite("mass.moments", mass.moments));
  for (const float offset : {mass.center.x, mass.center.y, mass.center.z}) {
    SKERRY_TRY(check_range("mass.center", offset, -kMaxSize, kMaxSize));
  }
  SKERRY_TRY(check_rotation("mass.principal_axes", mass.principal_axes));
  return check_size("radius", radius);
}

Result<void> check_def(const Dynamics& dynamics, const SolverBodyDef& def) {
  SKERRY_TRY(check_extent(def.mass, def.radius));
  return check_new_body(dynamics, spec_from(def), {def.position, def.rotation},
                        {def.linear_velocity, def.angular_velocity}, def.asleep);
}

BodyId create_body(BackendState& state, const SolverBodyDef& def) {
  const std::uint32_t body =
      add_body(state.dynamics, spec_from(def), {def.position, unit_rotation(def.rotation)},
               {def.linear_velocity, def.angular_velocity},
               starts_asleep(state.dynamics, spec_from(def), def.asleep));
  reach(state.user_data, body) = def.user_data;
  return state.dynamics.id_of(body);
}

void destroy_body(BackendState& state, std::uint32_t body) {
  drop_pairs_of(state, body);
  remove_body(state.dynamics, body);
}

SolverBodyDef def_of(const BackendState& state, std::uint32_t body) {
  const Dynamics& dynamics = state.dynamics;
  const BodySpec& spec = dynamics.specs[body];
  const Pose pose = pose_of(dynamics, body);
  const Twist velocity = velocity_of(dynamics, body);
  return {.type = spec.type,
          .position = pose.position,
          .rotation = pose.rotation,
          .linear_velocity = velocity.linear,
          .angular_velocity = velocity.angular,
          .mass = spec.mass,
          .radius = spec.outer_radius,
          .linear_damping = spec.linear_damping,
          .angular_damping = spec.angular_damping,
          .gravity_scale = spec.gravity_scale,
          .lock = spec.lock,
          .can_sleep = spec.can_sleep,
          .asleep = dynamics.is_dynamic(body) && !dynamics.is_moving(body),
          .sleep_when = spec.sleep_when,
          .user_data = state.user_data[body]};
}

Result<void> redefine_body(BackendState& state, std::uint32_t body, const SolverBodyDef& def) {
  Dynamics& dynamics = state.dynamics;
  const SolverBodyDef old = def_of(state, body);
  SKERRY_TRY(check_extent(def.mass, def.radius));
  const BodySpec spec = spec_from(def);
  SKERRY_TRY(check_spec(spec));
  SKERRY_TRY(check_pose({def.position, def.rotation}));
  // A velocity that is left as it was just stops when the body is made static.
  const Twist velocity{def.linear_velocity, def.angular_velocity};
  if (velocity.linear != old.linear_velocity || velocity.angular != old.angular_velocity) {
    SKERRY_TRY(check_velocity(def.type, velocity));
  }

  // Manifolds are measured from centres of mass.
  if (def.type != old.type || def.mass.center != old.mass.center) drop_pairs_of(state, body);
  set_spec(dynamics, body, spec, {old.position, old.rotation});
  if (def.position != old.position || def.rotation != old.rotation) {
    teleport_body(state, body, {def.position, def.rotation});
  }
  set_velocity(dynamics, body, velocity);
  state.user_data[body] = def.user_data;
  if (def.asleep && !old.asleep) force_sleep(dynamics, body);
  if (!def.asleep && old.asleep) wake(dynamics, body);
  return {};
}

void teleport_body(BackendState& state, std::uint32_t body, Pose pose) {
  pose.rotation = unit_rotation(pose.rotation);
  Dynamics& dynamics = state.dynamics;
  if (is_same_pose(pose, pose_of(dynamics, body))) return;
  // Only the centre of mass is kept, so the position that was last given may read back rounded.
  const simd::PoseRecord& now = dynamics.poses[body];
  const Vec3 center = to_world(pose, dynamics.specs[body].mass.center);
  if (is_same_pose({center, pose.rotation}, {now.center, now.rotation})) return;
  set_pose(dynamics, body, pose);
}

void mute_joined(BackendState& state, std::uint32_t joint) {
  const auto [a, b] = ends_of_joint(state.dynamics, joint);
  const std::uint32_t pair = find_pair_of(state.dynamics, a, b);
  if (pair != kNone && !can_push(state.dynamics, a, b)) drop_pair(state, pair);
}

}  // namespace skerry::internal

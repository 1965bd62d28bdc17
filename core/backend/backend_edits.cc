#include "core/backend/backend_edits.h"

#include "core/backend/keyed_pairs.h"
#include "core/base/check.h"
#include "core/math/rotation.h"
#include "core/schema/check_fields.h"

namespace skerry::internal::backend {

Result<BodySpec> spec_from(const SolverBodyDef& def, const Settings& /*settings*/) {
  SKERRY_TRY(schema::check_fields(def));
  BodySpec spec = dynamics::copy_spec(def);
  spec.mass = def.mass;
  spec.mass.principal_axes = unit_rotation(def.mass.principal_axes);
  spec.outer_radius = def.radius;
  spec.turning_radius = def.radius;
  SKERRY_TRY(check_mass(spec));
  return spec;
}

void destroy_body(BackendState& state, std::uint32_t body) {
  drop_pairs_of(state, body);
  state.dynamics.remove_body(body);
}

void redefine_body(BackendState& state, std::uint32_t body, const SolverBodyDef& old,
                   const SolverBodyDef& def, const BodySpec& spec) {
  // Manifolds are measured from centres of mass.
  if (def.type != old.type || def.mass.center != old.mass.center) drop_pairs_of(state, body);
  state.dynamics.set_spec(body, spec, {old.position, old.rotation});
  if (def.position != old.position || def.rotation != old.rotation) {
    teleport_body(state, body, {def.position, def.rotation});
  }
}

void teleport_body(BackendState& state, std::uint32_t body, Pose pose) {
  pose.rotation = unit_rotation(pose.rotation);
  Dynamics& dynamics = state.dynamics;
  if (is_same_pose(pose, dynamics.pose(body))) return;
  // Only the centre of mass is kept, so the position that was last given may read back rounded.
  const simd::PoseRecord& now = dynamics.center_pose(body);
  const Vec3 center = to_world(pose, dynamics.spec(body).mass.center);
  if (is_same_pose({center, pose.rotation}, {now.center, now.rotation})) return;
  dynamics.set_pose(body, pose);
}

void describe_body(const BackendState& state, std::uint32_t body, SolverBodyDef& def) {
  def.mass = state.dynamics.spec(body).mass;
  def.radius = state.dynamics.spec(body).outer_radius;
}

void refilter_pair(BackendState& state, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t pair = state.dynamics.find_pair(a, b);
  if (pair != kNone && !can_push(state.dynamics, a, b)) drop_pair(state, pair);
}

Result<void> shift_origin(BackendState& state, Vec3 origin) {
  SKERRY_TRY(state.dynamics.check_origin(origin));
  if (origin != Vec3{}) state.dynamics.shift_origin(origin);
  return {};
}

}  // namespace skerry::internal::backend

#include "core/world/continuous_statics.h"

#include <optional>
#include <tuple>

#include "core/cast/center_guard.h"
#include "core/cast/time_of_impact.h"
#include "core/solver/bodies.h"
#include "core/solver/joints.h"

namespace skerry::internal {
namespace {

constexpr int kMaxCorrections = 3;  // One for each wall of a corner.

// Calls visit(other), which returns the time beyond which nothing more is wanted.
template <class Visit>
void visit_statics_along(const WorldState& state, std::uint32_t body, const Sweep& sweep,
                         const Visit& visit) {
  state.broad_phase.cast(
      sweep.moving_box(), sweep.travel(),
      [&](std::uint32_t other) { return is_blocked_by(state, body, other) ? visit(other) : 1.0f; },
      BroadPhase::Among::kStatic);
}

// The longest that any static body calls for. Of equal ones, the older body's.
Vec3 longest_correction(const WorldState& state, std::uint32_t body, const Sweep& sweep) {
  Vec3 longest;
  std::uint64_t longest_age = 0;
  visit_statics_along(state, body, sweep, [&](std::uint32_t other) {
    const Vec3 correction = center_correction(sweep, state.placements[other].placed);
    const std::uint64_t age = state.dynamics.bodies[other].age;
    if (std::tuple(length_squared(correction), longest_age) >
        std::tuple(length_squared(longest), age)) {
      longest = correction;
      longest_age = age;
    }
    return 1.0f;
  });
  return longest;
}

Pose keep_center_outside(const WorldState& state, std::uint32_t body, const Pose& from, Pose to) {
  const ShapeData& shape = *state.placements[body].placed.shape;
  const float negligible = 0.01f * shape.inner_radius;
  for (int round = 0; round <= kMaxCorrections; ++round) {
    const Vec3 correction = longest_correction(state, body, {shape, from, to});
    if (length(correction) <= negligible) return to;
    to.position += along_free_axes(state.dynamics.specs[body].lock, correction);
  }
  return from;  // It is being driven into a wedge.
}

StaticStop sweep_leg(const WorldState& state, std::uint32_t body, const Pose& from,
                     const Pose& to) {
  const Sweep sweep(*state.placements[body].placed.shape, from, to);
  float time = 1;
  bool is_near = false;
  visit_statics_along(state, body, sweep, [&](std::uint32_t other) {
    const auto& [shape, pose] = state.placements[other].placed;
    const float length_unit = state.dynamics.settings.length_unit;
    time = time_of_impact(sweep, {*shape, pose, pose}, length_unit, time).value_or(time);
    is_near = true;
    return time;
  });
  return {is_near ? keep_center_outside(state, body, from, sweep.at(time)) : to, time};
}

// Two poses do not say which way round a body turned, but a long turn that goes squarely against
// its spin must have been the longer one. Returns the pose half way through that.
std::optional<Pose> midway_the_long_way(const WorldState& state, std::uint32_t body,
                                        const Pose& from, const Pose& to) {
  const Quat turn = to.rotation * conjugate(from.rotation);
  const ShapeData& shape = *state.placements[body].placed.shape;
  constexpr float kLongTurn = 0.92f;  // The cosine of half of about 45 degrees.
  if (std::abs(turn.w) > kLongTurn || shape.turning_radius == 0) return {};
  const float sign = turn.w < 0 ? -1.0f : 1.0f;
  const Vec3 axis = sign * vector_part(turn);
  const Vec3 spin = velocity_of(state.dynamics, body).angular;
  if (dot(axis, spin) >= -0.7f * length(axis) * length(spin)) return {};
  const Quat rotation =
      normalized(Quat{-axis.x, -axis.y, -axis.z, 1 - sign * turn.w}) * from.rotation;
  const Vec3 center =
      lerp(to_world(from, shape.mass.center), to_world(to, shape.mass.center), 0.5f);
  return Pose{center - rotate(rotation, shape.mass.center), rotation};
}

}  // namespace

bool is_blocked_by(const WorldState& state, std::uint32_t body, std::uint32_t other) {
  const Fixture& fixture = state.fixtures[other];
  return other != body && !fixture.sensor &&
         filters_agree(state.fixtures[body].filter, fixture.filter) &&
         !joint_forbids_contact(state.dynamics, body, other);
}

StaticStop stop_at_statics(const WorldState& state, std::uint32_t body, const Pose& from,
                           const Pose& to) {
  const std::optional<Pose> midway = midway_the_long_way(state, body, from, to);
  if (!midway) return sweep_leg(state, body, from, to);
  const StaticStop first = sweep_leg(state, body, from, *midway);
  if (first.time < 1) return {first.pose, 0.5f * first.time};
  const StaticStop second = sweep_leg(state, body, first.pose, to);
  return {second.pose, 0.5f + 0.5f * second.time};
}

}  // namespace skerry::internal

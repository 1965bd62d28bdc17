#include "core/world/origin.h"

#include <cstdint>
#include <limits>
#include <span>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/math/float4.h"
#include "core/world/proxies.h"

namespace skerry::internal::world {
namespace {

// Bounds reach half a margin past their shape. Rounding may use up this share of the margin.
constexpr float kDriftShare = 0.125f;

Float4 lanes_of(Vec3 v) { return Float4{v.x, v.y, v.z, 0}; }

// By how much `to` misses from - origin (Knuth's two-sum, in the form for a difference).
Float4 error_of(Float4 from, Float4 origin, Float4 to) {
  const Float4 rounded = from - origin;
  const Float4 taken = from - rounded;
  return (to - rounded) - ((from - (rounded + taken)) + (taken - origin));
}

// How far a body's centre and the sides of its bounds will have moved against each other.
float drift_of(Vec3 from, Vec3 to, const Bounds& bounds, Float4 origin) {
  const Float4 own = error_of(lanes_of(from), origin, lanes_of(to));
  const auto against = [&](Vec3 corner) {
    return abs(error_of(lanes_of(corner), origin, lanes_of(corner) - origin) - own);
  };
  const Float4 drift = max(against(bounds.min), against(bounds.max));
  return max(max(drift[0], drift[1]), drift[2]);
}

// Returns whether some body has no slack left.
bool shift_proxies(WorldState& state, Vec3 origin) {
  const Dynamics& dynamics = state.dynamics;
  const std::span<Proxy> proxies = state.proxies.edit_all();
  bool is_short = false;
  for (std::uint32_t body = 1; body < proxies.size(); ++body) {
    Proxy& proxy = proxies[body];
    if (proxy.placed.shape == nullptr) continue;
    Pose& pose = proxy.placed.pose;
    const Vec3 center = dynamics.center_pose(body).center;
    float drift =
        drift_of(proxy.center, center, state.space.broad_phase.bounds(body), lanes_of(origin));
    if (pose.position == proxy.center && dynamics.spec(body).mass.center == Vec3{}) {
      pose.position = center;
    } else {
      const Vec3 arm = pose.position - proxy.center;
      pose.position = dynamics.pose(body).position;
      drift += largest(abs(pose.position - center - arm));
    }
    proxy.center = center;
    proxy.slack -= drift;
    is_short |=
        proxy.slack < 0 && proxy.slack < -kDriftShare * margin_for(dynamics.tolerance(body, body));
    if (state.starts[body].moved_in == step_number(state))
      state.starts.edit(body).pose.position -= origin;
  }
  return is_short;
}

// New bounds are found at the next step, as an edit's are, but wake nothing.
void renew_drifted_bounds(WorldState& state) {
  for (std::uint32_t body = 1; body < state.proxies.size(); ++body) {
    const Proxy& proxy = state.proxies[body];
    if (proxy.slack >= 0 || proxy.placed.shape == nullptr) continue;
    const float allowance = kDriftShare * margin_for(state.dynamics.tolerance(body, body));
    if (proxy.slack >= -allowance) continue;
    // Far out, new bounds would be no better than the spacing of floats.
    const float spacing = 2 * std::numeric_limits<float>::epsilon() * largest(abs(proxy.center));
    if (measure_slack(state, body) < -max(allowance, spacing)) update_bounds(state, body);
  }
}

// A character's places are kept relative to its body and its ground meanwhile, since those lose
// nothing to rounding. A ground that is gone counts as lying at `lost_ground`.
void add_to_characters(WorldState& state, float sign, Vec3 lost_ground) {
  for (Character& character : state.characters.edit_all()) {
    const Vec3 own = sign * state.proxies[character.body].placed.pose.position;
    character.pose.position += own;
    const BodyId ground = character.report.ground;
    if (ground == BodyId{}) continue;
    character.report.ground_point += own;
    const bool is_live =
        state.dynamics.is_live(ground.index) && state.dynamics.id_of(ground.index) == ground;
    character.ground_pose.position +=
        sign * (is_live ? state.proxies[ground.index].placed.pose.position : lost_ground);
  }
}

}  // namespace

Result<void> shift_origin(WorldState& state, Vec3 origin) {
  SKERRY_TRY(state.dynamics.check_origin(origin));
  for (const Character& character : state.characters.items()) {
    if (check_coordinates("", character.pose.position - origin)) continue;
    return invalid("origin",
                   "would leave a character more than " + to_text(kMaxCoordinate) + " from it");
  }
  if (origin == Vec3{}) return {};
  add_to_characters(state, -1, origin);
  state.dynamics.shift_origin(origin);
  const bool is_short = shift_proxies(state, origin);
  state.space.broad_phase.shift_origin(origin);
  if (is_short) renew_drifted_bounds(state);
  add_to_characters(state, 1, {});
  return {};
}

}  // namespace skerry::internal::world

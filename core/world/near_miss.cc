#include "core/world/near_miss.h"

#include "core/collision/cast/cast.h"
#include "core/math/vector.h"

namespace skerry::internal::world {
namespace {

// In seconds: the longest usual step. A plane that is not reached so soon deflects nothing.
constexpr float kHorizon = 1.0f / 30;
// In m/s. A slower pair's path is bent too much by gravity, in that time, to be foreseen.
constexpr float kMinSpeed = 1;
// The path is taken to be straight only if turning moves the surfaces at under this fraction of the
// speed.
constexpr float kMaxTurningFraction = 0.25f;

}  // namespace

bool is_near_miss(const WorldState& state, const Scratch& scratch, std::uint32_t a, std::uint32_t b,
                  std::span<const Manifold> manifolds) {
  for (const Manifold& manifold : manifolds) {
    // Three points span a face, which lies squarely ahead.
    if (manifold.point_count > 2) return false;
    for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
      if (manifold.points[i].separation <= 0) return false;
    }
  }
  const Dynamics& dynamics = state.dynamics;
  const float unit = dynamics.settings().length_unit;
  // This spares most pairs of a pile the fetching of their velocities.
  if (scratch.travel_time > 0) {
    const Vec3 mean = (scratch.travels[b] - scratch.travels[a]) / scratch.travel_time;
    if (length_squared(mean) < square(kMinSpeed * unit)) return false;
  }
  const dynamics::Twist of_a = dynamics.velocity(a);
  const dynamics::Twist of_b = dynamics.velocity(b);
  const Vec3 velocity = of_b.linear - of_a.linear;
  const float speed = length(velocity);
  if (speed < kMinSpeed * unit) return false;
  const float turning = dynamics.center_pose(a).turning_radius * length(of_a.angular) +
                        dynamics.center_pose(b).turning_radius * length(of_b.angular);
  if (turning > kMaxTurningFraction * speed) return false;

  bool reaches_a_plane = false;
  for (const Manifold& manifold : manifolds) {
    const float closing = -dot(manifold.normal, velocity);
    for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
      reaches_a_plane |= closing * kHorizon > manifold.points[i].separation;
    }
  }
  return reaches_a_plane &&
         !cast_shape(state.proxies[b].placed, kHorizon * velocity, state.proxies[a].placed);
}

}  // namespace skerry::internal::world

#include "core/world/overlaps.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/base/tolerances.h"
#include "core/math/vector.h"
#include "core/world/continuous_statics.h"

namespace skerry::internal::world {
namespace {

// In tolerances: the side of the cube in which the bodies are taken to lie.
constexpr float kScatter = 0.2f;

// The nth point of a sequence that fills the unit cube evenly (Roberts, "The Unreasonable
// Effectiveness of Quasirandom Sequences", 2018), where n counts the older bodies at the same
// place.
Vec3 scattered_place(const WorldState& state, std::uint32_t body) {
  const Dynamics& dynamics = state.dynamics;
  float older = 0;
  for (const Adjacency::Link link : dynamics.pairs_of(body)) {
    if (state.proxies[link.other].center == state.proxies[body].center &&
        dynamics.creation_index(link.other) < dynamics.creation_index(body)) {
      ++older;
    }
  }
  const Vec3 point = older * Vec3{0.8191725f, 0.6710436f, 0.5497005f};
  return point - Vec3{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
}

// In tolerances. A shorter vector gives no direction.
constexpr float kLeastWay = 1e-6f;
// Normals that are more than 105° apart oppose each other.
constexpr float kOpposingCosine = -0.25f;

float least_separation(const Manifold& manifold) {
  return std::ranges::min(std::span(manifold.points).first(manifold.point_count), {},
                          &ManifoldPoint::separation)
      .separation;
}

}  // namespace

Vec3 tie_breaking_shift(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  const Vec3 way = scattered_place(state, b) - scattered_place(state, a);
  return kScatter * state.dynamics.tolerance(a, b) *
         along_free_axes(state.dynamics.spec(b).lock, way);
}

void untangle(const WorldState& state, std::uint32_t a, std::uint32_t b,
              std::vector<Manifold>& manifolds) {
  const float slop = state.dynamics.tolerance(a, b);
  const auto is_fought = [&](const Manifold& deep) {
    return least_separation(deep) < -margin_for(slop) &&
           std::ranges::any_of(
               manifolds,
               [&](const Manifold& other) {
                 return dot(other.normal, deep.normal) < kOpposingCosine &&
                        least_separation(other) < slop;
               });
  };
  if (std::ranges::none_of(manifolds, is_fought)) return;

  const Manifold deepest = std::ranges::min(manifolds, {}, least_separation);
  const Proxy& second = state.proxies[b];
  const Vec3 apart = second.center - state.proxies[a].center;
  const Vec3 way = apart == Vec3{} ? tie_breaking_shift(state, a, b) : apart;
  Manifold& only = manifolds[0];
  only = {.normal = length(way) > kLeastWay * slop ? normalized(way) : deepest.normal,
          .id = deepest.id,
          .point_count = 1,
          .parts = deepest.parts};
  only.points[0] = {.offset = second.center - second.placed.pose.position - 0.5f * apart,
                    .separation = least_separation(deepest)};
  manifolds.resize(1);
}

}  // namespace skerry::internal::world

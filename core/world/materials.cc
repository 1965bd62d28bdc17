#include "core/world/materials.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/base/tolerances.h"
#include "core/collision/cast/parts.h"
#include "core/collision/shapes/part_materials.h"
#include "core/math/rotation.h"
#include "core/world/shape_views.h"

namespace skerry::internal::world {
namespace {

// A one-way body bears a contact whose normal is within 60° of its solid side.
constexpr float kOneWayCosine = 0.5f;
// In slops: how far in something may be, and still count as having arrived from that side.
constexpr float kOneWayDepth = 2;

// `normal` points out of the platform, and `travel` is the other body's.
bool lets_through(const WorldState& state, std::uint32_t platform, const Manifold& manifold,
                  Vec3 normal, Vec3 travel, bool was_held) {
  const std::optional<Vec3>& one_way = state.colliders[platform].one_way;
  if (!one_way) return false;
  const Vec3 side = rotate(state.proxies[platform].placed.pose.rotation, normalized(*one_way));
  if (dot(normal, side) < kOneWayCosine) return true;
  const float deepest =
      kOneWayDepth * kSlop * state.dynamics.settings().length_unit + max(-dot(normal, travel), 0);
  return !was_held && std::ranges::any_of(
                          std::span(manifold.points).first(manifold.point_count),
                          [&](const ManifoldPoint& point) { return point.separation < -deepest; });
}

}  // namespace

float mix(Mixing rule, float a, float b) {
  switch (rule) {
    case Mixing::kGeometricMean:
      return std::sqrt(a * b);
    case Mixing::kMean:
      return 0.5f * (a + b);
    case Mixing::kMinimum:
      return min(a, b);
    case Mixing::kMaximum:
      return max(a, b);
    case Mixing::kProduct:
      break;
  }
  return min(a * b, schema::kFrictions.high);
}

Material material_of(const WorldState& state, std::uint32_t body, std::uint32_t part) {
  const Collider& collider = state.colliders[body];
  if (const Material* own = collision::own_material(ShapeAccess::data(collider.shape), part))
    return *own;
  return {collider.friction, collider.restitution, collider.rolling_resistance,
          collider.surface_velocity, collider.material_id};
}

dynamics::SurfaceMaterial material_between(const WorldState& state, std::uint32_t a,
                                           std::uint32_t b, Parts parts) {
  const Material first = material_of(state, a, parts.a);
  const Material second = material_of(state, b, parts.b);
  const Settings& settings = state.dynamics.settings();
  const PairRule rule = state.rules.find(a, b);
  const Vec3 belts = rotate(state.proxies[a].placed.pose.rotation, first.surface_velocity) -
                     rotate(state.proxies[b].placed.pose.rotation, second.surface_velocity);
  return {
      {rule.friction.value_or(mix(settings.friction_mixing, first.friction, second.friction)),
       rule.restitution.value_or(
           mix(settings.restitution_mixing, first.restitution, second.restitution))},
      rule.rolling_resistance.value_or(max(first.rolling_resistance, second.rolling_resistance)),
      rule.surface_velocity.value_or(belts)};
}

bool is_above(const WorldState& state, const collision::PlacedShape& shape, std::uint32_t platform,
              const Pose& platform_pose) {
  if (collision::is_surface(shape.shape->type)) return true;
  const Vec3 side = normalized(state.colliders[platform].one_way.value_or(Vec3{0, 1, 0}));
  const float top =
      collision::support_extent(collision::convex_of(*state.proxies[platform].placed.shape), side);
  const float least = top - kOneWayDepth * kSlop * state.dynamics.settings().length_unit;
  const Pose local = to_local(platform_pose, shape.pose);
  bool is_clear = true;
  collision::visit_all_parts(*shape.shape, [&](const collision::Part& part) {
    is_clear &= -collision::support_extent(part.convex, to_world(local, part.pose), -side) >= least;
  });
  return is_clear;
}

void drop_forbidden(const WorldState& state, std::uint32_t pair, Vec3 travel,
                    std::vector<Manifold>& manifolds) {
  const auto [a, b] = state.dynamics.ends_of_pair(pair);
  const bool was_held = state.dynamics.has_contacts(pair);
  std::erase_if(manifolds, [&](const Manifold& manifold) {
    return !filters_agree(filter_of_part(state, a, manifold.parts.a),
                          filter_of_part(state, b, manifold.parts.b)) ||
           lets_through(state, a, manifold, manifold.normal, travel, was_held) ||
           lets_through(state, b, manifold, -manifold.normal, -travel, was_held);
  });
}

void name_hit_materials(WorldState& state) {
  for (ContactHit& hit : state.dynamics.hits()) {
    hit.material_a = material_of(state, hit.a.index, hit.part_a).id;
    hit.material_b = material_of(state, hit.b.index, hit.part_b).id;
  }
}

}  // namespace skerry::internal::world

#include "core/world/nearness.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>

#include "core/base/float_mode.h"
#include "core/base/tolerances.h"
#include "core/collision/cast/parts.h"
#include "core/collision/distance/distance.h"
#include "core/collision/narrowphase/collide.h"
#include "core/world/query_input.h"

namespace skerry::internal::world {
namespace {

// The search for a closest point starts within this range, in metres, and widens it by the factor.
constexpr float kFirstRange = 0.5f;
constexpr float kRangeGrowth = 2;

// Visits the parts of a surface or a compound, the nearer branches first. `visit` returns the
// distance beyond which nothing is wanted.
template <class Visit>
void visit_parts_near(const ShapeData& shape, Vec3 point, float range, const Visit& visit) {
  struct Branch {
    float distance;
    std::int32_t child;
  };
  if (shape.height_field) {
    return shape.height_field->visit_near(
        point, range, [&](std::uint32_t index, const collision::TriangleCorners& corners) {
          return visit_triangle(collision::TriangleSource(shape), index, corners, visit);
        });
  }
  const collision::Bvh& bvh = shape.mesh ? shape.mesh->bvh : shape.compound->bvh;
  std::array<Branch, 3 * collision::kMaxBvhDepth + 1> stack;
  stack[0] = {0, 0};
  for (auto top = stack.begin() + 1; top != stack.begin();) {
    const auto [distance, child] = *--top;
    if (distance > max(range, 0)) continue;
    if (child < 0) {
      const auto part = static_cast<std::uint32_t>(~child);
      if (collision::is_shown(shape, part)) range = collision::visit_part(shape, part, visit);
      continue;
    }
    const collision::BvhNode& node = bvh.nodes[child];
    const auto first = top;
    for (int lane = 0; lane < 4; ++lane) {
      if (node.children[lane] == 0) continue;
      const Vec3 low{node.min[0][lane], node.min[1][lane], node.min[2][lane]};
      const Vec3 high{node.max[0][lane], node.max[1][lane], node.max[2][lane]};
      *top++ = {length(max(max(low - point, point - high), Vec3{})), node.children[lane]};
    }
    std::ranges::sort(first, top, {},
                      [](Branch branch) { return std::pair(-branch.distance, branch.child); });
  }
}

}  // namespace

std::optional<ClosestPoint> closest_point_on(const collision::PlacedShape& target, Vec3 point,
                                             float max_distance) {
  const Vec3 local = to_local(target.pose, point);
  std::optional<ClosestPoint> best;
  const auto measure = [&](const collision::Part& part) {
    collision::DistanceCache cache;
    const Pose probe{to_local(part.pose, local)};
    collision::Separation found = part.solid != nullptr
                                      ? signed_distance(part.convex, {}, probe, cache)
                                      : distance(part.convex, {}, probe, cache);
    if (part.solid == nullptr && found.distance <= 0) found = {0, part.front, local};
    if (found.distance <= max_distance &&
        (!best || std::pair(found.distance, part.index) < std::pair(best->distance, best->part))) {
      const Pose frame = to_world(target.pose, part.pose);
      best = {{},
              to_world(frame, found.point_a),
              rotate(frame.rotation, found.normal),
              found.distance,
              part.index};
    }
    return best ? best->distance : max_distance;
  };
  if (collision::is_convex(target.shape->type)) {
    collision::visit_part(*target.shape, 0, measure);
  } else {
    visit_parts_near(*target.shape, local, max_distance, measure);
  }
  return best;
}

Result<ClosestPoint> closest_point(const WorldState& state, Vec3 point, float max_distance,
                                   const QueryFilter& filter) {
  const FloatMode float_mode;
  SKERRY_TRY(check_coordinates("point", point));
  SKERRY_TRY(check_range("max_distance", max_distance, 0, kMaxCoordinate));
  SKERRY_TRY(check_filter(state, filter));
  const auto rank = [&](const ClosestPoint& found) {
    return std::pair(found.distance, state.dynamics.creation_index(found.body.index));
  };
  ClosestPoint best;
  for (float range = kFirstRange * state.dynamics.settings().length_unit;; range *= kRangeGrowth) {
    range = min(range, max_distance);
    state.space.broad_phase.query(
        inflate({point, point}, range), collision::BroadPhase::Among::kAll,
        [&](std::uint32_t body) {
          visit_admitted(state, body, filter, [&](const collision::PlacedShape& shape) {
            std::optional<ClosestPoint> found = closest_point_on(shape, point, range);
            if (!found) return;
            found->body = state.dynamics.id_of(body);
            if (!best || rank(*found) < rank(best)) best = *found;
          });
        });
    if (best || range == max_distance) return best;
  }
}

Result<void> collide(const WorldState& state, const Shape& shape, const Pose& pose, float margin,
                     std::vector<ShapeContact>& contacts, const QueryFilter& filter) {
  const FloatMode float_mode;
  SKERRY_TRY(check_probe(shape, pose));
  SKERRY_TRY(check_range("margin", margin, 0, kMaxSize));
  SKERRY_TRY(check_filter(state, filter));
  const collision::PlacedShape probe = place_probe(shape, pose);
  const float slop = min(kSlop * state.dynamics.settings().length_unit,
                         kToleranceShare * probe.shape->outer_radius);
  const collision::CollideSettings settings{
      .margin = max(margin, margin_for(slop)), .slop = slop, .keeps_parts_apart = true};
  const auto narrow_phase = std::make_unique<collision::NarrowPhase>();
  std::vector<Manifold> manifolds;
  const auto collide_with = [&](std::uint32_t body, const collision::PlacedShape& target) {
    const auto neighbours = [&](const Bounds& bounds,
                                FunctionRef<void(const collision::PlacedShape&)> visit) {
      state.space.broad_phase.query(bounds, collision::BroadPhase::Among::kStatic,
                                    [&](std::uint32_t other) {
                                      if (other != body && !state.colliders[other].sensor)
                                        visit_admitted(state, other, filter, visit);
                                    });
    };
    const bool is_ground =
        state.dynamics.spec(body).type == BodyType::kStatic && !state.colliders[body].sensor;
    collision::PairCache cache;
    narrow_phase->collide(
        target, probe, settings,
        is_ground ? collision::NeighbourSearch(neighbours) : collision::NeighbourSearch(), cache,
        manifolds);
    for (const Manifold& manifold : manifolds) {
      for (const ManifoldPoint& point : std::span(manifold.points).first(manifold.point_count)) {
        if (point.separation > margin) continue;
        contacts.push_back({state.dynamics.id_of(body),
                            probe.pose.position + collision::on_ground(point, manifold.normal),
                            manifold.normal, 0 - point.separation, manifold.parts.a,
                            manifold.parts.b});
      }
    }
  };
  contacts.clear();
  state.space.broad_phase.query(
      inflate(world_bounds(probe), margin), collision::BroadPhase::Among::kAll,
      [&](std::uint32_t body) {
        visit_admitted(state, body, filter,
                       [&](const collision::PlacedShape& target) { collide_with(body, target); });
      });
  std::ranges::stable_sort(contacts, {}, [&](const ShapeContact& contact) {
    return std::pair(-contact.depth, state.dynamics.creation_index(contact.body.index));
  });
  return {};
}

}  // namespace skerry::internal::world

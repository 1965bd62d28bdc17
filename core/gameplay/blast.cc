#include "core/gameplay/blast.h"

#include <cmath>
#include <utility>
#include <vector>

#include "core/collision/cast/parts.h"
#include "core/collision/shapes/tessellation.h"
#include "core/schema/check_fields.h"
#include "core/schema/game_fields.h"
#include "core/world/nearness.h"
#include "core/world/query_input.h"

namespace skerry::internal::gameplay {
namespace {

using dynamics::Twist;
using world::WorldState;

// The area of a convex shape's shadow along a unit direction in its own frame.
float shadow_of(const ShapeData& shape, Vec3 direction) {
  const float side = 4 * shape.radius * shape.half_height * length({direction.x, 0, direction.z});
  if (collision::is_swept_sphere(shape.type)) return kPi * square(shape.radius) + side;
  if (shape.type == ShapeType::kCylinder)
    return kPi * square(shape.radius) * std::abs(direction.y) + side;
  float area = 0;
  collision::visit_facets(shape, [&](Vec3 a, Vec3 b, Vec3 c) {
    area += 0.5f * max(dot(cross(b - a, c - a), direction), 0);
  });
  return area;
}

// Each part is pushed straight away from the centre, through its own middle, by as much as is left
// of the blast at its nearest point. The impulse is about the body's centre of mass.
Twist impulse_on(const collision::PlacedShape& placed, Vec3 center, const Blast& blast) {
  Twist impulse;
  collision::visit_all_parts(*placed.shape, [&](const collision::Part& part) {
    const Pose pose = to_world(placed.pose, part.pose);
    const std::optional<ClosestPoint> nearest =
        world::closest_point_on({part.solid, pose}, blast.center, blast.radius);
    const Vec3 middle = to_world(pose, part.solid->mass.center);
    const Vec3 away = middle - blast.center;
    if (!nearest || length(away) < kMinSize) return;
    const Vec3 direction = normalized(away);
    const float strength = blast.impulse_per_area * (1 - max(nearest->distance, 0) / blast.radius);
    const Vec3 push =
        strength * shadow_of(*part.solid, unrotate(pose.rotation, direction)) * direction;
    impulse = {impulse.linear + push, impulse.angular + cross(middle - center, push)};
  });
  return impulse;
}

}  // namespace

Result<void> apply_blast(WorldState& state, const Blast& blast, const QueryFilter& filter) {
  SKERRY_TRY(schema::check_fields(blast));
  SKERRY_TRY(check_filter(state, filter));
  dynamics::Dynamics& dynamics = state.dynamics;
  std::vector<std::pair<BodyId, Twist>> impulses;
  state.space.broad_phase.query(
      inflate({blast.center, blast.center}, blast.radius), collision::BroadPhase::Among::kMoving,
      [&](std::uint32_t body) {
        if (!dynamics.is_dynamic(body)) return;
        visit_admitted(state, body, filter, [&](const collision::PlacedShape& placed) {
          impulses.emplace_back(dynamics.id_of(body),
                                impulse_on(placed, state.proxies[body].center, blast));
        });
      });
  for (const auto& [body, impulse] : impulses) {
    const Twist now = dynamics.velocity(body.index);
    const Twist gain = dynamics.response(body.index, impulse);
    constexpr float kFastest = 0.5f * kMaxCoordinate;
    if (!check_coordinates("", now.linear + gain.linear, kFastest) ||
        !check_coordinates("", now.angular + gain.angular, kFastest)) {
      return invalid("impulse_per_area",
                     "is too large: a body's velocity would leave the range of the numbers");
    }
  }
  for (const auto& [body, impulse] : impulses) dynamics.apply_impulse(body, impulse, {}).value();
  return {};
}

}  // namespace skerry::internal::gameplay

#include "core/collision/narrowphase/touch.h"

#include <cmath>
#include <tuple>

#include "core/collision/distance/convex.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {

Burial burial(const Touch& touch, const Touch& cover, float tolerance) {
  if (is_same_direction(touch.normal, cover.normal)) return Burial::kExposed;
  const float cover_top = cover.height + tolerance;
  const bool flush = touch.reach(cover.normal) <= cover_top;
  if (!flush && !lie_behind(touch.points, touch.normal, cover.normal, cover_top)) {
    return Burial::kExposed;
  }
  // A piece stands out from a plane by its width times the angle between the normals, so the
  // tolerance shrinks with that angle.
  const float least_rise = tolerance * min(length(touch.normal - cover.normal), 1);
  if (cover.reach(touch.normal) <= touch.height + least_rise) return Burial::kExposed;
  return flush ? Burial::kFlush : Burial::kInCorner;
}

void Cover::offer(const Touch& touch, const Touch& cover, float tolerance) {
  const auto rank = [](const Cover& c) {
    return std::tuple(c.burial, -c.separation, c.normal.x, c.normal.y, c.normal.z);
  };
  is_continued |= is_same_direction(touch.normal, cover.normal) &&
                  std::abs(touch.height - cover.height) <= tolerance;
  // Adding zero turns -0 into +0, so that occluders of equal rank have equal bits.
  const Cover offered{collision::burial(touch, cover, tolerance), cover.normal + Vec3{},
                      cover.separation + 0.0f, is_continued};
  if (offered.burial != Burial::kExposed && rank(offered) > rank(*this)) *this = offered;
}

Bounds cover_bounds(std::span<const ManifoldPoint> points, const Mat3& to_world,
                    const PlacedShape& body, const CollideSettings& settings) {
  Bounds around = kEmptyBounds;
  for (const ManifoldPoint& point : points) {
    around = merge(around, body.pose.position + rotate(to_world, point.offset));
  }
  // A ball of radius r is within m of a plane out to sqrt(2 r m) from its lowest point. Here m is
  // twice the margin.
  const float spread = std::sqrt(4 * settings.margin * body.shape->outer_radius);
  const Bounds near_points = inflate(around, spread + settings.margin);
  const Bounds near_body = inflate(world_bounds(body), 2 * settings.margin);
  return {max(near_points.min, near_body.min), min(near_points.max, near_body.max)};
}

// A normal more than 18° from a cylinder's axis picks out one line of its side. A nearer one meets
// the cap.
constexpr float kSideSineSquared = 0.1f;

ManifoldPoint redirect(const ManifoldPoint& point, Vec3 normal, const ShapeData& body,
                       Quat rotation, Vec3 new_normal, float new_height) {
  Vec3 on_body = point.offset + (0.5f * point.separation) * normal +
                 convex_of(body).radius * (normal - new_normal);
  if (body.type == ShapeType::kCylinder) {
    const Vec3 axis = to_matrix(rotation).y;
    const Vec3 across = new_normal - dot(new_normal, axis) * axis;
    if (length_squared(across) > kSideSineSquared) {
      on_body = dot(on_body, axis) * axis - body.radius * normalized(across);
    }
  }
  const float separation = dot(new_normal, on_body) - new_height;
  return {on_body - (0.5f * separation) * new_normal, separation, point.feature};
}

// A cylinder lies on its side if its axis is within 17° of the plane.
constexpr float kLyingSine = 0.3f;
// In flush tolerances. A point whose depth would change by more is not beside the lowest line.
constexpr float kRollTolerances = 3;

void roll_to_lowest_line(std::span<ManifoldPoint> points, Vec3 normal, float height,
                         const ShapeData& body, Quat rotation, float tolerance) {
  if (body.type != ShapeType::kCylinder ||
      std::abs(dot(to_matrix(rotation).y, normal)) > kLyingSine) {
    return;
  }
  for (ManifoldPoint& point : points) {
    const ManifoldPoint rolled = redirect(point, normal, body, rotation, normal, height);
    if (std::abs(rolled.separation - point.separation) <= kRollTolerances * tolerance)
      point = rolled;
  }
}

}  // namespace skerry::internal::collision

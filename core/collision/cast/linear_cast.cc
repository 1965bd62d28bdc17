// Under a translation, the distance between convex sets is a convex function of the fraction. So
// Newton's method closes in from before the hit and never steps past it (van den Bergen, "Ray
// casting against general convex objects", 2004).
#include "core/collision/cast/cast.h"
#include "core/collision/cast/clipped_ray.h"
#include "core/collision/cast/parts.h"
#include "core/collision/distance/distance.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {
namespace {

constexpr int kMaxIterations = 32;  // The gap shrinks to a quarter or less on each.
constexpr float kRounding = 3e-7f;  // Of a distance, relative to the coordinates.

// A convex set on its way, in the frame of the whole target.
struct MovingConvex {
  Convex convex;
  Pose pose;
  Vec3 translation;
  float tolerance = 0;
  bool skips_initial_overlaps = false;
};

// Whether it comes from behind the triangle, or stays on its plane or above.
bool passes_triangle(const MovingConvex& mover, const Part& triangle) {
  const float rise = dot(triangle.front, mover.translation);
  if (rise > kRounding * length(mover.translation)) return true;
  const float height = -support_extent(mover.convex, mover.pose, -triangle.front) -
                       dot(triangle.front, (*triangle.convex.corners)[0]);
  return height + rise > (-rise < mover.tolerance ? -mover.tolerance : 0);
}

std::optional<ShapeHit> cast_at_part(const MovingConvex& mover, const Part& part, float limit) {
  if (part.solid == nullptr && passes_triangle(mover, part)) return {};
  const Pose start = to_local(part.pose, mover.pose);
  const Vec3 translation = unrotate(part.pose.rotation, mover.translation);
  DistanceCache cache;
  float fraction = 0;
  for (int iteration = 1;; ++iteration) {
    const Pose pose{start.position + fraction * translation, start.rotation};
    const Separation gap = signed_distance(part.convex, mover.convex, pose, cache);
    const float tolerance = mover.tolerance + kRounding * largest(abs(pose.position));
    if (iteration == 1 && mover.skips_initial_overlaps && gap.distance < -tolerance) return {};
    const float closing = -dot(gap.normal, translation);
    // One that only touches at the start is free to slide or to leave.
    const float room = iteration == 1 && gap.distance <= tolerance ? tolerance : gap.distance;
    if (gap.distance >= -tolerance && closing * (1 - fraction) < room) return {};
    if (gap.distance <= tolerance || iteration == kMaxIterations) {
      return ShapeHit{fraction, to_world(part.pose, gap.point_a),
                      rotate(part.pose.rotation, gap.normal), part.index};
    }
    fraction += (gap.distance - 0.5f * tolerance) / closing;
    if (fraction > limit) return {};
  }
}

}  // namespace

std::optional<ShapeHit> cast_shape(const PlacedShape& mover, Vec3 translation,
                                   const PlacedShape& target, float limit,
                                   const CastOptions& options) {
  const ShapeData& shape = *mover.shape;
  const std::optional<ClippedRay> clipped =
      clip_ray({mover.pose.position, translation}, shape.outer_radius + length(shape.mass.center),
               target, limit);
  if (!clipped) return {};
  const Pose start{clipped->local.origin, conjugate(target.pose.rotation) * mover.pose.rotation};
  HitCollector hits(*clipped, target.pose, limit, options);
  visit_all_parts(shape, [&](const Part& own) {
    const MovingConvex local{own.convex, to_world(start, own.pose), clipped->local.translation,
                             cast_tolerance(shape), options.skips_initial_overlaps};
    const Bounds box = inflate(world_bounds({own.solid, local.pose}), local.tolerance);
    visit_parts_along(*target.shape, box, local.translation, hits.limit(), [&](const Part& part) {
      if (const auto hit = cast_at_part(local, part, hits.limit())) hits.offer(*hit);
      return hits.limit();
    });
  });
  return hits.first();
}

}  // namespace skerry::internal::collision

#include "core/collision/cast/center_guard.h"

#include "core/collision/cast/cast.h"
#include "core/collision/cast/parts.h"

namespace skerry::internal::collision {
namespace {

// As a share of the clearance: enough to keep a centre outside despite rounding.
constexpr float kLeastClearance = 0.1f;

Vec3 part_correction(Vec3 from, Vec3 to, float clearance, const PlacedShape& target) {
  const float travel = length(to - from);
  if (travel == 0) return {};
  const auto hit = cast_ray({from, (1 + clearance / travel) * (to - from)}, target);
  if (!hit || (hit->fraction == 0 && !is_surface(target.shape->type))) return {};
  // The centre ends as high over the surface as it began, within these limits, so it gains no
  // energy.
  const float height =
      clamp(dot(hit->normal, from - hit->point), kLeastClearance * clearance, clearance);
  return max(height - dot(hit->normal, to - hit->point), 0) * hit->normal;
}

}  // namespace

Vec3 center_correction(const Sweep& mover, const PlacedShape& target) {
  Vec3 longest;
  visit_all_parts(mover.shape(), [&](const Part& part) {
    const Vec3 center = to_world(part.pose, part.solid->mass.center);
    const Vec3 correction =
        part_correction(to_world(mover.start(), center), to_world(mover.end(), center),
                        center_clearance(*part.solid), target);
    if (length_squared(correction) > length_squared(longest)) longest = correction;
  });
  return longest;
}

}  // namespace skerry::internal::collision

#include "core/collision/cast/clipped_ray.h"

#include <algorithm>
#include <cmath>

#include "core/math/rotation.h"

namespace skerry::internal::collision {
namespace {

// origin + fraction * translation - base, rounded once.
Vec3 point_from(Vec3 base, const Ray& path, double fraction) {
  const auto along = [&](int axis) {
    const double start = double{component(path.origin, axis)} - component(base, axis);
    return static_cast<float>(start + fraction * component(path.translation, axis));
  };
  return {along(0), along(1), along(2)};
}

}  // namespace

// A factor on the bounding radius, so that the clipped ray starts clear of the shape.
constexpr double kRadiusAllowance = 1.01;
// The rounding of the rotated centre of mass, as a share of its distance from the shape's origin.
constexpr double kOffsetRounding = 1e-6;
// Relative, and over one float epsilon: a hit that rounds to the limit must be kept.
constexpr double kLimitRounding = 2e-7;
// The same for a fraction of the clipped ray, and absolute.
constexpr double kFractionRounding = 1e-6;

std::optional<ClippedRay> clip_ray(const Ray& path, float radius, const PlacedShape& target,
                                   float limit) {
  const Vec3 offset = rotate(target.pose.rotation, target.shape->mass.center);
  double toward = 0;
  double length_squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = component(path.translation, axis);
    toward += step * (double{component(target.pose.position, axis)} - component(path.origin, axis) +
                      component(offset, axis));
    length_squared += step * step;
  }
  // The centre projects onto the path at toward / length², and the sphere spans ±reach / length.
  double first = 0;
  double last = 1;
  if (length_squared > 0) {
    const double reach =
        kRadiusAllowance * (target.shape->outer_radius + radius) + kOffsetRounding * length(offset);
    const double half = reach * std::sqrt(length_squared);
    first = std::max((toward - half) / length_squared, first);
    last = std::min((toward + half) / length_squared, last);
  }
  const double generous = limit * (1 + kLimitRounding);
  if (first >= last || first > generous) return {};
  const double span = last - first;
  const Quat frame = target.pose.rotation;
  return ClippedRay{
      {unrotate(frame, point_from(target.pose.position, path, first)),
       unrotate(frame, static_cast<float>(span) * path.translation)},
      first,
      span,
      static_cast<float>(std::min((generous - first) / span + kFractionRounding, 1.0))};
}

std::optional<ShapeHit> on_whole_path(const std::optional<ShapeHit>& hit, const ClippedRay& clipped,
                                      const Pose& frame, float limit) {
  if (!hit) return {};
  const auto fraction = static_cast<float>(clipped.first + clipped.span * hit->fraction);
  if (fraction > limit) return {};
  return ShapeHit{fraction, to_world(frame, hit->point), rotate(frame.rotation, hit->normal),
                  hit->part};
}

}  // namespace skerry::internal::collision

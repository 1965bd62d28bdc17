#include "core/collision/convex/resting_points.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

#include "core/math/vector.h"

namespace skerry::internal::collision {
namespace {

float squared_distance_to_nearest(const ManifoldPoint& point,
                                  std::span<const ManifoldPoint> others) {
  float least = std::numeric_limits<float>::infinity();
  for (const ManifoldPoint& other : others) {
    least = min(length_squared(point.offset - other.offset), least);
  }
  return least;
}

}  // namespace

std::span<ManifoldPoint> select_resting_points(std::span<ManifoldPoint> points, float tolerance) {
  if (points.size() <= kMaxManifoldPoints) return points;
  const float level = max(std::ranges::min(points, {}, &ManifoldPoint::separation).separation, 0);
  std::size_t count = 0;
  for (ManifoldPoint& point : points) {
    if (point.separation <= level + tolerance) std::swap(points[count++], point);
  }
  for (; count < kMaxManifoldPoints; ++count) {
    // The gentlest slope up from a point that is chosen already.
    const auto run_over_rise = [&](const ManifoldPoint& point) {
      return squared_distance_to_nearest(point, points.first(count)) /
             square(point.separation - level + tolerance);
    };
    const std::span rest = points.subspan(count);
    std::swap(points[count], *std::ranges::max_element(rest, {}, run_over_rise));
  }
  return points.first(count);
}

}  // namespace skerry::internal::collision

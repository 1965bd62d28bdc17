#include "core/collision/shapes/input_limits.h"

#include <cmath>

#include "core/base/check.h"

namespace skerry::internal::collision {
namespace {

bool is_in_range(Vec3 point) {
  return std::abs(point.x) <= kMaxSize && std::abs(point.y) <= kMaxSize &&
         std::abs(point.z) <= kMaxSize;
}

}  // namespace

Result<void> check_point(std::string_view field, Vec3 point) {
  if (is_in_range(point)) return {};
  SKERRY_TRY(check_finite(field, point));
  return invalid(field, "must be within ±" + to_text(kMaxSize) + ", not " + to_text(point));
}

Result<void> check_points(std::string_view field, std::span<const Vec3> points, std::size_t limit) {
  if (points.size() > limit) return over_limit(field, points.size(), limit);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!is_in_range(points[i])) return check_point(indexed(field, i), points[i]);
  }
  return {};
}

}  // namespace skerry::internal::collision

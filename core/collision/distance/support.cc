#include "core/collision/distance/support.h"

#include "core/math/double3.h"

namespace skerry::internal::collision {
namespace {

// A rim point's id is its cap, the signs of x and z, and |x| / (|x| + |z|) in five bits.
constexpr std::uint32_t kTopCap = 128;
constexpr std::uint32_t kPositiveX = 64;
constexpr std::uint32_t kPositiveZ = 32;
constexpr std::uint32_t kLastStep = 31;

Vec3 rim_point(Vec3 half_extents, double x, bool top, double z) {
  const double stretch = half_extents.x / std::sqrt(x * x + z * z);
  return narrow(Double3{stretch * x, top ? half_extents.y : -half_extents.y, stretch * z});
}

}  // namespace

CoreVertex cylinder_support(Vec3 half_extents, Vec3 direction) {
  const double z = direction.z;
  const double x = direction.x == 0 && z == 0 ? 1 : direction.x;
  const bool top = direction.y > 0;
  const double step = (kLastStep + 1) * std::abs(x) / (std::abs(x) + std::abs(z));
  const std::uint32_t id = (top ? kTopCap : 0) | (x > 0 ? kPositiveX : 0) |
                           (z > 0 ? kPositiveZ : 0) |
                           (step < kLastStep ? static_cast<std::uint32_t>(step) : kLastStep);
  return {rim_point(half_extents, x, top, z), id};
}

Vec3 cylinder_vertex(Vec3 half_extents, std::uint32_t id) {
  const double x = (id & kLastStep) + 0.5;
  const double z = kLastStep + 1 - x;
  return rim_point(half_extents, (id & kPositiveX) != 0 ? x : -x, (id & kTopCap) != 0,
                   (id & kPositiveZ) != 0 ? z : -z);
}

Vec3 support(const Convex& convex, Vec3 direction) {
  return support_point(convex, direction).point;
}

}  // namespace skerry::internal::collision

// Closed forms for a sphere or a capsule (b) against a primitive (a).
// Offsets are from b's position.
#pragma once

#include <skerry/math.h>

#include <cmath>
#include <optional>

#include "core/collision/convex/feature.h"
#include "core/collision/convex/general.h"
#include "core/contact/manifold.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

// A capsule about its own position.
struct Capsule {
  Vec3 axis;  // Of unit length.
  float half_height = 0;
  float radius = 0;
};

// As a share of the radius. An axis nearer than this to the other shape gives no reliable normal.
inline constexpr float kLeastCoreDistance = 0.01f;
// Shorter vectors than this have no reliable direction.
inline constexpr float kLeastLengthSquared = 1e-30f;

// `fallback` gives a direction if the vector has none.
template <typename Fallback>
ContactAxis axis_along(Vec3 between, float radii, Fallback fallback) {
  const float distance_squared = length_squared(between);
  if (distance_squared < kLeastLengthSquared) return {fallback(), -radii};
  const float distance = std::sqrt(distance_squared);
  return {(1 / distance) * between, distance - radii};
}

// In the rest, `center` is b's position from a's.
inline ContactAxis sphere_on_sphere(Vec3 center, float radii) {
  return axis_along(center, radii, [] { return Vec3{0, 1, 0}; });
}
ContactAxis sphere_on_capsule(const Capsule& a, Vec3 center, float radius);
// These are in a's frame.
ContactAxis sphere_on_box(Vec3 half_extents, Vec3 center, float radius);
ContactAxis sphere_on_cylinder(float cylinder_radius, float half_height, Vec3 center, float radius);

inline ManifoldPoint sphere_point(const ContactAxis& contact, float radius) {
  return {-(radius + 0.5f * contact.separation) * contact.normal, contact.separation,
          pair_feature(kFaceFeature, vertex_feature(0))};
}

struct LineLimits {
  float margin = 0;
  float tolerance = 0;
};

// These set the manifold's points (none beyond the margin), but not its normal.
ContactAxis capsule_on_capsule(const Capsule& a, Vec3 center, const Capsule& b, LineLimits limits,
                               Manifold& manifold);
// Gives up if the capsule's axis enters the box.
std::optional<ContactAxis> capsule_on_box(Vec3 half_extents, Vec3 center, const Capsule& b,
                                          LineLimits limits, Manifold& manifold);

}  // namespace skerry::internal::collision

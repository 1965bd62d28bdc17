// A line meets a convex set in one interval, and an intersection of sets in the intersection of
// their intervals.
#include "core/collision/cast/ray_convex.h"

#include <cmath>
#include <limits>

#include "core/collision/shapes/hull.h"
#include "core/math/float4.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// The fractions between which the line is inside. The default is all of it.
struct Interval {
  float enter = -kInfinity;
  float leave = kInfinity;
  Vec3 normal;  // Where it enters, of any length.
};

constexpr Interval kNever{kInfinity, -kInfinity};

Interval intersect(const Interval& a, const Interval& b) {
  Interval both = b.enter > a.enter ? b : a;
  both.leave = min(a.leave, b.leave);
  return both;
}

// For parts of one convex set.
Interval unite(const Interval& a, const Interval& b) {
  if (a.enter > a.leave) return b;
  if (b.enter > b.leave) return a;
  Interval either = b.enter < a.enter ? b : a;
  either.leave = max(a.leave, b.leave);
  return either;
}

// Solves |dot(axis, origin + t * translation)| <= half for t.
Interval through_slab(const Ray& ray, Vec3 axis, float half) {
  const float start = dot(axis, ray.origin);
  const float rate = dot(axis, ray.translation);
  if (rate == 0) return std::abs(start) <= half ? Interval{} : kNever;
  const float side = rate > 0 ? -1.0f : 1.0f;
  return {(side * half - start) / rate, (-side * half - start) / rate, side * axis};
}

// Works from the point of closest approach, which avoids the cancellation in the usual quadratic
// (Haines et al., "Precision improvements for ray/sphere intersection", 2019).
Interval through_ball(Vec3 origin, Vec3 translation, float radius) {
  const float pace = length_squared(translation);
  if (pace < std::numeric_limits<float>::min()) {
    return length_squared(origin) <= square(radius) ? Interval{} : kNever;
  }
  const float middle = -dot(origin, translation) / pace;
  const Vec3 closest = origin + middle * translation;
  const float room = square(radius) - length_squared(closest);
  if (room < 0) return kNever;
  const float half = std::sqrt(room) / std::sqrt(pace);
  return {middle - half, middle + half, closest - half * translation};
}

Interval through_cylinder(const Ray& ray, const ShapeData& shape) {
  constexpr Vec3 kAcross{1, 0, 1};
  return intersect(
      through_slab(ray, {0, 1, 0}, shape.half_height),
      through_ball(scale(kAcross, ray.origin), scale(kAcross, ray.translation), shape.radius));
}

Interval through_capsule(const Ray& ray, const ShapeData& shape) {
  const Vec3 end{0, shape.half_height, 0};
  return unite(unite(through_ball(ray.origin - end, ray.translation, shape.radius),
                     through_ball(ray.origin + end, ray.translation, shape.radius)),
               through_cylinder(ray, shape));
}

Interval through_box(const Ray& ray, Vec3 half) {
  return intersect(
      intersect(through_slab(ray, {1, 0, 0}, half.x), through_slab(ray, {0, 1, 0}, half.y)),
      through_slab(ray, {0, 0, 1}, half.z));
}

Interval through_hull(const Ray& ray, const Hull& hull) {
  Float4 enter = splat4(-kInfinity);
  Float4 leave = splat4(kInfinity);
  Int4 entered{};
  Int4 face{0, 1, 2, 3};
  for (std::size_t first = 0; first < hull.planes.size(); first += 4, face += 4) {
    const Float4 depth =
        load4(&hull.offset_lanes[first]) - hull.normal_lanes.dot4(first, ray.origin);
    const Float4 rate = hull.normal_lanes.dot4(first, ray.translation);
    if (lane_bits((depth < 0) & (rate >= 0)) != 0) return kNever;
    const Float4 crossing = depth / rate;
    const Int4 later = (rate < 0) & (crossing > enter);
    enter = later ? crossing : enter;
    entered = later ? face : entered;
    leave = rate > 0 ? min(crossing, leave) : leave;
  }
  Interval inside;
  for (int lane = 0; lane < 4; ++lane) {
    const VectorLanes& normals = hull.normal_lanes;
    const int i = entered[lane];
    inside =
        intersect(inside, {enter[lane], leave[lane], {normals.x[i], normals.y[i], normals.z[i]}});
  }
  return inside;
}

Interval through(const Ray& ray, const ShapeData& shape) {
  switch (shape.type) {
    case ShapeType::kSphere:
      return through_ball(ray.origin, ray.translation, shape.radius);
    case ShapeType::kCapsule:
      return through_capsule(ray, shape);
    case ShapeType::kBox:
      return through_box(ray, shape.half_extents);
    case ShapeType::kCylinder:
      return through_cylinder(ray, shape);
    case ShapeType::kHull:
      return through_hull(ray, *shape.hull);
    case ShapeType::kCompound:
    case ShapeType::kMesh:
    case ShapeType::kHeightField:
      break;  // Not convex.
  }
  return kNever;
}

Vec3 facing(Vec3 translation) {
  const float size = largest(abs(translation));
  return size > 0 ? -normalized(translation / size) : Vec3{0, 1, 0};
}

}  // namespace

std::optional<ShapeHit> cast_ray_at_convex(const Ray& ray, const ShapeData& shape) {
  const Interval inside = through(ray, shape);
  if (inside.enter > min(inside.leave, 1) || inside.leave <= 0) return {};
  if (inside.enter < 0) return ShapeHit{0, ray.origin, facing(ray.translation)};
  return ShapeHit{inside.enter, ray.origin + inside.enter * ray.translation,
                  normalized(inside.normal)};
}

}  // namespace skerry::internal::collision

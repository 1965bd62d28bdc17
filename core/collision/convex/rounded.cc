#include "core/collision/convex/rounded.h"

#include <array>
#include <limits>

#include "core/math/float4.h"

namespace skerry::internal::collision {
namespace {

// From the nearest point of a box to a point. Zero inside.
Vec3 outside_of(Vec3 half_extents, Vec3 point) {
  return point - min(max(point, -half_extents), half_extents);
}

// A place on b's axis, and the way to it from the nearest point of a's core.
struct AxisPoint {
  float along = 0;
  Vec3 between;
};

ManifoldPoint point_at(const Capsule& b, float along, Vec3 normal, float separation,
                       std::uint32_t feature) {
  return {along * b.axis - (b.radius + 0.5f * separation) * normal, separation,
          pair_feature(kFaceFeature, feature)};
}

void set_closest(const Capsule& b, float along, const ContactAxis& contact, float margin,
                 Manifold& manifold) {
  const std::uint32_t feature =
      edge_feature(along < b.half_height ? 0 : 2, along > -b.half_height ? 2 : 0);
  manifold.points[0] = point_at(b, along, contact.normal, contact.separation, feature);
  manifold.point_count = contact.separation <= margin ? 1 : 0;
}

// A capsule may tilt by this sine (3°) before the pair is collided again.
constexpr float kRockingSine = 0.05f;

// Whether the higher end of the axis could come within the margin: separation + length * (sine of
// its tilt - kRockingSine) < margin.
bool is_level(const Capsule& b, const ContactAxis& contact, float margin) {
  return contact.separation <= margin &&
         (std::abs(dot(b.axis, contact.normal)) - kRockingSine) * 2 * b.half_height <
             margin - contact.separation;
}

// As a share of the capsule's smaller dimension. A point nearer than this to the closest one adds
// no support.
constexpr float kLeastPointSpacing = 0.25f;
// An end joins the manifold only if its own normal is within 8° of the manifold's.
constexpr float kSharedNormalCosine = 0.99f;

// Adds the ends of the interval of b's axis that lies alongside a. If both are as deep as the
// closest point, to within the tolerance, they replace it, since it could be anywhere between them.
void add_ends(const Capsule& b, float closest, const std::array<AxisPoint, 2>& ends, float radii,
              const ContactAxis& contact, LineLimits limits, Manifold& manifold) {
  const float apart = kLeastPointSpacing * min(b.radius, b.half_height);
  for (std::uint32_t i = 0; i < 2; ++i) {
    const float distance = length(ends[i].between);
    const float beyond = i == 0 ? closest - ends[i].along : ends[i].along - closest;
    if (distance - radii <= limits.margin && beyond > apart &&
        dot(ends[i].between, contact.normal) >= kSharedNormalCosine * distance) {
      manifold.points[manifold.point_count++] =
          point_at(b, ends[i].along, contact.normal, distance - radii, vertex_feature(2 * i));
    }
  }
  if (manifold.point_count == 3 &&
      max(manifold.points[1].separation, manifold.points[2].separation) <
          contact.separation + limits.tolerance) {
    manifold.points[0] = manifold.points[--manifold.point_count];
  }
}

// The t for which p(t) = center + t * axis is closest to a box. The squared distance is convex in
// t, and half its slope,
//
//   g(t) = Σ axis[k] * (p[k] - clamp(p[k], -half[k], half[k])),
//
// is linear between the places where p crosses the planes of the faces. This evaluates g at those
// six places and both ends, and interpolates between the last with g <= 0 and the first with g > 0.
float closest_parameter(Vec3 half, Vec3 center, const Capsule& b) {
  const Float4 limit = splat4(b.half_height);
  const Float4 start{center.x, center.y, center.z, 0};
  const Float4 extent{half.x, half.y, half.z, b.half_height};
  const Float4 inverse_direction = 1 / Float4{b.axis.x, b.axis.y, b.axis.z, 1};
  const auto slope_at = [&](Float4 t) {
    const auto term = [&](float from, float step, float bound) {
      const Float4 place = from + t * step;
      return step * (place - min(max(place, splat4(-bound)), splat4(bound)));
    };
    return term(center.x, b.axis.x, half.x) + term(center.y, b.axis.y, half.y) +
           term(center.z, b.axis.z, half.z);
  };
  const auto highest = [](Float4 v) { return max(max(v[0], v[1]), max(v[2], v[3])); };
  const auto lowest = [](Float4 v) { return min(min(v[0], v[1]), min(v[2], v[3])); };
  const Float4 first = min(max((-extent - start) * inverse_direction, -limit), limit);
  const Float4 second = min(max((extent - start) * inverse_direction, -limit), limit);
  const Float4 first_slope = slope_at(first);
  const Float4 second_slope = slope_at(second);
  const Float4 endless = splat4(std::numeric_limits<float>::max());
  const float before =
      highest(max(first_slope <= 0 ? first : -limit, second_slope <= 0 ? second : -limit));
  const float after =
      lowest(min(first_slope > 0 ? first : limit, second_slope > 0 ? second : limit));
  const float falling = highest(
      max(first_slope <= 0 ? first_slope : -endless, second_slope <= 0 ? second_slope : -endless));
  const float rising = lowest(
      min(first_slope > 0 ? first_slope : endless, second_slope > 0 ? second_slope : endless));
  return before + (after - before) * (falling / (falling - rising));
}

// The interval of the axis that is over the nearest face, by a slab test against the box grown by 2
// |between|. So where the closest point is off an edge, the face reaches that far out again.
std::array<AxisPoint, 2> interval_over_face(Vec3 half, Vec3 center, const Capsule& b,
                                            Vec3 between) {
  const Vec3 reach = half + 2 * abs(between);
  const Float4 start{center.x, center.y, center.z, 0};
  const Float4 extent{reach.x, reach.y, reach.z, b.half_height};
  const Float4 inverse_direction = 1 / Float4{b.axis.x, b.axis.y, b.axis.z, 1};
  const Float4 limit = splat4(b.half_height);
  const Float4 first = min(max((-extent - start) * inverse_direction, -limit), limit);
  const Float4 second = min(max((extent - start) * inverse_direction, -limit), limit);
  const Float4 enter = min(first, second);
  const Float4 leave = max(first, second);
  const float from = max(max(enter[0], enter[1]), enter[2]);
  const float to = min(min(leave[0], leave[1]), leave[2]);
  return {{{from, outside_of(half, center + from * b.axis)},
           {to, outside_of(half, center + to * b.axis)}}};
}

// Takes out v's part along a unit vector. A v that is as short as its rounding error can lean along
// the line that it should be perpendicular to, and then it is no separating axis.
Vec3 reject_from(Vec3 unit, Vec3 v) { return v - dot(v, unit) * unit; }

Vec3 from_axis(const Capsule& a, Vec3 point) {
  const float along = dot(point, a.axis);
  const Vec3 between = point - clamp(along, -a.half_height, a.half_height) * a.axis;
  return std::abs(along) < a.half_height ? reject_from(a.axis, between) : between;
}

// Below this share of the lengths that it came from, a vector is rounding error.
constexpr float kNoiseOfSize = 1e-5f;

Vec3 unless_noise(Vec3 between, float size) {
  return length_squared(between) > square(kNoiseOfSize * size) ? between : Vec3{};
}

}  // namespace

ContactAxis sphere_on_capsule(const Capsule& a, Vec3 center, float radius) {
  return axis_along(unless_noise(from_axis(a, center), a.half_height), a.radius + radius,
                    [&] { return perpendicular(a.axis); });
}

ContactAxis sphere_on_box(Vec3 half_extents, Vec3 center, float radius) {
  const Vec3 between = outside_of(half_extents, center);
  if (length_squared(between) >= kLeastLengthSquared) return sphere_on_sphere(between, radius);
  const Vec3 height = abs(center) - half_extents;
  const float top = largest(height);
  if (height.y == top) return {{0, std::copysign(1.0f, center.y), 0}, top - radius};
  if (height.x == top) return {{std::copysign(1.0f, center.x), 0, 0}, top - radius};
  return {{0, 0, std::copysign(1.0f, center.z)}, top - radius};
}

ContactAxis sphere_on_cylinder(float cylinder_radius, float half_height, Vec3 center,
                               float radius) {
  const ContactAxis side =
      axis_along({center.x, 0, center.z}, cylinder_radius, [] { return Vec3{1, 0, 0}; });
  const ContactAxis cap{{0, std::copysign(1.0f, center.y), 0}, std::abs(center.y) - half_height};
  if (side.separation > 0 && cap.separation > 0) {
    return sphere_on_sphere(side.separation * side.normal + cap.separation * cap.normal, radius);
  }
  const ContactAxis& nearer = side.separation > cap.separation ? side : cap;
  return {nearer.normal, nearer.separation - radius};
}

// Axes within 1e-5 rad of parallel have no reliable cross product.
constexpr float kParallelSineSquared = 1e-10f;
// Capsules within 26° of parallel may touch at two points. Others cross at one.
constexpr float kAlongsideCosine = 0.9f;

ContactAxis capsule_on_capsule(const Capsule& a, Vec3 center, const Capsule& b, LineLimits limits,
                               Manifold& manifold) {
  // The closest points of two segments (Ericson, "Real-Time Collision Detection", 5.1.9): those of
  // the lines, each clamped in turn. Parallel lines give an end.
  const Vec3 across = cross(a.axis, b.axis);
  const float cosine = dot(a.axis, b.axis);
  const float on_b = dot(center, b.axis);
  const float on_line = dot(cross(center, b.axis), across) / length_squared(across);
  const float along_a = clamp(on_line, -a.half_height, a.half_height);
  const float along = clamp(along_a * cosine - on_b, -b.half_height, b.half_height);

  const float radii = a.radius + b.radius;
  Vec3 between = from_axis(a, center + along * b.axis);
  if (std::abs(along) < b.half_height) between = reject_from(b.axis, between);
  const ContactAxis contact =
      axis_along(unless_noise(between, a.half_height + b.half_height), radii, [&] {
        return length_squared(across) > kParallelSineSquared
                   ? normalized(reject_from(a.axis, across))
                   : perpendicular(a.axis);
      });
  set_closest(b, along, contact, limits.margin, manifold);
  if (std::abs(cosine) > kAlongsideCosine && is_level(b, contact, limits.margin)) {
    const float reach = a.half_height * std::abs(cosine);
    const float from = clamp(-on_b - reach, -b.half_height, b.half_height);
    const float to = clamp(-on_b + reach, -b.half_height, b.half_height);
    add_ends(
        b, along,
        {{{from, from_axis(a, center + from * b.axis)}, {to, from_axis(a, center + to * b.axis)}}},
        radii, contact, limits, manifold);
  }
  return contact;
}

std::optional<ContactAxis> capsule_on_box(Vec3 half_extents, Vec3 center, const Capsule& b,
                                          LineLimits limits, Manifold& manifold) {
  const float along = closest_parameter(half_extents, center, b);
  const Vec3 between = outside_of(half_extents, center + along * b.axis);
  if (length_squared(between) < square(kLeastCoreDistance * b.radius)) return std::nullopt;
  const ContactAxis contact = sphere_on_sphere(between, b.radius);
  set_closest(b, along, contact, limits.margin, manifold);
  if (is_level(b, contact, limits.margin)) {
    add_ends(b, along, interval_over_face(half_extents, center, b, between), b.radius, contact,
             limits, manifold);
  }
  return contact;
}

}  // namespace skerry::internal::collision

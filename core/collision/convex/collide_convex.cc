#include "core/collision/convex/collide_convex.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/platform.h"
#include "core/collision/convex/box_box.h"
#include "core/collision/convex/face_patch.h"
#include "core/collision/convex/general.h"
#include "core/collision/convex/resting_points.h"
#include "core/collision/convex/rounded.h"
#include "core/collision/distance/gjk.h"
#include "core/contact/reduce.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {
namespace {

// The routines take the simpler shape second (sphere, then capsule, then any with faces) or, of two
// with faces, the smaller. Unlike the poses, that order never changes for a pair, so its cache and
// its feature ids keep their meaning.
bool is_in_order(const ShapeData& a, const ShapeData& b) {
  const bool a_has_faces = !is_swept_sphere(a.type);
  const bool b_has_faces = !is_swept_sphere(b.type);
  return (a_has_faces & (!b_has_faces | (a.outer_radius >= b.outer_radius))) |
         (!b_has_faces & (a.type == b.type)) | (b.type == ShapeType::kSphere);
}

// The Y axis of a rotation.
Vec3 axis_of(Quat q) {
  return {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
          2 * (q.y * q.z + q.w * q.x)};
}

Capsule capsule_of(const PlacedShape& placed) {
  return {axis_of(placed.pose.rotation), placed.shape->half_height, placed.shape->radius};
}

SKERRY_ALWAYS_INLINE ContactPair pair_of(const PlacedShape& a, const PlacedShape& b,
                                         const Mat3& axes, const CollideSettings& settings) {
  const float size_a = a.shape->outer_radius;
  const float size_b = b.shape->outer_radius;
  return {{convex_of(*a.shape), convex_of(*b.shape),
           to_matrix(conjugate(a.pose.rotation) * b.pose.rotation),
           unrotate(axes, b.pose.position - a.pose.position)},
          size_a,
          size_b,
          settings.margin,
          settings.slop,
          contact_tolerance(settings, min(size_a, size_b))};
}

// The most that a cached axis's squared length may differ from 1. The gap along it is taken as
// proved, and a cache may hold any bits.
constexpr float kUnitAxisError = 1e-6f;

// The separating axis test on the one axis L that a far pair has cached:
//
//   gap = (position_b - position_a)·L - h_a(L) - h_b(-L) - radius_b.
//
// That is only a lower bound on the distance. If it is narrow, GJK may prove a wider one, which
// lets the pair be skipped for longer.
bool is_still_far(const PlacedShape& a, const PlacedShape& b, const DistanceCache& cache,
                  float margin, ContactAxis& contact) {
  if (cache.count != 0 || !(std::abs(length_squared(cache.axis) - 1) < kUnitAxisError))
    return false;
  const Convex first = convex_of(*a.shape);
  const Convex second = convex_of(*b.shape);
  const Vec3 axis = rotate(a.pose.rotation, cache.axis);
  contact = {axis, dot(b.pose.position - a.pose.position, axis) -
                       support_distance(first, cache.axis) -
                       support_distance(second, unrotate(b.pose.rotation, -axis)) - second.radius};
  return contact.separation > kFarMargins * margin;
}

// In tolerances. A false overlap that is shallower does no harm.
constexpr float kHarmlessTolerances = 2;
// The centre of mass is at least a quarter of the least width from every face.
constexpr float kBallOfInnerRadius = 0.5f;

// A depth that was found near the last normal can be false: past the sharp edge of a hull, a point
// lies behind one face and yet outside another. If the normal through the point passes a ball that
// is inside either shape, the overlap is real. Otherwise GJK decides.
bool is_false_overlap(const ContactPair& pair, const ShapeData& a, const ShapeData& b,
                      const ContactAxis& contact, const CandidatePatch& patch) {
  const float depth = -contact.separation - pair.a.radius - pair.b.radius;
  if (depth <= kHarmlessTolerances * pair.tolerance || patch.empty() ||
      (pair.a.core != Core::kHull && pair.b.core != Core::kHull)) {
    return false;
  }
  const Vec3 point = std::ranges::min(patch.points(), {}, &ManifoldPoint::separation).offset;
  const auto passes_ball = [&](const ShapeData& shape, Vec3 center) {
    return !is_swept_sphere(shape.type) && length_squared(cross(contact.normal, center - point)) <
                                               square(kBallOfInnerRadius * shape.inner_radius);
  };
  if (passes_ball(a, a.mass.center - pair.position) ||
      passes_ball(b, rotate(pair.rotation, b.mass.center))) {
    return false;
  }
  DistanceCache cache{.axis = contact.normal};
  return gjk_distance(pair, {.precision = pair.tolerance}, cache).distance > 0;
}

// Each routine below sets the manifold's points, with offsets from b along the world's axes, and
// returns the axis in the world frame.

SKERRY_NOINLINE ContactAxis collide_in_frame(const PlacedShape& a, const PlacedShape& b,
                                             const CollideSettings& settings, PairCache& words,
                                             Manifold& manifold) {
  const Mat3 axes = to_matrix(a.pose.rotation);
  const ContactPair pair = pair_of(a, b, axes, settings);
  auto cache = std::bit_cast<ContactCache>(words);
  CandidatePatch patch;
  ContactAxis contact;
  if (pair.a.core == Core::kBox && pair.b.core == Core::kBox) {
    contact = collide_boxes(pair, cache, patch);
  } else {
    // In shallow overlap, the local minimum of depth near the last normal is kept, and EPA is not
    // run.
    const float shallow = kShallowOfInnerRadius * min(a.shape->inner_radius, b.shape->inner_radius);
    contact = collide_general(pair, shallow, cache, patch);
    if (is_false_overlap(pair, *a.shape, *b.shape, contact, patch)) {
      cache = {};
      patch.clear();
      contact = collide_general(pair, 0, cache, patch);
    }
  }
  words = std::bit_cast<PairCache>(cache);

  std::span<const ManifoldPoint> points =
      patch.is_nonplanar() ? select_resting_points(patch.points(), pair.tolerance) : patch.points();
  if (points.size() > kMaxManifoldPoints) {
    manifold = reduce(points, contact.normal, settings.reduction);
    points = {manifold.points.data(), manifold.point_count};
  }
  manifold.point_count = points.size();
  for (std::size_t i = 0; i < points.size(); ++i) {
    manifold.points[i] = {rotate(axes, points[i].offset), points[i].separation, points[i].feature};
  }
  return {rotate(axes, contact.normal), contact.separation};
}

// The kinds that `sphere_axis` knows. Any other meets a sphere through GJK.
bool has_closed_form_with_sphere(ShapeType type) {
  return type == ShapeType::kSphere || type == ShapeType::kCapsule || type == ShapeType::kBox ||
         type == ShapeType::kCylinder;
}

ContactAxis sphere_axis(const PlacedShape& a, Vec3 center, float radius) {
  const ShapeData& shape = *a.shape;
  if (shape.type == ShapeType::kSphere) return sphere_on_sphere(center, shape.radius + radius);
  if (shape.type == ShapeType::kCapsule) return sphere_on_capsule(capsule_of(a), center, radius);
  const Mat3 axes = to_matrix(a.pose.rotation);
  const Vec3 local = unrotate(axes, center);
  const ContactAxis contact =
      shape.type == ShapeType::kBox
          ? sphere_on_box(shape.half_extents, local, radius)
          : sphere_on_cylinder(shape.radius, shape.half_height, local, radius);
  return {rotate(axes, contact.normal), contact.separation};
}

// In slops, and halved where it is used: in deeper overlap, a cap might be the shorter way out.
constexpr float kSideDepthSlops = 2;
// In tolerances: how far beyond a cylinder's cap the capsule's point may be.
constexpr float kSideErrorTolerances = 4;

// Collides each cylinder as the capsule with the same axis and radius, which contains it. Returns
// whether that answer holds: the capsules are far apart, or they overlap only a little and touch on
// their straight parts. The capsule's point is |axis·normal| * radius past the cap's plane, and
// `error` sums that.
bool collide_as_capsules(const PlacedShape& a, const PlacedShape& b,
                         const CollideSettings& settings, ContactAxis& contact,
                         Manifold& manifold) {
  const float size = min(a.shape->outer_radius, b.shape->outer_radius);
  const LineLimits limits{settings.margin, contact_tolerance(settings, size)};
  const Capsule first = capsule_of(a);
  const Capsule second = capsule_of(b);
  contact = capsule_on_capsule(first, b.pose.position - a.pose.position, second, limits, manifold);
  const auto slant = [&](const Capsule& capsule) {
    return std::abs(dot(capsule.axis, contact.normal)) * capsule.radius;
  };
  const float error = slant(first) + (b.shape->type == ShapeType::kCylinder ? slant(second) : 0);
  const float shallow =
      min(kSideDepthSlops * settings.slop, min(a.shape->inner_radius, b.shape->inner_radius));
  return contact.separation > kFarMargins * settings.margin ||
         (error < kSideErrorTolerances * limits.tolerance && contact.separation > -0.5f * shallow);
}

ContactAxis collide_in_order(const PlacedShape& a, const PlacedShape& b,
                             const CollideSettings& settings, PairCache& cache,
                             Manifold& manifold) {
  const Vec3 center = b.pose.position - a.pose.position;
  if (b.shape->type == ShapeType::kSphere && has_closed_form_with_sphere(a.shape->type)) {
    const ContactAxis contact = sphere_axis(a, center, b.shape->radius);
    manifold.points[0] = sphere_point(contact, b.shape->radius);
    manifold.point_count = contact.separation <= settings.margin ? 1 : 0;
    return contact;
  }
  if (b.shape->type == ShapeType::kCapsule &&
      (a.shape->type == ShapeType::kCapsule || a.shape->type == ShapeType::kBox)) {
    const LineLimits limits{settings.margin, contact_tolerance(settings, b.shape->outer_radius)};
    Capsule capsule = capsule_of(b);
    if (a.shape->type == ShapeType::kCapsule) {
      return capsule_on_capsule(capsule_of(a), center, capsule, limits, manifold);
    }
    const Mat3 axes = to_matrix(a.pose.rotation);
    capsule.axis = unrotate(axes, capsule.axis);
    if (const auto contact = capsule_on_box(a.shape->half_extents, unrotate(axes, center), capsule,
                                            limits, manifold)) {
      for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
        manifold.points[i].offset = rotate(axes, manifold.points[i].offset);
      }
      return {rotate(axes, contact->normal), contact->separation};
    }
  }
  ContactAxis contact;
  if (is_still_far(a, b, std::bit_cast<ContactCache>(cache).search, settings.margin, contact)) {
    manifold.point_count = 0;
    return contact;
  }
  if (a.shape->type == ShapeType::kCylinder && has_cylindrical_side(b.shape->type) &&
      collide_as_capsules(a, b, settings, contact, manifold)) {
    return contact;
  }
  return collide_in_frame(a, b, settings, cache, manifold);
}

}  // namespace

Gap collide_convex(const PlacedShape& a, const PlacedShape& b, const CollideSettings& settings,
                   PairCache& cache, Manifold& manifold) {
  const std::array<const PlacedShape*, 2> shapes{&b, &a};
  const int in_order = is_in_order(*a.shape, *b.shape) ? 1 : 0;
  const PlacedShape& second = *shapes[1 - in_order];
  const ContactAxis contact =
      collide_in_order(*shapes[in_order], second, settings, cache, manifold);
  const Vec3 normal = static_cast<float>(2 * in_order - 1) * contact.normal;
  const Vec3 shift = second.pose.position - b.pose.position;
  manifold.normal = normal;
  manifold.id = 0;
  for (std::uint32_t i = 0; i < manifold.point_count; ++i) manifold.points[i].offset += shift;
  return {normal, contact.separation};
}

void convex_patch(const PlacedShape& a, const PlacedShape& b, Vec3 normal,
                  const CollideSettings& settings, CandidatePatch& patch) {
  const bool in_order = is_in_order(*a.shape, *b.shape);
  const PlacedShape& first = in_order ? a : b;
  const PlacedShape& second = in_order ? b : a;
  const Mat3 axes = to_matrix(first.pose.rotation);
  const ContactPair pair = pair_of(first, second, axes, settings);
  const Vec3 local = unrotate(axes, in_order ? normal : -normal);
  patch.clear();
  add_face_patch(pair, support_faces(pair, local, separation_along(pair, local)), patch);
  const Vec3 shift = second.pose.position - b.pose.position;
  for (ManifoldPoint& point : patch.points()) point.offset = rotate(axes, point.offset) + shift;
}

}  // namespace skerry::internal::collision

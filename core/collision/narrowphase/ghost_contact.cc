#include "core/collision/narrowphase/ghost_contact.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/collision/distance/convex.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {

// In tolerances. A piece that stands out by less may do so by rounding.
constexpr float kLeastRise = 0.05f;

Occlusion occlusion(const ContactPlane& contact, const ContactPlane& occluder, float tolerance) {
  if (!occluder.bounds_body || is_same_direction(contact.normal, occluder.normal))
    return Occlusion::kExposed;
  const float occluder_top = occluder.height + tolerance;
  const bool flush = contact.reach(occluder.normal) <= occluder_top;
  if (!flush && !lie_behind(contact.points, contact.normal, occluder.normal, occluder_top)) {
    return Occlusion::kExposed;
  }
  // A piece stands out from a plane by its width times the angle between the normals, so the
  // tolerance shrinks with that angle.
  const float least_rise =
      tolerance * clamp(length(contact.normal - occluder.normal), kLeastRise, 1);
  if (occluder.reach(contact.normal) <= contact.height + least_rise) return Occlusion::kExposed;
  return flush ? Occlusion::kFlush : Occlusion::kInCorner;
}

void Occluder::offer(const ContactPlane& contact, const ContactPlane& occluder, float tolerance) {
  const auto rank = [](const Occluder& c) {
    return std::tuple(c.occlusion, c.is_face, -c.separation, c.normal.x, c.normal.y, c.normal.z);
  };
  is_continued |= is_same_direction(contact.normal, occluder.normal) &&
                  std::abs(contact.height - occluder.height) <= tolerance;
  // Adding zero turns -0 into +0, so that occluders of equal rank have equal bits.
  const Occluder offered{collision::occlusion(contact, occluder, tolerance),
                         occluder.normal + Vec3{}, occluder.separation + 0.0f, is_continued,
                         occluder.is_face};
  if (offered.occlusion != Occlusion::kExposed && rank(offered) > rank(*this)) *this = offered;
}

// The sides of a corner, which are square to each other, do not oppose.
constexpr float kOpposingCosine = 0.1f;

void SharedFaces::add(Vec3 normal, float height, float separation) {
  const auto is_same = [&](const Face& face) { return is_same_direction(face.normal, normal); };
  if (count_ == faces_.size() || std::ranges::any_of(std::span(faces_).first(count_), is_same))
    return;
  faces_[count_++] = {normal, height, separation};
}

void SharedFaces::offer(const ContactPlane& contact, const ContactPlane& other) {
  const bool abuts = std::ranges::any_of(contact.points, [&](const ManifoldPoint& point) {
    return dot(other.normal, on_ground(point, contact.normal)) <= other.height + settings_.slop;
  });
  const float least =
      min(least_credible_separation(min(contact.separation, other.separation), tolerance_),
          -settings_.slop);
  for (Face& face : std::span(faces_).first(count_)) {
    const float rise = other.reach(face.normal) - face.height;
    face.is_covered |= rise > tolerance_;
    if (!abuts || face.is_shared || std::abs(rise) > tolerance_) continue;
    // If the two push against each other within the face's plane, the only way out is through it.
    const float across = dot(contact.normal, other.normal) -
                         dot(contact.normal, face.normal) * dot(other.normal, face.normal);
    if (face.separation < (across < -kOpposingCosine ? min(-seam_width_, least) : least)) continue;
    face.is_shared =
        occlusion(contact, {face.normal, face.height, face.separation, {}, other.reach},
                  tolerance_) == Occlusion::kFlush;
  }
}

bool SharedFaces::is_open(Vec3 normal) const {
  return std::ranges::any_of(std::span(faces_).first(count_), [&](const Face& face) {
    return !face.is_covered && is_same_direction(face.normal, normal);
  });
}

std::optional<Vec3> SharedFaces::flush_normal(const Occluder& occluder) const {
  const Face* best = nullptr;
  for (const Face& face : std::span(faces_).first(count_)) {
    if (face.is_shared && (best == nullptr || std::pair(face.is_covered, -face.separation) <
                                                  std::pair(best->is_covered, -best->separation))) {
      best = &face;
    }
  }
  const bool is_flush = occluder.occlusion == Occlusion::kFlush;
  if (best != nullptr &&
      (!best->is_covered || !is_flush || !occluder.is_deeper_than(best->separation, settings_))) {
    return best->normal;
  }
  return is_flush ? std::optional(occluder.normal) : std::nullopt;
}

// In margins: how far from the body an occluder is looked for. It takes in the widened margin that
// occluders are collided with.
constexpr float kSearchMargins = 2;

Bounds occluder_bounds(std::span<const ManifoldPoint> points, const Mat3& to_world,
                       const PlacedShape& body, const CollideSettings& settings) {
  Bounds around = kEmptyBounds;
  for (const ManifoldPoint& point : points) {
    around = merge(around, body.pose.position + rotate(to_world, point.offset));
  }
  // A ball of radius r is within m of a plane out to sqrt(2 r m) from its lowest point. Here m is
  // twice the margin.
  const float spread = std::sqrt(2 * kSearchMargins * settings.margin * body.shape->outer_radius);
  const Bounds near_points = inflate(around, spread + settings.margin);
  const Bounds near_body = inflate(world_bounds(body), kSearchMargins * settings.margin);
  return {max(near_points.min, near_body.min), min(near_points.max, near_body.max)};
}

// A normal more than 18° from a cylinder's axis picks out one line of its side. A nearer one meets
// the cap.
constexpr float kSideSineSquared = 0.1f;

ManifoldPoint redirect(const ManifoldPoint& point, Vec3 normal, const ShapeData& body,
                       Quat rotation, Vec3 new_normal, float new_height) {
  Vec3 on_body = point.offset + (0.5f * point.separation) * normal +
                 convex_of(body).radius * (normal - new_normal);
  if (body.type == ShapeType::kCylinder) {
    const Vec3 axis = to_matrix(rotation).y;
    const Vec3 across = new_normal - dot(new_normal, axis) * axis;
    if (length_squared(across) > kSideSineSquared) {
      on_body = dot(on_body, axis) * axis - body.radius * normalized(across);
    }
  }
  const float separation = dot(new_normal, on_body) - new_height;
  return {on_body - (0.5f * separation) * new_normal, separation, point.feature};
}

// A cylinder lies on its side if its axis is within 17° of the plane.
constexpr float kLyingSine = 0.3f;
// In flush tolerances. A point whose depth would change by more is not beside the lowest line.
constexpr float kRollTolerances = 3;

void roll_to_lowest_line(std::span<ManifoldPoint> points, Vec3 normal, float height,
                         const ShapeData& body, Quat rotation, float tolerance) {
  if (body.type != ShapeType::kCylinder ||
      std::abs(dot(to_matrix(rotation).y, normal)) > kLyingSine) {
    return;
  }
  for (ManifoldPoint& point : points) {
    const ManifoldPoint rolled = redirect(point, normal, body, rotation, normal, height);
    if (std::abs(rolled.separation - point.separation) <= kRollTolerances * tolerance)
      point = rolled;
  }
}

}  // namespace skerry::internal::collision

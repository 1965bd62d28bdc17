// Finds a body's contacts with the triangles near it. mesh_ghosts.cc settles which are real.
#include "core/collision/narrowphase/mesh_contact.h"

#include <algorithm>

#include "core/collision/distance/distance.h"
#include "core/collision/narrowphase/active_edges.h"
#include "core/collision/narrowphase/clusters.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {

void MeshContact::find(const PlacedShape& surface, const PlacedShape& body,
                       std::span<const std::uint32_t> triangles, const CollideSettings& settings,
                       float reach, PlaneSearch search) {
  const Pose pose = to_local(surface.pose, body.pose);
  mesh_ = TriangleSource(*surface.shape);
  body_ = body;
  to_world_ = to_matrix(surface.pose.rotation);
  position_ = pose.position;
  rotation_ = pose.rotation;
  oriented_.emplace(*body.shape, pose.rotation);
  settings_ = settings;
  tolerance_ = flush_tolerance(settings, surface.pose.position, body.pose.position);
  facet_count_ = 0;
  ghosts_.clear();

  keep_near_triangles(triangles, world_bounds({body.shape, {{}, pose.rotation}}), reach);
  for (std::uint32_t member = 0; member < nearby_.size(); ++member) {
    if (nearby_[member].is_under_body) collide_with_face(member);
  }
  for (std::uint32_t member = 0; member < nearby_.size(); ++member) {
    if (!nearby_[member].is_under_body && !extend_facet(member)) collide_with_any_feature(member);
  }
  const std::size_t found_count = facet_count_;
  drop_occluded_facets(search);
  drop_facets_behind_ridges();
  resolve_ghosts();
  drop_occluded_replacements(found_count, search);
  for (Facet& facet : std::span(facets_.data(), facet_count_)) {
    if (facet.is_at_boundary && !facet.is_continued) continue;
    roll_to_lowest_line(facet.points, facet.normal, facet.height, *body.shape, rotation_,
                        tolerance_);
  }
}

void MeshContact::keep_near_triangles(std::span<const std::uint32_t> triangles,
                                      const Bounds& bounds, float reach) {
  const OrientedShape& shape = *oriented_;
  const Vec3 center = rotate(shape.rotation, shape.shape->mass.center);
  const float limit = sinking_limit(*shape.shape, settings_.margin);
  Vec3 last_normal;
  Vec3 lowest;
  nearby_.clear();
  gap_ = reach;
  for (const std::uint32_t index : triangles) {
    ContactTriangle triangle{mesh_.corners(index)};
    triangle.normal = mesh_.normal(index, triangle.corners);
    for (Vec3& corner : triangle.corners) corner -= position_;
    const auto& [a, b, c] = triangle.corners;
    const Vec3 normal = triangle.normal;
    if (normal != last_normal) {
      last_normal = normal;
      lowest = rotate(shape.rotation, support(shape.convex, unrotate(shape.rotation, -normal))) -
               shape.convex.radius * normal;
    }
    // Two lower bounds on the distance: along the normal, and between the bounding boxes. `behind`
    // is the depth of the body's centre, by which a one-sided triangle ignores it.
    const float separation = dot(normal, lowest - a);
    const float aside =
        largest(max(min(min(a, b), c) - bounds.max, bounds.min - max(max(a, b), c)));
    const float behind = dot(normal, a - center);
    const float apart = max(separation, aside);
    if (apart > settings_.margin || behind > limit ||
        (behind > 0 && !lies_over(triangle, center))) {
      gap_ = min(max(max(apart, behind - limit), 0), gap_);
      continue;
    }
    nearby_.push_back({triangle, index, separation, behind > 0 || lies_over(triangle, lowest), {}});
  }
}

// In slops. The solver keeps a resting body shallower than this.
constexpr float kDeepSlops = 2;

void MeshContact::collide_with_face(std::uint32_t member) {
  Nearby& nearby = nearby_[member];
  const ContactTriangle& triangle = nearby.triangle;
  // A body that reaches deep behind the plane may have come round an edge and not through the face.
  // If EPA finds a way out that is shorter by the slop, and through an active feature, that is the
  // contact.
  if (nearby.face_separation < -kDeepSlops * settings_.slop) {
    DistanceCache cache;
    const Separation found =
        signed_distance(convex_of(triangle.corners), oriented_->convex, {{}, rotation_}, cache);
    const bool has_sunk_through =
        dot(triangle.normal,
            triangle.corners[0] - rotate(oriented_->rotation, body_.shape->mass.center)) > 0;
    if (!has_sunk_through && found.distance > nearby.face_separation + settings_.slop) {
      if (found.distance > 0 || is_active_feature(mesh_, nearby.index, found.normal)) {
        triangle_patch(triangle, *oriented_, found.normal, settings_, patch_);
        return add_contact(member, found.normal, found.distance);
      }
      nearby.epa_normal = found.normal;
    }
  }
  triangle_patch(triangle, *oriented_, triangle.normal, settings_, patch_);
  add_contact(member, triangle.normal, nearby.face_separation);
}

// Within 2.6°. It is only a first filter: the corners' heights decide.
constexpr float kCoplanarCosine = 0.999f;

// A triangle whose corners are all within the tolerance of a face facet's plane joins that facet,
// and needs no GJK.
bool MeshContact::extend_facet(std::uint32_t member) {
  const ContactTriangle& triangle = nearby_[member].triangle;
  for (Facet& facet : std::span(facets_.data(), facet_count_)) {
    if (facet.is_face && dot(facet.normal, triangle.normal) > kCoplanarCosine &&
        triangle_reach(triangle.corners, facet.normal) <= facet.height + tolerance_ &&
        triangle_reach(triangle.corners, -facet.normal) <= tolerance_ - facet.height) {
      triangle_patch(triangle, *oriented_, facet.normal, settings_, patch_);
      add_patch(facet, member);
      return true;
    }
  }
  return false;
}

void MeshContact::collide_with_any_feature(std::uint32_t member) {
  const TriangleContact contact =
      collide_triangle(nearby_[member].triangle, *oriented_, settings_, patch_);
  add_contact(member, contact.normal, contact.separation);
}

// Takes the points from the patch.
void MeshContact::add_contact(std::uint32_t member, Vec3 normal, float separation) {
  const Nearby& nearby = nearby_[member];
  gap_ = min(max(separation, 0), gap_);
  if (patch_.empty()) return;
  const bool is_face = is_same_direction(normal, nearby.triangle.normal);
  if (!is_face && (is_same_direction(-normal, nearby.triangle.normal) ||
                   !is_active_feature(mesh_, nearby.index, normal))) {
    ghosts_.push_back({member, normal, separation,
                       std::ranges::min(patch_.points(), {}, &ManifoldPoint::separation)});
    return;
  }
  Facet& facet = facet_at(normal, triangle_reach(nearby.triangle.corners, normal));
  facet.is_face |= is_face;
  facet.is_at_boundary = facet.is_at_boundary || is_patch_at_boundary(nearby, normal);
  add_patch(facet, member);
}

Facet& MeshContact::facet_at(Vec3 normal, float height) {
  for (Facet& facet : std::span(facets_.data(), facet_count_)) {
    if (!facet.is_dropped && is_same_direction(facet.normal, normal) &&
        std::abs(facet.height - height) <= tolerance_) {
      return facet;
    }
  }
  if (facet_count_ == facets_.size()) facets_.emplace_back();
  Facet& facet = facets_[facet_count_++];
  facet.normal = normal;
  facet.height = height;
  facet.separation = settings_.margin;
  facet.is_face = facet.is_at_boundary = facet.is_continued = facet.is_dropped = false;
  facet.points.clear();
  facet.members.clear();
  return facet;
}

void MeshContact::add_patch(Facet& facet, std::uint32_t member) {
  facet.members.push_back(member);
  for (const ManifoldPoint& point : patch_.points()) {
    facet.separation = min(point.separation, facet.separation);
    facet.points.push_back(
        {point.offset, point.separation, piece_feature(nearby_[member].index, point.feature)});
  }
}

void MeshContact::add_patch_along(std::uint32_t member, Vec3 normal, float lowest) {
  const ContactTriangle& triangle = nearby_[member].triangle;
  triangle_patch(triangle, *oriented_, normal, settings_, patch_);
  const auto is_too_deep = [&](const ManifoldPoint& point) { return point.separation < lowest; };
  if (patch_.empty() || std::ranges::any_of(patch_.points(), is_too_deep)) return;
  Facet& facet = facet_at(normal, triangle_reach(triangle.corners, normal));
  facet.is_at_boundary = facet.is_at_boundary || is_patch_at_boundary(nearby_[member], normal);
  add_patch(facet, member);
}

// Whether another body may abut the mesh there: the contact is with an edge or a vertex, or all of
// the patch is within the border width of one boundary edge.
bool MeshContact::is_patch_at_boundary(const Nearby& nearby, Vec3 normal) const {
  if (!is_same_direction(normal, nearby.triangle.normal)) return true;
  const MeshTriangle triangle = mesh_.triangle(nearby.index);
  const TriangleCorners& corners = nearby.triangle.corners;
  for (int edge = 0; edge < 3; ++edge) {
    if (!is_boundary_edge(mesh_, triangle, edge)) continue;
    const Vec3 inward = normalized(cross(triangle.normal, corners[(edge + 1) % 3] - corners[edge]));
    if (lie_behind(patch_.points(), normal, inward,
                   dot(inward, corners[edge]) + border_width(settings_))) {
      return true;
    }
  }
  return false;
}

}  // namespace skerry::internal::collision

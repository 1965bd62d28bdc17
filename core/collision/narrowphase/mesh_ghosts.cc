// Settles which of a body's contacts with a mesh are real.
#include <algorithm>

#include "core/collision/narrowphase/mesh_contact.h"
#include "core/collision/narrowphase/mesh_piece.h"

namespace skerry::internal::collision {
namespace {

ContactPlane plane_of(const Facet& facet, FunctionRef<float(Vec3)> reach) {
  return {facet.normal, facet.height, facet.separation, facet.points, reach};
}

bool lies_behind(const Facet& facet, const Facet& other, float tolerance) {
  return !other.is_dropped && !is_same_direction(facet.normal, other.normal) &&
         lie_behind(facet.points, facet.normal, other.normal, other.height + tolerance);
}

}  // namespace

float MeshContact::reach_of(const Facet& facet, Vec3 direction) const {
  float reach = triangle_reach(nearby_[facet.members[0]].triangle.corners, direction);
  for (const std::uint32_t member : facet.members) {
    reach = max(triangle_reach(nearby_[member].triangle.corners, direction), reach);
  }
  return reach;
}

void MeshContact::drop_occluded_facets(PlaneSearch search) {
  const std::size_t count = facet_count_;
  for (std::size_t i = 0; i < count; ++i) {
    Facet& facet = facets_[i];
    const Occluder occluder = best_occluder(facet, search);
    facet.is_continued = occluder.is_continued;
    // A face in a corner is real: both faces of the corner hold the body.
    if (occluder.occlusion == Occlusion::kFlush ||
        (occluder.occlusion == Occlusion::kInCorner && !facet.is_face)) {
      replace(i, occluder);
    }
  }
}

// A facet more than 60° from its occluder would stop a sliding body, where a gentler one only lifts
// it.
constexpr float kWallCosine = 0.5f;

// A facet that replaced a ghost may be on an occluded wall itself.
void MeshContact::drop_occluded_replacements(std::size_t first, PlaneSearch search) {
  for (Facet& facet : std::span(facets_.data(), facet_count_).subspan(first)) {
    const Occluder occluder = best_occluder(facet, search);
    facet.is_continued = occluder.is_continued;
    facet.is_dropped = occluder.occlusion != Occlusion::kExposed &&
                       dot(occluder.normal, facet.normal) < kWallCosine;
  }
}

Occluder MeshContact::best_occluder(const Facet& facet, PlaneSearch search) const {
  Occluder occluder = occluder_within_mesh(facet);
  if (search && facet.is_at_boundary) offer_outside_occluders(facet, search, occluder);
  return occluder;
}

Occluder MeshContact::occluder_within_mesh(const Facet& facet) const {
  Occluder occluder;
  const TriangleCorners& first = nearby_[facet.members[0]].triangle.corners;
  const auto reach = [&](Vec3 direction) { return reach_of(facet, direction); };
  for (const Facet& other : facets()) {
    if (&other == &facet) continue;
    if (other.is_dropped || (triangle_reach(first, other.normal) > other.height + tolerance_ &&
                             !lies_behind(facet, other, tolerance_))) {
      continue;
    }
    const auto other_reach = [&](Vec3 direction) { return reach_of(other, direction); };
    occluder.offer(plane_of(facet, reach), plane_of(other, other_reach), tolerance_);
  }
  return occluder;
}

void MeshContact::offer_outside_occluders(const Facet& facet, PlaneSearch search,
                                          Occluder& occluder) const {
  const auto reach = [&](Vec3 direction) { return reach_of(facet, direction); };
  SharedFaces faces = faces_around(mesh_, first_triangle(facet),
                                   {body_.shape, {position_, rotation_}}, settings_, tolerance_);
  const Occluder within = occluder;
  search(occluder_bounds(facet.points, to_world_, body_, settings_),
         [&](const ContactPlane& other) {
           const auto other_reach = [&](Vec3 direction) {
             return other.reach(rotate(to_world_, direction));
           };
           const ContactPlane turned = other.along(unrotate(to_world_, other.normal), other_reach);
           occluder.offer(plane_of(facet, reach), turned, tolerance_);
           faces.offer(plane_of(facet, reach), turned);
         });
  if (faces.is_open(facet.normal)) {
    occluder = {within.occlusion, within.normal, within.separation, occluder.is_continued};
  } else if (const std::optional<Vec3> normal = faces.flush_normal(occluder);
             normal && !is_same_direction(*normal, occluder.normal)) {
    // No other contact holds the body along that normal.
    occluder = {Occlusion::kFlush, *normal, facet.separation, occluder.is_continued};
  } else if (normal) {
    occluder.occlusion = Occlusion::kFlush;
  }
}

// A normal that turns by less than 2.6° keeps its old points, even if the occluder holds the body.
constexpr float kUnturnedCosine = 0.999f;
// A triangle within 6° of edge-on to the new normal has no area to clip, but its old points are
// still good. One that faces away gives nothing.
constexpr float kEdgeOnCosine = 0.1f;

// Drops an occluded facet, and clips its triangles again: along the occluder's normal if it is
// flush, or along their own in a corner.
void MeshContact::replace(std::size_t facet, const Occluder& occluder) {
  // New facets move the old ones, so this one is held by its index.
  facets_[facet].is_dropped = true;
  const Vec3 old_normal = facets_[facet].normal;
  const float separation = facets_[facet].separation;
  const float lowest = least_credible_separation(min(occluder.separation, separation), tolerance_);
  const bool may_vanish = occluder.is_deeper_than(separation, settings_);
  for (std::size_t k = 0; k < facets_[facet].members.size(); ++k) {
    const std::uint32_t member = facets_[facet].members[k];
    const ContactTriangle& triangle = nearby_[member].triangle;
    const Vec3 normal = occluder.occlusion == Occlusion::kFlush ? occluder.normal : triangle.normal;
    if (k == 0 && (!may_vanish || dot(normal, old_normal) > kUnturnedCosine) &&
        dot(normal, triangle.normal) > -kEdgeOnCosine) {
      const float height = triangle_reach(triangle.corners, normal);
      for (std::size_t p = 0; p < facets_[facet].points.size(); ++p) {
        const ManifoldPoint point =
            redirect(facets_[facet].points[p], old_normal, *body_.shape, rotation_, normal, height);
        if (point.separation < lowest || point.separation > settings_.margin) continue;
        Facet& turned = facet_at(normal, height);
        if (turned.members.empty()) turned.members.push_back(member);
        turned.is_at_boundary = true;
        turned.separation = min(point.separation, turned.separation);
        turned.points.push_back(point);
      }
    }
    if (dot(normal, triangle.normal) > kEdgeOnCosine) add_patch_along(member, normal, lowest);
  }
}

// EPA's direction counts as another face's normal within 18°.
constexpr float kWayOutCosine = 0.95f;
// Faces within 26° of each other are one surface, on which their depths are comparable.
constexpr float kRidgeCosine = 0.9f;

// A body that presses a little into one face of a convex edge may reach far behind the other's
// plane. The shallower face is the one that it touches, so the deeper is dropped.
//
//   +-------+
//   |     +-|-------   the top is deep in the body
//   |     | |
//   +-----|-+  kerb    the side is shallow
void MeshContact::drop_facets_behind_ridges() {
  for (Facet& facet : std::span(facets_.data(), facet_count_)) {
    if (facet.is_dropped || facet.separation >= 0) continue;
    facet.is_dropped = std::ranges::any_of(facets(), [&](const Facet& other) {
      const auto leaves_by_other = [&](std::uint32_t member) {
        return dot(nearby_[member].epa_normal, other.normal) > kWayOutCosine;
      };
      if (other.is_dropped || other.separation <= facet.separation + tolerance_ ||
          dot(facet.normal, other.normal) >= kRidgeCosine) {
        return false;
      }
      // At a saddle neither face is wholly behind the other, so EPA's direction decides.
      return std::ranges::all_of(facet.members, leaves_by_other) ||
             (lies_behind(facet, other, tolerance_) &&
              reach_of(other, facet.normal) <= facet.height + tolerance_);
    });
  }
}

// A ghost's replacement may be a quarter deeper than the real contacts, since its normal differs
// from theirs.
constexpr float kGhostDepthFactor = 1.25f;

// Clips each ghost's triangle along its own normal, unless that is much deeper than both the ghost
// and the real facets that face the same way.
void MeshContact::resolve_ghosts() {
  const std::size_t real_count = facet_count_;
  for (const Ghost& ghost : ghosts_) {
    const Vec3 normal = nearby_[ghost.member].triangle.normal;
    float sunk = min(ghost.separation, 0);
    for (const Facet& facet : std::span(facets_.data(), real_count)) {
      if (!facet.is_dropped && dot(facet.normal, normal) > kRidgeCosine)
        sunk = min(facet.separation, sunk);
    }
    add_patch_along(ghost.member, normal, kGhostDepthFactor * sunk - tolerance_);
  }
  if (ghosts_.empty()) return;

  const Ghost nearest = std::ranges::min(ghosts_, {}, &Ghost::separation);
  if (dot(nearest.normal, nearby_[nearest.member].triangle.normal) <= 0) return;
  if (facet_count_ > 0) return keep_overlap(nearest);
  // The nearest feature of all cannot be occluded. Rounding made it seem so.
  add_patch_along(nearest.member, nearest.normal, nearest.separation - settings_.slop);
}

// In slops. A facet that is within this of a ghost's depth resolves the same overlap.
constexpr float kShownOverlapSlops = 0.5f;

// Where a saddle's vertex pokes into a curved body, every triangle's contact is a ghost, and
// clipping along their own normals can miss the vertex. The overlap is real, so its point is kept.
void MeshContact::keep_overlap(const Ghost& nearest) {
  const ManifoldPoint& point = nearest.deepest;
  const auto shows_it = [&](const Facet& facet) {
    return facet.separation < point.separation + kShownOverlapSlops * settings_.slop;
  };
  if (point.separation >= 0 || std::ranges::any_of(facets(), shows_it)) return;
  const ContactTriangle& triangle = nearby_[nearest.member].triangle;
  patch_.clear();
  patch_.add(point);
  Facet& facet = facet_at(triangle.normal, triangle_reach(triangle.corners, triangle.normal));
  facet.is_at_boundary =
      facet.is_at_boundary || is_patch_at_boundary(nearby_[nearest.member], triangle.normal);
  add_patch(facet, nearest.member);
}

}  // namespace skerry::internal::collision

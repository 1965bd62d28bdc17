// Settles which of a body's contacts with a mesh are real.
#include <algorithm>

#include "core/collision/narrowphase/mesh_contact.h"

namespace skerry::internal::collision {
namespace {

Touch touch_of(const Facet& facet, FunctionRef<float(Vec3)> reach) {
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

void MeshContact::visit_touches(TouchVisitor visit) const {
  for (const Facet& facet : facets()) {
    if (facet.is_dropped) continue;
    const auto reach = [&](Vec3 direction) {
      return reach_of(facet, unrotate(to_world_, direction));
    };
    visit({rotate(to_world_, facet.normal), facet.height, facet.separation, {}, reach});
  }
}

void MeshContact::drop_buried_facets(TouchSearch search) {
  const std::size_t count = facet_count_;
  for (std::size_t i = 0; i < count; ++i) {
    Facet& facet = facets_[i];
    const Cover cover = best_cover(facet, search);
    facet.is_continued = cover.is_continued;
    // A face in a corner is real: both faces of the corner hold the body.
    if (cover.burial == Burial::kFlush || (cover.burial == Burial::kInCorner && !facet.is_face)) {
      replace(i, cover);
    }
  }
}

// A patch that stands in for a ghost may be on a buried wall itself.
void MeshContact::drop_buried_stand_ins(std::size_t first, TouchSearch search) {
  for (Facet& facet : std::span(facets_.data(), facet_count_).subspan(first)) {
    const Cover cover = best_cover(facet, search);
    facet.is_continued = cover.is_continued;
    facet.is_dropped = cover.burial != Burial::kExposed && dot(cover.normal, facet.normal) < 0.5f;
  }
}

Cover MeshContact::best_cover(const Facet& facet, TouchSearch search) const {
  Cover cover = cover_within_mesh(facet);
  if (search && facet.is_at_rim) offer_outside_covers(facet, search, cover);
  return cover;
}

Cover MeshContact::cover_within_mesh(const Facet& facet) const {
  Cover cover;
  const TriangleCorners& first = nearby_[facet.members[0]].triangle.corners;
  const auto reach = [&](Vec3 direction) { return reach_of(facet, direction); };
  for (const Facet& other : facets()) {
    if (&other == &facet) continue;
    if (other.is_dropped || (triangle_reach(first, other.normal) > other.height + tolerance_ &&
                             !lies_behind(facet, other, tolerance_))) {
      continue;
    }
    const auto other_reach = [&](Vec3 direction) { return reach_of(other, direction); };
    cover.offer(touch_of(facet, reach), touch_of(other, other_reach), tolerance_);
  }
  return cover;
}

void MeshContact::offer_outside_covers(const Facet& facet, TouchSearch search, Cover& cover) const {
  const auto reach = [&](Vec3 direction) { return reach_of(facet, direction); };
  search(cover_bounds(facet.points, to_world_, body_, settings_), [&](const Touch& other) {
    const auto other_reach = [&](Vec3 direction) {
      return other.reach(rotate(to_world_, direction));
    };
    cover.offer(
        touch_of(facet, reach),
        {unrotate(to_world_, other.normal), other.height, other.separation, {}, other_reach},
        tolerance_);
  });
}

// Touches a buried facet's triangles along the cover's normal or, in a corner, along their own.
void MeshContact::replace(std::size_t facet, const Cover& cover) {
  // New facets move the old ones, so this one is held by its index.
  facets_[facet].is_dropped = true;
  const Vec3 old_normal = facets_[facet].normal;
  const float separation = facets_[facet].separation;
  const float lowest = deepest_credible(min(cover.separation, separation), tolerance_);
  const bool may_vanish = cover.is_deeper_than(separation, settings_);
  for (std::size_t k = 0; k < facets_[facet].members.size(); ++k) {
    const std::uint32_t member = facets_[facet].members[k];
    const ContactTriangle& triangle = nearby_[member].triangle;
    const Vec3 normal = cover.burial == Burial::kFlush ? cover.normal : triangle.normal;
    if (k == 0 && (!may_vanish || dot(normal, old_normal) > 0.999f) &&
        dot(normal, triangle.normal) > -0.1f) {
      const float height = triangle_reach(triangle.corners, normal);
      for (std::size_t p = 0; p < facets_[facet].points.size(); ++p) {
        const ManifoldPoint point =
            redirect(facets_[facet].points[p], old_normal, *body_.shape, rotation_, normal, height);
        if (point.separation < lowest || point.separation > settings_.margin) continue;
        Facet& turned = facet_at(normal, height);
        if (turned.members.empty()) turned.members.push_back(member);
        turned.is_at_rim = true;
        turned.separation = min(point.separation, turned.separation);
        turned.points.push_back(point);
      }
    }
    if (dot(normal, triangle.normal) > 0.1f) add_patch_along(member, normal, lowest);
  }
}

// Where two faces meet at a ridge, a body that presses a little into one may reach far behind the
// other, as it does below the top of a kerb. The shallower is the one that it touches.
void MeshContact::drop_facets_behind_ridges() {
  for (Facet& facet : std::span(facets_.data(), facet_count_)) {
    if (facet.is_dropped || facet.separation >= 0) continue;
    facet.is_dropped = std::ranges::any_of(facets(), [&](const Facet& other) {
      const auto leaves_by_other = [&](std::uint32_t member) {
        return dot(nearby_[member].way_out, other.normal) > 0.95f;
      };
      if (other.is_dropped || other.separation <= facet.separation + tolerance_ ||
          dot(facet.normal, other.normal) >= 0.9f) {
        return false;
      }
      // At a saddle the planes do not show the ridge, but the way out does.
      return std::ranges::all_of(facet.members, leaves_by_other) ||
             (lies_behind(facet, other, tolerance_) &&
              reach_of(other, facet.normal) <= facet.height + tolerance_);
    });
  }
}

void MeshContact::settle_ghosts() {
  const std::size_t real_count = facet_count_;
  for (const Ghost& ghost : ghosts_) {
    const Vec3 normal = nearby_[ghost.member].triangle.normal;
    float sunk = min(ghost.separation, 0);
    for (const Facet& facet : std::span(facets_.data(), real_count)) {
      if (!facet.is_dropped && dot(facet.normal, normal) > 0.9f) sunk = min(facet.separation, sunk);
    }
    add_patch_along(ghost.member, normal, 1.25f * sunk - tolerance_);
  }
  if (ghosts_.empty()) return;

  const Ghost nearest = std::ranges::min(ghosts_, {}, &Ghost::separation);
  if (dot(nearest.normal, nearby_[nearest.member].triangle.normal) <= 0) return;
  if (facet_count_ > 0) return keep_overlap(nearest);
  // The nearest feature of all cannot be buried. Rounding made it seem so.
  add_patch_along(nearest.member, nearest.normal, nearest.separation - settings_.slop);
}

// Where a saddle's vertex pokes into a curved body, every triangle's contact is a ghost, and
// clipping along their own normals can miss the vertex. The overlap is real, so its point is kept.
void MeshContact::keep_overlap(const Ghost& nearest) {
  const ManifoldPoint& point = nearest.deepest;
  const auto shows_it = [&](const Facet& facet) {
    return facet.separation < point.separation + 0.5f * settings_.slop;
  };
  if (point.separation >= 0 || std::ranges::any_of(facets(), shows_it)) return;
  const ContactTriangle& triangle = nearby_[nearest.member].triangle;
  patch_.clear();
  patch_.add(point);
  Facet& facet = facet_at(triangle.normal, triangle_reach(triangle.corners, triangle.normal));
  facet.is_at_rim = facet.is_at_rim || is_patch_at_rim(nearby_[nearest.member], triangle.normal);
  add_patch(facet, nearest.member);
}

}  // namespace skerry::internal::collision

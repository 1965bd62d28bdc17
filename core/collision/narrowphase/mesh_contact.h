// The contacts of any convex body with a mesh, without ghosts (see ghost_contact.h).
//
// 1. Contacts with faces, and with active edges and vertices, are grouped by plane into facets.
// 2. A facet that another occludes is replaced.
// 3. A contact with an inactive edge or vertex is a ghost. Its triangle is clipped along its own
// normal instead, as long as that is no deeper than the body is known to have sunk.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/collision/convex/collide_triangle.h"
#include "core/collision/convex/pair.h"
#include "core/collision/narrowphase/ghost_contact.h"
#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/triangle_source.h"
#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// Contacts that share a plane. Vectors are along the mesh's axes, from the body's position.
struct Facet {
  Vec3 normal;
  float height = 0;
  float separation = 0;
  bool is_face = false;
  bool is_at_boundary = false;
  bool is_continued = false;  // By other ground, past the boundary.
  bool is_dropped = false;
  std::vector<ManifoldPoint> points;
  std::vector<std::uint32_t> members;  // Among the nearby triangles.
};

class MeshContact {
 public:
  // The triangles are those within `reach` of the body. `search` may be empty.
  void find(const PlacedShape& surface, const PlacedShape& body,
            std::span<const std::uint32_t> triangles, const CollideSettings& settings, float reach,
            PlaneSearch search);

  [[nodiscard]] std::span<const Facet> facets() const { return {facets_.data(), facet_count_}; }
  [[nodiscard]] std::uint32_t first_triangle(const Facet& facet) const {
    return nearby_[facet.members[0]].index;
  }
  // A lower bound of how far the body can move before any triangle pushes it.
  [[nodiscard]] float gap() const { return gap_; }

 private:
  struct Nearby {
    ContactTriangle triangle;
    std::uint32_t index = 0;
    float face_separation = 0;
    bool is_under_body = false;  // The body's lowest point, or sunken centre, projects into it.
    Vec3 epa_normal;             // EPA's direction, if that is far shallower than the normal.
  };
  struct Ghost {
    std::uint32_t member = 0;
    Vec3 normal;
    float separation = 0;
    ManifoldPoint deepest;
  };

  // Finding the contacts.
  void keep_near_triangles(std::span<const std::uint32_t> triangles, const Bounds& bounds,
                           float reach);
  void collide_with_face(std::uint32_t member);
  bool extend_facet(std::uint32_t member);
  void collide_with_any_feature(std::uint32_t member);
  void add_contact(std::uint32_t member, Vec3 normal, float separation);
  Facet& facet_at(Vec3 normal, float height);
  void add_patch(Facet& facet, std::uint32_t member);
  void add_patch_along(std::uint32_t member, Vec3 normal, float lowest);
  [[nodiscard]] bool is_patch_at_boundary(const Nearby& nearby, Vec3 normal) const;

  // Settling which of them are real.
  void drop_occluded_facets(PlaneSearch search);
  void drop_occluded_replacements(std::size_t first, PlaneSearch search);
  [[nodiscard]] Occluder best_occluder(const Facet& facet, PlaneSearch search) const;
  [[nodiscard]] Occluder occluder_within_mesh(const Facet& facet) const;
  void offer_outside_occluders(const Facet& facet, PlaneSearch search, Occluder& occluder) const;
  void replace(std::size_t facet, const Occluder& occluder);
  void drop_facets_behind_ridges();
  void resolve_ghosts();
  void keep_overlap(const Ghost& nearest);
  [[nodiscard]] float reach_of(const Facet& facet, Vec3 direction) const;

  TriangleSource mesh_;
  PlacedShape body_;
  Mat3 to_world_;
  Vec3 position_;  // The body's, in the mesh's frame.
  Quat rotation_;
  std::optional<OrientedShape> oriented_;
  CollideSettings settings_;
  float tolerance_ = 0;
  float gap_ = 0;

  std::vector<Nearby> nearby_;
  std::vector<Ghost> ghosts_;
  std::vector<Facet> facets_;  // Those past the count are kept for their memory.
  std::size_t facet_count_ = 0;
  CandidatePatch patch_;
};

// Whether a point projects into the triangle.
inline bool lies_over(const ContactTriangle& triangle, Vec3 point) {
  const auto& [a, b, c] = triangle.corners;
  return dot(cross(b - a, point - a), triangle.normal) >= 0 &&
         dot(cross(c - b, point - b), triangle.normal) >= 0 &&
         dot(cross(a - c, point - c), triangle.normal) >= 0;
}

// A triangle's support distance.
inline float triangle_reach(const TriangleCorners& corners, Vec3 direction) {
  return max(max(dot(corners[0], direction), dot(corners[1], direction)),
             dot(corners[2], direction));
}

}  // namespace skerry::internal::collision

// The contacts of a convex body with a surface. The kernels find every place where their features
// meet (see simd/surface_features-inl.h), and this chooses a few that hold the body as well as all.
//
// That settles all but a body that has sunk deep, or one at a sharp edge which other ground may
// cover. Those are left to MeshContact.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/collision/convex/pair.h"
#include "core/collision/narrowphase/ghost_contact.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/triangle_search.h"
#include "simd/kernels.h"

namespace skerry::internal::collision {

// A body, in a mesh's frame, and the triangles within `reach` of it.
struct BodyOnSurface {
  const Mesh& mesh;
  PlacedShape body;
  FoundTriangles triangles;
  float reach = 0;
  float tolerance = 0;  // Surfaces that differ by less are flush.
};

class SurfaceContact {
 public:
  // Along the mesh's axes, from the body's position.
  struct Point {
    Vec3 normal;
    ManifoldPoint point;
    std::uint32_t triangle = 0;
  };

  // Returns whether it has settled them.
  bool find(const simd::Kernels& kernels, const BodyOnSurface& place,
            const CollideSettings& settings);

  [[nodiscard]] std::span<const Point> points() const { return points_; }
  // A lower bound of how far the body can move before any triangle pushes it.
  [[nodiscard]] float gap() const { return result_.gap; }
  // If so, another body may abut the mesh there, and make ghosts of the points.
  [[nodiscard]] bool is_near_sharp_edge() const { return result_.is_near_sharp_edge; }
  // The triangles that MeshContact should take instead: all of them, or those that matter most.
  std::span<const std::uint32_t> triangles_that_matter(const BodyOnSurface& place);

 private:
  using Contact = simd::FeatureContact;

  // How far a contact must be from those that are chosen, to add to them.
  struct Candidate {
    Contact contact;
    Vec3 moment;       // Its arm × its normal, in the body's radii.
    float motion = 0;  // The least that the body must move before it needs this contact.
    std::uint32_t alike = 0;  // How many of those chosen share its normal.
  };

  void check_peaks(const BodyOnSurface& place);
  void drop_long_ways_out(const BodyOnSurface& place);
  void choose(const BodyOnSurface& place, std::size_t most_normals, float most_motion);
  [[nodiscard]] bool may_have_ghosts(const BodyOnSurface& place) const;
  [[nodiscard]] bool is_covered(const BodyOnSurface& place, const Contact& contact) const;

  CollideSettings settings_;
  simd::SurfaceResult result_;
  Mat3 rotation_;
  std::vector<Candidate> candidates_;
  std::vector<Contact> chosen_;
  std::vector<Point> points_;
  std::vector<std::uint32_t> triangles_;
};

}  // namespace skerry::internal::collision

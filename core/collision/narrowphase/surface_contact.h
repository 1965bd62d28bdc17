// The contacts of a convex body with a surface. The kernels find every place where their features
// meet (see simd/surface_features-inl.h), and this chooses a few that hold the body as well as all.
//
// At a sharp edge, other ground may cover a contact. It is then a ghost, and is dropped if that
// ground holds the body already. What that does not settle is left to MeshContact.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/collision/convex/pair.h"
#include "core/collision/narrowphase/ghost_contact.h"
#include "core/collision/shapes/triangle_search.h"
#include "core/collision/shapes/triangle_source.h"
#include "simd/kernels.h"

namespace skerry::internal::collision {

// A body, in a mesh's frame, and the triangles within `reach` of it.
struct BodyOnSurface {
  TriangleSource mesh;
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
  // Drops or turns the points that other bodies occlude. `to_world` turns the mesh's axes.
  void correct_against(const BodyOnSurface& place, const Mat3& to_world,
                       const PlacedShape& in_world, PlaneSearch search);
  // Visits the planes of the body's contacts, uncorrected and along the world's axes.
  void visit_contact_planes(const simd::Kernels& kernels, const BodyOnSurface& place,
                            const CollideSettings& settings, const Mat3& to_world,
                            PlaneVisitor visit);
  // The triangles that MeshContact should take instead: all of them, or those that matter most.
  std::span<const std::uint32_t> triangles_that_matter(const BodyOnSurface& place);

 private:
  using Contact = simd::FeatureContact;

  // Six contacts can hold a body in every direction.
  static constexpr std::size_t kMostNormals = 6;
  // Reduction then picks the best four.
  static constexpr std::size_t kMostPointsOnANormal = 6;
  // In margins. A contact that only a longer motion would need is left out.
  static constexpr float kMostMotionMargins = 1.5f;
  // In inner radii. A sweep leaves a body less deep, and at this depth its centre is still outside.
  static constexpr float kMostDepth = 0.6f;

  // A contact that may yet be chosen.
  struct Candidate {
    Vec3 normal;
    float separation = 0;
    Vec3 moment;              // Its arm × its normal, in the body's radii.
    float motion = 0;         // The least that the body must move before it needs this contact.
    std::uint32_t index = 0;  // Among the kernel's contacts.
    std::uint32_t alike = 0;  // How many of those chosen share its normal.
  };
  // What other bodies say of a contact.
  struct Occluders {
    Occluder touched;
    SharedFaces faces;
  };
  enum class Verdict : std::uint8_t { kReal, kGhost, kUnsure };

  void check_peaks(const BodyOnSurface& place);
  bool drop_points_in_the_open(const BodyOnSurface& place);
  void drop_long_ways_out(const BodyOnSurface& place);
  void choose(const BodyOnSurface& place, std::size_t most_normals, float most_motion);
  bool drop_ghosts(const BodyOnSurface& place);
  [[nodiscard]] Verdict judge(const BodyOnSurface& place, const Contact& contact) const;
  [[nodiscard]] const TriangleRecord* cover_of(const BodyOnSurface& place,
                                               const Contact& contact) const;
  [[nodiscard]] Contact turn(const BodyOnSurface& place, Contact contact, Vec3 normal) const;
  Verdict correct(const BodyOnSurface& place, const Occluders& occluders, bool may_restore,
                  std::uint32_t index);
  void restore_along(Vec3 normal);
  void find_occluders(const BodyOnSurface& place, const Mat3& to_world, const PlacedShape& in_world,
                      PlaneSearch search);
  [[nodiscard]] bool bounds_body(const BodyOnSurface& place, const Contact& contact) const;
  [[nodiscard]] float lowest_along(const BodyOnSurface& place, Vec3 direction) const;
  void list_points(const BodyOnSurface& place);

  CollideSettings settings_;
  simd::SurfaceResult result_;
  Mat3 rotation_;
  std::vector<Contact> long_ways_;  // Dropped, since the body can leave another way.
  std::vector<Candidate> candidates_;
  std::vector<std::uint32_t> chosen_;  // Among the kernel's contacts, as are the next.
  std::vector<std::uint32_t> ghosts_;
  std::vector<Occluders> occluders_;
  std::vector<Point> points_;
  std::vector<std::uint32_t> triangles_;
};

}  // namespace skerry::internal::collision

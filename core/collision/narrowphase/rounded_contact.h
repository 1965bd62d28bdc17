// The fast path for a sphere or a capsule on a smooth part of a mesh.
//
// The distance from the core to a mesh has a local minimum only where an end of the core projects
// into a face, or where the core is in the Voronoi region of a convex edge (a ridge) or vertex (a
// peak). Only those places are tested, so flat and concave edges never make a contact.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/collision/convex/pair.h"
#include "core/collision/shapes/mesh.h"
#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// In the mesh's frame. A sphere's half axis is zero.
struct RoundedBody {
  Vec3 center;
  Vec3 half_axis;
  float radius = 0;
};

class RoundedContact {
 public:
  // Along the mesh's axes, from the body's centre.
  struct SurfacePoint {
    Vec3 normal;
    ManifoldPoint point;
  };

  // Looks as far as `reach` from the body. Returns false if it is near a boundary edge or has sunk
  // to its core, which need the general way.
  bool find(const Mesh& mesh, const RoundedBody& body, float margin, float reach);

  [[nodiscard]] std::span<const SurfacePoint> points() const { return points_; }
  [[nodiscard]] float gap() const { return gap_; }

 private:
  struct Batch;

  std::uint32_t gather_triangles(Bounds bounds);
  Batch measure(const std::uint32_t* indices) const;
  bool test_batch(const Batch& batch, unsigned near);
  void test_ridge(std::uint32_t index, int edge, Vec3 tail, Vec3 along);
  void test_crossing(Vec3 tail, Vec3 along, Vec3 face, Vec3 other_face, std::uint32_t feature);
  void test_peak(std::uint32_t index, int corner, Vec3 vertex);
  void add(Vec3 core, Vec3 normal, float distance, std::uint32_t feature);

  const Mesh* mesh_ = nullptr;
  RoundedBody body_;
  int end_count_ = 0;
  float half_length_ = 0;
  float range_ = 0;  // The radius plus the margin: contacts are this near the core.
  float gap_ = 0;
  std::vector<SurfacePoint> points_;
  std::vector<std::uint32_t> queue_ = std::vector<std::uint32_t>(64);  // Of the tree's nodes.
  std::vector<std::uint32_t> triangles_ = queue_;
};

}  // namespace skerry::internal::collision

// Active edges and vertices: those of a mesh that a body can touch from a given direction. A
// feature is active along n if n is in its normal cone, that is, if dot(q - p, n) <= 0 for p on the
// feature and every q on the triangles around it. Flat and concave edges never are.
#pragma once

#include <skerry/math.h>

#include <cstdint>

#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/triangle_source.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

// A body whose centre is up to this far behind a triangle is still pushed out of its front. It is
// at most the inner radius, since a body that only touches the back has its centre at least that
// far behind, and must be left alone.
inline float sinking_limit(const ShapeData& body, float margin) {
  return min(body.inner_radius, 0.5f * body.inner_radius + margin);
}

// About 45° between the normals. A ridge that sharp may be the edge of a tile.
inline constexpr float kBoundaryCosine = 0.7f;

// A boundary edge: an open one, or a sharp ridge. Other bodies may abut it.
inline bool is_boundary_edge(TriangleSource mesh, const MeshTriangle& triangle, int edge) {
  const EdgeKind kind = triangle.edge_kinds[edge];
  return kind == EdgeKind::kOpen ||
         (kind == EdgeKind::kConvex &&
          dot(triangle.normal, mesh.normal(triangle.neighbors[edge])) < kBoundaryCosine);
}

// The triangles and edges that meet at a triangle's corner.
class Fan {
 public:
  Fan(TriangleSource mesh, std::uint32_t triangle, int corner);

  // Whether it is an active vertex along the unit normal: dot(e, normal) <= |dot(e, sway)| for each
  // edge e that leaves it, and one of them is convex or open.
  [[nodiscard]] bool is_active(Vec3 normal, Vec3 sway = {}) const;
  // Turns the unit normal until no edge rises along it, or nearly. Returns false, and leaves it, if
  // one rises by more than the sine.
  bool lean(Vec3& normal, float sine) const;
  // Whether the point is in front of any of the triangles.
  [[nodiscard]] bool faces(Vec3 point) const;

 private:
  template <class Visit>
  bool all_edges(const Visit& visit) const;
  template <class Visit>
  bool all_spokes(const Visit& visit) const;

  TriangleSource mesh_;
  std::uint32_t triangle_;
  std::uint32_t vertex_;
  // Within a height field, the edges are known with no walk.
  std::array<Vec3, 6> spokes_;
  bool has_spokes_ = false;
};

// Whether the triangle's support feature along the unit normal, an edge or a vertex, is active.
bool is_active_feature(TriangleSource mesh, std::uint32_t triangle, Vec3 normal);

}  // namespace skerry::internal::collision

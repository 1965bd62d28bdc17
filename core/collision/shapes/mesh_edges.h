// Finds each triangle's neighbours, and how the surface bends at each edge.
#pragma once

#include <cstdint>
#include <limits>

#include "core/collision/shapes/mesh.h"

namespace skerry::internal::collision {

// How far rounding can have moved a vertex against its neighbours, for each unit of its reach.
inline constexpr float kVertexRounding = 2 * std::numeric_limits<float>::epsilon();

inline float reach_of(const std::array<Vec3, 3>& corners) {
  return largest(max(max(abs(corners[0]), abs(corners[1])), abs(corners[2])));
}

inline bool is_ignored(const MeshTriangle& triangle) { return triangle.normal == Vec3{}; }

// One edge of one triangle.
struct TriangleEdge {
  std::uint32_t triangle = kNoTriangle;
  int edge = 0;
};

EdgeKind classify_edge(const Mesh& mesh, TriangleEdge own, TriangleEdge other);
void set_neighbor(Mesh& mesh, TriangleEdge own, TriangleEdge other, EdgeKind kind);

// Links triangles that share two vertices, and zeroes the normals of duplicates.
void link_shared_edges(Mesh& mesh);

// Links each open edge that other triangles' edges run along from end to end. Needs the tree.
void link_seams(Mesh& mesh);

}  // namespace skerry::internal::collision

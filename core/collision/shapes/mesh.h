// A one-sided surface of triangles, in the shape's own frame.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <array>
#include <cstdint>
#include <vector>

#include "core/collision/shapes/bvh.h"
#include "core/collision/shapes/triangle_record.h"

namespace skerry::internal::collision {

inline constexpr std::uint32_t kNoTriangle = 0xffffffff;

// How the surface goes on past an edge, seen from the front. Ordered from internal to exposed.
enum class EdgeKind : std::uint8_t {
  kConcave,  // A valley.
  kFlat,     // Within kFlatEdgeSine of coplanar.
  kConvex,   // A ridge.
  kOpen,     // No neighbour.
};

// An edge that bends by less than 1 mrad is flat.
inline constexpr float kFlatEdgeSine = 1e-3f;

// Edge i runs from corner i to corner i + 1. Where more than two triangles share an edge, the
// neighbour is the first that one meets in turning about the edge from this triangle's front.
// Across a T-junction or a hairline crack, the neighbour does not share the edge's vertices, and
// need not point back.
struct MeshTriangle {
  Triangle vertices{};  // Equal points have equal indices.
  Vec3 normal;          // Of unit length. Zero if the triangle is degenerate or a duplicate.
  std::array<std::uint32_t, 3> neighbors{kNoTriangle, kNoTriangle, kNoTriangle};
  std::array<EdgeKind, 3> edge_kinds{EdgeKind::kOpen, EdgeKind::kOpen, EdgeKind::kOpen};
  std::array<std::uint8_t, 3> neighbor_edges{};  // Which of the neighbour's edges it is.

  friend bool operator==(const MeshTriangle&, const MeshTriangle&) = default;
};

struct Mesh {
  // Both are numbered as the user gave them.
  std::vector<Vec3> vertices;
  std::vector<MeshTriangle> triangles;
  std::vector<TriangleRecord> records;  // One for each triangle.
  // Its items are triangles. Degenerate and duplicate ones are not in it, and neighbour none.
  Bvh bvh;

  [[nodiscard]] std::array<Vec3, 3> corners(std::uint32_t triangle) const {
    const Triangle& indices = triangles[triangle].vertices;
    return {vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]};
  }

  // The neighbour's corner that is off the shared edge, which must not be open.
  [[nodiscard]] Vec3 opposite_vertex(const MeshTriangle& triangle, int edge) const {
    const MeshTriangle& neighbor = triangles[triangle.neighbors[edge]];
    return vertices[neighbor.vertices[(triangle.neighbor_edges[edge] + 2) % 3]];
  }

  friend bool operator==(const Mesh&, const Mesh&) = default;
};

}  // namespace skerry::internal::collision

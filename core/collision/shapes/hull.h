// A convex polyhedron, laid out for collision. Everything is in the shape's own frame.
#pragma once

#include <skerry/math.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/float4.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

inline constexpr std::size_t kMaxHullVertices = 128;  // One face may have nearly all of them.
inline constexpr std::size_t kMaxHullFaces = 2 * kMaxHullVertices - 4;
inline constexpr std::size_t kMaxHullEdges = 3 * kMaxHullVertices - 6;
inline constexpr std::size_t kHullPadding = 8;

// The points p where dot(normal, p) == offset. The unit normal points out.
struct HullPlane {
  Vec3 normal;
  float offset = 0;

  friend bool operator==(const HullPlane&, const HullPlane&) = default;
};

// The loop of the left face runs from tail to head, and that of the right face runs back.
struct HullEdge {
  std::uint8_t tail = 0;
  std::uint8_t head = 0;
  std::uint8_t left_face = 0;
  std::uint8_t right_face = 0;

  friend bool operator==(const HullEdge&, const HullEdge&) = default;
};

// Vectors by component, padded to a multiple of kHullPadding by repeating the first.
struct VectorLanes {
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;

  // The dot products of a direction with the four vectors from `first` on.
  [[nodiscard]] Float4 dot4(std::size_t first, Vec3 direction) const {
    return load4(&x[first]) * direction.x + load4(&y[first]) * direction.y +
           load4(&z[first]) * direction.z;
  }

  friend bool operator==(const VectorLanes&, const VectorLanes&) = default;
};

// No vertex is above any plane, but for rounding. A merged face's vertices may lie a little below
// its plane. In a box, bits 0, 1, 2 of a vertex's index are set where x, y, z are positive, and the
// faces are +X, -X, +Y, -Y, +Z, -Z.
struct Hull {
  std::vector<Vec3> vertices;
  std::vector<HullPlane> planes;  // One for each face.
  std::vector<HullEdge> edges;    // Each once.

  VectorLanes vertex_lanes;
  VectorLanes normal_lanes;
  std::vector<float> offset_lanes;

  // Lists laid end to end, which the functions below take apart.
  std::vector<std::uint16_t> loop_starts;
  std::vector<std::uint8_t> loop_vertices;
  std::vector<std::uint16_t> loop_edges;
  std::vector<std::uint16_t> fan_starts;
  std::vector<std::uint8_t> fan_faces;
  std::vector<std::uint16_t> fan_edges;

  // Counter-clockwise, seen from outside.
  [[nodiscard]] std::span<const std::uint8_t> face_vertices(std::size_t face) const {
    return {loop_vertices.data() + loop_starts[face], loop_vertices.data() + loop_starts[face + 1]};
  }
  // Edge i joins the face's vertices i and i + 1.
  [[nodiscard]] std::span<const std::uint16_t> face_edges(std::size_t face) const {
    return {loop_edges.data() + loop_starts[face], loop_edges.data() + loop_starts[face + 1]};
  }
  // The faces and the edges that meet at a vertex, by rising face.
  [[nodiscard]] std::span<const std::uint8_t> vertex_faces(std::size_t vertex) const {
    return {fan_faces.data() + fan_starts[vertex], fan_faces.data() + fan_starts[vertex + 1]};
  }
  [[nodiscard]] std::span<const std::uint16_t> vertex_edges(std::size_t vertex) const {
    return {fan_edges.data() + fan_starts[vertex], fan_edges.data() + fan_starts[vertex + 1]};
  }

  friend bool operator==(const Hull&, const Hull&) = default;
};

// The first of the vectors that reach farthest along a direction. Never one of the padding.
inline std::uint32_t farthest_along(const VectorLanes& lanes, Vec3 direction) {
  Int4 index{0, 1, 2, 3};
  Int4 best_index = index;
  Float4 best = lanes.dot4(0, direction);
  for (std::size_t first = 4; first < lanes.x.size(); first += 4) {
    index += 4;
    const Float4 reach = lanes.dot4(first, direction);
    best_index = reach > best ? index : best_index;
    best = max(reach, best);
  }
  const Float4 top = splat4(max(max(best[0], best[1]), max(best[2], best[3])));
  const Int4 tied = best < top ? index + 4 : best_index;
  const int low = tied[0] < tied[1] ? tied[0] : tied[1];
  const int high = tied[2] < tied[3] ? tied[2] : tied[3];
  return low < high ? low : high;
}

inline std::uint32_t support_vertex(const Hull& hull, Vec3 direction) {
  return farthest_along(hull.vertex_lanes, direction);
}

inline std::uint32_t most_aligned_face(const Hull& hull, Vec3 direction) {
  return farthest_along(hull.normal_lanes, direction);
}

// A face's vertices, counter-clockwise seen from outside.
using FaceLoop = std::vector<std::uint8_t>;

// Fills in the rest from faces that close a surface.
Hull assemble_hull(std::vector<Vec3> vertices, std::vector<HullPlane> planes,
                   std::span<const FaceLoop> loops);

Hull box_hull(Vec3 half_extents);

}  // namespace skerry::internal::collision

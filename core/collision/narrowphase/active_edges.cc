#include "core/collision/narrowphase/active_edges.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace skerry::internal::collision {
namespace {

// An edge within this sine (1.1°) of the contact plane is the feature that touches.
constexpr float kLevelSine = 0.02f;
// Bounds the work at the hub of a fan. Edges past it are left to the test for occlusion.
constexpr int kMaxFanSteps = 32;

// Whether a step climbs along the normal by more than a flat edge may, after the lenience.
bool rises(Vec3 step, Vec3 normal, Vec3 lenience) {
  const float rise = dot(step, normal) - std::abs(dot(step, lenience));
  return rise > 0 && square(rise) > square(kFlatEdgeSine) * length_squared(step);
}

bool is_active_edge(const Mesh& mesh, const MeshTriangle& triangle, int edge, Vec3 along,
                    Vec3 normal) {
  const EdgeKind kind = triangle.edge_kinds[edge];
  if (kind != EdgeKind::kConvex) return kind == EdgeKind::kOpen;
  // The cross product points into the neighbour, across the edge.
  return !rises(cross(along, mesh.triangles[triangle.neighbors[edge]].normal), normal, {});
}

}  // namespace

bool is_active_vertex(const Mesh& mesh, std::uint32_t triangle, int corner, Vec3 normal,
                      Vec3 lenience) {
  const std::uint32_t vertex = mesh.triangles[triangle].vertices[corner];
  bool has_exposed_edge = false;
  // Turns about the vertex across the edges that leave it, then across those that arrive.
  for (const int edge_shift : {0, 2}) {
    std::uint32_t current = triangle;
    for (int step = 0; step < kMaxFanSteps; ++step) {
      const MeshTriangle& face = mesh.triangles[current];
      const auto at = std::ranges::find(face.vertices, vertex) - face.vertices.begin();
      const auto rises_to = [&](std::uint32_t other) {
        return rises(mesh.vertices[other] - mesh.vertices[vertex], normal, lenience);
      };
      // At a T-junction the vertex lies on this triangle's edge.
      if (at == 3) {
        if (std::ranges::any_of(face.vertices, rises_to)) return false;
        break;
      }
      if (rises_to(face.vertices[(at + 1 + edge_shift / 2) % 3])) return false;
      const auto edge = (at + edge_shift) % 3;
      has_exposed_edge |= face.edge_kinds[edge] >= EdgeKind::kConvex;
      current = face.neighbors[edge];
      if (current == triangle) return has_exposed_edge;
      if (current == kNoTriangle) break;
    }
  }
  return has_exposed_edge;
}

bool is_active_feature(const Mesh& mesh, std::uint32_t triangle, Vec3 normal) {
  const std::array<Vec3, 3> corners = mesh.corners(triangle);
  int top = 0;
  for (int corner = 1; corner < 3; ++corner) {
    if (dot(corners[corner] - corners[top], normal) > 0) top = corner;
  }
  const auto along = [&](int edge) { return corners[(edge + 1) % 3] - corners[edge]; };
  const auto slope = [&](int edge) {
    return square(dot(along(edge), normal)) / length_squared(along(edge));
  };
  // Near the face's own normal both edges are nearly level, but only one is the feature.
  const int edge = std::ranges::min({top, (top + 2) % 3}, {}, slope);
  if (slope(edge) <= square(kLevelSine) &&
      is_active_edge(mesh, mesh.triangles[triangle], edge, along(edge), normal)) {
    return true;
  }
  return is_active_vertex(mesh, triangle, top, normal);
}

}  // namespace skerry::internal::collision

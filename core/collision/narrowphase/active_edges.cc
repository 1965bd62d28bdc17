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

// Whether a step climbs along the normal by more than a flat edge may, after the sway.
bool rises(Vec3 step, Vec3 normal, Vec3 sway) {
  const float rise = dot(step, normal) - std::abs(dot(step, sway));
  return rise > 0 && square(rise) > square(kFlatEdgeSine) * length_squared(step);
}

bool is_active_edge(TriangleSource mesh, const MeshTriangle& triangle, int edge, Vec3 along,
                    Vec3 normal) {
  const EdgeKind kind = triangle.edge_kinds[edge];
  if (kind != EdgeKind::kConvex) return kind == EdgeKind::kOpen;
  // The cross product points into the neighbour, across the edge.
  return !rises(cross(along, mesh.normal(triangle.neighbors[edge])), normal, {});
}

}  // namespace

Fan::Fan(TriangleSource mesh, std::uint32_t triangle, int corner)
    : mesh_(mesh), triangle_(triangle), vertex_(mesh.vertex_at(triangle, corner)) {
  has_spokes_ = mesh.field() != nullptr && mesh.field()->find_spokes(triangle, corner, spokes_);
}

// Calls visit(face, edge's vector, edge's kind) until it returns false. Returns whether none did.
template <class Visit>
bool Fan::all_edges(const Visit& visit) const {
  const Vec3 hub = mesh_.vertex(vertex_);
  // Turns about the vertex across the edges that leave it, then across those that arrive.
  for (const int edge_shift : {0, 2}) {
    std::uint32_t current = triangle_;
    for (int step = 0; step < kMaxFanSteps; ++step) {
      const MeshTriangle face = mesh_.triangle(current);
      const auto at = std::ranges::find(face.vertices, vertex_) - face.vertices.begin();
      // At a T-junction the vertex lies on this triangle's edge.
      if (at == 3) {
        for (const std::uint32_t other : face.vertices) {
          if (!visit(face, mesh_.vertex(other) - hub, EdgeKind::kFlat)) return false;
        }
        break;
      }
      const auto edge = (at + edge_shift) % 3;
      const Vec3 end = mesh_.vertex(face.vertices[(at + 1 + edge_shift / 2) % 3]);
      if (!visit(face, end - hub, face.edge_kinds[edge])) return false;
      current = face.neighbors[edge];
      if (current == triangle_) return true;
      if (current == kNoTriangle) break;
    }
  }
  return true;
}

// The same, with visit(edge's vector).
template <class Visit>
bool Fan::all_spokes(const Visit& visit) const {
  if (has_spokes_) return std::ranges::all_of(spokes_, visit);
  return all_edges(
      [&](const MeshTriangle& /*face*/, Vec3 edge, EdgeKind /*kind*/) { return visit(edge); });
}

bool Fan::is_active(Vec3 normal, Vec3 sway) const {
  if (has_spokes_) {
    return all_spokes([&](Vec3 edge) { return !rises(edge, normal, sway); }) &&
           !all_edges([](const MeshTriangle& /*face*/, Vec3 /*edge*/, EdgeKind kind) {
             return kind < EdgeKind::kConvex;
           });
  }
  bool has_exposed_edge = false;
  return all_edges([&](const MeshTriangle& /*face*/, Vec3 edge, EdgeKind kind) {
           has_exposed_edge |= kind >= EdgeKind::kConvex;
           return !rises(edge, normal, sway);
         }) &&
         has_exposed_edge;
}

// Projects it onto the half-space of each edge in turn.
bool Fan::lean(Vec3& normal, float sine) const {
  Vec3 leaned = normal;
  const bool fits = all_spokes([&](Vec3 edge) {
    const float rise = dot(edge, normal);
    if (rise > 0 && square(rise) > square(sine) * length_squared(edge)) return false;
    if (const float left = dot(edge, leaned); left > 0)
      leaned -= (left / length_squared(edge)) * edge;
    return true;
  });
  if (fits && leaned != normal) normal = normalized(leaned);
  return fits;
}

bool Fan::faces(Vec3 point) const {
  const Vec3 away = point - mesh_.vertex(vertex_);
  return !all_edges([&](const MeshTriangle& face, Vec3 /*edge*/, EdgeKind /*kind*/) {
    return dot(face.normal, away) <= 0;
  });
}

bool is_active_feature(TriangleSource mesh, std::uint32_t triangle, Vec3 normal) {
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
      is_active_edge(mesh, mesh.triangle(triangle), edge, along(edge), normal)) {
    return true;
  }
  return Fan(mesh, triangle, top).is_active(normal);
}

}  // namespace skerry::internal::collision

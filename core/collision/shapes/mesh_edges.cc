#include "core/collision/shapes/mesh_edges.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>
#include <vector>

#include "core/math/double3.h"

namespace skerry::internal::collision {
namespace {

// A triangle's use of an edge, filed under the edge's lower vertex.
struct EdgeUse {
  std::uint32_t upper = 0;  // The edge's other vertex.
  std::uint32_t apex = 0;   // The triangle's third vertex.
  std::uint32_t triangle = 0;
  std::uint8_t edge = 0;
  bool rises = false;  // Whether the triangle runs from the lower vertex to the upper.

  [[nodiscard]] TriangleEdge place() const { return {triangle, edge}; }
};

template <class Visit>
void visit_edge_uses(const Mesh& mesh, const Visit& visit) {
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (is_ignored(mesh.triangles[triangle])) continue;
    const Triangle& vertices = mesh.triangles[triangle].vertices;
    for (std::uint8_t edge = 0; edge < 3; ++edge) {
      const std::uint32_t tail = vertices[edge];
      const std::uint32_t head = vertices[(edge + 1) % 3];
      visit(std::min(tail, head),
            EdgeUse{std::max(tail, head), vertices[(edge + 2) % 3], triangle, edge, tail < head});
    }
  }
}

// Grows from -2 to 2 with the angle of (x, y), without trigonometry.
double pseudo_angle(double x, double y) {
  const double norm = std::abs(x) + std::abs(y);
  if (norm == 0) return 0;
  return y < 0 ? x / norm - 1 : 1 - x / norm;
}

// A rising triangle faces towards greater angles. Its own back side, if given, sorts before it.
void sort_about_edge(const Mesh& mesh, std::uint32_t lower, std::span<EdgeUse> uses) {
  const Double3 origin = widen(mesh.vertices[lower]);
  const Double3 axis = normalized(widen(mesh.vertices[uses[0].upper]) - origin);
  const Double3 across = widen(perpendicular(narrow(axis)));
  const Double3 up = cross(axis, across);
  const Double3 right = cross(up, axis);
  std::ranges::sort(uses, {}, [&](const EdgeUse& use) {
    const Double3 arm = widen(mesh.vertices[use.apex]) - origin;
    return std::tuple(pseudo_angle(dot(arm, right), dot(arm, up)), use.rises, use.triangle);
  });
}

// Gives each use of one direction the nearest use of the other that came before it. The first lap
// only finds the last of those, since the order is a circle.
void link_to_previous(Mesh& mesh, std::span<const EdgeUse> uses, bool rises) {
  const EdgeUse* previous = nullptr;
  for (const bool links : {false, true}) {
    for (const EdgeUse& use : uses) {
      if (use.rises != rises) {
        previous = &use;
      } else if (links && previous != nullptr) {
        set_neighbor(mesh, use.place(), previous->place(),
                     classify_edge(mesh, use.place(), previous->place()));
      }
    }
  }
}

void link_edge(Mesh& mesh, std::uint32_t lower, std::span<EdgeUse> uses) {
  if (uses.size() == 2 && uses[0].rises != uses[1].rises) {
    const EdgeKind kind = classify_edge(mesh, uses[0].place(), uses[1].place());
    set_neighbor(mesh, uses[0].place(), uses[1].place(), kind);
    set_neighbor(mesh, uses[1].place(), uses[0].place(), kind);
  } else if (uses.size() > 2) {
    sort_about_edge(mesh, lower, uses);
    link_to_previous(mesh, uses, false);
    std::ranges::reverse(uses);
    link_to_previous(mesh, uses, true);
  }
}

// Takes sorted uses, in which a duplicate follows its original, and returns those that remain.
std::span<EdgeUse> drop_duplicates(Mesh& mesh, std::span<EdgeUse> uses) {
  std::size_t count = 1;
  for (const EdgeUse& use : uses.subspan(1)) {
    if (use.apex == uses[count - 1].apex && use.rises == uses[count - 1].rises) {
      mesh.triangles[use.triangle].normal = {};
    } else {
      uses[count++] = use;
    }
  }
  return uses.first(count);
}

void link_at_vertex(Mesh& mesh, std::uint32_t lower, std::span<EdgeUse> uses) {
  std::sort(uses.begin(), uses.end(), [](const EdgeUse& a, const EdgeUse& b) {
    return std::tie(a.upper, a.rises, a.apex, a.triangle) <
           std::tie(b.upper, b.rises, b.apex, b.triangle);
  });
  while (!uses.empty()) {
    std::size_t count = 1;
    while (count < uses.size() && uses[count].upper == uses[0].upper) ++count;
    link_edge(mesh, lower, drop_duplicates(mesh, uses.first(count)));
    uses = uses.subspan(count);
  }
}

// Whether the corner off an edge is in a plane through that edge, but for rounding.
bool apex_is_in_plane(const Mesh& mesh, TriangleEdge at, Vec3 normal) {
  const std::array<Vec3, 3> corners = mesh.corners(at.triangle);
  const Vec3 apex = corners[(at.edge + 2) % 3];
  const Vec3 reach = max(max(abs(corners[0]), abs(corners[1])), abs(corners[2]));
  const Vec3 arm = apex - corners[at.edge];
  return std::abs(dot(normal, arm)) <= kVertexRounding * dot(abs(normal), reach);
}

}  // namespace

// A sliver's normal is mostly rounding, so it is judged by where its corners are instead.
EdgeKind classify_edge(const Mesh& mesh, TriangleEdge own, TriangleEdge other) {
  const MeshTriangle& triangle = mesh.triangles[own.triangle];
  const Vec3 other_normal = mesh.triangles[other.triangle].normal;
  const Vec3 along = mesh.vertices[triangle.vertices[(own.edge + 1) % 3]] -
                     mesh.vertices[triangle.vertices[own.edge]];
  const float bend = dot(cross(triangle.normal, other_normal), along);
  const float flat_bend = kFlatEdgeSine * length(along);
  if (dot(triangle.normal, other_normal) > 0 &&
      (std::abs(bend) <= flat_bend || apex_is_in_plane(mesh, other, triangle.normal) ||
       apex_is_in_plane(mesh, own, other_normal))) {
    return EdgeKind::kFlat;
  }
  return bend < -flat_bend ? EdgeKind::kConcave : EdgeKind::kConvex;
}

void set_neighbor(Mesh& mesh, TriangleEdge own, TriangleEdge other, EdgeKind kind) {
  MeshTriangle& triangle = mesh.triangles[own.triangle];
  triangle.neighbors[own.edge] = other.triangle;
  triangle.neighbor_edges[own.edge] = other.edge;
  triangle.edge_kinds[own.edge] = kind;
}

void link_shared_edges(Mesh& mesh) {
  std::vector<std::uint32_t> starts(mesh.vertices.size() + 1);
  visit_edge_uses(mesh, [&](std::uint32_t lower, const EdgeUse&) { ++starts[lower]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<EdgeUse> uses(starts.back());
  visit_edge_uses(mesh,
                  [&](std::uint32_t lower, const EdgeUse& use) { uses[--starts[lower]] = use; });
  for (std::uint32_t lower = 0; lower < mesh.vertices.size(); ++lower) {
    link_at_vertex(mesh, lower, {uses.data() + starts[lower], uses.data() + starts[lower + 1]});
  }
}

}  // namespace skerry::internal::collision

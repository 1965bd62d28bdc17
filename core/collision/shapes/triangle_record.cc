#include "core/collision/shapes/triangle_record.h"

#include <cstdint>

#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/mesh_edges.h"

namespace skerry::internal::collision {
namespace {

float bend_at(const Mesh& mesh, const MeshTriangle& triangle, int edge, Vec3 along) {
  const EdgeKind kind = triangle.edge_kinds[edge];
  if (kind == EdgeKind::kOpen) return kOpenBend;
  const Vec3 other = mesh.triangles[triangle.neighbors[edge]].normal;
  const float cosine = dot(triangle.normal, other);
  if (cosine < kFoldedCosine) return kind == EdgeKind::kConvex ? kOpenBend : -kOpenBend;
  return dot(other, cross(along, triangle.normal)) / (length(along) * (1 + cosine));
}

// Whether an earlier triangle has this very edge too.
bool follows_twin(const Mesh& mesh, std::uint32_t index, int edge) {
  const MeshTriangle& triangle = mesh.triangles[index];
  if (triangle.neighbors[edge] >= index) return false;
  const MeshTriangle& other = mesh.triangles[triangle.neighbors[edge]];
  const int back = triangle.neighbor_edges[edge];
  return other.neighbors[back] == index &&
         other.vertices[back] == triangle.vertices[(edge + 1) % 3] &&
         other.vertices[(back + 1) % 3] == triangle.vertices[edge];
}

}  // namespace

std::vector<TriangleRecord> make_records(const Mesh& mesh) {
  std::vector<TriangleRecord> records(mesh.triangles.size());
  std::vector<bool> ends_a_ridge(mesh.vertices.size());
  for (std::uint32_t index = 0; index < records.size(); ++index) {
    const MeshTriangle& triangle = mesh.triangles[index];
    if (is_ignored(triangle)) continue;
    TriangleRecord& record = records[index] = {mesh.corners(index), triangle.normal};
    for (int edge = 0; edge < 3; ++edge) {
      const int next = (edge + 1) % 3;
      record.bends[edge] =
          bend_at(mesh, triangle, edge, record.corners[next] - record.corners[edge]);
      if (record.bends[edge] <= kLeastBend) continue;
      ends_a_ridge[triangle.vertices[edge]] = ends_a_ridge[triangle.vertices[next]] = true;
    }
  }
  for (std::uint32_t index = 0; index < records.size(); ++index) {
    const MeshTriangle& triangle = mesh.triangles[index];
    if (is_ignored(triangle)) continue;
    const std::array follows{follows_twin(mesh, index, 0), follows_twin(mesh, index, 1),
                             follows_twin(mesh, index, 2)};
    unsigned owned = 0;
    for (int i = 0; i < 3; ++i) {
      const bool is_open = records[index].bends[i] >= kOpenBend;
      if (records[index].bends[i] > kLeastBend && (is_open || !follows[i])) owned |= 1U << i;
      // Every fan has a triangle that comes before both its neighbours. A few have two.
      if (ends_a_ridge[triangle.vertices[i]] && !follows[i] && !follows[(i + 2) % 3]) {
        owned |= 8U << i;
      }
    }
    records[index].owned = static_cast<float>(owned);
  }
  return records;
}

}  // namespace skerry::internal::collision

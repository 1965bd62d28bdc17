#include "core/collision/shapes/mesh.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/base/hash.h"
#include "core/collision/shapes/input_limits.h"
#include "core/collision/shapes/mesh_edges.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/double3.h"

namespace skerry {

using namespace internal;
using namespace internal::collision;

namespace {

Result<void> check_triangles(std::span<const Triangle> triangles, std::size_t vertex_count) {
  if (triangles.empty()) return invalid("triangles", "must not be empty");
  if (triangles.size() > kMaxTriangles) {
    return over_limit("triangles", triangles.size(), kMaxTriangles);
  }
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const std::uint32_t highest = std::ranges::max(triangles[i]);
    if (highest < vertex_count) continue;
    return invalid(indexed("triangles", i), "refers to vertex " + std::to_string(highest) +
                                                ", but the vertex count is " +
                                                std::to_string(vertex_count));
  }
  return {};
}

// Adding zero turns -0 into +0, so that equal points hash alike.
std::uint64_t hash_of(Vec3 point) { return mix_words(0, point + Vec3{}); }

// For each vertex, the first one that is equal to it. The hash only chooses where to probe in an
// open-addressed table, so the result does not depend on it.
std::vector<std::uint32_t> weld(std::span<const Vec3> vertices) {
  constexpr std::uint32_t kFree = 0xffffffff;
  std::vector<std::uint32_t> table(std::bit_ceil(2 * vertices.size()), kFree);
  const std::size_t mask = table.size() - 1;
  std::vector<std::uint32_t> first_equal(vertices.size());
  for (std::uint32_t i = 0; i < vertices.size(); ++i) {
    std::size_t slot = hash_of(vertices[i]) & mask;
    while (table[slot] != kFree && vertices[table[slot]] != vertices[i]) slot = (slot + 1) & mask;
    if (table[slot] == kFree) table[slot] = i;
    first_equal[i] = table[slot];
  }
  return first_equal;
}

// Zero for a speck, and for a sliver no wider than the rounding of its corners.
Vec3 normal_of(const std::array<Vec3, 3>& corners) {
  // A triangle wider than this share of its length is kept, however far it is from the origin.
  constexpr double kSliverWidthOfLength = 1e-3;
  const Double3 u = widen(corners[1]) - widen(corners[0]);
  const Double3 v = widen(corners[2]) - widen(corners[0]);
  const Double3 area = cross(u, v);
  const double longest =
      std::sqrt(std::max({length_squared(u), length_squared(v), length_squared(v - u)}));
  const double least_width =
      std::min(double{kVertexRounding * reach_of(corners)}, kSliverWidthOfLength * longest);
  if (longest < kMinSize || length(area) <= least_width * longest) return {};
  return narrow(normalized(area));
}

// Completes a mesh that has only its vertices and their indices.
Result<Shape> finish_mesh(Mesh mesh) {
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    mesh.triangles[i].normal = normal_of(mesh.corners(i));
  }
  if (std::ranges::all_of(mesh.triangles, is_ignored)) {
    return invalid("triangles", "make no surface: every triangle is degenerate");
  }
  link_shared_edges(mesh);

  ShapeData data;
  data.type = ShapeType::kMesh;
  data.bounds = kEmptyBounds;
  data.mass = {.mass = 0, .moments = {}};
  std::vector<Bounds> bounds(mesh.triangles.size(), kEmptyBounds);
  float reach_squared = 0;
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    if (is_ignored(mesh.triangles[i])) continue;
    for (const Vec3 corner : mesh.corners(i)) {
      bounds[i] = merge(bounds[i], corner);
      reach_squared = max(reach_squared, length_squared(corner));
    }
    data.bounds = merge(data.bounds, bounds[i]);
  }
  data.outer_radius = data.turning_radius = std::sqrt(reach_squared);

  mesh.bvh = build_bvh(bounds);
  link_seams(mesh);
  mesh.records = make_records(mesh);
  data.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return ShapeAccess::wrap(std::move(data));
}

}  // namespace

Result<Shape> Shape::mesh(std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  const FloatMode mode;
  SKERRY_TRY(check_points("vertices", vertices, kMaxMeshVertices));
  SKERRY_TRY(check_triangles(triangles, vertices.size()));
  Mesh mesh;
  mesh.vertices.assign(vertices.begin(), vertices.end());
  mesh.triangles.reserve(triangles.size());
  const std::vector<std::uint32_t> welded = weld(vertices);
  for (const auto& [a, b, c] : triangles) {
    mesh.triangles.push_back({.vertices = {welded[a], welded[b], welded[c]}});
  }
  return finish_mesh(std::move(mesh));
}

}  // namespace skerry

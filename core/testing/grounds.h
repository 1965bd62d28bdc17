// Meshes and compounds for tests and benchmarks.
#pragma once

#include <skerry/shape.h>

#include <cstdint>
#include <vector>

#include "core/math/vector.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal::inline test_support {

// A square of count by count cells, centred and facing up, at `height(x, z)`.
template <class Height>
Shape terrain(std::uint32_t count, float cell, const Height& height) {
  std::vector<float> heights;
  for (std::uint32_t i = 0; i <= count; ++i) {
    for (std::uint32_t k = 0; k <= count; ++k) {
      heights.push_back(height((i - 0.5f * count) * cell, (k - 0.5f * count) * cell));
    }
  }
  return Shape::height_field(heights, count + 1, count + 1, cell).value();
}

// The triangles of a height field, as a mesh.
inline Shape as_mesh(const Shape& field) {
  const ShapeGeometry geometry = field.geometry();
  return Shape::mesh(geometry.vertices, geometry.triangles).value();
}

inline Shape sheet(std::uint32_t count, float cell) {
  return terrain(count, cell, [](float, float) { return 0.0f; });
}

// The surfaces of several shapes as one mesh, with whatever faces they hide from each other.
inline Shape merged_mesh(const std::vector<ChildShape>& parts) {
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  for (const ChildShape& part : parts) {
    ShapeGeometry geometry = part.shape.geometry();
    if (geometry.type == ShapeType::kBox) {
      geometry.vertices.clear();
      for (int i = 0; i < 8; ++i) {
        const Vec3 signs{i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f};
        geometry.vertices.push_back(scale(signs, geometry.half_extents));
      }
      geometry.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                            {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    }
    const auto base = static_cast<std::uint32_t>(vertices.size());
    for (const Vec3& vertex : geometry.vertices) vertices.push_back(vertex + part.position);
    for (const Triangle& t : geometry.triangles) {
      triangles.push_back({base + t[0], base + t[1], base + t[2]});
    }
  }
  return Shape::mesh(vertices, triangles).value();
}

}  // namespace skerry::internal::inline test_support

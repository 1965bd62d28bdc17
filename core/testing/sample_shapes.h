// Seeded geometry for tests and benchmarks.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <cstdint>
#include <vector>

#include "core/testing/random_source.h"

namespace skerry::internal::inline test_support {

// A square of rough ground with `count` vertices along each side, one unit apart.
inline Shape rough_ground(std::uint32_t count) {
  RandomSource random;
  std::vector<float> heights(count * count);
  for (float& height : heights) height = random.within(1);
  return Shape::height_field(heights, count, count, 1).value();
}

// The same triangles, each with three vertices of its own.
inline ShapeGeometry unwelded(const ShapeGeometry& geometry) {
  ShapeGeometry soup{.type = ShapeType::kMesh};
  for (const Triangle& triangle : geometry.triangles) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    for (const std::uint32_t vertex : triangle) soup.vertices.push_back(geometry.vertices[vertex]);
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  return soup;
}

}  // namespace skerry::internal::inline test_support

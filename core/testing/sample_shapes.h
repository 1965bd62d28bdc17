// Seeded geometry for tests and benchmarks.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <cstdint>
#include <vector>

#include "core/math/rotation.h"

namespace skerry::internal::inline test_support {

class Sampler {
 public:
  // From -1 to 1.
  float number() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<float>(state_ >> 40) / (1 << 23) - 1;
  }
  Vec3 in_cube() { return {number(), number(), number()}; }
  Vec3 direction() {
    Vec3 point = in_cube();
    while (length_squared(point) > 1) point = in_cube();
    return normalized(point);
  }
  Quat rotation() { return normalized(Quat{number(), number(), number(), number()}); }

  std::vector<Vec3> on_sphere(std::size_t count) {
    std::vector<Vec3> points(count);
    for (Vec3& point : points) point = direction();
    return points;
  }

 private:
  std::uint64_t state_ = 1;
};

// A square of rough ground with `count` vertices along each side, one unit apart.
inline Shape rough_ground(std::uint32_t count) {
  Sampler sampler;
  std::vector<float> heights(count * count);
  for (float& height : heights) height = sampler.number();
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

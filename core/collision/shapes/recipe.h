// What a saved world stores of a shape: enough to build it again, bit for bit.
#pragma once

#include <skerry/math.h>
#include <skerry/result.h>
#include <skerry/shape.h>

#include <cstdint>
#include <vector>

namespace skerry::internal::collision {

// Fields that the type lacks are zero or empty, and are not read.
struct ShapeRecipe {
  ShapeType type = ShapeType::kSphere;
  float radius = 0;
  float half_height = 0;
  Vec3 half_extents{};
  std::vector<Vec3> points{};  // The vertices of a hull or a mesh.
  std::vector<Triangle> triangles{};
  std::vector<float> heights{};
  std::uint32_t count_x = 0;
  std::uint32_t count_z = 0;
  float cell = 0;
  std::vector<std::uint32_t> holes{};  // Numbers of cells, in rising order.
  // Children are shapes and not recipes, so that one that is shared can be stored once. They are
  // convex: build them first.
  std::vector<ChildShape> children{};
  std::vector<Material> materials{};
  std::vector<std::uint16_t> material_indices{};
};

ShapeRecipe recipe_of(const Shape& shape);

// Whether two shapes are built alike, as one is with its saved and loaded self.
bool same_geometry(const Shape& a, const Shape& b);

// Whether both are height fields that differ at most in heights and holes.
bool same_grid(const Shape& a, const Shape& b);

// Checks everything, so the recipe may come from corrupt data.
Result<Shape> build(const ShapeRecipe& recipe);

}  // namespace skerry::internal::collision

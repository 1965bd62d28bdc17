// The materials of a shape's triangles and children.
#pragma once

#include <skerry/material.h>

#include <cstdint>
#include <vector>

#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/height_field.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

struct SurfaceMaterials {
  std::vector<Material> materials;
  std::vector<std::uint16_t> indices;  // By triangle or, in a height field, by cell.

  friend bool operator==(const SurfaceMaterials&, const SurfaceMaterials&) = default;
};

inline std::size_t part_count(const ShapeData& shape) {
  if (is_convex(shape.type)) return 1;
  if (shape.height_field) return 2 * shape.height_field->cell_count();
  return shape.mesh ? shape.mesh->triangles.size() : shape.compound->children.size();
}

// Null if the part has its body's.
inline const Material* own_material(const ShapeData& shape, std::uint32_t part) {
  if (!shape.is_mixed) return nullptr;
  if (shape.type == ShapeType::kCompound) {
    const std::optional<Material>& material = shape.compound->substances[part].material;
    return material ? &*material : nullptr;
  }
  const std::uint32_t entry = shape.type == ShapeType::kHeightField ? part / 2 : part;
  return &shape.materials->materials[shape.materials->indices[entry]];
}

// Whether contacts with two parts may share a manifold.
inline bool are_alike(const ShapeData& shape, std::uint32_t first, std::uint32_t second) {
  if (!shape.is_mixed) return true;
  if (shape.type == ShapeType::kCompound &&
      shape.compound->children[first].kind != shape.compound->children[second].kind) {
    return false;
  }
  const Material* const a = own_material(shape, first);
  const Material* const b = own_material(shape, second);
  return a == b || (a != nullptr && b != nullptr && *a == *b);
}

}  // namespace skerry::internal::collision

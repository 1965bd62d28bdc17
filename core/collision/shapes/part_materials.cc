#include "core/collision/shapes/part_materials.h"

#include <memory>
#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/collision/shapes/input_limits.h"
#include "core/schema/check_fields.h"
#include "core/schema/material_fields.h"

namespace skerry {

using namespace internal;
using namespace internal::collision;

Result<Shape> Shape::with_materials(std::span<const Material> materials,
                                    std::span<const std::uint16_t> indices) const {
  if (!*this || !is_surface(data_->type)) {
    return invalid(
        "shape", "must be a mesh or height field: give a material to a body or to a child instead");
  }
  if (materials.size() > kMaxMaterials)
    return over_limit("materials", materials.size(), kMaxMaterials);
  for (std::size_t i = 0; i < materials.size(); ++i) {
    SKERRY_TRY_ENTRY("materials", i, schema::check_fields(materials[i]));
  }
  const bool has_cells = data_->type == ShapeType::kHeightField;
  const std::size_t count = part_count(*data_) / (has_cells ? 2 : 1);
  if (indices.size() != count) {
    return invalid("indices", "must have " + std::to_string(count) + " entries, one for each " +
                                  (has_cells ? "cell" : "triangle") + ", not " +
                                  std::to_string(indices.size()));
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (indices[i] < materials.size()) continue;
    return invalid(indexed("indices", i), "refers to material " + std::to_string(indices[i]) +
                                              ", but the material count is " +
                                              std::to_string(materials.size()));
  }
  ShapeData data = *data_;
  data.is_mixed = true;
  data.materials = std::make_shared<const SurfaceMaterials>(
      SurfaceMaterials{{materials.begin(), materials.end()}, {indices.begin(), indices.end()}});
  return ShapeAccess::wrap(std::move(data));
}

}  // namespace skerry

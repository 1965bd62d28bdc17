// The calls that make, edit and read height fields, and their checks.
#include <skerry/shape.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/collision/shapes/height_field.h"
#include "core/collision/shapes/input_limits.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry {

using namespace internal;
using namespace internal::collision;

namespace {

Result<void> check_count(std::string_view field, std::uint32_t count) {
  if (count < 2) return invalid(field, "must be at least 2, not " + std::to_string(count));
  return {};
}

Result<void> check_entries(std::string_view field, std::size_t size, std::uint32_t count_x,
                           std::uint32_t count_z) {
  if (size == std::uint64_t{count_x} * count_z) return {};
  return invalid(field, "must have " + std::to_string(count_x) + " by " + std::to_string(count_z) +
                            " entries, not " + std::to_string(size));
}

Result<void> check_heights(std::span<const float> heights) {
  const auto bad =
      std::ranges::find_if(heights, [](float height) { return !(std::abs(height) <= kMaxSize); });
  if (bad == heights.end()) return {};
  return check_range(indexed("heights", bad - heights.begin()), *bad, -kMaxSize, kMaxSize);
}

enum class Counted : std::uint8_t { kPoints, kCells };

Result<void> check_region(const Shape& shape, const GridRegion& region, Counted counted,
                          std::size_t entries) {
  if (!shape || !ShapeAccess::data(shape).height_field)
    return invalid("shape", "must be a height field");
  const HeightField& field = *ShapeAccess::data(shape).height_field;
  const bool of_cells = counted == Counted::kCells;
  const auto check_axis = [&](const char* axis, std::uint64_t first, std::uint32_t count,
                              std::uint32_t points) -> Result<void> {
    const std::uint32_t all = of_cells ? points - 1 : points;
    if (first + count <= all) return {};
    return invalid("region", "ends at " + std::to_string(first + count) + " along " + axis +
                                 ", but the field has " + std::to_string(all) +
                                 (of_cells ? " cells" : " points") + " there");
  };
  SKERRY_TRY(check_axis("X", region.first_x, region.count_x, field.count_x()));
  SKERRY_TRY(check_axis("Z", region.first_z, region.count_z, field.count_z()));
  return check_entries(of_cells ? "holes" : "heights", entries, region.count_x, region.count_z);
}

Shape with_field(ShapeData data, HeightField field) {
  data.type = ShapeType::kHeightField;
  data.mass = {.mass = 0, .moments = {}};
  data.bounds = field.bounds();
  data.outer_radius = data.turning_radius = length(max(-data.bounds.min, data.bounds.max));
  data.height_field = std::make_shared<const HeightField>(std::move(field));
  return ShapeAccess::wrap(std::move(data));
}

}  // namespace

Result<Shape> Shape::height_field(std::span<const float> heights, std::uint32_t count_x,
                                  std::uint32_t count_z, float cell) {
  const FloatMode mode;
  SKERRY_TRY(check_count("count_x", count_x));
  SKERRY_TRY(check_count("count_z", count_z));
  if (heights.size() > kMaxHeights) return over_limit("heights", heights.size(), kMaxHeights);
  SKERRY_TRY(check_entries("heights", heights.size(), count_x, count_z));
  if (std::max(count_x, count_z) > kMaxHeightsAlong) {
    return over_limit(count_x > count_z ? "count_x" : "count_z", std::max(count_x, count_z),
                      kMaxHeightsAlong);
  }
  const auto cells = static_cast<float>(std::max(count_x, count_z) - 1);
  SKERRY_TRY(check_range("cell", cell, kMinSize, 2 * kMaxSize / cells));
  SKERRY_TRY(check_heights(heights));
  return with_field({}, HeightField(heights, count_x, count_z, cell));
}

Result<Shape> Shape::with_heights(const GridRegion& region, std::span<const float> heights) const {
  const FloatMode mode;
  SKERRY_TRY(check_region(*this, region, Counted::kPoints, heights.size()));
  SKERRY_TRY(check_heights(heights));
  if (heights.empty()) return *this;
  return with_field(*data_, data_->height_field->with_heights(region, heights));
}

Result<Shape> Shape::with_holes(const GridRegion& region,
                                std::span<const std::uint8_t> holes) const {
  const FloatMode mode;
  SKERRY_TRY(check_region(*this, region, Counted::kCells, holes.size()));
  if (holes.empty()) return *this;
  return with_field(*data_, data_->height_field->with_holes(region, [&](int x, int z) {
    return holes[std::size_t{x - region.first_x} * region.count_z + (z - region.first_z)] != 0;
  }));
}

Result<void> Shape::read_heights(const GridRegion& region, std::span<float> heights) const {
  SKERRY_TRY(check_region(*this, region, Counted::kPoints, heights.size()));
  data_->height_field->read_heights(region, heights);
  return {};
}

}  // namespace skerry

// The distinct shapes of a replay, as JSON for tools/viewer/page/geometry.js.
#pragma once

#include <skerry/shape.h>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json/json_writer.h"

namespace skerry::replay {

class ReplayShapes {
 public:
  ReplayShapes() { json_.begin_array(); }

  // Adds the shape if it is new. A compound's children come before it.
  std::uint32_t index_of(const Shape& shape);
  // No point of the shape is farther than this from its origin.
  [[nodiscard]] float bounding_radius(std::uint32_t index) const { return bounding_radii_[index]; }
  [[nodiscard]] std::size_t size_in_bytes() const { return json_.size(); }
  // The JSON array of them all. No shape may be added afterwards.
  std::string_view finish();

 private:
  void write_geometry(const ShapeGeometry& geometry, std::span<const std::uint32_t> children);

  // Shapes can be compared only for identity, so their bounds narrow the search.
  std::multimap<std::array<float, 6>, std::pair<Shape, std::uint32_t>> known_;
  std::vector<float> bounding_radii_;
  json::JsonWriter json_;
};

float bounding_radius_of(const Shape& shape);

}  // namespace skerry::replay

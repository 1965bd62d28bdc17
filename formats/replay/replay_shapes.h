// The distinct shapes of a replay, as JSON for tools/viewer/page/geometry.js.
#pragma once

#include <skerry/shape.h>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace skerry::replay {

class ReplayShapes {
 public:
  // Adds the shape if it is new. A compound's children come before it.
  std::uint32_t index_of(const Shape& shape);
  // No point of the shape is farther than this from its origin.
  [[nodiscard]] float bounding_radius(std::uint32_t index) const { return bounding_radii_[index]; }
  [[nodiscard]] const std::string& json_items() const { return items_; }

 private:
  std::string describe(const ShapeGeometry& geometry);

  // Shapes can be compared only for identity, so their bounds narrow the search.
  std::multimap<std::array<float, 6>, std::pair<Shape, std::uint32_t>> known_;
  std::vector<float> bounding_radii_;
  std::string items_;
};

float bounding_radius_of(const Shape& shape);

}  // namespace skerry::replay

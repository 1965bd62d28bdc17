#include "formats/replay/replay_shapes.h"

#include <algorithm>
#include <cmath>

#include "formats/replay/json_text.h"

namespace skerry::replay {
namespace {

// In the order of ShapeType.
constexpr std::array<const char*, 8> kTypeNames = {"sphere", "capsule",  "box",  "cylinder",
                                                   "hull",   "compound", "mesh", "height_field"};

std::string describe_triangles(const ShapeGeometry& geometry) {
  std::string vertices;
  for (const Vec3 v : geometry.vertices) {
    for (const float coordinate : {v.x, v.y, v.z}) append_item(vertices, json(coordinate));
  }
  std::string indices;
  for (const Triangle& triangle : geometry.triangles) {
    for (const std::uint32_t index : triangle) append_item(indices, json(index));
  }
  return R"("vertices":[)" + vertices + R"(],"triangles":[)" + indices + "]";
}

}  // namespace

float bounding_radius_of(const Shape& shape) {
  const auto [low, high] = shape.bounds();
  return std::hypot(std::max(-low.x, high.x), std::max(-low.y, high.y), std::max(-low.z, high.z));
}

std::uint32_t ReplayShapes::index_of(const Shape& shape) {
  const auto [low, high] = shape.bounds();
  const std::array key = {low.x, low.y, low.z, high.x, high.y, high.z};
  for (auto [entry, end] = known_.equal_range(key); entry != end; ++entry) {
    if (entry->second.first == shape) return entry->second.second;
  }
  const ShapeGeometry geometry = shape.geometry();
  const std::string fields = describe(geometry);
  const auto index = static_cast<std::uint32_t>(bounding_radii_.size());
  known_.emplace(key, std::pair(shape, index));
  bounding_radii_.push_back(bounding_radius_of(shape));
  append_item(items_, std::string(R"({"type":")") + kTypeNames[static_cast<int>(geometry.type)] +
                          R"(","reach":)" + json(bounding_radii_.back()) + "," + fields + "}");
  return index;
}

std::string ReplayShapes::describe(const ShapeGeometry& geometry) {
  if (geometry.type == ShapeType::kHull || geometry.type == ShapeType::kMesh ||
      geometry.type == ShapeType::kHeightField) {
    return describe_triangles(geometry);
  }
  if (geometry.type == ShapeType::kBox) return R"("halfExtents":)" + json(geometry.half_extents);
  if (geometry.type != ShapeType::kCompound) {
    return R"("radius":)" + json(geometry.radius) + R"(,"halfHeight":)" +
           json(geometry.half_height);
  }
  std::string children;
  for (const ChildShape& child : geometry.children) {
    append_item(children, R"({"shape":)" + json(index_of(child.shape)) + R"(,"position":)" +
                              json(child.position) + R"(,"rotation":)" + json(child.rotation) +
                              "}");
  }
  return R"("children":[)" + children + "]";
}

}  // namespace skerry::replay

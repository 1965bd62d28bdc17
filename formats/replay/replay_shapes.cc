#include "formats/replay/replay_shapes.h"

#include <algorithm>
#include <cmath>

#include "core/schema/shape_words.h"

namespace skerry::replay {
namespace {

using ShapeWords = internal::schema::Vocabulary<ShapeType>;

void write_triangles(json::JsonWriter& out, const ShapeGeometry& geometry) {
  out.key("vertices").begin_array();
  for (const Vec3 v : geometry.vertices) {
    for (const float coordinate : {v.x, v.y, v.z}) out.value(coordinate);
  }
  out.end_array();
  out.key("triangles").begin_array();
  for (const Triangle& triangle : geometry.triangles) {
    for (const std::uint32_t index : triangle) out.value(index);
  }
  out.end_array();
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
  std::vector<std::uint32_t> children;
  children.reserve(geometry.children.size());
  for (const ChildShape& child : geometry.children) children.push_back(index_of(child.shape));

  const auto index = static_cast<std::uint32_t>(bounding_radii_.size());
  known_.emplace(key, std::pair(shape, index));
  bounding_radii_.push_back(bounding_radius_of(shape));
  json_.begin_object();
  json_.key("type").value(ShapeWords::kWords[static_cast<int>(geometry.type)]);
  json_.key("reach").value(bounding_radii_.back());
  write_geometry(geometry, children);
  json_.end_object();
  return index;
}

std::string_view ReplayShapes::finish() {
  json_.end_array();
  return json_.text();
}

void ReplayShapes::write_geometry(const ShapeGeometry& geometry,
                                  std::span<const std::uint32_t> children) {
  if (geometry.type == ShapeType::kHull || geometry.type == ShapeType::kMesh ||
      geometry.type == ShapeType::kHeightField) {
    write_triangles(json_, geometry);
  } else if (geometry.type == ShapeType::kBox) {
    json_.key("halfExtents").value(geometry.half_extents);
  } else if (geometry.type == ShapeType::kCompound) {
    json_.key("children").begin_array();
    for (std::size_t i = 0; i < children.size(); ++i) {
      json_.begin_object();
      json_.key("shape").value(children[i]);
      json_.key("position").value(geometry.children[i].position);
      json_.key("rotation").value(geometry.children[i].rotation);
      json_.end_object();
    }
    json_.end_array();
  } else {
    json_.key("radius").value(geometry.radius);
    json_.key("halfHeight").value(geometry.half_height);
  }
}

}  // namespace skerry::replay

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

void write_children(json::JsonWriter& out, const ShapeGeometry& geometry, JsonTable& shapes) {
  out.key("children").begin_array();
  for (const ChildShape& child : geometry.children) {
    out.begin_object();
    out.key("shape").value(add_shape(child.shape, shapes));
    out.key("position").value(child.position);
    out.key("rotation").value(child.rotation);
    if (child.sensor) out.key("sensor").value(true);
    out.end_object();
  }
  out.end_array();
}

}  // namespace

std::uint32_t add_shape(const Shape& shape, JsonTable& shapes) {
  const ShapeGeometry geometry = shape.geometry();
  json::JsonWriter out;
  out.begin_object();
  out.key("type").value(ShapeWords::kWords[static_cast<int>(geometry.type)]);
  out.key("reach").value(bounding_radius_of(shape));
  out.key("min").value(shape.bounds().min);
  out.key("max").value(shape.bounds().max);
  if (geometry.type == ShapeType::kHull || geometry.type == ShapeType::kMesh ||
      geometry.type == ShapeType::kHeightField) {
    write_triangles(out, geometry);
  } else if (geometry.type == ShapeType::kBox) {
    out.key("halfExtents").value(geometry.half_extents);
  } else if (geometry.type == ShapeType::kCompound) {
    write_children(out, geometry, shapes);
  } else {
    out.key("radius").value(geometry.radius);
    out.key("halfHeight").value(geometry.half_height);
  }
  out.end_object();
  return shapes.index_of(out);
}

float bounding_radius_of(const Shape& shape) {
  const auto [low, high] = shape.bounds();
  return std::hypot(std::max(-low.x, high.x), std::max(-low.y, high.y), std::max(-low.z, high.z));
}

}  // namespace skerry::replay

// What users can ask of a shape.
#include <skerry/shape.h>

#include "core/base/check.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/height_field.h"
#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/part_materials.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry {

using namespace internal;
using namespace internal::collision;

namespace {

const ShapeData& required_data(const Shape& shape) {
  if (!shape) abort_with(invalid("shape", "is empty"));
  return ShapeAccess::data(shape);
}

void describe(const Hull& hull, ShapeGeometry& geometry) {
  geometry.vertices = hull.vertices;
  for (std::size_t face = 0; face < hull.planes.size(); ++face) {
    const auto loop = hull.face_vertices(face);
    for (std::size_t i = 2; i < loop.size(); ++i) {
      geometry.triangles.push_back({loop[0], loop[i - 1], loop[i]});
    }
  }
}

void describe(const Mesh& mesh, ShapeGeometry& geometry) {
  geometry.vertices = mesh.vertices;
  geometry.triangles.reserve(mesh.triangles.size());
  for (const MeshTriangle& triangle : mesh.triangles) {
    geometry.triangles.push_back(triangle.vertices);
  }
}

// A hole's triangles keep their numbers, and have no area.
void describe(const HeightField& field, ShapeGeometry& geometry) {
  geometry.vertices.resize(std::size_t{field.count_x()} * field.count_z());
  for (std::uint32_t i = 0; i < geometry.vertices.size(); ++i)
    geometry.vertices[i] = field.vertex(i);
  geometry.triangles.resize(2 * field.cell_count());
  for (std::uint32_t i = 0; i < geometry.triangles.size(); ++i)
    geometry.triangles[i] = field.vertices_of(i);
  for (const std::uint32_t hole : field.holes()) {
    for (Triangle& triangle : std::span(geometry.triangles).subspan(2 * hole, 2))
      triangle[1] = triangle[2] = triangle[0];
  }
}

void describe(const Compound& compound, ShapeGeometry& geometry) {
  for (const CompoundChild& child : compound.children) {
    const auto [material, density] = compound.substances.empty()
                                         ? ChildSubstance{}
                                         : compound.substances[geometry.children.size()];
    const auto [filter, sensor] = compound.classes[child.kind];
    geometry.children.push_back(
        {child.shape, child.pose.position, child.pose.rotation, material, filter, density, sensor});
  }
}

}  // namespace

Bounds Shape::bounds() const { return required_data(*this).bounds; }

MassProperties Shape::mass_properties() const { return required_data(*this).mass; }

ShapeGeometry Shape::geometry() const {
  const ShapeData& data = required_data(*this);
  ShapeGeometry geometry{data.type, data.radius, data.half_height, data.half_extents};
  if (data.type == ShapeType::kHull) describe(*data.hull, geometry);
  if (data.mesh) describe(*data.mesh, geometry);
  if (data.height_field) describe(*data.height_field, geometry);
  if (data.compound) describe(*data.compound, geometry);
  if (data.materials) {
    geometry.materials = data.materials->materials;
    geometry.material_indices = data.materials->indices;
  }
  return geometry;
}

}  // namespace skerry

// The triangles of a mesh or of a height field, one at a time. TriangleSearch reads them in bulk.
#pragma once

#include <array>
#include <cstdint>

#include "core/collision/shapes/height_field.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

// It refers to a surface that outlives it.
class TriangleSource {
 public:
  using Corners = std::array<Vec3, 3>;

  TriangleSource() = default;
  explicit TriangleSource(const ShapeData& surface)
      : mesh_(surface.mesh.get()), field_(surface.height_field.get()) {}

  // Null for a mesh.
  [[nodiscard]] const HeightField* field() const { return field_; }

  [[nodiscard]] Corners corners(std::uint32_t triangle) const {
    return mesh_ != nullptr ? mesh_->records[triangle].corners : field_->corners(triangle);
  }
  [[nodiscard]] Vec3 normal(std::uint32_t triangle, const Corners& own) const {
    return mesh_ != nullptr ? mesh_->records[triangle].normal
                            : HeightField::normal_of(triangle, own);
  }
  [[nodiscard]] Vec3 normal(std::uint32_t triangle) const {
    return normal(triangle, corners(triangle));
  }
  [[nodiscard]] Vec3 vertex(std::uint32_t index) const {
    return mesh_ != nullptr ? mesh_->vertices[index] : field_->vertex(index);
  }
  [[nodiscard]] std::uint32_t vertex_at(std::uint32_t triangle, int corner) const {
    return mesh_ != nullptr ? mesh_->triangles[triangle].vertices[corner]
                            : field_->vertices_of(triangle)[corner];
  }
  // With its neighbours.
  [[nodiscard]] MeshTriangle triangle(std::uint32_t index) const {
    return mesh_ != nullptr ? mesh_->triangles[index] : field_->triangle(index);
  }

  // Calls visit(triangle, corners) for those that may overlap the box, until it returns false.
  template <class Visit>
  void visit_overlaps(const Bounds& box, const Visit& visit) const {
    if (mesh_ == nullptr) {
      return field_->visit_overlaps(box, [&](std::uint32_t triangle, const Corners& own) {
        return visit(triangle, own) ? 1.0f : -1.0f;
      });
    }
    collision::visit_overlaps(mesh_->bvh, box, [&](std::uint32_t triangle) {
      return visit(triangle, mesh_->records[triangle].corners);
    });
  }

  // As for a Bvh, with visit(triangle, corners).
  template <class Visit>
  void visit_along(const Bounds& box, Vec3 translation, float max_fraction,
                   const Visit& visit) const {
    if (mesh_ == nullptr) return field_->visit_along(box, translation, max_fraction, visit);
    collision::visit_along(mesh_->bvh, box, translation, max_fraction, [&](std::uint32_t triangle) {
      return visit(triangle, mesh_->records[triangle].corners);
    });
  }

 private:
  const Mesh* mesh_ = nullptr;
  const HeightField* field_ = nullptr;
};

}  // namespace skerry::internal::collision

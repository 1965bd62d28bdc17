// Joins what a reader finds into one model, within the limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>

#include "formats/model/affine_map.h"
#include "formats/scene/model.h"

namespace skerry::model {

// Refuses more than the corners of kMaxModelTriangles triangles. A loose point counts as a corner.
void check_corner_count(std::uint64_t corners);

// Formats repeat a position for each face, normal or texture seam, and the engine smooths contacts
// over an internal edge only if its triangles share their vertices. So equal positions are welded.
class ModelBuilder {
 public:
  // Returns its index in the model.
  std::uint32_t add_vertex(const Point& position);
  // With fewer than three corners it is a point or a line, and has no surface to add.
  void add_polygon(std::span<const std::uint32_t> corners);
  void add_strip(std::span<const std::uint32_t> corners);
  void add_model(const scene::Model& part, const AffineMap& placement);

  scene::Model take() { return std::move(model_); }

 private:
  struct VertexHash {
    std::size_t operator()(Vec3 v) const noexcept;
  };

  scene::Model model_;
  std::unordered_map<Vec3, std::uint32_t, VertexHash> indices_;
};

}  // namespace skerry::model

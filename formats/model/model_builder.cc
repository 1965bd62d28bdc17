#include "formats/model/model_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/base/hash.h"
#include "formats/model/triangulate.h"
#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::model {

void check_corner_count(std::uint64_t corners) {
  if (corners <= 3 * scene::kMaxModelTriangles) return;
  scene::refuse(
      "",
      "has more than the limit of " + scene::counted(scene::kMaxModelTriangles, "", "triangles"),
      ErrorCode::kLimitExceeded);
}

std::size_t ModelBuilder::VertexHash::operator()(Vec3 v) const noexcept {
  // Adding zero turns -0 into 0, which it equals.
  return internal::mix_words(0, Vec3{v.x + 0, v.y + 0, v.z + 0});
}

std::uint32_t ModelBuilder::add_vertex(const Point& position) {
  const auto fits = [](double x) { return std::abs(x) <= std::numeric_limits<float>::max(); };
  if (!std::ranges::all_of(position, fits)) scene::refuse("", "has a vertex that is not finite");
  const Vec3 vertex{static_cast<float>(position[0]), static_cast<float>(position[1]),
                    static_cast<float>(position[2])};
  const auto [found, is_new] = indices_.try_emplace(vertex, model_.vertices.size());
  if (is_new) model_.vertices.push_back(vertex);
  check_corner_count(model_.vertices.size());
  return found->second;
}

void ModelBuilder::add_polygon(std::span<const std::uint32_t> corners) {
  if (corners.size() < 3) return;
  check_corner_count(3 * (model_.triangles.size() + corners.size() - 2));
  triangulate(model_.vertices, corners, model_.triangles);
}

// Every second triangle of a strip runs the other way round.
void ModelBuilder::add_strip(std::span<const std::uint32_t> corners) {
  for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
    add_polygon(Triangle{corners[i + i % 2], corners[i + 1 - i % 2], corners[i + 2]});
  }
}

void ModelBuilder::add_model(const scene::Model& part, const AffineMap& placement) {
  std::vector<std::uint32_t> indices;
  indices.reserve(part.vertices.size());
  for (const Vec3 v : part.vertices) indices.push_back(add_vertex(placement({v.x, v.y, v.z})));
  const bool mirrored = placement.mirrors();
  for (const auto& [a, b, c] : part.triangles) {
    add_polygon(Triangle{indices[a], indices[mirrored ? c : b], indices[mirrored ? b : c]});
  }
}

}  // namespace skerry::model

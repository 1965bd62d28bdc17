#include "core/collision/shapes/hull_simplify.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/collision/shapes/cloud_distance.h"
#include "core/math/double3.h"

namespace skerry::internal::collision {
namespace {

struct KeptVertex {
  std::uint32_t index = 0;
  // The error that dropping it would make. Errors grow as others go, so an old one is a lower
  // bound, and only the least needs measuring again.
  double error = 0;
  bool is_current = false;
};

struct DroppedVertex {
  std::uint32_t index = 0;
  // Its distance from the hull holds for as long as these are kept.
  std::array<std::uint32_t, 4> witnesses{};
};

class Simplifier {
 public:
  explicit Simplifier(std::span<const Vec3> vertices) : vertices_(vertices) {
    for (std::uint32_t i = 0; i < vertices.size(); ++i) kept_.push_back({i});
  }

  std::vector<Vec3> run(double tolerance, std::size_t limit) {
    while (kept_.size() > 4) {
      const auto cheapest = std::ranges::min_element(kept_, {}, &KeptVertex::error);
      if (cheapest->error > tolerance && kept_.size() <= limit) break;
      if (cheapest->is_current) {
        drop(cheapest->index);
      } else {
        cheapest->error = error_without(cheapest->index);
        cheapest->is_current = true;
      }
    }
    std::vector<Vec3> result;
    result.reserve(kept_.size());
    for (const KeptVertex& vertex : kept_) result.push_back(vertices_[vertex.index]);
    return result;
  }

 private:
  static bool leans_on(const DroppedVertex& dropped, std::uint32_t index) {
    return std::ranges::find(dropped.witnesses, index) != dropped.witnesses.end();
  }

  void gather_all_but(std::uint32_t index) {
    rest_.clear();
    for (const KeptVertex& vertex : kept_) {
      if (vertex.index != index) rest_.push_back(widen(vertices_[vertex.index]));
    }
  }

  [[nodiscard]] CloudDistance distance_to_rest(std::uint32_t index) const {
    return distance_to_cloud(widen(vertices_[index]), rest_);
  }

  double error_without(std::uint32_t index) {
    gather_all_but(index);
    double error = distance_to_rest(index).distance;
    for (const DroppedVertex& dropped : dropped_) {
      if (leans_on(dropped, index)) {
        error = std::max(error, distance_to_rest(dropped.index).distance);
      }
    }
    return error;
  }

  void drop(std::uint32_t index) {
    gather_all_but(index);
    std::erase_if(kept_, [&](const KeptVertex& vertex) { return vertex.index == index; });
    for (KeptVertex& vertex : kept_) vertex.is_current = false;
    dropped_.push_back({index, {index, index, index, index}});
    for (DroppedVertex& dropped : dropped_) {
      if (!leans_on(dropped, index)) continue;
      dropped.witnesses = distance_to_rest(dropped.index).witnesses;
      for (std::uint32_t& witness : dropped.witnesses) witness = kept_[witness].index;
    }
  }

  std::span<const Vec3> vertices_;
  std::vector<KeptVertex> kept_;
  std::vector<DroppedVertex> dropped_;
  std::vector<Double3> rest_;
};

}  // namespace

std::vector<Vec3> simplify_hull(std::span<const Vec3> vertices, double tolerance,
                                std::size_t limit) {
  return Simplifier(vertices).run(tolerance, limit);
}

}  // namespace skerry::internal::collision

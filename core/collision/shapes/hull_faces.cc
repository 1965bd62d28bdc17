// Each face grows from the largest triangle left, and is held to that triangle's plane, so that a
// gentle curve cannot merge step by step. A face gains one vertex with each triangle and never
// loses one, which keeps it a simple loop and the surface closed.
#include "core/collision/shapes/hull_faces.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace skerry::internal::collision {
namespace {

// Triangles merge only within 1.8°: a tiny one can be within the tolerance of a plane at any angle.
constexpr double kLeastCosine = 0.9995;

struct GrowingFace {
  FaceLoop loop;
  Double3 area;
  Double3 seed_normal;
  Double3 seed_point;
};

class Merger {
 public:
  Merger(std::span<const Vec3> vertices, std::span<const HullTriangle> triangles, double tolerance)
      : vertices_(vertices),
        triangles_(triangles),
        tolerance_(tolerance),
        triangle_left_of_(vertices.size() * vertices.size()),
        edge_counts_(vertices.size()),
        taken_(triangles.size()) {
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
      const Triangle& corners = triangles[triangle].corners;
      for (int i = 0; i < 3; ++i) {
        triangle_left_of_[corners[i] * vertices.size() + corners[(i + 1) % 3]] = triangle;
        ++edge_counts_[corners[i]];
      }
    }
  }

  Hull run() {
    std::vector<HullPlane> planes;
    std::vector<FaceLoop> loops;
    for (const std::size_t seed : largest_first()) {
      if (taken_[seed]) continue;
      GrowingFace face = grow_from(seed);
      planes.push_back(supporting_plane(narrow(normalized(face.area))));
      loops.push_back(std::move(face.loop));
    }
    return assemble_hull({vertices_.begin(), vertices_.end()}, std::move(planes), loops);
  }

 private:
  [[nodiscard]] Double3 at(std::size_t vertex) const { return widen(vertices_[vertex]); }

  [[nodiscard]] std::vector<std::size_t> largest_first() const {
    std::vector<std::size_t> order(triangles_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t triangle) {
      return std::pair(-length_squared(triangles_[triangle].area), triangle);
    });
    return order;
  }

  GrowingFace grow_from(std::size_t seed) {
    const auto& [corners, area] = triangles_[seed];
    taken_[seed] = true;
    GrowingFace face{{corners.begin(), corners.end()}, area, normalized(area), at(corners[0])};
    for (std::size_t edge = 0; edge < face.loop.size();) {
      if (!absorb_across(face, edge)) ++edge;
    }
    return face;
  }

  bool absorb_across(GrowingFace& face, std::size_t edge) {
    const std::uint8_t tail = face.loop[edge];
    const std::uint8_t head = face.loop[(edge + 1) % face.loop.size()];
    const std::size_t triangle = triangle_left_of_[head * vertices_.size() + tail];
    const auto& [corners, area] = triangles_[triangle];
    const std::uint8_t apex = corners[0] + corners[1] + corners[2] - tail - head;
    // A vertex needs three faces to be a corner.
    if (taken_[triangle] || edge_counts_[tail] == 3 || edge_counts_[head] == 3) return false;
    if (dot(face.seed_normal, normalized(area)) < kLeastCosine) return false;
    if (dot(face.seed_normal, face.seed_point - at(apex)) > tolerance_) return false;
    if (!stays_convex(face, edge, apex)) return false;

    taken_[triangle] = true;
    --edge_counts_[tail];
    --edge_counts_[head];
    face.loop.insert(face.loop.begin() + edge + 1, apex);
    face.area += area;
    return true;
  }

  // The new vertex must be strictly inside every edge but the one that it replaces.
  [[nodiscard]] bool stays_convex(const GrowingFace& face, std::size_t edge,
                                  std::size_t apex) const {
    for (std::size_t i = 0; i < face.loop.size(); ++i) {
      const Double3 tail = at(face.loop[i]) - at(apex);
      const Double3 head = at(face.loop[(i + 1) % face.loop.size()]) - at(apex);
      if (i != edge && dot(face.seed_normal, cross(tail, head)) <= 0) return false;
    }
    return true;
  }

  [[nodiscard]] HullPlane supporting_plane(Vec3 normal) const {
    double offset = std::numeric_limits<double>::lowest();
    for (const Vec3 vertex : vertices_)
      offset = std::max(offset, dot(widen(normal), widen(vertex)));
    return {normal, static_cast<float>(offset)};
  }

  std::span<const Vec3> vertices_;
  std::span<const HullTriangle> triangles_;
  double tolerance_;
  std::vector<std::uint8_t> triangle_left_of_;  // By an edge's tail, then its head.
  std::vector<int> edge_counts_;
  std::vector<bool> taken_;
};

}  // namespace

Hull merge_faces(std::span<const Vec3> vertices, std::span<const HullTriangle> triangles,
                 double tolerance) {
  return Merger(vertices, triangles, tolerance).run();
}

}  // namespace skerry::internal::collision

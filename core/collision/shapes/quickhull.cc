// After Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm for Convex Hulls" (1996). With exact
// predicates, the faces that a point sees always form a disc, and no new face is degenerate.
#include "core/collision/shapes/quickhull.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/collision/shapes/cloud_distance.h"
#include "core/collision/shapes/grid.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {
namespace {

// The grid's spacing is a power of two, so most floats land on it exactly.
std::vector<GridPoint> snap_to_grid(std::span<const Vec3> cloud) {
  Bounds bounds = kEmptyBounds;
  for (const Vec3 point : cloud) bounds = merge(bounds, point);
  const Double3 size = widen(bounds.max) - widen(bounds.min);
  int exponent = 0;
  std::frexp(std::max({size.x, size.y, size.z}), &exponent);
  const double density = std::ldexp(1.0, kGridBits - exponent);
  std::vector<GridPoint> points(cloud.size());
  for (std::uint32_t i = 0; i < cloud.size(); ++i) {
    const Double3 at = density * (widen(cloud[i]) - widen(bounds.min));
    points[i] = {static_cast<std::int32_t>(at.x), static_cast<std::int32_t>(at.y),
                 static_cast<std::int32_t>(at.z), i};
  }
  return points;
}

// Ties go to the greatest coordinates, which picks a corner of a flat face and not its middle.
template <class Score>
GridPoint highest(std::span<const GridPoint> points, const Score& score) {
  GridPoint best = points[0];
  auto best_score = score(best);
  for (const GridPoint& point : points) {
    const auto value = score(point);
    if (value < best_score) continue;
    if (value > best_score ||
        std::tie(point.x, point.y, point.z) > std::tie(best.x, best.y, best.z)) {
      best = point;
      best_score = value;
    }
  }
  return best;
}

// A large tetrahedron, whose last corner is behind the first three unless all points are coplanar.
std::array<GridPoint, 4> first_tetrahedron(std::span<const GridPoint> points) {
  const auto farthest_from = [&](const GridPoint& from) {
    return highest(
        points, [&](const GridPoint& p) { return length_squared(p.position() - from.position()); });
  };
  const GridPoint a = farthest_from(points[0]);
  const GridPoint b = farthest_from(a);
  const GridPoint c = highest(
      points, [&](const GridPoint& p) { return length_squared(GridPlane(a, b, p).normal()); });
  const GridPlane base(a, b, c);
  const GridPoint d = highest(points, [&](const GridPoint& p) {
    const GridVolume height = base.height(p);
    return height < 0 ? -height : height;
  });
  if (base.height(d) > 0) return {a, c, b, d};
  return {a, b, c, d};
}

struct QuickhullFace {
  std::array<GridPoint, 3> corners;
  GridPlane plane;
  std::vector<GridPoint> outside{};  // Each point outside the hull is held by one face.
  GridPoint candidate{};             // Which of those to add next,
  double priority = -1;              // and how far out it is. Negative if there is none.
};

class QuickhullBuilder {
 public:
  QuickhullBuilder(std::span<const GridPoint> points, const std::array<GridPoint, 4>& tetrahedron,
                   std::size_t budget)
      : rationed_(points.size() > budget) {
    const auto& [a, b, c, d] = tetrahedron;
    for (const GridPoint& corner : tetrahedron) added_.push_back(corner.position());
    add_face(a, b, c);
    add_face(b, a, d);
    add_face(c, b, d);
    add_face(a, c, d);
    share_out(points, 0);
    choose_candidates(0);
    while (added_.size() < budget) {
      const QuickhullFace& next = *std::ranges::max_element(faces_, {}, &QuickhullFace::priority);
      if (next.priority < 0) break;
      add_point(next.candidate);
    }
  }

  [[nodiscard]] std::vector<HullTriangle> triangles() const {
    std::vector<HullTriangle> result;
    for (const QuickhullFace& face : faces_) {
      const auto& [a, b, c] = face.corners;
      result.push_back({{a.source, b.source, c.source}, face.plane.normal()});
    }
    return result;
  }

 private:
  void add_face(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
    faces_.push_back({{a, b, c}, GridPlane(a, b, c)});
  }

  void add_point(GridPoint apex) {
    added_.push_back(apex.position());
    const std::vector<QuickhullFace> seen = take_faces_seen_from(apex);
    const std::size_t first_new = faces_.size();
    cover_horizon(seen, apex);
    for (const QuickhullFace& face : seen) share_out(face.outside, first_new);
    choose_candidates(first_new);
  }

  std::vector<QuickhullFace> take_faces_seen_from(const GridPoint& apex) {
    std::vector<QuickhullFace> seen;
    for (std::size_t i = faces_.size(); i-- > 0;) {
      if (faces_[i].plane.height(apex) <= 0) continue;
      std::swap(faces_[i], faces_.back());
      seen.push_back(std::move(faces_.back()));
      faces_.pop_back();
    }
    return seen;
  }

  // The horizon is those edges of the seen faces whose reverse is not among them.
  void cover_horizon(std::span<const QuickhullFace> seen, const GridPoint& apex) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (const QuickhullFace& face : seen) {
      for (int i = 0; i < 3; ++i) {
        edges.emplace_back(face.corners[i].source, face.corners[(i + 1) % 3].source);
      }
    }
    std::ranges::sort(edges);
    for (const QuickhullFace& face : seen) {
      for (int i = 0; i < 3; ++i) {
        const GridPoint& tail = face.corners[i];
        const GridPoint& head = face.corners[(i + 1) % 3];
        if (std::ranges::binary_search(edges, std::pair(head.source, tail.source))) continue;
        add_face(tail, head, apex);
      }
    }
  }

  void share_out(std::span<const GridPoint> points, std::size_t first_face) {
    const std::span<QuickhullFace> faces = std::span(faces_).subspan(first_face);
    for (const GridPoint& point : points) {
      for (QuickhullFace& face : faces) {
        if (face.plane.height(point) <= 0) continue;
        face.outside.push_back(point);
        break;
      }
    }
  }

  void choose_candidates(std::size_t first_face) {
    for (QuickhullFace& face : std::span(faces_).subspan(first_face)) {
      if (face.outside.empty()) continue;
      offer(face, highest(face.outside, [&](const GridPoint& p) { return face.plane.height(p); }));
      if (rationed_) offer_overhangs(face);
    }
  }

  // Past the edge of a flat side, a point can be far from the hull and yet barely above its face.
  void offer_overhangs(QuickhullFace& face) const {
    for (int i = 0; i < 3; ++i) {
      const Double3 edge = face.corners[(i + 1) % 3].position() - face.corners[i].position();
      const Double3 out = cross(edge, face.plane.normal());
      offer(face,
            highest(face.outside, [&](const GridPoint& p) { return dot(out, p.position()); }));
    }
  }

  void offer(QuickhullFace& face, const GridPoint& point) const {
    const double priority = rationed_ ? distance_to_cloud(point.position(), added_).distance : 0;
    if (priority <= face.priority) return;
    face.candidate = point;
    face.priority = priority;
  }

  bool rationed_;  // Whether the budget may run out. If not, the order does not matter.
  std::vector<Double3> added_;
  std::vector<QuickhullFace> faces_;
};

}  // namespace

std::vector<HullTriangle> quickhull(std::span<const Vec3> cloud, std::size_t budget) {
  if (cloud.empty()) return {};
  const std::vector<GridPoint> points = snap_to_grid(cloud);
  const std::array<GridPoint, 4> corners = first_tetrahedron(points);
  if (GridPlane(corners[0], corners[1], corners[2]).height(corners[3]) == 0) return {};
  return QuickhullBuilder(points, corners, budget).triangles();
}

std::vector<Vec3> used_points(std::span<const Vec3> cloud,
                              std::span<const HullTriangle> triangles) {
  std::vector<std::uint32_t> indices;
  for (const HullTriangle& triangle : triangles) {
    indices.insert(indices.end(), triangle.corners.begin(), triangle.corners.end());
  }
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  std::vector<Vec3> points;
  points.reserve(indices.size());
  for (const std::uint32_t index : indices) points.push_back(cloud[index]);
  return points;
}

}  // namespace skerry::internal::collision

#include "formats/model/triangulate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

// A corner of the polygon's shadow on a plane of two axes.
struct OutlineCorner {
  double u = 0;
  double v = 0;
  std::uint32_t vertex = 0;
  bool is_ear = false;
};
using Outline = std::vector<OutlineCorner>;

// Twice the area of the triangle, and positive if it runs counter-clockwise.
double turn(const OutlineCorner& a, const OutlineCorner& b, const OutlineCorner& c) {
  return (b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u);
}

// The largest of the three shadows, mirrored if need be to run counter-clockwise.
Outline project(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners) {
  Outline best;
  double best_area = -1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Outline outline;
    outline.reserve(corners.size());
    for (const std::uint32_t vertex : corners) {
      const std::array p = {vertices[vertex].x, vertices[vertex].y, vertices[vertex].z};
      outline.push_back({p[axis], p[(axis + 1) % 3], vertex});
    }
    double area = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) {
      area += turn(outline[0], outline[i - 1], outline[i]);
    }
    if (std::abs(area) <= best_area) continue;
    for (OutlineCorner& corner : outline) corner.u = area < 0 ? -corner.u : corner.u;
    best_area = std::abs(area);
    best = std::move(outline);
  }
  return best;
}

// The corner with its two neighbours, in order.
std::array<OutlineCorner, 3> around(const Outline& outline, std::size_t i) {
  const std::size_t n = outline.size();
  return {outline[(i + n - 1) % n], outline[i], outline[(i + 1) % n]};
}

bool is_convex_at(const Outline& outline, std::size_t i) {
  const auto [a, b, c] = around(outline, i);
  return turn(a, b, c) > 0;
}

// An ear is a convex corner whose triangle holds no other corner. A polygon with a hole visits the
// ends of the bridge to it twice, and those copies do not count.
bool is_ear(const Outline& outline, std::size_t i) {
  const std::array<OutlineCorner, 3> ear = around(outline, i);
  const auto inside = [&ear](const OutlineCorner& p) {
    const auto& [a, b, c] = ear;
    return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && p.vertex != a.vertex &&
           p.vertex != b.vertex && p.vertex != c.vertex;
  };
  return is_convex_at(outline, i) && std::ranges::none_of(outline, inside);
}

// A corner in line with its neighbours or on one of them, whose triangle has no area. Failing that,
// the outline crosses itself, so that no cut is the right one.
std::size_t flattest_corner(const Outline& outline) {
  std::size_t flattest = 0;
  double least = INFINITY;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const auto [a, b, c] = around(outline, i);
    if (const double area = std::abs(turn(a, b, c)); area < least) {
      least = area;
      flattest = i;
    }
  }
  return flattest;
}

// Every simple polygon has an ear (Meisters, "Polygons Have Ears", 1975), and cutting one off
// changes only whether its neighbours are ears. So this takes O(n²).
void clip_ears(Outline outline, std::vector<Triangle>& triangles) {
  for (std::size_t i = 0; i < outline.size(); ++i) outline[i].is_ear = is_ear(outline, i);
  while (outline.size() >= 3) {
    std::size_t i = std::ranges::find(outline, true, &OutlineCorner::is_ear) - outline.begin();
    if (i == outline.size()) i = flattest_corner(outline);
    const auto [a, b, c] = around(outline, i);
    triangles.push_back({a.vertex, b.vertex, c.vertex});
    outline.erase(outline.begin() + i);
    const std::size_t n = outline.size();
    for (const std::size_t k : {(i + n - 1) % n, i % n}) outline[k].is_ear = is_ear(outline, k);
  }
}

}  // namespace

void triangulate(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners,
                 std::vector<Triangle>& triangles) {
  Outline outline = corners.size() > 3 ? project(vertices, corners) : Outline();
  bool convex = true;
  for (std::size_t i = 0; i < outline.size(); ++i) convex = convex && is_convex_at(outline, i);
  if (convex) {
    for (std::size_t i = 2; i < corners.size(); ++i) {
      triangles.push_back({corners[0], corners[i - 1], corners[i]});
    }
    return;
  }
  if (corners.size() > scene::kMaxConcaveCorners) {
    scene::refuse("",
                  "has a concave face with more than the limit of " +
                      scene::counted(scene::kMaxConcaveCorners, "", "corners"),
                  ErrorCode::kLimitExceeded);
  }
  // A corner that is given twice in a row would hide whether the outline is convex there.
  const auto repeats = std::ranges::unique(outline, {}, &OutlineCorner::vertex);
  outline.erase(repeats.begin(), repeats.end());
  if (outline.front().vertex == outline.back().vertex) outline.pop_back();
  clip_ears(std::move(outline), triangles);
}

}  // namespace skerry::model

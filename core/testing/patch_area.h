// The area that contact points span, as a yardstick for tests and benchmarks of reduction.
#pragma once

#include <skerry/math.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "core/contact/manifold.h"

namespace skerry::internal::inline test_support {

using PlanePoint = std::pair<double, double>;

// Coordinates in the contact plane, from the first point.
inline std::vector<PlanePoint> flatten(std::span<const ManifoldPoint> points, Vec3 normal) {
  using Wide = std::array<double, 3>;
  const auto unit_cross = [](Wide a, Wide b) {
    const Wide c{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    const double size = std::sqrt(c[0] * c[0] + c[1] * c[1] + c[2] * c[2]);
    return Wide{c[0] / size, c[1] / size, c[2] / size};
  };
  const Wide n{normal.x, normal.y, normal.z};
  const Wide u = unit_cross(n, std::abs(n[0]) < 0.5 ? Wide{1, 0, 0} : Wide{0, 1, 0});
  const Wide v = unit_cross(n, u);
  std::vector<PlanePoint> flat;
  for (const ManifoldPoint& point : points) {
    const Vec3 origin = points[0].offset;
    const Wide d{double{point.offset.x} - origin.x, double{point.offset.y} - origin.y,
                 double{point.offset.z} - origin.z};
    flat.emplace_back(d[0] * u[0] + d[1] * u[1] + d[2] * u[2],
                      d[0] * v[0] + d[1] * v[1] + d[2] * v[2]);
  }
  return flat;
}

// The area of the points' convex hull in the contact plane, by Andrew's monotone chain.
inline double patch_area(std::span<const ManifoldPoint> points, Vec3 normal) {
  const auto turn = [](PlanePoint o, PlanePoint a, PlanePoint b) {
    return (a.first - o.first) * (b.second - o.second) -
           (a.second - o.second) * (b.first - o.first);
  };
  std::vector<PlanePoint> flat = flatten(points, normal);
  std::sort(flat.begin(), flat.end());
  double twice_area = 0;
  for (int half = 0; half < 2; ++half) {
    std::vector<PlanePoint> chain;
    for (const PlanePoint& point : flat) {
      while (chain.size() >= 2 && turn(chain[chain.size() - 2], chain.back(), point) <= 0) {
        chain.pop_back();
      }
      chain.push_back(point);
    }
    for (std::size_t i = 2; i < chain.size(); ++i) {
      twice_area += turn(chain[0], chain[i - 1], chain[i]);
    }
    std::reverse(flat.begin(), flat.end());
  }
  return twice_area / 2;
}

inline std::span<const ManifoldPoint> points_of(const Manifold& manifold) {
  return {manifold.points.data(), manifold.point_count};
}

}  // namespace skerry::internal::inline test_support

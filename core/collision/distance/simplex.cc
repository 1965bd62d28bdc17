// The distance subalgorithm of GJK, by Voronoi regions and barycentric coordinates (Ericson,
// "Real-Time Collision Detection", 5.1 and 9.5).
#include "core/collision/distance/simplex.h"

#include <bit>
#include <limits>

#include "core/base/platform.h"

namespace skerry::internal::collision {
namespace {

// The vertices, measured from the target.
using Corners = std::array<Double3, 4>;

struct Nearest {
  Double3 point;
  double distance_squared;
  std::array<double, 3> weights;
  std::array<std::uint8_t, 3> corners;  // Rising.
  std::uint8_t count;
};

constexpr Nearest kNowhere{{}, std::numeric_limits<double>::infinity(), {1, 0, 0}, {}, 1};

Nearest at_corner(const Corners& p, std::uint8_t i) {
  return {p[i], length_squared(p[i]), {1, 0, 0}, {i, 0, 0}, 1};
}

SKERRY_ALWAYS_INLINE void try_edge(const Corners& p, std::uint8_t i, std::uint8_t j,
                                   Nearest& best) {
  const Double3 edge = p[j] - p[i];
  const double before = -dot(p[i], edge);
  const double after = dot(p[j], edge);
  if (before <= 0 || after <= 0) {
    const Nearest end = at_corner(p, before <= 0 ? i : j);
    if (end.distance_squared < best.distance_squared) best = end;
    return;
  }
  // Unlike a blend of the ends, this stays at right angles to the edge however near it passes.
  const double scale = 1 / (before + after);
  const Double3 point = scale * cross(edge, cross(p[i], edge));
  const double distance_squared = length_squared(point);
  if (distance_squared < best.distance_squared) {
    best = {point, distance_squared, {scale * after, scale * before, 0}, {i, j, 0}, 2};
  }
}

// A triangle whose edges are within 1e-12 rad of parallel has no reliable normal, even in doubles.
constexpr double kFlatSineSquared = 1e-24;

SKERRY_ALWAYS_INLINE void try_triangle(const Corners& p, std::uint8_t i, std::uint8_t j,
                                       std::uint8_t k, Nearest& best) {
  const Double3 first = p[j] - p[i];
  const Double3 second = p[k] - p[i];
  const Double3 normal = cross(first, second);
  const double area = length_squared(normal);
  const Double3 across = cross(p[i], normal);
  const double weight_j = dot(across, second);
  const double weight_k = -dot(across, first);
  const double weight_i = area - weight_j - weight_k;
  const bool flat = area <= kFlatSineSquared * length_squared(first) * length_squared(second);
  if (!flat && weight_i >= 0 && weight_j >= 0 && weight_k >= 0) {
    const double scale = 1 / area;
    const double height = dot(normal, p[i]);
    const double distance_squared = height * height * scale;
    if (distance_squared < best.distance_squared) {
      best = {(height * scale) * normal,
              distance_squared,
              {scale * weight_i, scale * weight_j, scale * weight_k},
              {i, j, k},
              3};
    }
    return;
  }
  if (flat || weight_i < 0) try_edge(p, j, k, best);
  if (flat || weight_j < 0) try_edge(p, i, k, best);
  if (flat || weight_k < 0) try_edge(p, i, j, best);
}

// Tries the faces that have the target in front. Returns whether there was one.
bool try_tetrahedron(const Corners& p, Nearest& best) {
  const std::array<Double3, 3> edges{p[0] - p[3], p[1] - p[3], p[2] - p[3]};
  const std::array<Double3, 3> normals{cross(edges[1], edges[2]), cross(edges[2], edges[0]),
                                       cross(edges[0], edges[1])};
  const double volume = dot(edges[0], normals[0]);
  // The target's barycentric weights, times the square of the volume.
  double last_weight = volume * volume;
  unsigned facing = 0;
  for (int i = 0; i < 3; ++i) {
    const double weight = -volume * dot(p[3], normals[i]);
    last_weight -= weight;
    facing |= weight <= 0 ? 1U << i : 0;
  }
  facing |= last_weight <= 0 ? 8 : 0;
  static constexpr std::uint8_t kFaces[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
  for (unsigned rest = facing; rest != 0; rest &= rest - 1) {
    const auto& face = kFaces[std::countr_zero(rest)];
    try_triangle(p, face[0], face[1], face[2], best);
  }
  return facing != 0;
}

}  // namespace

Double3 reduce_simplex(Simplex& simplex, const Double3& target) {
  Corners p;
  const auto measure = [&](int count) {
    for (int i = 0; i < count; ++i) p[i] = simplex.vertices[i].point - target;
  };
  Nearest best = kNowhere;
  if (simplex.count == 3) {
    measure(3);
    try_triangle(p, 0, 1, 2, best);
  } else if (simplex.count == 4) {
    measure(4);
    if (!try_tetrahedron(p, best)) return {};
  } else if (simplex.count == 2) {
    measure(2);
    try_edge(p, 0, 1, best);
  } else {
    measure(1);
    best = at_corner(p, 0);
  }
  if (best.count != simplex.count) {
    for (std::uint32_t i = 0; i < best.count; ++i) {
      simplex.vertices[i] = simplex.vertices[best.corners[i]];
    }
  }
  simplex.count = best.count;
  simplex.weights = best.weights;
  return -best.point;
}

}  // namespace skerry::internal::collision

#include "core/testing/distance_oracle.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "core/collision/shapes/hull.h"

namespace skerry::internal::inline test_support {
namespace {

using namespace collision;

Double3 turn(Quat q, const Double3& v) {
  const Double3 axis{q.x, q.y, q.z};
  const double norm = length_squared(axis) + static_cast<double>(q.w) * q.w;
  return v + (2 / norm) * cross(axis, cross(axis, v) + static_cast<double>(q.w) * v);
}

// The part of `v` at right angles to a line, at some scale.
Double3 across(const Double3& line, const Double3& v) { return cross(line, cross(v, line)); }

struct BestAxis {
  const OracleSet& a;
  const OracleSet& b;
  double separation = -std::numeric_limits<double>::infinity();
  Double3 axis{};

  void offer(const Double3& direction) {
    if (!(length_squared(direction) > 1e-200)) return;
    for (const Double3& unit : {normalized(direction), -normalized(direction)}) {
      if (const double along = oracle_separation(a, b, unit); along > separation) {
        separation = along;
        axis = unit;
      }
    }
  }

  // Random steps that get ever shorter.
  void climb() {
    std::minstd_rand random;
    const auto signed_unit = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
    for (int i = 0; i < 600; ++i) {
      const Double3 step{signed_unit(), signed_unit(), signed_unit()};
      offer(axis + 4 * std::pow(0.98, i) * step);
    }
  }
};

}  // namespace

OracleSet::OracleSet(const Convex& convex, const Pose& pose) : radius_(convex.radius) {
  const auto add = [&](Vec3 v) {
    vertices_.push_back(widen(pose.position) + turn(pose.rotation, widen(v)));
  };
  if (convex.core == Core::kPoint) {
    add({});
  } else if (convex.core == Core::kTriangle) {
    for (const Vec3 corner : *convex.corners) add(corner);
    for (int i = 0; i < 3; ++i) edges_.push_back({vertices_[i], vertices_[(i + 1) % 3]});
    normals_.push_back(cross(vertices_[1] - vertices_[0], vertices_[2] - vertices_[0]));
  } else if (convex.core == Core::kBox || convex.core == Core::kHull) {
    const Hull hull = convex.core == Core::kBox ? box_hull(convex.half_extents) : *convex.hull;
    for (const Vec3 vertex : hull.vertices) add(vertex);
    for (const HullEdge& e : hull.edges) edges_.push_back({vertices_[e.tail], vertices_[e.head]});
    for (const HullPlane& p : hull.planes) normals_.push_back(turn(pose.rotation, widen(p.normal)));
  } else {
    add({0, -convex.half_extents.y, 0});
    add({0, convex.half_extents.y, 0});
    edges_.push_back({vertices_[0], vertices_[1]});
    normals_.push_back(turn(pose.rotation, {0, 1, 0}));
    disc_radius_ = convex.half_extents.x;
  }
}

Double3 OracleSet::farthest(const Double3& direction) const {
  Double3 point = *std::ranges::max_element(
      vertices_, {}, [&](const Double3& vertex) { return dot(vertex, direction); });
  if (disc_radius_ > 0) {
    const Double3 outward = across(normals_[0], direction);
    if (length_squared(outward) > 1e-24) point = point + disc_radius_ * normalized(outward);
  }
  return point + radius_ * direction;
}

double oracle_separation(const OracleSet& a, const OracleSet& b, const Double3& axis) {
  return dot(b.farthest(-axis) - a.farthest(axis), axis);
}

double oracle_distance(const OracleSet& a, const OracleSet& b) {
  BestAxis best{a, b};
  for (const auto& [own, other] : {std::array{&a, &b}, std::array{&b, &a}}) {
    for (const Double3& normal : own->normals_) best.offer(normal);
    for (const auto& [tail, head] : own->edges_) {
      for (const Double3& vertex : other->vertices_) best.offer(across(head - tail, vertex - tail));
      // For sets on one line.
      best.offer(cross(head - tail, Double3{0.3, 0.5, 0.7}));
    }
  }
  for (const Double3& from : a.vertices_) {
    for (const Double3& to : b.vertices_) best.offer(to - from);
  }
  for (const auto& first : a.edges_) {
    for (const auto& second : b.edges_)
      best.offer(cross(first[1] - first[0], second[1] - second[0]));
  }
  best.offer({1, 0, 0});  // For two points in one place.
  if (a.disc_radius_ > 0 || b.disc_radius_ > 0) best.climb();
  return best.separation;
}

double oracle_distance(const OracleSet& set, const Double3& point) {
  if (set.disc_radius_ == 0) return oracle_distance(set, OracleSet(point));
  const Double3& axis = set.normals_[0];
  const double cap =
      std::max(dot(set.vertices_[0] - point, axis), dot(point - set.vertices_[1], axis));
  const double side =
      std::sqrt(length_squared(cross(point - set.vertices_[0], axis))) - set.disc_radius_;
  return cap > 0 && side > 0 ? std::hypot(cap, side) : std::max(cap, side);
}

}  // namespace skerry::internal::inline test_support

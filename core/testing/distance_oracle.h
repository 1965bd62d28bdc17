// Distances between convex sets by brute force in double precision, for tests. It shares no method
// with the engine: the signed distance is the greatest separation along any direction, and it tries
// every direction that could be the best.
#pragma once

#include <skerry/math.h>

#include <array>
#include <vector>

#include "core/collision/distance/convex.h"
#include "core/math/double3.h"

namespace skerry::internal::inline test_support {

class OracleSet {
 public:
  OracleSet(const collision::Convex& convex, const Pose& pose);
  explicit OracleSet(const Double3& point) : vertices_{point} {}

  // The farthest point along a unit direction.
  [[nodiscard]] Double3 farthest(const Double3& direction) const;

  friend double oracle_separation(const OracleSet& a, const OracleSet& b, const Double3& axis);
  // Exact without cylinders. With one it comes from a search, and may be too small.
  friend double oracle_distance(const OracleSet& a, const OracleSet& b);
  // Exact for every set.
  friend double oracle_distance(const OracleSet& set, const Double3& point);

 private:
  // A cylinder has the vertices and the edge of its axis.
  std::vector<Double3> vertices_;
  std::vector<std::array<Double3, 2>> edges_;
  std::vector<Double3> normals_;
  double radius_ = 0;
  double disc_radius_ = 0;
};

}  // namespace skerry::internal::inline test_support

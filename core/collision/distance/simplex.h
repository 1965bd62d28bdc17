// Up to four vertices of a Minkowski difference, and their point nearest to a target.
#pragma once

#include <array>
#include <cstdint>

#include "core/collision/distance/minkowski.h"
#include "core/math/double3.h"

namespace skerry::internal::collision {

struct Simplex {
  std::array<MinkowskiVertex, 4> vertices;
  std::array<double, 3> weights;  // Of the nearest point.
  std::uint32_t count = 0;

  // The nearest point's part that lies on b.
  [[nodiscard]] Double3 arm() const {
    Double3 sum = weights[0] * vertices[0].arm;
    for (std::uint32_t i = 1; i < count; ++i) sum = sum + weights[i] * vertices[i].arm;
    return sum;
  }
};

// Keeps only the vertices that the point nearest to the target needs, sets their weights, and
// returns the vector from that point to the target. Four vertices stay if they enclose it.
Double3 reduce_simplex(Simplex& simplex, const Double3& target);

}  // namespace skerry::internal::collision

#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/math/double3.h"

namespace skerry::internal::collision {

struct CloudDistance {
  double distance = 0;
  // The cloud's points between which the nearest point lies. Some may repeat.
  std::array<std::uint32_t, 4> witnesses{};
};

// How far a point is from the convex hull of a cloud, which must not be empty. Rounding can only
// overstate it, since it is always the distance to a blend of the witnesses.
CloudDistance distance_to_cloud(Double3 point, std::span<const Double3> cloud);

}  // namespace skerry::internal::collision

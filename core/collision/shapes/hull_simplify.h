#pragma once

#include <skerry/math.h>

#include <cstddef>
#include <span>
#include <vector>

namespace skerry::internal::collision {

// Drops a hull's vertices, always the one whose loss leaves the dropped ones nearest to what
// remains. It goes on while they all stay within `tolerance`, or more than `limit` remain.
std::vector<Vec3> simplify_hull(std::span<const Vec3> vertices, double tolerance,
                                std::size_t limit);

}  // namespace skerry::internal::collision

// Building a hull has two stages: choosing vertices from the cloud, then making faces of them.
#pragma once

#include <skerry/math.h>
#include <skerry/result.h>
#include <skerry/shape.h>

#include <cstddef>
#include <span>

namespace skerry::internal::collision {

// Detail is dropped, and faces are merged, within the lesser of these shares of the diagonal of the
// cloud's bounds and of its thickness.
inline constexpr double kHullToleranceOfSize = 3e-4;
inline constexpr double kHullToleranceOfThickness = 5e-3;

// How many of the cloud's points, farthest first, the vertices are chosen from.
inline constexpr std::size_t kHullCandidates = 256;

// The second stage alone. Given a hull's own vertices, it makes that hull again, bit for bit.
Result<Shape> hull_from_vertices(std::span<const Vec3> vertices);

}  // namespace skerry::internal::collision

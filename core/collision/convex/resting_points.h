// Chooses the points on which a hull rests when they are not coplanar.
#pragma once

#include <span>

#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// Reduction keeps the points that span the most area. If the patch is not flat, those may all be
// speculative, and the body sinks between them:
//
//     o           o     kept by area, but hovering
//      \__o___o__/      touching
//   -----------------
//
// This moves to the front, and returns, the points with separation <= max(least separation, 0) +
// tolerance. If they are fewer than four, it adds those that the body would rock onto first: the
// ones with the least slope, rise / run, from a point already chosen.
// The points are those of one CandidatePatch.
std::span<ManifoldPoint> select_resting_points(std::span<ManifoldPoint> points, float tolerance);

}  // namespace skerry::internal::collision

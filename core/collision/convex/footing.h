// Chooses the points on which a rough hull stands.
#pragma once

#include <span>

#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// The corners of a flat patch hold up all that lies between them. Those of a rough one do not: the
// points that span it may all hover, while the body sinks between them. This moves to the front the
// points that touch and, if they are fewer than four, those that it would rock onto first. Points
// touch if they are within `tolerance` of the surface, or of the lowest where all hover.
std::span<ManifoldPoint> find_footing(std::span<ManifoldPoint> points, float tolerance);

}  // namespace skerry::internal::collision

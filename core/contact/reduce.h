// Cuts a set of contact points down to the four that support a body best.
#pragma once

#include <skerry/math.h>
#include <skerry/settings.h>

#include <span>

#include "core/contact/manifold.h"

namespace skerry::internal::inline contact {

// What Reduction::kScored adds to a point's depth for each metre along its fixed direction.
inline constexpr float kExtremityBonus = 0.002f;

// A pure function. The result holds at most four of the points, none twice and none that is not
// finite, and its id is zero. Four or fewer finite points pass through in their order.
Manifold reduce(std::span<const ManifoldPoint> points, Vec3 normal, Reduction strategy);

}  // namespace skerry::internal::inline contact

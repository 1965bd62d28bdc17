// When a moving, turning shape must be stopped so that it does not pass into another.
#pragma once

#include <cstdint>
#include <optional>

#include "core/collision/cast/sweep.h"

namespace skerry::internal::collision {

// Touching is not an impact: sliding, rolling and grazing go on. An impact is a touch that would go
// on to an overlap too deep to leave to contacts. The time returned is that of the touch, when the
// shapes are within the slop of each other, or a little deeper than at the start if they began so.
//
// `mover` is convex or a compound. Impacts after `limit` are left out, and it changes no others.
std::optional<float> time_of_impact(const Sweep& mover, const Sweep& target, float length_unit,
                                    float limit = 1);
// The same for one child or triangle of each.
std::optional<float> time_of_impact(const Sweep& mover, std::uint32_t mover_part,
                                    const Sweep& target, std::uint32_t target_part,
                                    float length_unit, float limit);

}  // namespace skerry::internal::collision

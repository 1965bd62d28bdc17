// Mass properties at a density of one, summed in double precision.
#pragma once

#include <skerry/math.h>

#include <span>

#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/hull.h"

namespace skerry::internal::collision {

MassProperties hull_mass(const Hull& hull);

// Where children overlap, each counts in full.
MassProperties compound_mass(std::span<const CompoundChild> children);

}  // namespace skerry::internal::collision

// Mass properties at a density of one, summed in double precision.
#pragma once

#include <skerry/math.h>

#include <span>

#include "core/geometry/compound.h"
#include "core/geometry/hull.h"

namespace skerry::internal {

MassProperties hull_mass(const Hull& hull);

// Where children overlap, each counts in full.
MassProperties compound_mass(std::span<const CompoundChild> children);

}  // namespace skerry::internal

// Mass properties at a density of one, summed in double precision.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>

#include <optional>

#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/hull.h"

namespace skerry::internal::collision {

MassProperties hull_mass(const Hull& hull);

// Sets the moments and the principal axes to those of a tensor, whatever their signs.
void set_inertia(const Inertia& inertia, MassProperties& mass);

// Where children overlap, each counts in full, and sensors count for nothing. Given the body's
// density, a child that has its own counts by their ratio.
MassProperties compound_mass(const Compound& compound, std::optional<float> density);

}  // namespace skerry::internal::collision

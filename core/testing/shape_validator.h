// Checks of built shapes, for tests and fuzzers. They share no code with the builders.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <span>
#include <string_view>

#include "core/collision/shapes/hull.h"

namespace skerry::internal::inline test_support {

// The first way in which a hull or box is not closed, convex, consistent and solid, or nothing.
std::string_view hull_fault(const Shape& shape);

// The tolerance that docs/shapes.md states for a hull of about this size, or a little more.
double stated_tolerance(const collision::Hull& hull);

// The distance from the hull to the point that is farthest outside it, by trying every triangle.
double worst_escape(const collision::Hull& hull, std::span<const Vec3> points);

// Whether two shapes were built into equal data. Children must be the very same shapes.
bool same_data(const Shape& first, const Shape& second);

}  // namespace skerry::internal::inline test_support

#pragma once

#include <skerry/query.h>

#include <optional>

#include "core/collision/cast/cast.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

// In the frame of a convex shape. A ray that starts inside hits at once, facing itself.
std::optional<ShapeHit> cast_ray_at_convex(const Ray& ray, const ShapeData& shape);

}  // namespace skerry::internal::collision

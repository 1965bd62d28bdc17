// Queries for what is near a shape or a point. Each checks its input, and means what World's call
// does.
#pragma once

#include <skerry/query.h>
#include <skerry/result.h>

#include <optional>
#include <vector>

#include "core/world/world_state.h"

namespace skerry::internal::world {

Result<void> collide(const WorldState& state, const Shape& shape, const Pose& pose, float margin,
                     std::vector<ShapeContact>& contacts, const QueryFilter& filter);
Result<ClosestPoint> closest_point(const WorldState& state, Vec3 point, float max_distance,
                                   const QueryFilter& filter);

// The same on one shape, whose body it leaves unnamed. Nothing if it is out of range.
std::optional<ClosestPoint> closest_point_on(const collision::PlacedShape& target, Vec3 point,
                                             float max_distance);

}  // namespace skerry::internal::world

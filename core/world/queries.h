// Rays, shape casts and overlaps. Each checks its input, and means what World's call does.
#pragma once

#include <skerry/executor.h>
#include <skerry/query.h>
#include <skerry/result.h>

#include <span>
#include <vector>

#include "core/world/world_state.h"

namespace skerry::internal::world {

Result<Hit> cast_ray(const WorldState& state, const Ray& ray, const QueryFilter& filter);
Result<void> cast_ray_all(const WorldState& state, const Ray& ray, std::vector<Hit>& hits,
                          const QueryFilter& filter);
Result<void> cast_rays(const WorldState& state, std::span<const Ray> rays, std::span<Hit> hits,
                       const QueryFilter& filter, Executor* executor);
Result<Hit> cast_shape(const WorldState& state, const ShapeCast& cast, const QueryFilter& filter);
Result<void> cast_shape_all(const WorldState& state, const ShapeCast& cast, std::vector<Hit>& hits,
                            const QueryFilter& filter);
Result<void> overlap(const WorldState& state, const Shape& shape, const Pose& pose,
                     std::vector<BodyId>& bodies, const QueryFilter& filter);

}  // namespace skerry::internal::world

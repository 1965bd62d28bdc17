// What all queries do with their shapes and filters.
#pragma once

#include <skerry/query.h>
#include <skerry/result.h>

#include <algorithm>
#include <cstdint>

#include "core/base/check.h"
#include "core/world/shape_views.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

inline Result<void> check_filter(const WorldState& state, const QueryFilter& filter) {
  for (std::size_t i = 0; i < filter.ignore.size(); ++i) {
    if (state.dynamics.check_body(filter.ignore[i]).ok()) continue;
    return state.dynamics.check_body(filter.ignore[i], indexed("filter.ignore", i));
  }
  return {};
}

inline Result<void> check_probe(const Shape& shape, const Pose& pose) {
  if (!shape) return invalid("shape", "must be given");
  if (collision::is_surface(ShapeAccess::data(shape).type)) {
    return invalid("shape", "must be convex or a compound, not a mesh or height field");
  }
  return check_pose(pose);
}

inline collision::PlacedShape place_probe(const Shape& shape, const Pose& pose) {
  return {&ShapeAccess::data(shape), {pose.position, unit_rotation(pose.rotation)}};
}

// Calls visit(shape) with the parts of a body that a filter admits, if there are any.
template <class Visit>
void visit_admitted(const WorldState& state, std::uint32_t body, const QueryFilter& filter,
                    const Visit& visit) {
  const Collider& collider = state.colliders[body];
  if ((collider.outer_filter.layers & filter.mask) == 0 || (collider.sensor && !filter.sensors) ||
      std::ranges::find(filter.ignore, body, &BodyId::index) != filter.ignore.end()) {
    return;
  }
  if (collider.is_plain) return visit(state.proxies[body].placed);
  const ShapeView view = view_of(state, body, filter);
  if (!view.empty()) visit(view.placed());
}

}  // namespace skerry::internal::world

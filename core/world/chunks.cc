#include "core/world/chunks.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "core/base/check.h"
#include "core/world/world_edits.h"

namespace skerry::internal::world {

Result<void> unload_chunk(WorldState& state, std::span<const BodyId> bodies) {
  Dynamics& dynamics = state.dynamics;
  SKERRY_TRY(dynamics.check_bodies(bodies));
  std::vector<BodyId> sorted(bodies.begin(), bodies.end());
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    return invalid("bodies", "name the body with index " + std::to_string(twice->index) + " twice");
  }
  // A body that stays and can feel the loss must hear of it.
  const auto is_affected = [&](std::uint32_t body) {
    return dynamics.spec(body).type != BodyType::kStatic &&
           !std::ranges::binary_search(sorted, dynamics.id_of(body));
  };
  for (const BodyId body : bodies) {
    for (const Adjacency::Link link : dynamics.pairs_of(body.index)) {
      if (!is_affected(link.other)) dynamics.forget_touch(link.edge);
    }
  }
  for (const BodyId body : bodies) destroy_body(state, body.index);
  return {};
}

}  // namespace skerry::internal::world

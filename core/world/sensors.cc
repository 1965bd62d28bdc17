#include "core/world/sensors.h"

#include <optional>

#include "core/collision/cast/cast.h"

namespace skerry::internal::world {

void find_sensor_crossings(const WorldState& state, const FastBody& fast, Scratch& scratch) {
  const Collider& collider = state.colliders[fast.body];
  const collision::PlacedShape start{state.proxies[fast.body].placed.shape, fast.from};
  if (!collider.bullet || collider.sensor || collision::is_surface(start.shape->type)) return;
  const Vec3 travel = state.proxies[fast.body].placed.pose.position - fast.from.position;
  state.broad_phase.cast(world_bounds(start), travel, [&](std::uint32_t other) {
    const Collider& sensor = state.colliders[other];
    if (!sensor.sensor || !filters_agree(sensor.filter, collider.filter)) return 1.0f;
    // As the sensor sees it, from where that ends up.
    const Vec3 shift = scratch.travels[other];
    const std::optional<collision::ShapeHit> hit =
        cast_shape({start.shape, {fast.from.position + shift, fast.from.rotation}}, travel - shift,
                   state.proxies[other].placed);
    if (hit && hit->fraction > 0) {
      scratch.crossings.push_back({state.dynamics.id_of(other), state.dynamics.id_of(fast.body)});
    }
    return 1.0f;
  });
}

void report_sensors(WorldState& state, std::vector<BodyPair>& crossings) {
  // A bullet that is still inside has entered in the usual way.
  std::erase_if(crossings, [&](BodyPair crossing) {
    const std::uint32_t pair = state.dynamics.find_pair(crossing.a.index, crossing.b.index);
    return pair != kNone && state.broad_phase_pairs[pair].overlapping;
  });
  state.entered.insert(state.entered.end(), crossings.begin(), crossings.end());
  dynamics::sort_and_cancel(state.entered, state.exited);
  state.sensor_enters.assign(state.entered.begin(), state.entered.end());
  state.sensor_exits.assign(state.exited.begin(), state.exited.end());
  state.entered.clear();
  state.exited.assign(crossings.begin(), crossings.end());
  crossings.clear();
}

}  // namespace skerry::internal::world

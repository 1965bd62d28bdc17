#include "core/world/sensors.h"

#include <optional>

#include "core/collision/cast/cast.h"
#include "core/collision/narrowphase/collide.h"
#include "core/math/rotation.h"
#include "core/world/pairs.h"
#include "core/world/sensor_border.h"
#include "core/world/shape_views.h"

namespace skerry::internal::world {
namespace {

// Up to so many pairs, testing each costs less than a search of the broad phase.
constexpr std::uint32_t kFewPairs = 32;

enum class Pairs : std::uint8_t { kAll, kWithoutCache };

// Queues the pairs whose bodies lie where the sensor's border has shifted. Whole branches of the
// broad phase are passed over, so what lies deep inside or far outside costs nothing.
void queue_at_border(WorldState& state, std::uint32_t sensor, const Pose& from, Pairs pairs) {
  const Dynamics& dynamics = state.dynamics;
  const auto& [shape, to] = state.proxies[sensor].placed;
  if (dynamics.pair_count_of(sensor) == 0 || is_same_pose(from, to)) return;
  const BorderShift shift(*shape, from, to);
  const auto is_at_border = [&](std::uint32_t body) {
    return shift.may_meet(state.space_of(sensor).broad_phase.bounds(body));
  };
  const auto is_wanted = [&](std::uint32_t pair) {
    return pairs == Pairs::kAll || state.broad_phase_pairs[pair].separation == kNone;
  };
  if (dynamics.pair_count_of(sensor) <= kFewPairs) {
    for (const Adjacency::Link link : dynamics.pairs_of(sensor)) {
      if (is_wanted(link.edge) && is_at_border(link.other)) queue_pair(state, link.edge);
    }
    return;
  }
  state.space_of(sensor).broad_phase.query_region(
      [&](const Bounds& branch) { return shift.may_meet_part_of(branch); },
      [&](std::uint32_t body) {
        if (!is_at_border(body)) return;
        const std::uint32_t pair = state.sensing_pairs.find(sensing_key(sensor, body));
        if (pair != kNone && is_wanted(pair)) queue_pair(state, pair);
      });
}

}  // namespace

void follow_placed_sensor(WorldState& state, std::uint32_t sensor, const Pose& from) {
  // The separation caches that stay must count this turn, as they do a step's.
  Proxy& proxy = state.proxies.edit(sensor);
  proxy.turned += state.dynamics.center_pose(sensor).turning_radius *
                  chord(from.rotation, proxy.placed.pose.rotation);
  queue_at_border(state, sensor, from, Pairs::kAll);
}

void follow_moved_sensors(WorldState& state) {
  if (state.sensing_pairs.size() == 0) return;
  const Dynamics& dynamics = state.dynamics;
  // These are the last step's. Their caches would be checked for as long as a sensor moved.
  for (const BodyId body : dynamics.events().slept) {
    if (state.colliders[body.index].sensor) continue;
    for (const Adjacency::Link link : dynamics.pairs_of(body.index)) {
      if (is_left_to_border(state, link.edge)) remove_separation(state, link.edge);
    }
  }
  for (const std::uint32_t body : dynamics.moved_bodies()) {
    if (!state.colliders[body].sensor) continue;
    queue_at_border(state, body, start_of(state, body), Pairs::kWithoutCache);
  }
}

bool is_left_to_border(const WorldState& state, std::uint32_t pair) {
  if (!senses_resting_body(state, pair)) return false;
  const auto [sensor, body] = sensor_first(state, pair);
  return state.proxies[body.index].placed.shape->outer_radius <
         state.proxies[sensor.index].placed.shape->outer_radius;
}

bool sensor_overlaps(const WorldState& state, std::uint32_t sensor, std::uint32_t body,
                     collision::PairCache& cache, collision::Gap& gap) {
  const ShapeView senses = view_of(state, sensor, body, Role::kSensor, Role::kSolid);
  const ShapeView sensed = view_of(state, body, sensor, Role::kSolid, Role::kSensor);
  if (senses.empty() || sensed.empty()) {
    gap = {{}, senses.shape().outer_radius};
    return false;
  }
  return collision::is_surface(sensed.shape().type)
             ? collision::NarrowPhase::overlap(sensed.placed(), senses.placed(), cache, gap)
             : collision::NarrowPhase::overlap(senses.placed(), sensed.placed(), cache, gap);
}

bool test_sensing_pair(const WorldState& state, collision::PairCache& cache,
                       SeparationCache& separation) {
  const collision::PlacedShape& a = state.proxies[separation.a].placed;
  const collision::PlacedShape& b = state.proxies[separation.b].placed;
  collision::Gap gap;
  if (ShapeView::has_classes(*a.shape) || ShapeView::has_classes(*b.shape)) {
    const auto [sensor, body] = sensor_first(state, separation.pair);
    const bool overlapping = sensor_overlaps(state, sensor.index, body.index, cache, gap);
    separation.axis = {};
    separation.allowance = gap.distance;
    return overlapping;
  }
  if (!collision::NarrowPhase::overlap(a, b, cache, gap)) {
    separation.axis = gap.axis;
    separation.allowance = gap.distance;
    return false;
  }
  separation.axis = {};
  separation.allowance =
      state.colliders[separation.a].sensor ? overlap_allowance(a, b) : overlap_allowance(b, a);
  return true;
}

void find_sensor_crossings(const WorldState& state, const FastBody& fast, Scratch& scratch) {
  const Collider& collider = state.colliders[fast.body];
  const collision::PlacedShape start{state.proxies[fast.body].placed.shape, fast.from};
  if (!collider.bullet || collider.sensor || collision::is_surface(start.shape->type)) return;
  const Vec3 travel = state.proxies[fast.body].placed.pose.position - fast.from.position;
  state.space_of(fast.body).broad_phase.cast(world_bounds(start), travel, [&](std::uint32_t other) {
    const Collider& sensor = state.colliders[other];
    if (!sensor.sensor || !filters_agree(sensor.outer_filter, collider.outer_filter)) return 1.0f;
    const ShapeView senses = view_of(state, other, fast.body, Role::kSensor, Role::kSolid);
    const ShapeView sensed = view_of(state, fast.body, other, Role::kSolid, Role::kSensor);
    if (senses.empty() || sensed.empty()) return 1.0f;
    // As the sensor sees it, from where that ends up.
    const Vec3 shift = scratch.travels[other];
    const std::optional<collision::ShapeHit> hit =
        cast_shape({&sensed.shape(), {fast.from.position + shift, fast.from.rotation}},
                   travel - shift, senses.placed());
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

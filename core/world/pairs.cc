#include "core/world/pairs.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "core/base/platform.h"
#include "core/math/vector.h"
#include "core/world/materials.h"

namespace skerry::internal::world {
namespace {

constexpr std::uint32_t kChangesPerItem = 64;
// In pairs. Making or removing one is mostly waiting for memory, in many arrays.
constexpr std::size_t kPrefetchAhead = 8;

// Sensors sense solid bodies, and solid bodies push each other if one can yield.
bool can_meet(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  const Collider& first = state.colliders[a];
  const Collider& second = state.colliders[b];
  if (!filters_agree(first.outer_filter, second.outer_filter)) return false;
  if (!first.sensor && !second.sensor) {
    return state.dynamics.is_dynamic(a) || state.dynamics.is_dynamic(b) || first.has_sensor_parts ||
           second.has_sensor_parts;
  }
  return first.sensor != second.sensor &&
         !(collision::is_surface(ShapeAccess::data(first.shape).type) &&
           collision::is_surface(ShapeAccess::data(second.shape).type));
}

void mix_materials(WorldState& state, std::uint32_t pair) {
  const auto [a, b] = state.dynamics.ends_of_pair(pair);
  const Collider& first = state.colliders[a];
  const Collider& second = state.colliders[b];
  const Settings& settings = state.dynamics.settings();
  state.dynamics.set_pair_material(
      pair,
      {.friction = mix(settings.friction_mixing, first.friction, second.friction),
       .restitution = mix(settings.restitution_mixing, first.restitution, second.restitution)});
  state.broad_phase_pairs.edit(pair).is_plain =
      first.is_plain && second.is_plain && (state.rules.empty() || !state.rules.has(a, b));
}

void leave_sensor_parts(WorldState& state, std::uint32_t pair) {
  for (std::uint32_t side = 0; side < 2; ++side) {
    if (state.broad_phase_pairs[pair].parts_overlapping[side])
      toggle_part_overlap(state, pair, side);
  }
}

void open_pair(WorldState& state, std::uint32_t a, std::uint32_t b) {
  Dynamics& dynamics = state.dynamics;
  const auto rank = [&](std::uint32_t body) {
    return std::tuple(dynamics.is_dynamic(body),
                      !collision::is_surface(state.proxies[body].placed.shape->type),
                      dynamics.creation_index(body));
  };
  if (rank(b) < rank(a)) std::swap(a, b);
  const std::uint32_t pair = dynamics.add_pair(a, b);
  BroadPhasePair& candidate = reach(state.broad_phase_pairs, pair);
  const bool sensing = state.colliders[a].sensor || state.colliders[b].sensor;
  candidate = {
      .queued = candidate.queued,
      .muted = !sensing && !may_collide(state, a, b),
      .against_static = !dynamics.is_dynamic(a) && dynamics.spec(a).type == BodyType::kStatic,
      .sensing = sensing};
  mix_materials(state, pair);
  if (sensing) state.sensing_pairs.insert(sensing_key(a, b), pair);
  queue_pair(state, pair);
}

void close_pair(WorldState& state, std::uint32_t pair) {
  const BroadPhasePair& candidate = state.broad_phase_pairs[pair];
  if (candidate.sensing) {
    const auto [a, b] = state.dynamics.ends_of_pair(pair);
    state.sensing_pairs.erase(sensing_key(a, b));
    if (candidate.overlapping) state.exited.push_back(sensor_first(state, pair));
  }
  if (!candidate.is_plain) leave_sensor_parts(state, pair);
  remove_separation(state, pair);
  state.dynamics.remove_pair(pair);
}

void open_pairs(WorldState& state, std::span<const collision::ProxyPair> began) {
  for (std::size_t i = 0; i < began.size(); ++i) {
    const auto [low, high] = began[std::min(i + kPrefetchAhead, began.size() - 1)];
    for (const std::uint32_t body : {low, high}) {
      prefetch_line(&state.colliders[body].outer_filter);
      prefetch_line(&state.proxies[body]);
      state.dynamics.prefetch_body(body);
    }
    const auto [a, b] = began[i];
    if (can_meet(state, a, b)) open_pair(state, a, b);
  }
}

void close_pairs(WorldState& state, std::span<const std::uint32_t> pairs) {
  const auto ahead = [&](std::size_t i) { return pairs[std::min(i, pairs.size() - 1)]; };
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::uint32_t later = ahead(i + 2 * kPrefetchAhead);
    prefetch_line(&state.broad_phase_pairs[later]);
    state.dynamics.prefetch_pair(later);
    const std::uint32_t soon = ahead(i + kPrefetchAhead);
    state.dynamics.prefetch_around_pair(soon);
    // The last separation cache moves into the gap that a pair's leaves.
    const std::vector<SeparationCache>& separations = state.separations;
    const std::uint32_t gap = state.broad_phase_pairs[soon].separation;
    if (gap != kNone && separations.size() > kPrefetchAhead) {
      prefetch_line(&separations[gap]);
      prefetch_line(&separations[gap].turned);
      prefetch_line(&state.broad_phase_pairs[separations[separations.size() - kPrefetchAhead].pair]
                         .separation);
    }
    close_pair(state, pairs[i]);
  }
}

// Commits one broad phase, and leaves its changes in `scratch`.
void take_changes(const WorldState& state, collision::BroadPhase& broad_phase, Scratch& scratch) {
  if (broad_phase.changed_count() == 0) return;
  scratch.solver.scheduler().for_ranges(
      broad_phase.changed_count(), kChangesPerItem,
      [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        WorkerOutput& output = scratch.outputs[worker];
        broad_phase.find_changes(first, last, output.began, output.ended);
        state.dynamics.find_each_pair<collision::ProxyPair>(output.ended, output.to_close);
        output.ended.clear();
      });
  broad_phase.find_grazing(scratch.grazing);
  broad_phase.commit();
}

}  // namespace

void find_pairs(WorldState& state, Scratch& scratch) {
  for (Space& space : state.spaces()) take_changes(state, space.broad_phase, scratch);
  for (WorkerOutput& output : scratch.outputs) {
    close_pairs(state, output.to_close);
    output.to_close.clear();
  }
  for (WorkerOutput& output : scratch.outputs) {
    open_pairs(state, output.began);
    output.began.clear();
  }
  for (const auto [a, b] : scratch.grazing) {
    if (can_meet(state, a, b) && state.dynamics.find_pair(a, b) == kNone) open_pair(state, a, b);
  }
  scratch.grazing.clear();
}

bool forgo_grazing_pair(WorldState& state, std::uint32_t pair) {
  collision::BroadPhase& broad_phase = state.space.broad_phase;
  const auto [a, b] = state.dynamics.ends_of_pair(pair);
  if (!grazes(broad_phase.committed_bounds(a), broad_phase.committed_bounds(b))) return false;
  state.broad_phase_pairs.edit(pair).queued = false;
  close_pair(state, pair);
  broad_phase.suspect_grazing(a);
  broad_phase.suspect_grazing(b);
  return true;
}

void queue_pair(WorldState& state, std::uint32_t pair) {
  if (!std::exchange(state.broad_phase_pairs.edit(pair).queued, true)) state.queue.push_back(pair);
}

// New pairs are queued as they are made, so once in a round is enough. Otherwise, editing each of
// the n statics under a body would walk its n pairs.
void queue_pairs_of(WorldState& state, std::uint32_t body) {
  const std::uint64_t round = state.queue_round;
  if (std::exchange(state.queued_rounds.edit(body), round) == round) return;
  for (const Adjacency::Link link : state.dynamics.pairs_of(body)) {
    queue_pair(state, link.edge);
  }
}

void remove_pairs_of(WorldState& state, std::uint32_t body) {
  for (const Adjacency::Link link : state.dynamics.pairs_of(body)) {
    close_pair(state, link.edge);
  }
}

void remix_pair(WorldState& state, std::uint32_t pair) {
  mix_materials(state, pair);
  queue_pair(state, pair);
}

void remix_pairs_of(WorldState& state, std::uint32_t body) {
  for (const Adjacency::Link link : state.dynamics.pairs_of(body)) remix_pair(state, link.edge);
}

void refilter_pair(WorldState& state, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t pair = state.dynamics.find_pair(a, b);
  if (pair == kNone || state.broad_phase_pairs[pair].sensing) return;
  const bool muted = !may_collide(state, a, b);
  if (std::exchange(state.broad_phase_pairs.edit(pair).muted, muted) == muted) return;
  state.dynamics.clear_pair(pair);
  leave_sensor_parts(state, pair);
  remove_separation(state, pair);
  queue_pair(state, pair);
}

void add_separation(WorldState& state, const SeparationCache& separation) {
  state.broad_phase_pairs.edit(separation.pair).separation =
      static_cast<std::uint32_t>(state.separations.size());
  state.separations.push_back(separation);
}

void remove_separation(WorldState& state, std::uint32_t pair) {
  const std::uint32_t index = state.broad_phase_pairs[pair].separation;
  if (index == kNone) return;
  state.broad_phase_pairs.edit(state.separations.back().pair).separation = index;
  state.separations[index] = state.separations.back();
  state.separations.pop_back();
  state.broad_phase_pairs.edit(pair).separation = kNone;
}

void track_activated(WorldState& state) {
  Dynamics& dynamics = state.dynamics;
  for (const std::uint32_t body : dynamics.activated()) {
    if (state.sensing_pairs.size() > 0 && state.colliders[body].sensor) continue;
    for (const Adjacency::Link link : dynamics.pairs_of(body)) {
      const BroadPhasePair& candidate = state.broad_phase_pairs[link.edge];
      if (candidate.separation != kNone || candidate.muted) continue;
      if (dynamics.has_contacts(link.edge)) continue;
      const auto [a, b] = dynamics.ends_of_pair(link.edge);
      add_separation(state, {.pair = link.edge, .a = a, .b = b});
    }
  }
  dynamics.clear_activated();
}

BodyPair sensor_first(const WorldState& state, std::uint32_t pair) {
  auto [a, b] = state.dynamics.ends_of_pair(pair);
  if (!state.colliders[a].sensor) std::swap(a, b);
  return {state.dynamics.id_of(a), state.dynamics.id_of(b)};
}

BodyPair sensing_side_first(const WorldState& state, std::uint32_t pair, std::uint32_t side) {
  const dynamics::Ends ends = state.dynamics.ends_of_pair(pair);
  return {state.dynamics.id_of(ends[side]), state.dynamics.id_of(ends[1 - side])};
}

void toggle_part_overlap(WorldState& state, std::uint32_t pair, std::uint32_t side) {
  bool& overlapping = state.broad_phase_pairs.edit(pair).parts_overlapping[side];
  overlapping = !overlapping;
  (overlapping ? state.entered : state.exited).push_back(sensing_side_first(state, pair, side));
}

void append_overlaps(const WorldState& state, std::uint32_t pair, std::vector<BodyPair>& overlaps) {
  const BroadPhasePair& candidate = state.broad_phase_pairs[pair];
  if (candidate.overlapping) overlaps.push_back(sensor_first(state, pair));
  for (std::uint32_t side = 0; side < 2; ++side) {
    if (candidate.parts_overlapping[side])
      overlaps.push_back(sensing_side_first(state, pair, side));
  }
}

}  // namespace skerry::internal::world

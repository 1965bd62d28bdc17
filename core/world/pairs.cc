#include "core/world/pairs.h"

#include <cmath>
#include <utility>

#include "core/dynamics/contacts.h"
#include "core/dynamics/joints.h"
#include "core/math/vector.h"

namespace skerry::internal {
namespace {

constexpr std::uint32_t kChangesPerItem = 64;

// Sensors sense solid bodies, and solid bodies push each other if one can yield.
bool can_meet(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  const Collider& first = state.colliders[a];
  const Collider& second = state.colliders[b];
  if (!filters_agree(first.filter, second.filter)) return false;
  if (!first.sensor && !second.sensor) {
    return state.dynamics.is_dynamic(a) || state.dynamics.is_dynamic(b);
  }
  return first.sensor != second.sensor &&
         !(collision::is_surface(ShapeAccess::data(first.shape).type) &&
           collision::is_surface(ShapeAccess::data(second.shape).type));
}

std::uint32_t find_pair(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  return state.dynamics.pair_links.find(a, b, [](std::uint32_t /*pair*/) { return true; });
}

void mix_materials(WorldState& state, std::uint32_t pair) {
  const auto [a, b] = state.dynamics.pair_links.ends(pair);
  Pair& entry = state.dynamics.pairs[pair];
  entry.friction = std::sqrt(state.colliders[a].friction * state.colliders[b].friction);
  entry.restitution = max(state.colliders[a].restitution, state.colliders[b].restitution);
}

void open_pair(WorldState& state, std::uint32_t a, std::uint32_t b) {
  Dynamics& dynamics = state.dynamics;
  const auto rank = [&](std::uint32_t body) {
    return std::tuple(dynamics.is_dynamic(body),
                      !collision::is_surface(state.proxies[body].placed.shape->type),
                      dynamics.bodies[body].creation_index);
  };
  if (rank(b) < rank(a)) std::swap(a, b);
  const std::uint32_t pair = add_pair(dynamics, a, b, 0, 0);
  mix_materials(state, pair);
  BroadPhasePair& candidate = reach(state.broad_phase_pairs, pair);
  const bool sensing = state.colliders[a].sensor || state.colliders[b].sensor;
  candidate = {.queued = candidate.queued,
               .muted = !sensing && joint_forbids_contact(dynamics, a, b),
               .against_static = dynamics.specs[a].type == BodyType::kStatic,
               .sensing = sensing};
  queue_pair(state, pair);
}

void close_pair(WorldState& state, std::uint32_t pair) {
  if (state.broad_phase_pairs[pair].overlapping) state.exited.push_back(sensor_first(state, pair));
  remove_watch(state, pair);
  remove_pair(state.dynamics, pair);
}

}  // namespace

void find_pairs(WorldState& state, Scratch& scratch) {
  collision::BroadPhase& broad_phase = state.broad_phase;
  if (broad_phase.changed_count() == 0) return;
  scratch.solver.scheduler.for_ranges(
      broad_phase.changed_count(), kChangesPerItem,
      [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        WorkerOutput& output = scratch.outputs[worker];
        broad_phase.find_changes(first, last, output.began, output.ended);
        for (const auto [a, b] : output.ended) {
          const std::uint32_t pair = find_pair(state, a, b);
          if (pair != kNone) output.to_close.push_back(pair);
        }
        output.ended.clear();
      });
  broad_phase.commit();
  for (WorkerOutput& output : scratch.outputs) {
    for (const std::uint32_t pair : output.to_close) close_pair(state, pair);
    output.to_close.clear();
  }
  for (WorkerOutput& output : scratch.outputs) {
    for (const auto [a, b] : output.began) {
      if (can_meet(state, a, b)) open_pair(state, a, b);
    }
    output.began.clear();
  }
}

void queue_pair(WorldState& state, std::uint32_t pair) {
  if (!std::exchange(state.broad_phase_pairs[pair].queued, true)) state.queue.push_back(pair);
}

void queue_pairs_of(WorldState& state, std::uint32_t body) {
  for (const Adjacency::Link link : state.dynamics.pair_links.links(body)) {
    queue_pair(state, link.edge);
  }
}

void remove_pairs_of(WorldState& state, std::uint32_t body) {
  for (const Adjacency::Link link : state.dynamics.pair_links.links(body)) {
    close_pair(state, link.edge);
  }
}

void remix_pairs_of(WorldState& state, std::uint32_t body) {
  for (const Adjacency::Link link : state.dynamics.pair_links.links(body)) {
    mix_materials(state, link.edge);
    queue_pair(state, link.edge);
  }
}

void remute_pair(WorldState& state, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t pair = find_pair(state, a, b);
  if (pair == kNone || state.broad_phase_pairs[pair].sensing) return;
  const bool muted = joint_forbids_contact(state.dynamics, a, b);
  if (std::exchange(state.broad_phase_pairs[pair].muted, muted) == muted) return;
  clear_pair(state.dynamics, pair);
  remove_watch(state, pair);
  queue_pair(state, pair);
}

void add_watch(WorldState& state, const Watch& watch) {
  state.broad_phase_pairs[watch.pair].watch = static_cast<std::uint32_t>(state.watches.size());
  state.watches.push_back(watch);
}

void remove_watch(WorldState& state, std::uint32_t pair) {
  const std::uint32_t index = state.broad_phase_pairs[pair].watch;
  if (index == kNone) return;
  state.watches[index] = state.watches.back();
  state.broad_phase_pairs[state.watches[index].pair].watch = index;
  state.watches.pop_back();
  state.broad_phase_pairs[pair].watch = kNone;
}

void watch_activated(WorldState& state) {
  Dynamics& dynamics = state.dynamics;
  for (const std::uint32_t body : dynamics.activated) {
    for (const Adjacency::Link link : dynamics.pair_links.links(body)) {
      const BroadPhasePair& candidate = state.broad_phase_pairs[link.edge];
      if (candidate.watch != kNone || candidate.muted) continue;
      if (dynamics.pairs[link.edge].first_contact != kNone) continue;
      const auto [a, b] = dynamics.pair_links.ends(link.edge);
      add_watch(state, {.pair = link.edge, .a = a, .b = b});
    }
  }
  dynamics.activated.clear();
}

BodyPair sensor_first(const WorldState& state, std::uint32_t pair) {
  auto [a, b] = state.dynamics.pair_links.ends(pair);
  if (!state.colliders[a].sensor) std::swap(a, b);
  return {state.dynamics.id_of(a), state.dynamics.id_of(b)};
}

}  // namespace skerry::internal

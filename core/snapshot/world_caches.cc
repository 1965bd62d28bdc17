// Loads a world's caches, or makes new ones.

#include <algorithm>
#include <array>

#include "core/base/tolerances.h"
#include "core/collision/shapes/part_materials.h"
#include "core/math/bounds.h"
#include "core/snapshot/game_records.h"
#include "core/snapshot/load_world.h"
#include "core/world/collisions.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"

namespace skerry::internal::snapshot {

using namespace world;

namespace {

Result<void> check_bounds(std::string_view field, const Bounds& bounds) {
  SKERRY_TRY(check_reach(field, bounds.min));
  SKERRY_TRY(check_reach(field, bounds.max));
  if (smallest(bounds.max - bounds.min) >= 0) return {};
  return invalid(field, "are inside out");
}

Result<void> check_proxy(const CachedProxy& cached, const collision::PlacedShape& placed) {
  if (cached.rotation != placed.pose.rotation) return invalid("rotation", "is not the body's");
  if (cached.turned < 0 || cached.turned > 1e30) return invalid("turned", "is out of range");
  SKERRY_TRY(check_reach("start_position", cached.start_position));
  SKERRY_TRY(check_unit("start_rotation", cached.start_rotation));
  SKERRY_TRY(check_bounds("bounds", cached.bounds));
  // Only a convex shape's bounds are tight. Another's may stick out where the shape does not.
  const Bounds own = world_bounds(placed);
  const float rounding = 1e-3f * largest(max(abs(own.min), abs(own.max)));
  const float room =
      clearance(cached.bounds, own) + rounding +
      (collision::is_convex(placed.shape->type) ? 0 : 2 * placed.shape->outer_radius);
  if (room >= max(cached.slack, 0)) return {};
  return invalid("bounds", "do not hold the body, with its slack");
}

bool is_static(const WorldState& state, std::uint32_t body) {
  return state.dynamics.spec(body).type == BodyType::kStatic;
}

// The pairs are those of the committed bounds, so they are found again and need not be trusted.
// What has changed since is left pending, as it was.
Result<void> load_bounds(const std::vector<dynamics::SavedBody>& bodies,
                         const std::vector<CachedProxy>& proxies,
                         const std::vector<CachedChange>& changes, WorldState& state) {
  auto change = changes.begin();
  SKERRY_TRY(check_same_size("caches.proxies", proxies.size(), "bodies", bodies.size()));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const std::uint32_t body = bodies[i].id.index;
    const CachedProxy& cached = proxies[i];
    Proxy& proxy = state.proxies.edit(body);
    SKERRY_TRY_ENTRY("caches.proxies", i, check_proxy(cached, proxy.placed));
    proxy.placed.pose.rotation = cached.rotation;
    proxy.slack = cached.slack;
    proxy.turned = cached.turned;
    state.starts.edit(body) = {
        {cached.start_position, cached.start_rotation}, cached.moved_in, cached.placed_before};
    const bool has_changed = change != changes.end() && change->place == i;
    const Bounds& committed = has_changed ? change++->committed_bounds : cached.bounds;
    if (committed == kEmptyBounds) continue;
    SKERRY_TRY_ENTRY("caches.proxies", i, check_bounds("committed_bounds", committed));
    state.space.broad_phase.insert(body, committed, is_static(state, body));
  }
  if (change != changes.end()) return invalid("caches.changes", "are out of order or out of range");
  Scratch scratch;
  scratch.bind(nullptr);
  find_pairs(state, scratch);
  for (const auto& [place, committed] : changes) {
    const std::uint32_t body = bodies[place].id.index;
    if (committed == kEmptyBounds) {
      state.space.broad_phase.insert(body, proxies[place].bounds, is_static(state, body));
    } else {
      state.space.broad_phase.move(body, proxies[place].bounds);
    }
  }
  return {};
}

Result<void> load_pair(const dynamics::CachedPair& cached, const CachedBroadPhasePair& hints,
                       std::uint32_t pair, WorldState& state) {
  BroadPhasePair& candidate = state.broad_phase_pairs.edit(pair);
  if (state.dynamics.ends_of_pair(pair) != std::array{cached.a, cached.b}) {
    return invalid("", "is not the pair that the bounds give");
  }
  if (!cached.contacts.empty() && (candidate.muted || candidate.sensing || hints.separation)) {
    return invalid("contacts", "are not for a pair that is muted, sensing or known to be apart");
  }
  if (candidate.sensing ? cached.reported_touching : hints.overlapping) {
    return invalid("", "mixes up touching and sensing");
  }
  for (std::uint32_t side = 0; side < 2; ++side) {
    const bool can_sense = !candidate.sensing && !candidate.muted &&
                           state.colliders[side == 0 ? cached.a : cached.b].has_sensor_parts;
    if (hints.parts_overlapping[side] && !can_sense)
      return invalid("parts_overlapping", "needs sensor children");
  }
  for (const dynamics::CachedContact& contact : cached.contacts) {
    if (contact.parts.a >= collision::part_count(*state.proxies[cached.a].placed.shape) ||
        contact.parts.b >= collision::part_count(*state.proxies[cached.b].placed.shape) ||
        (!state.dynamics.is_dynamic(cached.a) && !state.dynamics.is_dynamic(cached.b))) {
      return invalid("contacts", "name a part that is not there, or have no dynamic body");
    }
  }
  if (hints.separation) {
    const auto& [allowance, axis, offset, turned] = *hints.separation;
    if (candidate.muted) return invalid("separation", "is not for a muted pair");
    SKERRY_TRY(check_reach("separation.offset", offset));
    if (length_squared(axis) > 2)
      return invalid("separation.axis", "is too long: " + to_text(axis));
    if (turned < 0 || turned > 2e30) return invalid("separation.turned", "is out of range");
    add_separation(state, {pair, cached.a, cached.b, allowance, axis, offset, turned});
  }
  candidate.cache = hints.cache;
  candidate.overlapping = hints.overlapping;
  candidate.parts_overlapping = hints.parts_overlapping;
  candidate.queued = false;
  if (hints.queued) queue_pair(state, pair);
  return state.dynamics.load_contacts(cached, pair);
}

// Something must be due to look at every pair that could close.
Result<void> check_attended(const WorldState& state, std::uint32_t pair) {
  const Dynamics& dynamics = state.dynamics;
  const BroadPhasePair& candidate = state.broad_phase_pairs[pair];
  if (candidate.muted || candidate.queued || candidate.separation != kNone) return {};
  if (dynamics.has_contacts(pair) || senses_resting_body(state, pair)) return {};
  const auto [a, b] = dynamics.ends_of_pair(pair);
  if (!dynamics.is_moving(a) && !dynamics.is_moving(b)) return {};
  for (const std::uint32_t body : {a, b}) {
    if (state.colliders[body].sensor) continue;
    if (std::ranges::binary_search(dynamics.activated(), body)) return {};
  }
  return invalid("", "is moving, with neither manifolds nor a separation cache");
}

Result<void> load_pairs(const CachedWorld& cached, WorldState& state) {
  const Dynamics& dynamics = state.dynamics;
  std::vector<std::uint32_t> pairs;
  pairs.swap(state.queue);
  std::ranges::sort(pairs, {}, [&](std::uint32_t pair) { return dynamics.ends_of_pair(pair); });
  // Rounding in a shift of the origin can make bounds graze that have no pair. Loading has given
  // them one, which must go again.
  std::size_t next = 0;
  std::erase_if(pairs, [&](std::uint32_t pair) {
    const std::vector<dynamics::CachedPair>& saved = cached.dynamics.pairs;
    const bool is_saved = next < saved.size() &&
                          dynamics.ends_of_pair(pair) == std::array{saved[next].a, saved[next].b};
    if (!is_saved && forgo_grazing_pair(state, pair)) return true;
    ++next;
    return false;
  });
  const std::string_view found = "the bounds give";
  SKERRY_TRY(check_same_size("caches.pairs", cached.dynamics.pairs.size(), found, pairs.size()));
  SKERRY_TRY(check_same_size("caches.broad_phase_pairs", cached.broad_phase_pairs.size(), found,
                             pairs.size()));
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    SKERRY_TRY_ENTRY(
        "caches.pairs", i,
        load_pair(cached.dynamics.pairs[i], cached.broad_phase_pairs[i], pairs[i], state));
    SKERRY_TRY_ENTRY("caches.pairs", i, check_attended(state, pairs[i]));
  }
  return {};
}

Result<void> check_indices(const Dynamics& dynamics, std::string_view field,
                           const std::vector<std::uint32_t>& bodies) {
  std::uint32_t before = simd::kWorldBody;
  for (const std::uint32_t body : bodies) {
    if (body <= std::exchange(before, body) || body >= dynamics.body_extent()) {
      return invalid(field, "are out of order or out of range");
    }
  }
  return {};
}

// A manifold between a sleeper and a moving body would wake the sleeper. The saved world had none
// there, though the two may be just inside the margin, since a separation cache lets a little of
// that be used up unseen. Such a pair is given one here. One that is nearer is left to the first
// step.
void treat_disturbance(std::uint32_t pair, WorldState& state,
                       std::vector<std::uint32_t>& deferred) {
  const Dynamics& dynamics = state.dynamics;
  const auto [a, b] = dynamics.ends_of_pair(pair);
  const Proxy& first = state.proxies[a];
  const Proxy& second = state.proxies[b];
  state.broad_phase_pairs.edit(pair).queued = false;
  collision::PairCache cache;
  collision::Gap gap;
  const float unit = dynamics.settings().length_unit;
  if (collision::NarrowPhase::overlap(first.placed, second.placed, cache, gap) ||
      gap.distance < kSlop * unit) {
    return deferred.push_back(pair);
  }
  add_separation(state, {.pair = pair,
                         .a = a,
                         .b = b,
                         .allowance = dynamics.tolerance(a, b),
                         .axis = gap.axis,
                         .offset = second.center - first.center});
}

bool could_wake(const WorldState& state, std::uint32_t pair) {
  const Dynamics& dynamics = state.dynamics;
  if (state.broad_phase_pairs[pair].sensing || state.broad_phase_pairs[pair].muted) return false;
  const auto [a, b] = dynamics.ends_of_pair(pair);
  return dynamics.is_moving(a) != dynamics.is_moving(b) &&
         dynamics.is_dynamic(dynamics.is_moving(a) ? b : a);
}

}  // namespace

Result<void> load_caches(const SavedWorld& saved, const CachedWorld& cached, WorldState& state) {
  Dynamics& dynamics = state.dynamics;
  SKERRY_TRY(check_indices(dynamics, "caches.activated", cached.activated));
  SKERRY_TRY(check_indices(dynamics, "caches.edited_statics", cached.edited_statics));
  SKERRY_TRY(dynamics.check_reports("caches.sensor_enters", cached.sensor_enters));
  SKERRY_TRY(dynamics.check_reports("caches.sensor_exits", cached.sensor_exits));
  dynamics.load_activated(cached.activated);
  state.edited_statics = cached.edited_statics;
  state.sensor_enters = cached.sensor_enters;
  state.sensor_exits = cached.sensor_exits;
  SKERRY_TRY(load_bounds(saved.dynamics.bodies, cached.proxies, cached.changes, state));
  SKERRY_TRY(load_pairs(cached, state));
  SKERRY_TRY(load_wheel_caches(saved, cached, state));
  return dynamics.load_reports(saved.dynamics, cached.dynamics);
}

Result<void> rebuild_caches(const SavedWorld& saved, WorldState& state) {
  for (const dynamics::SavedBody& body : saved.dynamics.bodies) insert_bounds(state, body.id.index);
  Scratch scratch;
  scratch.bind(nullptr);
  find_pairs(state, scratch);
  std::vector<std::uint32_t> deferred;
  std::erase_if(state.queue, [&](std::uint32_t pair) {
    if (!could_wake(state, pair)) return false;
    treat_disturbance(pair, state, deferred);
    return true;
  });
  collide_queued(state, scratch);
  for (const std::uint32_t pair : deferred) queue_pair(state, pair);
  // Once it has been cast, a sleeping vehicle notices edits to its ground.
  for (const SavedVehicle& vehicle : saved.vehicles) outdate_vehicle(state, vehicle.body);
  cast_outdated_wheels(state, scratch);
  return state.dynamics.reconcile_reports(
      saved.dynamics, [&](std::uint32_t pair) { return !state.broad_phase_pairs[pair].sensing; });
}

}  // namespace skerry::internal::snapshot

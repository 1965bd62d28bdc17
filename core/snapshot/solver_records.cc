// Saves and loads what a Solver adds to the dynamics.

#include <algorithm>
#include <functional>
#include <string>

#include "core/backend/backend_edits.h"
#include "core/backend/keyed_pairs.h"
#include "core/math/vector.h"
#include "core/schema/check_fields.h"
#include "core/snapshot/load.h"
#include "core/snapshot/save.h"
#include "core/snapshot/saved_fields.h"

namespace skerry::internal::snapshot {

using namespace backend;

namespace {

SavedPair save_pair(const BackendState& state, std::uint32_t constraint) {
  const Contact contact = state.dynamics.read_contact(constraint);
  const auto [friction, restitution] = state.dynamics.contact_material(constraint);
  SavedPair saved{.def = {.key = state.keys[constraint],
                          .a = contact.a,
                          .b = contact.b,
                          .normal = contact.normal,
                          .friction = friction,
                          .restitution = restitution}};
  // They must pass the checks that new points do.
  const Vec3 limit = splat(kMaxCoordinate);
  for (std::uint32_t i = 0; i < contact.point_count; ++i) {
    const ContactPoint& point = contact.points[i];
    saved.points.push_back({min(max(point.position, -limit), limit),
                            clamp(point.separation, -kMaxCoordinate, kMaxCoordinate),
                            point.feature});
  }
  return saved;
}

Result<void> load_bodies_with_extents(SavedSolver& saved, const dynamics::CachedDynamics* cached,
                                      BackendState& state) {
  std::vector<dynamics::SavedBody>& bodies = saved.dynamics.bodies;
  SKERRY_TRY(check_same_size("extents", saved.extents.size(), "bodies", bodies.size()));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const SavedExtent& extent = saved.extents[i];
    SKERRY_TRY_ENTRY("bodies", i, schema::check_fields(extent));
    SKERRY_TRY_ENTRY("bodies", i, check_unit("principal_axes", extent.mass.principal_axes));
    BodySpec& spec = bodies[i].spec;
    spec.mass = extent.mass;
    spec.outer_radius = spec.turning_radius = extent.radius;
  }
  return state.dynamics.load_bodies_and_joints(saved.dynamics, cached);
}

// Takes the keys of its manifolds from the front of `saved`.
Result<void> load_pair(const dynamics::CachedPair& cached, std::span<const SavedPair>& saved,
                       BackendState& state) {
  Dynamics& dynamics = state.dynamics;
  if (!dynamics.is_live(cached.a) || !dynamics.is_live(cached.b) ||
      !leads(dynamics, cached.a, cached.b) || !can_push(dynamics, cached.a, cached.b) ||
      dynamics.find_pair(cached.a, cached.b) != kNone) {
    return invalid("", "does not name two bodies that can have a new pair");
  }
  const std::size_t count = cached.contacts.size();
  if (count == 0 || count > saved.size()) return invalid("contacts", "do not match the keys");
  const std::uint32_t pair = dynamics.add_pair(cached.a, cached.b);
  SKERRY_TRY(dynamics.load_contacts(cached, pair));
  for (const std::uint32_t contact : dynamics.contacts_by_part(pair)) {
    const std::uint64_t key = saved.front().def.key;
    saved = saved.subspan(1);
    if (state.constraints.find(key) != kNone) {
      return invalid("key", "is used twice: " + std::to_string(key));
    }
    state.name(contact, key);
  }
  return {};
}

Result<void> load_caches(const SavedSolver& saved, const CachedSolver& cached,
                         BackendState& state) {
  std::span<const SavedPair> keys = saved.pairs;
  for (std::size_t i = 0; i < cached.dynamics.pairs.size(); ++i) {
    SKERRY_TRY_ENTRY("caches.pairs", i, load_pair(cached.dynamics.pairs[i], keys, state));
  }
  if (!keys.empty()) return invalid("pairs", "are more than the caches hold");
  if (std::ranges::adjacent_find(cached.stale, std::greater_equal()) != cached.stale.end()) {
    return invalid("caches.stale", "are out of order");
  }
  state.stale = cached.stale;
  return state.dynamics.load_reports(saved.dynamics, cached.dynamics);
}

// The points were saved as they lay at the time, and may have been stale. So all that move are.
Result<void> rebuild_caches(const SavedSolver& saved, BackendState& state) {
  Dynamics& dynamics = state.dynamics;
  std::vector<PairDef> defs;
  defs.reserve(saved.pairs.size());
  for (const SavedPair& pair : saved.pairs) defs.emplace_back(pair.def).points = pair.points;
  BackendScratch scratch;
  scratch.solver.bind(nullptr);
  SKERRY_TRY(set_pairs(state, defs, scratch, Overlap::kWakesNothing));
  for (const PairDef& def : defs) {
    if (state.constraints.find(def.key) == kNone) continue;
    if (dynamics.is_moving(def.a.index) || dynamics.is_moving(def.b.index)) {
      state.stale.push_back(def.key);
    }
  }
  std::ranges::sort(state.stale);
  return dynamics.reconcile_reports(saved.dynamics, [](std::uint32_t /*pair*/) { return true; });
}

}  // namespace

void save(const BackendState& state, SavedSolver& saved, CachedSolver& cached) {
  const Dynamics& dynamics = state.dynamics;
  for (const std::uint32_t pair : dynamics.save(saved.dynamics, cached.dynamics)) {
    for (const std::uint32_t contact : dynamics.contacts_by_part(pair)) {
      saved.pairs.push_back(save_pair(state, contact));
    }
  }
  for (const dynamics::SavedBody& body : saved.dynamics.bodies) {
    saved.extents.push_back({body.spec.mass, body.spec.outer_radius});
  }
  cached.stale = state.stale;
}

Result<void> load(SavedSolver& saved, const CachedSolver* cached, BackendState& state) {
  SKERRY_TRY(schema::check_fields(saved.dynamics.settings));
  const dynamics::CachedDynamics* hints = cached ? &cached->dynamics : nullptr;
  SKERRY_TRY(load_bodies_with_extents(saved, hints, state));
  return cached ? load_caches(saved, *cached, state) : rebuild_caches(saved, state);
}

}  // namespace skerry::internal::snapshot

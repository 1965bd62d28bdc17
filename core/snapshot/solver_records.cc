// Saves and loads what a Solver adds to the dynamics.

#include <algorithm>
#include <functional>
#include <string>

#include "core/backend/backend_edits.h"
#include "core/backend/keyed_pairs.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/step_constants.h"
#include "core/math/vector.h"
#include "core/snapshot/load.h"
#include "core/snapshot/load_dynamics.h"
#include "core/snapshot/save.h"

namespace skerry::internal {
namespace {

SavedPair save_pair(const BackendState& state, std::uint32_t constraint) {
  const Contact contact = read_contact(state.dynamics, constraint);
  const auto row = state.dynamics.storage.read<simd::ContactRow>(constraint);
  SavedPair saved{.key = state.keys[constraint],
                  .bodies = {contact.a, contact.b},
                  .normal = contact.normal,
                  .friction = row.friction,
                  .restitution = row.restitution};
  // They must pass the checks that new points do.
  const Vec3 limit = splat(kMaxCoordinate);
  for (std::uint32_t i = 0; i < contact.point_count; ++i) {
    const ContactPoint& point = contact.points[i];
    saved.points.push_back({min(max(point.position, -limit), limit),
                            clamp(point.separation, -kMaxCoordinate, kMaxCoordinate),
                            static_cast<std::uint32_t>(row.points[i].feature)});
  }
  return saved;
}

Result<void> load_massive_bodies(const SavedSolver& saved, const CachedDynamics* cached,
                                 BackendState& state) {
  const std::vector<SavedBody>& bodies = saved.dynamics.bodies;
  SKERRY_TRY(check_same_size("masses", saved.masses.size(), "bodies", bodies.size()));
  std::vector<BodySpec> specs;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const auto& [mass, radius, user_data] = saved.masses[i];
    SKERRY_TRY_ENTRY("bodies", i, check_extent(mass, radius));
    SKERRY_TRY_ENTRY("bodies", i, check_unit("principal_axes", mass.principal_axes));
    BodySpec& spec = specs.emplace_back(spec_of(bodies[i]));
    spec.mass = mass;
    spec.outer_radius = spec.turning_radius = radius;
  }
  SKERRY_TRY(load_bodies(saved.dynamics, specs, cached, state.dynamics));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    reach(state.user_data, bodies[i].id.index) = saved.masses[i].user_data;
  }
  return {};
}

// Takes the keys of its manifolds from the front of `saved`.
Result<void> load_pair(const CachedPair& cached, std::span<const SavedPair>& saved,
                       BackendState& state) {
  Dynamics& dynamics = state.dynamics;
  if (!is_live(dynamics, cached.a) || !is_live(dynamics, cached.b) ||
      !leads(dynamics, cached.a, cached.b) || !can_push(dynamics, cached.a, cached.b) ||
      find_pair_of(dynamics, cached.a, cached.b) != kNone) {
    return invalid("", "does not name two bodies that can have a new pair");
  }
  const std::size_t count = cached.contacts.size();
  if (count == 0 || count > saved.size()) return invalid("contacts", "do not match the keys");
  const std::uint32_t pair = add_pair(dynamics, cached.a, cached.b, 0, 0);
  SKERRY_TRY(load_contacts(cached, pair, dynamics));
  for (const std::uint32_t contact : contacts_of_pair(dynamics, pair)) {
    const std::uint64_t key = saved.front().key;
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
  return load_reports(saved.dynamics, cached.dynamics, state.dynamics);
}

// The points were saved as they lay at the time, and may have been stale. So all that move are.
Result<void> rebuild_caches(const SavedSolver& saved, BackendState& state) {
  Dynamics& dynamics = state.dynamics;
  std::vector<PairDef> defs;
  defs.reserve(saved.pairs.size());
  for (const auto& [key, bodies, normal, friction, restitution, points] : saved.pairs) {
    defs.push_back({key, bodies.a, bodies.b, normal, friction, restitution, points});
  }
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
  return reconcile_reports(saved.dynamics, dynamics, [](std::uint32_t /*pair*/) { return true; });
}

}  // namespace

void save(const BackendState& state, SavedSolver& saved, CachedSolver& cached) {
  const Dynamics& dynamics = state.dynamics;
  for (const std::uint32_t pair : save_dynamics(dynamics, saved.dynamics, cached.dynamics)) {
    for (const std::uint32_t contact : contacts_of_pair(dynamics, pair)) {
      saved.pairs.push_back(save_pair(state, contact));
    }
  }
  for (const SavedBody& body : saved.dynamics.bodies) {
    const BodySpec& spec = dynamics.specs[body.id.index];
    saved.masses.push_back({spec.mass, spec.outer_radius, state.user_data[body.id.index]});
  }
  cached.stale = state.stale;
}

Result<void> load(const SavedSolver& saved, const CachedSolver* cached, BackendState& state) {
  SKERRY_TRY(check_settings(saved.dynamics.settings));
  const CachedDynamics* hints = cached ? &cached->dynamics : nullptr;
  SKERRY_TRY(load_massive_bodies(saved, hints, state));
  SKERRY_TRY(load_joints(saved.dynamics, hints, state.dynamics));
  return cached ? load_caches(saved, *cached, state) : rebuild_caches(saved, state);
}

}  // namespace skerry::internal

#include "core/backend/keyed_pairs.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/contact/reduce.h"
#include "core/math/vector.h"

namespace skerry::internal::backend {
namespace {

constexpr std::uint32_t kPairsPerItem = 256;
// Parts are renumbered from here on, which leaves room for the most entries that a call may have.
constexpr std::uint32_t kPartLimit = 1U << 31;
// A resting contact whose normal turns further than this cosine allows may no longer hold.
constexpr float kSameSlope = 0.99f;

dynamics::PairMaterial material_of(const PairDef& def) { return {def.friction, def.restitution}; }

Ends ends_of(const Dynamics& dynamics, const PairDef& def) {
  const std::uint32_t a = def.a.index;
  const std::uint32_t b = def.b.index;
  return leads(dynamics, a, b) ? Ends{a, b} : Ends{b, a};
}

bool is_resting(const Dynamics& dynamics, Ends ends) {
  return !dynamics.is_moving(ends[0]) && !dynamics.is_moving(ends[1]);
}

template <class Points>
float least_separation(const Points& points) {
  return std::ranges::min(points, {}, [](const auto& point) { return point.separation; })
      .separation;
}

// Whether an entry for resting bodies says something that could set them moving. Mere touch cannot,
// and so a client may go on sending, and finding, the contacts of sleepers.
bool disturbs(const Dynamics& dynamics, const PairDef& def, std::uint32_t old) {
  const float slop = kSlop * dynamics.settings().length_unit;
  const float separation = least_separation(def.points);
  if (old == kNone) return separation < -slop;
  const Contact was = dynamics.read_contact(old);
  const float before = least_separation(std::span(was.points).first(was.point_count));
  if (!was.touching) return separation < min(before, 0) - slop;
  const float slope = dot(was.normal, normalized(def.a == was.a ? def.normal : -def.normal));
  return material_of(def) != dynamics.contact_material(old) || slope < kSameSlope ||
         std::abs(separation - before) > slop;
}

// Every decision is taken from the state before the call, so the order of entries cannot matter.
void plan_entry(const Dynamics& dynamics, const PairDef& def, std::uint32_t entry, Overlap overlap,
                PairPlan& plan) {
  std::uint32_t& old = plan.constraints[entry];
  const bool kept = !def.points.empty() && can_push(dynamics, def.a.index, def.b.index);
  const Ends ends = kept ? ends_of(dynamics, def) : Ends{kNone, kNone};
  if (old != kNone && dynamics.ends_of_contact(old) != ends) {
    plan.removed.push_back(std::exchange(old, kNone));
  }
  if (!kept) return;
  if (overlap == Overlap::kWakes && is_resting(dynamics, ends) && disturbs(dynamics, def, old)) {
    // Those that were only just added asleep were meant to lie so.
    for (const std::uint32_t body : ends) {
      if (!dynamics.is_born_asleep(body)) plan.disturbed.push_back(body);
    }
  }
  if (old == kNone) return plan.added.push_back(entry);
  const bool same_material = dynamics.pair_material(dynamics.pair_of(old)) == material_of(def);
  (same_material ? plan.refreshed : plan.remixed).push_back(entry);
}

// Hands one entry to the solver, with its pair's material. `old` is its constraint, or kNone.
void send(Dynamics& dynamics, const PairDef& def, std::uint32_t pair, std::uint32_t old,
          std::uint32_t part, BackendScratch& scratch, std::uint32_t worker) {
  const auto [a, b] = dynamics.ends_of_pair(pair);
  const Vec3 origin = dynamics.center_pose(b).center;
  std::vector<ManifoldPoint>& points = scratch.points[worker];
  points.clear();
  for (const PairPoint& point : def.points) {
    points.push_back({point.position - origin, point.separation, point.feature});
  }
  // Adding zero makes the signs of zeros the same for either order of the bodies.
  const Vec3 normal = normalized(def.a.index == a ? def.normal : -def.normal) + Vec3{};
  Manifold manifold = reduce(points, normal, dynamics.settings().reduction);
  manifold.id = part;
  dynamics.replace_manifold(pair, old, manifold, origin, scratch.solver, worker);
}

void replace_points(Dynamics& dynamics, std::span<const PairDef> defs, BackendScratch& scratch) {
  const PairPlan& plan = scratch.plan;
  const auto replace = [&](std::uint32_t entry, std::uint32_t worker) {
    const std::uint32_t old = plan.constraints[entry];
    send(dynamics, defs[entry], dynamics.pair_of(old), old, dynamics.part_of(old), scratch, worker);
  };
  scratch.solver.scheduler().for_ranges(
      plan.refreshed.size(), kPairsPerItem,
      [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        for (std::uint32_t i = first; i < last; ++i) {
          replace(plan.refreshed[i], worker);
        }
      });
  for (const std::uint32_t entry : plan.remixed) {
    dynamics.set_pair_material(dynamics.pair_of(plan.constraints[entry]), material_of(defs[entry]));
    replace(entry, 0);
  }
}

// Parts rise with each new manifold, so a pair's newest has the highest.
std::uint32_t next_part(Dynamics& dynamics, std::uint32_t pair) {
  const std::uint32_t newest = dynamics.first_contact(pair);
  if (newest == kNone) return 0;
  if (dynamics.part_of(newest) >= kPartLimit) dynamics.renumber_parts(pair);
  return dynamics.part_of(newest) + 1;
}

// New manifolds take their pair's next parts in the order of their keys. Until they are named, each
// entry's place in `plan.constraints` holds its part.
void add_manifolds(Dynamics& dynamics, std::span<const PairDef> defs, BackendScratch& scratch) {
  PairPlan& plan = scratch.plan;
  std::ranges::sort(plan.added, {}, [&](std::uint32_t entry) {
    const auto [low, high] = std::minmax(defs[entry].a.index, defs[entry].b.index);
    return std::tuple(low, high, defs[entry].key);
  });
  std::uint32_t pair = kNone;
  std::uint32_t part = 0;
  for (const std::uint32_t entry : plan.added) {
    const Ends ends = ends_of(dynamics, defs[entry]);
    if (pair == kNone || dynamics.ends_of_pair(pair) != ends) {
      pair = dynamics.find_pair(ends[0], ends[1]);
      if (pair == kNone) pair = dynamics.add_pair(ends[0], ends[1]);
      part = next_part(dynamics, pair);
    }
    dynamics.set_pair_material(pair, material_of(defs[entry]));
    send(dynamics, defs[entry], pair, kNone, part, scratch, 0);
    plan.constraints[entry] = part++;
  }
}

// A pair's newest manifolds are first in its list, so going backwards finds each one next.
void name_manifolds(BackendState& state, std::span<const PairDef> defs, const PairPlan& plan) {
  const Dynamics& dynamics = state.dynamics;
  std::uint32_t contact = kNone;
  for (auto entry = plan.added.rbegin(); entry != plan.added.rend(); ++entry) {
    const Ends ends = ends_of(dynamics, defs[*entry]);
    if (contact == kNone || dynamics.ends_of_contact(contact) != ends) {
      contact = dynamics.first_contact(dynamics.find_pair(ends[0], ends[1]));
    }
    while (dynamics.part_of(contact) != plan.constraints[*entry]) {
      contact = dynamics.next_contact(contact);
    }
    state.name(contact, defs[*entry].key);
  }
}

// Losing a contact that touches wakes sleepers. Losing another wakes them only if their island may
// split, and they go straight back to sleep.
void remove_manifolds(BackendState& state, BackendScratch& scratch) {
  Dynamics& dynamics = state.dynamics;
  std::vector<std::uint32_t>& removed = scratch.plan.removed;
  scratch.sleepers.clear();
  scratch.emptied.clear();
  std::erase_if(removed, [&](std::uint32_t constraint) {
    state.constraints.erase(state.keys[constraint]);
    scratch.emptied.push_back(dynamics.pair_of(constraint));
    const Ends ends = dynamics.ends_of_contact(constraint);
    if (dynamics.is_touching(constraint) || !is_resting(dynamics, ends)) return false;
    if (dynamics.remove_spare_contact(constraint)) return true;
    dynamics.remove_contact(constraint, scratch.solver, 0);
    scratch.sleepers.insert(scratch.sleepers.end(), ends.begin(), ends.end());
    return true;
  });
  dynamics.commit_contacts(scratch.solver);
  for (const std::uint32_t body : scratch.sleepers) dynamics.force_sleep(body);
  for (const std::uint32_t constraint : removed)
    dynamics.remove_contact(constraint, scratch.solver, 0);
  dynamics.commit_contacts(scratch.solver);
}

void remove_empty_pairs(Dynamics& dynamics, const std::vector<std::uint32_t>& pairs) {
  for (const std::uint32_t pair : pairs) {
    if (dynamics.is_live_pair(pair) && !dynamics.has_contacts(pair)) {
      dynamics.remove_pair(pair);
    }
  }
}

}  // namespace

Result<void> set_pairs(BackendState& state, std::span<const PairDef> defs, BackendScratch& scratch,
                       Overlap overlap) {
  SKERRY_TRY(check_pairs(state, defs, scratch));
  Dynamics& dynamics = state.dynamics;
  PairPlan& plan = scratch.plan;
  for (auto* list : {&plan.refreshed, &plan.remixed, &plan.added, &plan.removed, &plan.disturbed}) {
    list->clear();
  }
  for (std::uint32_t i = 0; i < defs.size(); ++i) plan_entry(dynamics, defs[i], i, overlap, plan);
  reach(scratch.points, scratch.solver.scheduler().size() - 1);

  remove_manifolds(state, scratch);
  for (const std::uint32_t body : plan.disturbed) dynamics.wake(body);
  replace_points(dynamics, defs, scratch);
  add_manifolds(dynamics, defs, scratch);
  dynamics.commit_contacts(scratch.solver);
  name_manifolds(state, defs, plan);
  // Only now, so that two bodies go on touching when one key gives way to another.
  remove_empty_pairs(dynamics, scratch.emptied);
  return {};
}

void remove_pairs(BackendState& state, std::span<const std::uint64_t> keys,
                  BackendScratch& scratch) {
  std::vector<std::uint32_t>& removed = scratch.plan.removed;
  removed.clear();
  const std::uint64_t call = ++scratch.calls;
  for (const std::uint64_t key : keys) {
    const std::uint32_t constraint = state.constraints.find(key);
    if (constraint == kNone) continue;
    if (std::exchange(reach(scratch.last_seen, constraint), call) != call)
      removed.push_back(constraint);
  }
  remove_manifolds(state, scratch);
  remove_empty_pairs(state.dynamics, scratch.emptied);
}

void drop_pair(BackendState& state, std::uint32_t pair) {
  Dynamics& dynamics = state.dynamics;
  for (std::uint32_t contact = dynamics.first_contact(pair); contact != kNone;
       contact = dynamics.next_contact(contact)) {
    state.constraints.erase(state.keys[contact]);
  }
  dynamics.remove_pair(pair);
}

void drop_pairs_of(BackendState& state, std::uint32_t body) {
  for (const Adjacency::Link link : state.dynamics.pairs_of(body)) drop_pair(state, link.edge);
}

bool leads(const Dynamics& dynamics, std::uint32_t a, std::uint32_t b) {
  if (dynamics.is_dynamic(a) != dynamics.is_dynamic(b)) return dynamics.is_dynamic(b);
  return dynamics.creation_index(a) < dynamics.creation_index(b);
}

bool can_push(const Dynamics& dynamics, std::uint32_t a, std::uint32_t b) {
  return (dynamics.is_dynamic(a) || dynamics.is_dynamic(b)) &&
         !dynamics.joint_forbids_contact(a, b);
}

}  // namespace skerry::internal::backend

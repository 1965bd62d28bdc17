#include "core/world/collisions.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/base/tolerances.h"
#include "core/math/vector.h"
#include "core/solver/contacts.h"
#include "core/solver/sleep.h"
#include "core/world/pairs.h"

namespace skerry::internal {
namespace {

constexpr std::uint32_t kPairsPerItem = 128;
constexpr std::uint32_t kWatchesPerItem = 512;

constexpr std::uint32_t kRunLength = 32;

// Pairs whose data is fetched together.
struct Run {
  std::array<std::uint32_t, kRunLength> pairs;
  std::size_t count = 0;

  void add(std::uint32_t pair) { pairs[count++] = pair; }
  [[nodiscard]] std::span<const std::uint32_t> span() const { return {pairs.data(), count}; }
};

// One thread's view of the narrow phase. It writes only to the pair that it is given.
class PairWorker {
 public:
  PairWorker(WorldState& state, Scratch& scratch, std::uint32_t worker)
      : state_(state),
        dynamics_(state.dynamics),
        findings_(scratch.findings[worker]),
        changes_(scratch.solver.changes[worker]),
        settings_{.margin = kContactMargin * dynamics_.settings.length_unit,
                  .slop = kSlop * dynamics_.settings.length_unit,
                  .reduction = dynamics_.settings.reduction} {
    if (findings_.collider == nullptr) findings_.collider = std::make_unique<Collider>();
  }

  void refresh_stale(std::span<const std::uint32_t> stale) {
    Run pairs;
    for (const std::uint32_t constraint : stale)
      __builtin_prefetch(&dynamics_.constraints[constraint]);
    std::uint32_t previous = stale[0];
    for (const std::uint32_t constraint : stale) {
      const std::uint32_t owner = dynamics_.constraints[constraint].owner;
      if (owner == kNone) continue;
      pairs.add(owner);
      if (!dynamics_.storage.share_block(constraint, std::exchange(previous, constraint))) {
        dynamics_.storage.prefetch(constraint);
      }
    }
    prefetch_pairs(pairs.span());
    for (const std::uint32_t constraint : stale) refresh(constraint);
  }

  void check_watches(std::span<const Watch> watches) {
    Run due;
    for (const Watch& watch : watches) {
      if (is_due(watch)) due.add(watch.pair);
    }
    prefetch_pairs(due.span());
    for (const std::uint32_t pair : due.span()) {
      if (!state_.proximities[pair].queued) collide(pair);
    }
  }

  void take_queued(std::span<const std::uint32_t> pairs) {
    prefetch_pairs(pairs);
    for (const std::uint32_t pair : pairs) {
      state_.proximities[pair].queued = false;
      if (!dynamics_.pairs[pair].alive) continue;
      // The collision takes long enough for the rows to arrive.
      for (std::uint32_t contact = dynamics_.pairs[pair].first_contact; contact != kNone;
           contact = dynamics_.constraints[contact].sibling) {
        dynamics_.storage.prefetch(contact);
      }
      collide(pair);
    }
  }

 private:
  void collide(std::uint32_t pair) {
    Proximity& proximity = state_.proximities[pair];
    if (proximity.muted) return;
    const auto [a, b] = dynamics_.pair_links.ends(pair);
    Watch watch{.pair = pair, .a = a, .b = b};
    if (proximity.sensing) {
      sense(proximity, watch);
    } else if (touch(proximity, watch)) {
      if (proximity.watch != kNone) findings_.to_unwatch.push_back(pair);
      return;
    }
    watch.offset = state_.placements[b].center - state_.placements[a].center;
    watch.turned = state_.placements[a].turned + state_.placements[b].turned;
    if (proximity.watch != kNone) {
      state_.watches[proximity.watch] = watch;
    } else {
      findings_.to_watch.push_back(watch);
    }
  }

  // A pair's data lies in many arrays, each found through the one before. Asking for all of a run's
  // at one depth together lets the cache misses overlap.
  void prefetch_pairs(std::span<const std::uint32_t> pairs) const {
    for (const std::uint32_t pair : pairs) {
      __builtin_prefetch(&state_.proximities[pair]);
      __builtin_prefetch(&dynamics_.pairs[pair]);
      dynamics_.pair_links.prefetch(pair);
    }
    for (const std::uint32_t pair : pairs) {
      for (const std::uint32_t body : dynamics_.pair_links.ends(pair)) {
        __builtin_prefetch(&state_.placements[body]);
        __builtin_prefetch(&dynamics_.poses[body]);
        __builtin_prefetch(&dynamics_.bodies[body]);
      }
    }
  }

  // Several manifolds of one pair can be stale at once, so such a pair goes through the queue.
  void refresh(std::uint32_t constraint) {
    const Constraint& contact = dynamics_.constraints[constraint];
    if (contact.owner == kNone || state_.proximities[contact.owner].queued) return;
    if (contact.sibling == kNone && dynamics_.pairs[contact.owner].first_contact == constraint) {
      collide(contact.owner);
    } else {
      findings_.to_queue.push_back(contact.owner);
    }
  }

  // Lets go of the pair if both its bodies are at rest.
  bool is_due(const Watch& watch) {
    if (!dynamics_.is_moving(watch.b) && !dynamics_.is_moving(watch.a)) {
      if (!state_.proximities[watch.pair].queued) findings_.to_unwatch.push_back(watch.pair);
      return false;
    }
    const Placement& a = state_.placements[watch.a];
    const Placement& b = state_.placements[watch.b];
    const Vec3 shift = b.center - a.center - watch.offset;
    const float closed = watch.axis == Vec3{} ? length(shift) : -dot(watch.axis, shift);
    const auto turned = static_cast<float>(a.turned + b.turned - watch.turned);
    return closed + turned > watch.allowance;
  }

  // Returns whether the pair has manifolds now.
  bool touch(Proximity& proximity, Watch& watch) {
    const auto neighbours = [&](const Bounds& bounds, FunctionRef<void(const PlacedShape&)> visit) {
      state_.broad_phase.query(bounds, BroadPhase::Among::kStatic, [&](std::uint32_t other) {
        if (other == watch.a) return;
        if (!are_solid_to_each_other(state_.fixtures[other], state_.fixtures[watch.b])) return;
        visit(state_.placements[other].placed);
      });
    };
    const PlacedShape& b = state_.placements[watch.b].placed;
    const Gap gap = findings_.collider->collide(
        state_.placements[watch.a].placed, b, settings_,
        proximity.against_static ? NeighbourSearch(neighbours) : NeighbourSearch(), proximity.cache,
        findings_.manifolds);
    replace_manifolds(dynamics_, watch.pair, findings_.manifolds, b.pose.position, changes_);
    // Within the margin, as when two boxes graze, sliding in any direction may bring a contact. As
    // with a manifold, a little of the margin may be used up unseen.
    watch.axis = gap.distance > settings_.margin ? gap.axis : Vec3{};
    watch.allowance =
        max(gap.distance - settings_.margin,
            min(dynamics_.bodies[watch.a].tolerance, dynamics_.bodies[watch.b].tolerance));
    return !findings_.manifolds.empty();
  }

  void sense(Proximity& proximity, Watch& watch) {
    Gap gap;
    const bool overlapping = Collider::overlap(
        state_.placements[watch.a].placed, state_.placements[watch.b].placed, proximity.cache, gap);
    if (overlapping != proximity.overlapping) findings_.sensor_changes.push_back(watch.pair);
    watch.axis = overlapping ? Vec3{} : gap.axis;
    watch.allowance = overlapping ? 0 : gap.distance;
  }

  WorldState& state_;
  Dynamics& dynamics_;
  Findings& findings_;
  ContactChanges& changes_;
  CollideSettings settings_;
};

template <class Item>
void work_through(WorldState& state, Scratch& scratch, const std::vector<Item>& items,
                  std::uint32_t grain, void (PairWorker::*work)(std::span<const Item>)) {
  scratch.solver.crew.for_ranges(
      items.size(), grain, [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        PairWorker pair_worker(state, scratch, worker);
        for (; first < last; first += kRunLength) {
          (pair_worker.*work)({items.data() + first, std::min(kRunLength, last - first)});
        }
      });
}

void apply_findings(WorldState& state, Findings& findings) {
  for (const std::uint32_t pair : findings.to_unwatch) remove_watch(state, pair);
  for (const Watch& watch : findings.to_watch) add_watch(state, watch);
  for (const std::uint32_t pair : findings.sensor_changes) {
    bool& overlapping = state.proximities[pair].overlapping;
    overlapping = !overlapping;
    (overlapping ? state.entered : state.exited).push_back(sensor_first(state, pair));
  }
  findings.to_unwatch.clear();
  findings.to_watch.clear();
  findings.sensor_changes.clear();
}

// Something new has come to touch these sleepers. Those that were only just added asleep were
// meant to lie against it.
void wake_around_intruders(WorldState& state) {
  Dynamics& dynamics = state.dynamics;
  std::ranges::sort(state.intruders);
  state.intruders.erase(std::unique(state.intruders.begin(), state.intruders.end()),
                        state.intruders.end());
  for (const std::uint32_t body : state.intruders) {
    if (dynamics.is_dynamic(body)) continue;
    for (const Adjacency::Link link : dynamics.graph.edges().links(body)) {
      if (!dynamics.bodies[link.other].born_asleep) wake(dynamics, link.other);
    }
  }
  state.intruders.clear();
}

}  // namespace

void collide_moved(WorldState& state, Scratch& scratch) {
  std::vector<std::uint32_t>& stale = scratch.solver.workspaces[0].reports.stale;
  for (std::size_t i = 1; i < scratch.solver.workspaces.size(); ++i) {
    const std::vector<std::uint32_t>& more = scratch.solver.workspaces[i].reports.stale;
    stale.insert(stale.end(), more.begin(), more.end());
  }
  work_through(state, scratch, stale, kPairsPerItem, &PairWorker::refresh_stale);
  work_through(state, scratch, state.watches, kWatchesPerItem, &PairWorker::check_watches);
  for (Findings& findings : scratch.findings) {
    for (const std::uint32_t pair : findings.to_queue) queue_pair(state, pair);
    findings.to_queue.clear();
  }
}

void collide_queued(WorldState& state, Scratch& scratch) {
  work_through(state, scratch, state.queue, kPairsPerItem, &PairWorker::take_queued);
  state.queue.clear();
  for (Findings& findings : scratch.findings) apply_findings(state, findings);
  apply_changes(state.dynamics, scratch.solver.changes);
  wake_around_intruders(state);
}

}  // namespace skerry::internal

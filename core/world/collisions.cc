#include "core/world/collisions.h"

#include <algorithm>

#include "core/base/tolerances.h"
#include "core/math/vector.h"
#include "core/solver/contacts.h"
#include "core/solver/sleep.h"
#include "core/world/pairs.h"

namespace skerry::internal {
namespace {

constexpr std::uint32_t kPairsPerItem = 128;
constexpr std::uint32_t kWatchesPerItem = 512;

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
                  .reduction = dynamics_.settings.reduction} {}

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

  void check(const Watch& watch) {
    if (!dynamics_.is_moving(watch.b) && !dynamics_.is_moving(watch.a)) {
      if (!state_.proximities[watch.pair].queued) findings_.to_unwatch.push_back(watch.pair);
      return;
    }
    const Placement& a = state_.placements[watch.a];
    const Placement& b = state_.placements[watch.b];
    const Vec3 shift = b.center - a.center - watch.offset;
    const float closed = watch.axis == Vec3{} ? length(shift) : -dot(watch.axis, shift);
    const auto turned = static_cast<float>(a.turned + b.turned - watch.turned);
    if (closed + turned > watch.allowance && !state_.proximities[watch.pair].queued) {
      collide(watch.pair);
    }
  }

 private:
  // Returns whether the pair has manifolds now.
  bool touch(Proximity& proximity, Watch& watch) {
    const auto neighbours = [&](const Bounds& bounds, FunctionRef<void(const PlacedShape&)> visit) {
      state_.broad_phase.query(bounds, BroadPhase::Among::kStatic, [&](std::uint32_t other) {
        const Fixture& fixture = state_.fixtures[other];
        if (other == watch.a || fixture.sensor) return;
        if (!filters_agree(fixture.filter, state_.fixtures[watch.b].filter)) return;
        visit(state_.placements[other].placed);
      });
    };
    const bool is_static =
        !dynamics_.is_dynamic(watch.a) && dynamics_.specs[watch.a].type == BodyType::kStatic;
    const PlacedShape& b = state_.placements[watch.b].placed;
    const Gap gap =
        findings_.collider.collide(state_.placements[watch.a].placed, b, settings_,
                                   is_static ? NeighbourSearch(neighbours) : NeighbourSearch(),
                                   proximity.cache, findings_.manifolds);
    replace_manifolds(dynamics_, watch.pair, findings_.manifolds, b.pose.position, changes_);
    watch.axis = gap.axis;
    // As with a manifold, a little of the margin may be used up unseen.
    watch.allowance = max(gap.distance - settings_.margin, 0) +
                      min(dynamics_.bodies[watch.a].tolerance, dynamics_.bodies[watch.b].tolerance);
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

template <class Item, class Work>
void work_through(WorldState& state, Scratch& scratch, const std::vector<Item>& items,
                  std::uint32_t grain, const Work& work) {
  scratch.solver.crew.for_ranges(
      items.size(), grain, [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        PairWorker pair_worker(state, scratch, worker);
        for (std::uint32_t i = first; i < last; ++i) work(pair_worker, items[i]);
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
  work_through(state, scratch, stale, kPairsPerItem,
               [](PairWorker& worker, std::uint32_t constraint) { worker.refresh(constraint); });
  work_through(state, scratch, state.watches, kWatchesPerItem,
               [](PairWorker& worker, const Watch& watch) { worker.check(watch); });
  for (Findings& findings : scratch.findings) {
    for (const std::uint32_t pair : findings.to_queue) queue_pair(state, pair);
    findings.to_queue.clear();
  }
}

void collide_queued(WorldState& state, Scratch& scratch) {
  work_through(state, scratch, state.queue, kPairsPerItem,
               [&](PairWorker& worker, std::uint32_t pair) {
                 state.proximities[pair].queued = false;
                 if (state.dynamics.pairs[pair].alive) worker.collide(pair);
               });
  state.queue.clear();
  for (Findings& findings : scratch.findings) apply_findings(state, findings);
  apply_changes(state.dynamics, scratch.solver.changes);
  wake_around_intruders(state);
}

}  // namespace skerry::internal

#include "core/world/collisions.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/base/tolerances.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/sleep.h"
#include "core/math/vector.h"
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
        output_(scratch.outputs[worker]),
        changes_(scratch.solver.changes[worker]),
        settings_{.margin = kContactMargin * dynamics_.settings.length_unit,
                  .slop = kSlop * dynamics_.settings.length_unit,
                  .reduction = dynamics_.settings.reduction} {
    if (output_.narrow_phase == nullptr)
      output_.narrow_phase = std::make_unique<collision::NarrowPhase>();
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
      if (!state_.broad_phase_pairs[pair].queued) collide(pair);
    }
  }

  void take_queued(std::span<const std::uint32_t> pairs) {
    prefetch_pairs(pairs);
    for (const std::uint32_t pair : pairs) {
      state_.broad_phase_pairs[pair].queued = false;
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
    BroadPhasePair& candidate = state_.broad_phase_pairs[pair];
    if (candidate.muted) return;
    const auto [a, b] = dynamics_.pair_links.ends(pair);
    Watch watch{.pair = pair, .a = a, .b = b};
    if (candidate.sensing) {
      sense(candidate, watch);
    } else if (touch(candidate, watch)) {
      if (candidate.watch != kNone) output_.to_unwatch.push_back(pair);
      return;
    }
    watch.offset = state_.proxies[b].center - state_.proxies[a].center;
    watch.turned = state_.proxies[a].turned + state_.proxies[b].turned;
    if (candidate.watch != kNone) {
      state_.watches[candidate.watch] = watch;
    } else {
      output_.to_watch.push_back(watch);
    }
  }

  // A pair's data lies in many arrays, each found through the one before. Asking for all of a run's
  // at one depth together lets the cache misses overlap.
  void prefetch_pairs(std::span<const std::uint32_t> pairs) const {
    for (const std::uint32_t pair : pairs) {
      __builtin_prefetch(&state_.broad_phase_pairs[pair]);
      __builtin_prefetch(&dynamics_.pairs[pair]);
      dynamics_.pair_links.prefetch(pair);
    }
    for (const std::uint32_t pair : pairs) {
      for (const std::uint32_t body : dynamics_.pair_links.ends(pair)) {
        __builtin_prefetch(&state_.proxies[body]);
        __builtin_prefetch(&dynamics_.poses[body]);
        __builtin_prefetch(&dynamics_.bodies[body]);
      }
    }
  }

  // Several manifolds of one pair can be stale at once, so such a pair goes through the queue.
  void refresh(std::uint32_t constraint) {
    const Constraint& contact = dynamics_.constraints[constraint];
    if (contact.owner == kNone || state_.broad_phase_pairs[contact.owner].queued) return;
    if (contact.sibling == kNone && dynamics_.pairs[contact.owner].first_contact == constraint) {
      collide(contact.owner);
    } else {
      output_.to_queue.push_back(contact.owner);
    }
  }

  // Lets go of the pair if both its bodies are at rest.
  bool is_due(const Watch& watch) {
    if (!dynamics_.is_moving(watch.b) && !dynamics_.is_moving(watch.a)) {
      if (!state_.broad_phase_pairs[watch.pair].queued) output_.to_unwatch.push_back(watch.pair);
      return false;
    }
    const Proxy& a = state_.proxies[watch.a];
    const Proxy& b = state_.proxies[watch.b];
    const Vec3 shift = b.center - a.center - watch.offset;
    const float closed = watch.axis == Vec3{} ? length(shift) : -dot(watch.axis, shift);
    const auto turned = static_cast<float>(a.turned + b.turned - watch.turned);
    return closed + turned > watch.allowance;
  }

  // Returns whether the pair has manifolds now.
  bool touch(BroadPhasePair& candidate, Watch& watch) {
    const auto neighbours = [&](const Bounds& bounds,
                                FunctionRef<void(const collision::PlacedShape&)> visit) {
      state_.broad_phase.query(
          bounds, collision::BroadPhase::Among::kStatic, [&](std::uint32_t other) {
            if (other == watch.a) return;
            if (!are_solid_to_each_other(state_.colliders[other], state_.colliders[watch.b]))
              return;
            visit(state_.proxies[other].placed);
          });
    };
    const collision::PlacedShape& b = state_.proxies[watch.b].placed;
    const collision::Gap gap = output_.narrow_phase->collide(
        state_.proxies[watch.a].placed, b, settings_,
        candidate.against_static ? collision::NeighbourSearch(neighbours)
                                 : collision::NeighbourSearch(),
        candidate.cache, output_.manifolds);
    replace_manifolds(dynamics_, watch.pair, output_.manifolds, b.pose.position, changes_);
    // Within the margin, as when two boxes graze, sliding in any direction may bring a contact. As
    // with a manifold, a little of the margin may be used up unseen.
    watch.axis = gap.distance > settings_.margin ? gap.axis : Vec3{};
    watch.allowance =
        max(gap.distance - settings_.margin,
            min(dynamics_.bodies[watch.a].tolerance, dynamics_.bodies[watch.b].tolerance));
    return !output_.manifolds.empty();
  }

  void sense(BroadPhasePair& candidate, Watch& watch) {
    collision::Gap gap;
    const bool overlapping = collision::NarrowPhase::overlap(
        state_.proxies[watch.a].placed, state_.proxies[watch.b].placed, candidate.cache, gap);
    if (overlapping != candidate.overlapping) output_.sensor_changes.push_back(watch.pair);
    watch.axis = overlapping ? Vec3{} : gap.axis;
    watch.allowance = overlapping ? 0 : gap.distance;
  }

  WorldState& state_;
  Dynamics& dynamics_;
  WorkerOutput& output_;
  ContactChanges& changes_;
  collision::CollideSettings settings_;
};

template <class Item>
void work_through(WorldState& state, Scratch& scratch, const std::vector<Item>& items,
                  std::uint32_t grain, void (PairWorker::*work)(std::span<const Item>)) {
  scratch.solver.scheduler.for_ranges(
      items.size(), grain, [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        PairWorker pair_worker(state, scratch, worker);
        for (; first < last; first += kRunLength) {
          (pair_worker.*work)({items.data() + first, std::min(kRunLength, last - first)});
        }
      });
}

void apply_output(WorldState& state, WorkerOutput& output) {
  for (const std::uint32_t pair : output.to_unwatch) remove_watch(state, pair);
  for (const Watch& watch : output.to_watch) add_watch(state, watch);
  for (const std::uint32_t pair : output.sensor_changes) {
    bool& overlapping = state.broad_phase_pairs[pair].overlapping;
    overlapping = !overlapping;
    (overlapping ? state.entered : state.exited).push_back(sensor_first(state, pair));
  }
  output.to_unwatch.clear();
  output.to_watch.clear();
  output.sensor_changes.clear();
}

// Something new has come to touch these sleepers. Those that were only just added asleep were
// meant to lie against it.
void wake_around_edited_statics(WorldState& state) {
  Dynamics& dynamics = state.dynamics;
  std::ranges::sort(state.edited_statics);
  state.edited_statics.erase(std::unique(state.edited_statics.begin(), state.edited_statics.end()),
                             state.edited_statics.end());
  for (const std::uint32_t body : state.edited_statics) {
    if (dynamics.is_dynamic(body)) continue;
    for (const Adjacency::Link link : dynamics.graph.edges().links(body)) {
      if (!dynamics.bodies[link.other].born_asleep) wake(dynamics, link.other);
    }
  }
  state.edited_statics.clear();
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
  for (WorkerOutput& output : scratch.outputs) {
    for (const std::uint32_t pair : output.to_queue) queue_pair(state, pair);
    output.to_queue.clear();
  }
}

void collide_queued(WorldState& state, Scratch& scratch) {
  work_through(state, scratch, state.queue, kPairsPerItem, &PairWorker::take_queued);
  state.queue.clear();
  for (WorkerOutput& output : scratch.outputs) apply_output(state, output);
  apply_changes(state.dynamics, scratch.solver.changes);
  wake_around_edited_statics(state);
}

}  // namespace skerry::internal

#include "core/world/collisions.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/base/platform.h"
#include "core/base/tolerances.h"
#include "core/math/vector.h"
#include "core/world/materials.h"
#include "core/world/near_miss.h"
#include "core/world/overlaps.h"
#include "core/world/pairs.h"
#include "core/world/sensors.h"

namespace skerry::internal::world {
namespace {

constexpr std::uint32_t kPairsPerItem = 32;
constexpr std::uint32_t kSeparationsPerItem = 512;

// How many times its margin at rest a pair of small bodies may have, unless they close head-on.
constexpr float kMaxMarginGrowth = 2.5f;

constexpr std::uint32_t kRunLength = 32;

// Pairs whose data is fetched together.
struct Run {
  std::array<std::uint32_t, kRunLength> pairs;
  std::size_t count = 0;

  void add(std::uint32_t pair) { pairs[count++] = pair; }
  // With no branch.
  void add_if(bool wanted, std::uint32_t pair) {
    pairs[count] = pair;
    count += wanted ? 1 : 0;
  }
  [[nodiscard]] std::span<const std::uint32_t> span() const { return {pairs.data(), count}; }
};

// One thread's view of the narrow phase. It writes only to the pair that it is given.
class PairWorker {
 public:
  PairWorker(WorldState& state, Scratch& scratch, std::uint32_t worker)
      : state_(state),
        dynamics_(state.dynamics),
        output_(scratch.outputs[worker]),
        scratch_(scratch),
        worker_(worker) {
    if (output_.narrow_phase == nullptr)
      output_.narrow_phase = std::make_unique<collision::NarrowPhase>();
  }

  void refresh_stale(std::span<const std::uint32_t> stale) {
    Run pairs;
    for (const std::uint32_t constraint : stale) dynamics_.prefetch_contact(constraint);
    std::uint32_t previous = stale[0];
    for (const std::uint32_t constraint : stale) {
      const std::uint32_t owner = dynamics_.pair_of(constraint);
      if (owner == kNone) continue;
      pairs.add(owner);
      dynamics_.prefetch_points(constraint, std::exchange(previous, constraint));
    }
    prefetch_pairs(pairs.span());
    Run due;
    for (const std::uint32_t constraint : stale) refresh(constraint, due);
    collide(due.span());
  }

  void check_separations(std::span<const SeparationCache> separations) {
    Run due;
    for (const SeparationCache& separation : separations) {
      due.add_if(is_due(separation), separation.pair);
    }
    prefetch_pairs(due.span());
    Run unqueued;
    for (const std::uint32_t pair : due.span()) {
      if (!state_.broad_phase_pairs[pair].queued) unqueued.add(pair);
    }
    collide(unqueued.span());
  }

  void take_queued(std::span<const std::uint32_t> pairs) {
    prefetch_pairs(pairs);
    Run live;
    for (const std::uint32_t pair : pairs) {
      state_.broad_phase_pairs.edit(pair).queued = false;
      if (!dynamics_.is_live_pair(pair)) continue;
      // The collision takes long enough for the rows to arrive.
      for (std::uint32_t contact = dynamics_.first_contact(pair); contact != kNone;
           contact = dynamics_.next_contact(contact)) {
        dynamics_.prefetch_points(contact);
      }
      live.add(pair);
    }
    collide(live.span());
  }

 private:
  void collide(std::span<const std::uint32_t> pairs) {
    collision::NarrowPhase& narrow_phase = *output_.narrow_phase;
    narrow_phase.begin(*scratch_.kernels);
    output_.views.clear();
    Run solid;
    for (const std::uint32_t pair : pairs) {
      const BroadPhasePair& candidate = state_.broad_phase_pairs[pair];
      if (candidate.muted) continue;
      if (candidate.sensing) {
        conclude(pair, 0);
        continue;
      }
      collect(pair);
      solid.add(pair);
    }
    narrow_phase.search();
    for (std::uint32_t number = 0; number < solid.count; ++number) {
      conclude(solid.pairs[number], number);
    }
  }

  void collect(std::uint32_t pair) {
    const auto [a, b] = dynamics_.ends_of_pair(pair);
    collision::PlacedShape first = state_.proxies[a].placed;
    collision::PlacedShape second = state_.proxies[b].placed;
    if (!state_.broad_phase_pairs[pair].is_plain) {
      output_.views.reserve(2 * kRunLength);
      first = output_.views.emplace_back(view_of(state_, a, b)).placed();
      second = output_.views.emplace_back(view_of(state_, b, a)).placed();
    }
    if (state_.proxies[a].center == state_.proxies[b].center && dynamics_.is_dynamic(a) &&
        collision::is_convex(first.shape->type) && collision::is_convex(second.shape->type)) {
      second.pose.position += tie_breaking_shift(state_, a, b);
    }
    output_.narrow_phase->collect(first, second, settings_for(a, b),
                                  state_.broad_phase_pairs[pair].cache);
  }

  // `number` is a solid pair's, in the narrow phase's list.
  void conclude(std::uint32_t pair, std::uint32_t number) {
    BroadPhasePair& candidate = state_.broad_phase_pairs.edit(pair);
    const auto [a, b] = dynamics_.ends_of_pair(pair);
    SeparationCache separation{.pair = pair, .a = a, .b = b};
    if (candidate.sensing ? sense(candidate, separation) : touch(number, candidate, separation)) {
      if (candidate.separation != kNone) output_.dropped_separations.push_back(pair);
      return;
    }
    separation.offset = state_.proxies[b].center - state_.proxies[a].center;
    separation.turned = state_.proxies[a].turned + state_.proxies[b].turned;
    if (candidate.separation != kNone) {
      state_.separations[candidate.separation] = separation;
    } else {
      output_.new_separations.push_back(separation);
    }
  }

  // A pair's data lies in many arrays, each found through the one before. Asking for all of a run's
  // at one depth together lets the cache misses overlap.
  void prefetch_pairs(std::span<const std::uint32_t> pairs) const {
    for (const std::uint32_t pair : pairs) {
      prefetch_line(&state_.broad_phase_pairs[pair]);
      dynamics_.prefetch_pair(pair);
    }
    for (const std::uint32_t pair : pairs) {
      for (const std::uint32_t body : dynamics_.ends_of_pair(pair)) {
        prefetch_line(&state_.proxies[body]);
        dynamics_.prefetch_body(body);
      }
    }
  }

  // Several manifolds of one pair can be stale at once, so such a pair goes through the queue.
  void refresh(std::uint32_t constraint, Run& due) {
    const std::uint32_t pair = dynamics_.pair_of(constraint);
    if (pair == kNone || state_.broad_phase_pairs[pair].queued) return;
    if (dynamics_.next_contact(constraint) == kNone &&
        dynamics_.first_contact(pair) == constraint) {
      due.add(pair);
    } else {
      output_.to_queue.push_back(pair);
    }
  }

  // Lets go of the pair if both its bodies are at rest.
  bool is_due(const SeparationCache& separation) {
    if (!dynamics_.is_moving(separation.b) && !dynamics_.is_moving(separation.a)) {
      if (!state_.broad_phase_pairs[separation.pair].queued)
        output_.dropped_separations.push_back(separation.pair);
      return false;
    }
    const Proxy& a = state_.proxies[separation.a];
    const Proxy& b = state_.proxies[separation.b];
    const Vec3 shift = b.center - a.center - separation.offset;
    const float closed = separation.axis == Vec3{} ? length(shift) : -dot(separation.axis, shift);
    const auto turned = static_cast<float>(a.turned + b.turned - separation.turned);
    return closed + turned > separation.allowance;
  }

  [[nodiscard]] float full_margin() const {
    return kContactMargin * dynamics_.settings().length_unit;
  }

  // The full margin would give a small body a contact with every neighbour's neighbour. So it gets
  // one in proportion, and as much more as the pair could close in a usual step.
  [[nodiscard]] collision::CollideSettings settings_for(std::uint32_t a, std::uint32_t b) const {
    const float slop = dynamics_.tolerance(a, b);
    float margin = full_margin();
    if (slop < kSlop * dynamics_.settings().length_unit) {
      const dynamics::Twist of_a = dynamics_.velocity(a);
      const dynamics::Twist of_b = dynamics_.velocity(b);
      const float speed = length(of_b.linear - of_a.linear) +
                          dynamics_.center_pose(a).turning_radius * length(of_a.angular) +
                          dynamics_.center_pose(b).turning_radius * length(of_b.angular);
      margin = min(margin, margin_for(slop) + kUsualStep * speed);
      // Two small bodies may be in a crowd, so only a head-on approach counts in full. But one that
      // a sweep has stopped must find its contact.
      if (dynamics_.is_dynamic(a) && !state_.colliders[a].bullet && !state_.colliders[b].bullet) {
        const float larger = max(dynamics_.tolerance(a, a), dynamics_.tolerance(b, b));
        const Vec3 apart = state_.proxies[b].center - state_.proxies[a].center;
        const float closing = dot(of_a.linear - of_b.linear, apart) / max(length(apart), slop);
        margin = min(margin, max(kMaxMarginGrowth * margin_for(larger),
                                 margin_for(slop) + kUsualStep * closing));
      }
    }
    return {.margin = margin, .slop = slop, .reduction = dynamics_.settings().reduction};
  }

  // Returns whether the pair has manifolds now.
  bool touch(std::uint32_t number, BroadPhasePair& candidate, SeparationCache& separation) {
    const collision::NarrowPhase::Collected& collected = output_.narrow_phase->collected(number);
    const collision::CollideSettings& settings = collected.settings;
    const auto neighbours = [&](const Bounds& bounds,
                                FunctionRef<void(const collision::PlacedShape&)> visit) {
      state_.space_of(separation.b)
          .broad_phase.query(
              bounds, collision::BroadPhase::Among::kStatic, [&](std::uint32_t other) {
                if (other == separation.a) return;
                const Collider& collider = state_.colliders[other];
                if (!are_solid_to_each_other(collider, state_.colliders[separation.b])) return;
                if (!state_.rules.empty() && !state_.rules.find(other, separation.b).collide)
                  return;
                if (collider.is_plain && candidate.is_plain)
                  return visit(state_.proxies[other].placed);
                const ShapeView view = view_of(state_, other, separation.b);
                if (!view.empty()) visit(view.placed());
              });
    };
    const collision::Gap gap = output_.narrow_phase->collide(
        number,
        candidate.against_static ? collision::NeighbourSearch(neighbours)
                                 : collision::NeighbourSearch(),
        candidate.cache, output_.manifolds);
    if (!candidate.is_plain) drop_forbidden_manifolds(separation);
    if (output_.manifolds.size() > 1 && dynamics_.is_dynamic(separation.a)) {
      untangle(state_, separation.a, separation.b, output_.manifolds);
    }
    // A pair that has contacts has been judged already.
    if (!output_.manifolds.empty() && !dynamics_.has_contacts(separation.pair) &&
        is_near_miss(state_, scratch_, separation.a, separation.b, output_.manifolds)) {
      output_.manifolds.clear();
    }
    output_.materials.clear();
    for (std::size_t i = 0; !candidate.is_plain && i < output_.manifolds.size(); ++i) {
      output_.materials.push_back(
          material_between(state_, separation.a, separation.b, output_.manifolds[i].parts));
    }
    dynamics_.replace_manifolds(separation.pair, output_.manifolds, collected.b.pose.position,
                                scratch_.solver, worker_, output_.materials);
    // With gap ≤ margin, as when two boxes graze, sliding in any direction may bring a contact, so
    // there is no axis. The allowance is never below the shift that a manifold is allowed.
    // A margin that is not full grows with the speed, so then only half the gap is allowed.
    separation.axis = gap.distance > settings.margin ? gap.axis : Vec3{};
    const float unseen = min(full_margin(), max(settings.margin, 0.5f * gap.distance));
    separation.allowance = max(gap.distance - unseen, settings.slop);
    if (!candidate.is_plain) sense_with_parts(candidate, separation, settings.slop);
    return !output_.manifolds.empty();
  }

  // Two bodies that are not dynamic have a pair only for their sensor children.
  void drop_forbidden_manifolds(const SeparationCache& separation) {
    const std::uint32_t a = separation.a;
    const std::uint32_t b = separation.b;
    if (!dynamics_.is_dynamic(a) && !dynamics_.is_dynamic(b)) output_.manifolds.clear();
    const Vec3 travel =
        scratch_.travel_time > 0 ? scratch_.travels[b] - scratch_.travels[a] : Vec3{};
    drop_forbidden(state_, separation.pair, travel, output_.manifolds);
  }

  // A pair with contacts is tested whenever they are stale. One without must come back in time.
  void sense_with_parts(const BroadPhasePair& candidate, SeparationCache& separation, float slop) {
    const dynamics::Ends ends{separation.a, separation.b};
    for (std::uint32_t side = 0; side < 2; ++side) {
      if (!state_.colliders[ends[side]].has_sensor_parts) continue;
      collision::PairCache cache;
      collision::Gap gap;
      const bool overlapping = sensor_overlaps(state_, ends[side], ends[1 - side], cache, gap);
      if (overlapping != candidate.parts_overlapping[side])
        output_.part_changes.push_back({separation.pair, side});
      separation.axis = {};
      separation.allowance = min(max(gap.distance, slop), separation.allowance);
    }
  }

  // Returns whether the pair needs no separation cache.
  bool sense(BroadPhasePair& candidate, SeparationCache& separation) {
    const bool overlapping = test_sensing_pair(state_, candidate.cache, separation);
    if (overlapping != candidate.overlapping) output_.sensor_changes.push_back(separation.pair);
    return is_left_to_border(state_, separation.pair);
  }

  WorldState& state_;
  Dynamics& dynamics_;
  WorkerOutput& output_;
  Scratch& scratch_;
  std::uint32_t worker_;
};

template <class Item>
void work_through(WorldState& state, Scratch& scratch, const std::vector<Item>& items,
                  std::uint32_t grain, void (PairWorker::*work)(std::span<const Item>)) {
  scratch.solver.scheduler().for_ranges(
      items.size(), grain, [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        PairWorker pair_worker(state, scratch, worker);
        for (; first < last; first += kRunLength) {
          (pair_worker.*work)({items.data() + first, std::min(kRunLength, last - first)});
        }
      });
}

void apply_output(WorldState& state, WorkerOutput& output) {
  for (const std::uint32_t pair : output.dropped_separations) remove_separation(state, pair);
  for (const SeparationCache& separation : output.new_separations)
    add_separation(state, separation);
  for (const std::uint32_t pair : output.sensor_changes) {
    bool& overlapping = state.broad_phase_pairs.edit(pair).overlapping;
    overlapping = !overlapping;
    (overlapping ? state.entered : state.exited).push_back(sensor_first(state, pair));
  }
  for (const auto [pair, side] : output.part_changes) toggle_part_overlap(state, pair, side);
  output.part_changes.clear();
  output.dropped_separations.clear();
  output.new_separations.clear();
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
    for (const Adjacency::Link link : dynamics.neighbours(body)) {
      if (!dynamics.is_born_asleep(link.other)) dynamics.wake(link.other);
    }
  }
  state.edited_statics.clear();
}

}  // namespace

void collide_moved(WorldState& state, Scratch& scratch) {
  follow_moved_sensors(state);
  work_through(state, scratch, scratch.solver.stale_contacts(), kPairsPerItem,
               &PairWorker::refresh_stale);
  work_through(state, scratch, state.separations, kSeparationsPerItem,
               &PairWorker::check_separations);
  for (WorkerOutput& output : scratch.outputs) {
    for (const std::uint32_t pair : output.to_queue) queue_pair(state, pair);
    output.to_queue.clear();
  }
}

void collide_queued(WorldState& state, Scratch& scratch) {
  work_through(state, scratch, state.queue, kPairsPerItem, &PairWorker::take_queued);
  state.queue.clear();
  ++state.queue_round;
  for (WorkerOutput& output : scratch.outputs) apply_output(state, output);
  state.dynamics.commit_contacts(scratch.solver);
  wake_around_edited_statics(state);
}

}  // namespace skerry::internal::world

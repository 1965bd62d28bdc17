// Bullets are settled in rounds. In each, every flying bullet finds its first impact, reading only
// what the round before left, so order and threads cannot matter. One that would hit a bullet that
// is itself stopped sooner flies again in the next round.
#include "core/world/continuous_bullets.h"

#include <algorithm>
#include <tuple>

#include "core/collision/cast/time_of_impact.h"
#include "core/math/bounds.h"
#include "core/world/continuous_statics.h"
#include "core/world/shape_views.h"

namespace skerry::internal::world {
namespace {

constexpr std::uint32_t kBulletsPerItem = 32;
constexpr int kMaxRounds = 8;

// The broad phase knows only where bodies end up. So the fast ones are sorted, in place, into a
// tree of their paths: the middle of each range is a node, and the two halves are its children.
Bounds sort_into_tree(std::span<FastBody> bodies) {
  if (bodies.empty()) return kEmptyBounds;
  Bounds centers = kEmptyBounds;
  for (const FastBody& fast : bodies) centers = merge(centers, center(fast.path));
  const Vec3 spread = half_extents(centers);
  int axis = 0;
  if (spread.x < largest(spread)) axis = spread.y < spread.z ? 2 : 1;
  const std::size_t middle = bodies.size() / 2;
  std::ranges::nth_element(bodies, bodies.begin() + middle, {}, [&](const FastBody& fast) {
    return std::pair(component(center(fast.path), axis), fast.body);
  });
  const Bounds halves =
      merge(sort_into_tree(bodies.first(middle)), sort_into_tree(bodies.subspan(middle + 1)));
  return bodies[middle].subtree = merge(halves, bodies[middle].path);
}

void visit_paths(std::span<const FastBody> bodies, const Bounds& bounds,
                 FunctionRef<void(const FastBody&)> visit) {
  const std::size_t middle = bodies.size() / 2;
  if (bodies.empty() || !overlaps(bodies[middle].subtree, bounds)) return;
  if (overlaps(bodies[middle].path, bounds)) visit(bodies[middle]);
  visit_paths(bodies.first(middle), bounds, visit);
  visit_paths(bodies.subspan(middle + 1), bounds, visit);
}

class BulletSweep {
 public:
  BulletSweep(const WorldState& state, std::span<const FastBody> bodies, Targets targets)
      : state_(state), bodies_(bodies), targets_(targets) {}

  void find_impact(FastBody& bullet) const {
    const collision::Sweep sweep = sweep_of(bullet);
    bullet.impact_time = bullet.static_time;
    bullet.struck = nullptr;
    std::uint64_t struck_index = 0;
    const auto consider = [&](std::optional<float> time, std::uint32_t body, const FastBody* fast) {
      if (!time || std::tuple(*time, creation_index_of(body)) >=
                       std::tuple(bullet.impact_time, struck_index))
        return;
      bullet.impact_time = *time;
      bullet.struck = fast;
      struck_index = creation_index_of(body);
    };
    // A slow body is taken to be where it ends up.
    const auto visit_slow = [&](std::uint32_t body) {
      if (is_target(bullet, body) && !is_listed(body)) {
        const auto& [shape, pose] = state_.proxies[body].placed;
        consider(impact(bullet.body, sweep, body, {*shape, pose, pose}, bullet.impact_time), body,
                 nullptr);
      }
      return bullet.impact_time;
    };
    const Space& space = state_.space_of(bullet.body);
    if (targets_ == Targets::kKinematics && space.solid_kinematics.size() <= kFewKinematics) {
      for (const std::uint32_t body : space.solid_kinematics) {
        if (overlaps(space.broad_phase.bounds(body), bullet.path)) visit_slow(body);
      }
    } else {
      space.broad_phase.cast(sweep.moving_box(), sweep.travel(), visit_slow,
                             collision::BroadPhase::Among::kMoving);
    }
    visit_paths(bodies_, bullet.path, [&](const FastBody& other) {
      if (!is_target(bullet, other.body)) return;
      consider(impact_between(bullet, other), other.body, &other);
    });
  }

  // Returns whether the impact stands. It writes only `landing` and `carriage`.
  bool land(FastBody& bullet, bool is_last_round) const {
    bullet.landing = bullet.to;
    if (bullet.impact_time == bullet.static_time) return true;
    const FastBody* other = bullet.struck;
    const bool both_fly = other != nullptr && other->is_flying;
    if (both_fly && other->impact_time < bullet.impact_time && !is_last_round) return false;
    const Pose touch = sweep_of(bullet).at(bullet.impact_time);
    bullet.landing = stop_at_statics(state_, bullet.body, bullet.from, touch).pose;
    if (other != nullptr && !both_fly) {
      const Pose start = bullet.landing;
      bullet.landing = stop_at_statics(state_, bullet.body, start, carried(bullet, touch)).pose;
      bullet.carriage = bullet.landing.position - start.position;
    }
    return true;
  }

  // One that flies follows its whole path, up to its static time. A settled one takes the whole
  // step to get where it stopped.
  [[nodiscard]] collision::Sweep sweep_of(const FastBody& fast) const {
    return {shape_of(fast.body), fast.from, fast.is_flying ? fast.unhindered : fast.to};
  }

 private:
  [[nodiscard]] const ShapeData& shape_of(std::uint32_t body) const {
    return *state_.proxies[body].placed.shape;
  }
  [[nodiscard]] std::uint64_t creation_index_of(std::uint32_t body) const {
    return state_.dynamics.creation_index(body);
  }

  [[nodiscard]] bool is_target(const FastBody& bullet, std::uint32_t body) const {
    return (targets_ == Targets::kAllMoving || is_solid_kinematic(state_, body)) &&
           is_blocked_by(state_, bullet.body, body);
  }

  [[nodiscard]] bool is_listed(std::uint32_t body) const {
    if (!state_.dynamics.is_moving(body) && !state_.colliders[body].bullet) return false;
    const Vec3 end = state_.proxies[body].placed.pose.position;
    bool found = false;
    visit_paths(bodies_, {end, end}, [&](const FastBody& fast) { found |= fast.body == body; });
    return found;
  }

  [[nodiscard]] std::optional<float> impact(std::uint32_t body, const collision::Sweep& mover,
                                            std::uint32_t other, const collision::Sweep& target,
                                            float limit) const {
    const ShapeView own = view_of(state_, body, other);
    const ShapeView theirs = view_of(state_, other, body);
    return time_of_impact(mover.with_shape(own.shape()), target.with_shape(theirs.shape()),
                          state_.dynamics.settings().length_unit, limit);
  }
  [[nodiscard]] std::optional<float> impact(const FastBody& mover, const FastBody& target,
                                            float limit) const {
    return impact(mover.body, sweep_of(mover), target.body, sweep_of(target), limit);
  }

  // Two flying bullets must agree on the time, so both ask the same question.
  [[nodiscard]] std::optional<float> impact_between(const FastBody& bullet,
                                                    const FastBody& other) const {
    if (!other.is_flying) return impact(bullet, other, bullet.impact_time);
    const auto rank = [&](const FastBody& fast) {
      return std::tuple(shape_of(fast.body).inner_radius, creation_index_of(fast.body));
    };
    const float limit = min(bullet.impact_time, other.static_time);
    return rank(bullet) < rank(other) ? impact(bullet, other, limit) : impact(other, bullet, limit);
  }

  // Where the body that it struck takes it, so that they still touch when the step ends.
  [[nodiscard]] Pose carried(const FastBody& bullet, const Pose& touch) const {
    const collision::Sweep carrier = sweep_of(*bullet.struck);
    const Pose end = to_world(carrier.end(), to_local(carrier.at(bullet.impact_time), touch));
    const AxisLocks& lock = state_.dynamics.spec(bullet.body).lock;
    const Quat rotation = lock.rx || lock.ry || lock.rz ? touch.rotation : normalized(end.rotation);
    const Vec3 center = shape_of(bullet.body).mass.center;
    const Vec3 start = to_world(touch, center);
    return {start + along_free_axes(lock, to_world(end, center) - start) - rotate(rotation, center),
            rotation};
  }

  const WorldState& state_;
  std::span<const FastBody> bodies_;
  Targets targets_;
};

// Returns whether any bullet is still flying.
bool settle(std::span<FastBody> bodies) {
  bool any_fly = false;
  for (FastBody& fast : bodies) {
    if (!fast.is_flying) continue;
    if (!fast.has_landed) {
      any_fly = true;
      continue;
    }
    fast.is_flying = false;
    fast.to = fast.landing;
    fast.stopped = fast.to != fast.unhindered;
  }
  return any_fly;
}

}  // namespace

Bounds path_bounds(const collision::Sweep& sweep) {
  return merge(extrude(sweep.moving_box(), sweep.travel()), sweep.end().position);
}

void sweep_bullets(const WorldState& state, std::span<FastBody> bodies, Targets targets,
                   Scheduler& scheduler) {
  if (std::ranges::none_of(bodies, &FastBody::is_flying)) return;
  for (FastBody& fast : bodies) {
    fast.path = path_bounds({*state.proxies[fast.body].placed.shape, fast.from, fast.unhindered});
  }
  const auto others = std::ranges::partition(bodies, [&](const FastBody& fast) {
    return targets == Targets::kAllMoving || is_solid_kinematic(state, fast.body);
  });
  const std::span<FastBody> tree(bodies.begin(), others.begin());
  sort_into_tree(tree);
  const BulletSweep sweep(state, tree, targets);
  const auto for_flying = [&](FunctionRef<void(FastBody&)> work) {
    scheduler.for_ranges(bodies.size(), kBulletsPerItem,
                         [&](std::uint32_t first, std::uint32_t last, std::uint32_t /*worker*/) {
                           for (FastBody& fast : bodies.subspan(first, last - first)) {
                             if (fast.is_flying) work(fast);
                           }
                         });
  };
  int round = 0;
  do {
    const bool is_last = ++round == kMaxRounds;
    for_flying([&](FastBody& bullet) { sweep.find_impact(bullet); });
    for_flying([&](FastBody& bullet) { bullet.has_landed = sweep.land(bullet, is_last); });
  } while (settle(bodies));
}

}  // namespace skerry::internal::world

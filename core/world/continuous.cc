#include "core/world/continuous.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/tolerances.h"
#include "core/collision/cast/sweep.h"
#include "core/math/bounds.h"
#include "core/world/continuous_bullets.h"
#include "core/world/continuous_statics.h"
#include "core/world/scratch.h"

namespace skerry::internal::world {
namespace {

// Returns the fast kinematic bodies, and those that may meet any kinematic one.
std::span<FastBody> bring_forward_near_kinematics(const WorldState& state, const Space& space,
                                                  std::span<FastBody> bodies) {
  if (space.solid_kinematics.size() > kFewKinematics) return bodies;
  // It holds a body throughout the step, whichever way it turns.
  const auto reach = [&](const FastBody& fast) {
    const ShapeData& shape = *state.proxies[fast.body].placed.shape;
    const Vec3 start = to_world(fast.from, shape.mass.center);
    return inflate(merge(Bounds{start, start},
                         to_world(state.proxies[fast.body].placed.pose, shape.mass.center)),
                   shape.outer_radius + kContactMargin * state.dynamics.settings().length_unit);
  };
  std::array<Bounds, 2 * kFewKinematics> places;
  std::size_t count = 0;
  for (const std::uint32_t body : space.solid_kinematics)
    places[count++] = space.broad_phase.bounds(body);
  for (const FastBody& fast : bodies) {
    if (!is_solid_kinematic(state, fast.body)) continue;
    places[count++] = path_bounds({*state.proxies[fast.body].placed.shape, fast.from, fast.to});
  }
  const auto far = std::ranges::partition(bodies, [&](const FastBody& fast) {
    const Bounds own = reach(fast);
    return std::any_of(places.begin(), places.begin() + count,
                       [&](const Bounds& place) { return overlaps(place, own); });
  });
  return {bodies.begin(), far.begin()};
}

// All the bodies are of one world.
void sweep_within(const WorldState& state, const Space& space, std::span<FastBody> bodies,
                  Scheduler& scheduler) {
  // A kinematic body stops what a static one would, so every body is a bullet to it.
  if (!space.solid_kinematics.empty()) {
    const std::span<FastBody> near = bring_forward_near_kinematics(state, space, bodies);
    for (FastBody& fast : near) {
      fast.is_flying = !state.colliders[fast.body].bullet && can_be_stopped(state, fast.body);
    }
    sweep_bullets(state, near, Targets::kKinematics, scheduler);
  }
  for (FastBody& fast : bodies) {
    fast.is_flying = state.colliders[fast.body].bullet && can_be_stopped(state, fast.body);
  }
  sweep_bullets(state, bodies, Targets::kAllMoving, scheduler);
}

}  // namespace

void add_bullets_in_the_way(const WorldState& state, std::vector<FastBody>& bodies) {
  const std::size_t fast_count = bodies.size();
  for (std::size_t i = 0; i < fast_count; ++i) {
    const std::uint32_t bat = bodies[i].body;
    const Space& space = state.space_of(bat);
    if (space.solid_kinematics.empty() || !is_solid_kinematic(state, bat)) continue;
    const collision::Sweep sweep(*state.proxies[bat].placed.shape, bodies[i].from, bodies[i].to);
    const auto add = [&](std::uint32_t body) {
      if (state.colliders[body].bullet && can_be_stopped(state, body) &&
          is_blocked_by(state, body, bat)) {
        const Pose& pose = state.proxies[body].placed.pose;
        bodies.push_back(
            {.body = body, .from = pose, .to = pose, .is_slow = true, .unhindered = pose});
      }
      return 1.0f;
    };
    space.broad_phase.cast(sweep.moving_box(), sweep.travel(), add,
                           collision::BroadPhase::Among::kMoving);
  }
  if (bodies.size() == fast_count) return;
  // One that is fast itself, or in two paths, stays once.
  std::ranges::sort(bodies, {},
                    [](const FastBody& fast) { return std::pair(fast.body, fast.is_slow); });
  bodies.erase(std::ranges::unique(bodies, {}, &FastBody::body).begin(), bodies.end());
}

void sweep_against_statics(const WorldState& state, std::span<FastBody> bodies, Scratch& scratch,
                           FunctionRef<void()> meanwhile) {
  const auto runs = static_cast<std::uint32_t>((bodies.size() + kSweepsPerRun - 1) / kSweepsPerRun);
  const Scheduler::Stage stage{0, 1 + runs};
  scratch.solver.scheduler().run(
      {&stage, 1}, [&](std::uint32_t /*stage*/, std::uint32_t item, std::uint32_t worker) {
        if (item == 0) return meanwhile();
        const std::span<FastBody> rest = bodies.subspan((item - 1) * kSweepsPerRun);
        stop_at_statics(state, rest.first(std::min<std::size_t>(kSweepsPerRun, rest.size())),
                        *scratch.kernels, scratch.outputs[worker].static_impacts);
      });
}

void sweep_against_movers(const WorldState& state, std::span<FastBody> bodies, Scratch& scratch) {
  Scheduler& scheduler = scratch.solver.scheduler();
  if (state.member_spaces.empty()) return sweep_within(state, state.space, bodies, scheduler);
  std::ranges::sort(bodies, {}, &FastBody::body);
  for (auto first = bodies.begin(); first != bodies.end();) {
    const Space& space = state.space_of(first->body);
    const auto last = std::find_if(first, bodies.end(), [&](const FastBody& fast) {
      return &state.space_of(fast.body) != &space;
    });
    sweep_within(state, space, {std::exchange(first, last), last}, scheduler);
  }
}

}  // namespace skerry::internal::world

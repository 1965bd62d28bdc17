// World's calls that concern the whole of it.

#include <skerry/world.h>

#include <algorithm>
#include <functional>

#include "core/api/simulation.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/dynamics/advance.h"
#include "core/dynamics/step_constants.h"
#include "core/world/step.h"

namespace skerry {

using namespace internal;

namespace {

constexpr std::uint32_t kWorldsPerItem = 4;

Result<void> check_worlds(std::span<World* const> worlds) {
  Result<void> result;
  std::size_t checked = 0;
  for (; checked < worlds.size() && result.ok(); ++checked) {
    if (worlds[checked] == nullptr) {
      result = invalid(indexed("worlds", checked), "is null");
      break;
    }
    Simulation& simulation = WorldAccess::simulation(*worlds[checked]);
    if (std::exchange(simulation.in_batch, true)) {
      result = invalid(indexed("worlds", checked), "is in the list twice");
    } else if (!simulation.kernels->ok()) {
      result = simulation.kernels->error();
    }
  }
  for (World* world : worlds.first(checked)) WorldAccess::simulation(*world).in_batch = false;
  return result;
}

}  // namespace

World::World() : simulation_(std::make_unique<Simulation>()) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Settings World::settings() const { return simulation_->state.dynamics.settings; }

Result<void> World::set_settings(const Settings& settings) {
  const FloatMode float_mode;
  return change_settings(simulation_->state.dynamics, settings);
}

Result<void> World::set_gravity(Vec3 gravity) {
  Settings changed = settings();
  changed.gravity = gravity;
  return set_settings(changed);
}

Result<void> World::step(float time_step, Executor* executor) {
  const FloatMode float_mode;
  Simulation& simulation = *simulation_;
  SKERRY_TRY(check_time_step(time_step));
  SKERRY_TRY(*simulation.kernels);
  simulation.scratch.bind(executor);
  simulation.times =
      internal::step(simulation.state, simulation.kernels->value(), time_step, simulation.scratch);
  return {};
}

Result<void> step_worlds(std::span<World* const> worlds, float time_step, Executor* executor) {
  const FloatMode float_mode;
  SKERRY_TRY(check_time_step(time_step));
  SKERRY_TRY(check_worlds(worlds));
  if (worlds.empty()) return {};
  if (worlds.size() == 1) return worlds[0]->step(time_step, executor);

  // Each worker borrows one world's scratch memory for all that it steps, so that stays in cache.
  Scheduler& scheduler = WorldAccess::simulation(*worlds[0]).batch_scheduler;
  scheduler.bind(executor);
  const std::uint32_t grain =
      worlds.size() >= 16 * kWorldsPerItem * scheduler.size() ? kWorldsPerItem : 1;
  scheduler.for_ranges(
      worlds.size(), grain, [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
        Scratch& scratch = WorldAccess::simulation(*worlds[worker]).scratch;
        scratch.bind(nullptr);
        for (World* world : worlds.subspan(first, last - first)) {
          Simulation& simulation = WorldAccess::simulation(*world);
          simulation.times =
              step(simulation.state, simulation.kernels->value(), time_step, scratch);
        }
      });
  return {};
}

Events World::events() const {
  const WorldState& state = simulation_->state;
  Events events = events_of(state.dynamics);
  events.sensor_enters = state.sensor_enters;
  events.sensor_exits = state.sensor_exits;
  return events;
}

Statistics World::statistics() const { return statistics_of(simulation_->state.dynamics); }

std::span<const PhaseTime> World::phase_times() const { return simulation_->times.phases; }

std::uint64_t World::state_hash() const {
  const FloatMode float_mode;
  return internal::state_hash(simulation_->state.dynamics);
}

Snapshot World::snapshot() const {
  Snapshot taken;
  snapshot(taken);
  return taken;
}

void World::snapshot(Snapshot& into) const {
  SnapshotAccess::to_fill<WorldState>(into) = simulation_->state;
}

Result<void> World::restore(const Snapshot& snapshot) {
  const auto* state = SnapshotAccess::find<WorldState>(snapshot);
  if (state == nullptr) return invalid("snapshot", "holds no world");
  simulation_->state = *state;
  return {};
}

}  // namespace skerry

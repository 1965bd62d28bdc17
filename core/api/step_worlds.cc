// Steps many worlds side by side.

#include <skerry/world.h>

#include <utility>

#include "core/api/simulation.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"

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
        world::Scratch& scratch = WorldAccess::simulation(*worlds[worker]).scratch;
        scratch.bind(nullptr);
        for (World* world : worlds.subspan(first, last - first)) {
          Simulation& simulation = WorldAccess::simulation(*world);
          simulation.times =
              world::step(simulation.state, simulation.kernels->value(), time_step, scratch);
        }
      });
  return {};
}

}  // namespace skerry

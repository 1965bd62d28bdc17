// What sleepers cost, and what persistent islands and the optimizer gain.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

#include "bench/worlds.h"
#include "core/api/simulation.h"
#include "core/dynamics/optimizer.h"
#include "core/dynamics/sleep.h"
#include "core/testing/dynamics_access.h"

namespace skerry::bench {
namespace {

using namespace internal;
using namespace internal::dynamics;

constexpr int kCubesInSmallPyramid = 10;

void add_sleepers(World& world, std::int64_t count) {
  add_floor(world);
  add_pyramids(
      world,
      {.count = static_cast<int>(count / kCubesInSmallPyramid), .base = 4, .asleep = true, .z = 0});
}

void awake_beside_sleepers(benchmark::State& state) {
  World world;
  add_sleepers(world, state.range(0));
  add_pyramids(world, {.count = 1000 / kCubesInSmallPyramid, .base = 4, .z = -30});
  take_steps(world, 60);
  time_steps(state, world);
}
BENCHMARK(awake_beside_sleepers)
    ->Arg(0)
    ->Arg(1'000'000)
    ->Iterations(3000)
    ->Unit(benchmark::kMicrosecond);

void all_asleep(benchmark::State& state) {
  World world;
  add_sleepers(world, state.range(0));
  take_steps(world, 2);
  time_steps(state, world);
}
BENCHMARK(all_asleep)
    ->Arg(1000)
    ->Arg(1'000'000)
    ->Iterations(100'000)
    ->Unit(benchmark::kMicrosecond);

// What an engine without persistent islands does on each step.
class Rebuilder {
 public:
  // Finds one body of each island, by a flood fill.
  void find_islands(const State& dynamics) {
    seen_.assign(dynamics.bodies.extent(), 0);
    roots_.clear();
    for (const std::uint32_t root : dynamics.moving) {
      if (seen_[root] != 0) continue;
      roots_.push_back(root);
      seen_[root] = 1;
      for (open_.assign(1, root); !open_.empty();) {
        const std::uint32_t body = open_.back();
        open_.pop_back();
        for (const Adjacency::Link link : dynamics.graph.edges().links(body)) {
          if (seen_[link.other] != 0 || !dynamics.is_dynamic(link.other)) continue;
          seen_[link.other] = 1;
          open_.push_back(link.other);
        }
      }
    }
    benchmark::DoNotOptimize(roots_.data());
  }

  // Packs them into new lanes.
  void fill_lanes(State& dynamics) {
    dynamics.optimizer.open_groups.fill(kNone);
    for (const std::uint32_t root : roots_) {
      move_island(dynamics, dynamics.graph.island_of(root), open_group(dynamics, Pace::kPlain));
    }
  }

 private:
  std::vector<std::uint8_t> seen_;
  std::vector<std::uint32_t> roots_;
  std::vector<std::uint32_t> open_;
};

enum class Rebuild : std::uint8_t { kNothing, kIslands, kIslandsAndLanes };

// The argument counts pyramids of 55 cubes. Every variant gives the same bits, so the same drift.
void small_islands(benchmark::State& state, bool optimizer, Rebuild rebuild) {
  World world;
  world.set_settings({.optimize_islands = optimizer}).value();
  add_floor(world);
  const std::vector<BodyId> bodies =
      add_pyramids(world, {.count = static_cast<int>(state.range(0))});
  const std::vector<Pose> start = poses_of(world, bodies);
  take_steps(world, 20);
  State& dynamics = DynamicsAccess::state(WorldAccess::simulation(world).state.dynamics);
  Rebuilder rebuilder;
  while (state.KeepRunning()) {
    if (rebuild != Rebuild::kNothing) rebuilder.find_islands(dynamics);
    if (rebuild == Rebuild::kIslandsAndLanes) rebuilder.fill_lanes(dynamics);
    world.step(kTimeStep).value();
  }
  state.counters["drift_mm"] = 1000 * worst_drift(world, bodies, start);
}

void sizes(benchmark::Benchmark* runs) {
  runs->Arg(196)->Arg(1960)->Iterations(40)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(small_islands, persistent, true, Rebuild::kNothing)->Apply(sizes);
BENCHMARK_CAPTURE(small_islands, no_optimizer, false, Rebuild::kNothing)->Apply(sizes);
BENCHMARK_CAPTURE(small_islands, flood_fill, true, Rebuild::kIslands)->Apply(sizes);
BENCHMARK_CAPTURE(small_islands, flood_fill_no_optimizer, false, Rebuild::kIslands)->Apply(sizes);
BENCHMARK_CAPTURE(small_islands, flood_fill_new_lanes, true, Rebuild::kIslandsAndLanes)
    ->Apply(sizes);

}  // namespace
}  // namespace skerry::bench

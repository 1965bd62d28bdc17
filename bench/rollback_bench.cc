// Snapshots beside the step that they save, and many small worlds beside one big one.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

#include "bench/worlds.h"

namespace skerry::bench {
namespace {

enum class Scene : std::uint8_t { kStacks, kPile };

World thousand_awake_bodies(Scene scene) {
  World world;
  world.set_settings({.sleep_when = {.linear = -1}}).value();
  add_floor(world);
  if (scene == Scene::kPile) {
    add_churning_pile(world, 1000);
  } else {
    add_pyramids(world, {.count = 100, .base = 4});
  }
  take_steps(world, 90);
  return world;
}

void step(benchmark::State& state, Scene scene) {
  World world = thousand_awake_bodies(scene);
  time_steps(state, world);
}

void snapshot(benchmark::State& state, Scene scene) {
  const World world = thousand_awake_bodies(scene);
  Snapshot taken = world.snapshot();
  while (state.KeepRunning()) world.snapshot(taken);
}

void restore(benchmark::State& state, Scene scene) {
  World world = thousand_awake_bodies(scene);
  const Snapshot taken = world.snapshot();
  while (state.KeepRunning()) world.restore(taken).value();
}

void briefly(benchmark::Benchmark* runs) { runs->Iterations(300)->Unit(benchmark::kMicrosecond); }
BENCHMARK_CAPTURE(step, stacks, Scene::kStacks)->Apply(briefly);
BENCHMARK_CAPTURE(snapshot, stacks, Scene::kStacks)->Apply(briefly);
BENCHMARK_CAPTURE(restore, stacks, Scene::kStacks)->Apply(briefly);
BENCHMARK_CAPTURE(step, pile, Scene::kPile)->Apply(briefly);
BENCHMARK_CAPTURE(snapshot, pile, Scene::kPile)->Apply(briefly);
BENCHMARK_CAPTURE(restore, pile, Scene::kPile)->Apply(briefly);

// The same 81,920 cubes, in pyramids of ten, shared out between this many worlds.
void worlds(benchmark::State& state) {
  constexpr int kPyramids = 2 * 4096;
  std::vector<World> all(state.range(0));
  std::vector<World*> batch;
  for (World& world : all) {
    add_floor(world);
    add_pyramids(world, {.count = kPyramids / static_cast<int>(all.size()), .base = 4});
    batch.push_back(&world);
  }
  for (int i = 0; i < 20; ++i) step_worlds(batch, kTimeStep).value();
  while (state.KeepRunning()) step_worlds(batch, kTimeStep).value();
}
BENCHMARK(worlds)->Arg(1)->Arg(4096)->Iterations(40)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace skerry::bench

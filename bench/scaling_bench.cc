// How time and memory grow with the number of bodies.
#include <benchmark/benchmark.h>
#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <vector>

#include "bench/worlds.h"

namespace skerry::bench {
namespace {

struct Memory {
  double reserved = 0;  // With the spare capacity of arrays, which is never touched.
  double resident = 0;
};

Memory memory_now() {
  malloc_trim(0);
  double pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  const auto page_bytes = static_cast<double>(sysconf(_SC_PAGESIZE));
  return {pages * page_bytes, resident_pages * page_bytes};
}

// The argument counts pyramids of 55 cubes.
void many_islands(benchmark::State& state) {
  const Memory before = memory_now();
  World world;
  add_floor(world);
  {  // The benchmark's own lists are not the world's memory.
    const std::vector<BodyId> bodies =
        add_pyramids(world, {.count = static_cast<int>(state.range(0))});
    const std::vector<Pose> start = poses_of(world, bodies);
    take_steps(world, 20);
    time_steps(state, world);
    state.counters["drift_mm"] = 1000 * worst_drift(world, bodies, start);
  }
  const Memory after = memory_now();
  const double count = world.statistics().awake_bodies;
  state.counters["reserved_per_body"] = (after.reserved - before.reserved) / count;
  state.counters["resident_per_body"] = (after.resident - before.resident) / count;
}
BENCHMARK(many_islands)->Arg(196)->Arg(1960)->Iterations(80)->Unit(benchmark::kMillisecond);
BENCHMARK(many_islands)->Arg(18'200)->Iterations(10)->Unit(benchmark::kMillisecond);

void churning_pile(benchmark::State& state) {
  World world;
  add_floor(world);
  add_churning_pile(world, static_cast<int>(state.range(0)));
  take_steps(world, 100);
  time_steps(state, world);
  double height = 0;
  for (const BodyId body : world.events().moved) height += world.body(body).value().position.y;
  state.counters["mean_height"] = height / static_cast<double>(world.events().moved.size());
}
BENCHMARK(churning_pile)->Arg(6000)->Arg(60'000)->Iterations(60)->Unit(benchmark::kMillisecond);

template <class Work>
double microseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

// Beside as many cubes that stay awake. Each counter is in microseconds for each one that is added.
void add_and_remove(benchmark::State& state) {
  const auto count = static_cast<int>(state.range(0));
  World world;
  add_floor(world);
  add_pyramids(world, {.count = count / 10, .base = 4, .z = -1000});
  take_steps(world, 20);
  std::vector<BodyId> bodies;
  const auto measure = [&](const char* name, const auto& work) {
    state.counters[name] = microseconds_of(work) / count;
  };
  const auto step = [&] { world.step(kTimeStep).value(); };
  while (state.KeepRunning()) {
    measure("0_step_before", step);
    measure("1_add", [&] { bodies = add_pyramids(world, {.count = count / 10, .base = 4}); });
    measure("2_first_step", step);
    measure("3_next_step", step);
    measure("4_remove", [&] {
      for (const BodyId body : bodies) world.remove_body(body).value();
    });
    measure("5_step_after", step);
  }
}
BENCHMARK(add_and_remove)->Arg(10'000)->Arg(100'000)->Iterations(1)->Unit(benchmark::kMillisecond);

// A dynamic tray under a layer of cubes, which rest on it or are fixed above it.
void hub(benchmark::State& state, bool joints) {
  const auto count = static_cast<int>(state.range(0));
  const int side = static_cast<int>(std::ceil(std::sqrt(count)));
  World world;
  world.set_settings({.sleep_when = {.linear = -1}}).value();
  add_floor(world);
  const float half = 0.5f * side;
  const BodyId tray =
      world.add_body({.shape = Shape::box({half, 1, half}).value(), .position = {0, 1, 0}}).value();
  const Shape cube = Shape::box({0.25f, 0.25f, 0.25f}).value();
  std::vector<BodyId> bodies;
  for (int i = 0; i < count; ++i) {
    const int row = i / side;
    const Vec3 position{i % side - half + 0.5f, joints ? 3 : 2.25f, row - half + 0.5f};
    bodies.push_back(world.add_body({.shape = cube, .position = position}).value());
    if (joints) world.add_joint({.a = tray, .b = bodies.back(), .anchor = position}).value();
  }
  const std::vector<Pose> start = poses_of(world, bodies);
  take_steps(world, 30);
  time_steps(state, world);
  state.counters["drift_mm"] = 1000 * worst_drift(world, bodies, start);
}
BENCHMARK_CAPTURE(hub, contacts, false)
    ->Arg(100)
    ->Arg(1000)
    ->Iterations(200)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(hub, joints, true)
    ->Arg(100)
    ->Arg(1000)
    ->Iterations(200)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace skerry::bench

// Skerry's solver against Bullet's, on contacts that Bullet finds: five seconds of a pyramid that
// may not sleep. The time is of a whole step. `solve_ms` leaves out collision detection, and so
// takes in all the handing over. `error_mm` is the farthest that a cube ends from where it began.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "examples/bullet_collision/simulation.h"

namespace example {
namespace {

constexpr int kSteps = 300;

double worst_drift(const Scene& scene, const Simulation& simulation) {
  float worst = 0;
  for (std::size_t i = 0; i < scene.pieces.size(); ++i) {
    const skerry::Vec3 from = scene.pieces[i].position;
    const skerry::Vec3 to = simulation.position(i);
    worst = std::max(worst, std::hypot(to.x - from.x, to.y - from.y, to.z - from.z));
  }
  return worst;
}

void stand(benchmark::State& state, decltype(solved_by_skerry)* make) {
  Scene scene = pyramid(static_cast<int>(state.range(0)));
  scene.sleep = false;
  const auto simulation = make(scene, static_cast<int>(state.range(1)));
  const auto start = std::chrono::steady_clock::now();
  while (state.KeepRunning()) simulation->step();
  const std::chrono::duration<double> total = std::chrono::steady_clock::now() - start;
  state.counters["solve_ms"] = 1e3 * (total.count() - simulation->collision_seconds()) / kSteps;
  state.counters["error_mm"] = 1e3 * worst_drift(scene, *simulation);
}

BENCHMARK_CAPTURE(stand, skerry, solved_by_skerry)
    ->ArgNames({"base", "substeps"})
    ->ArgsProduct({{10, 30}, {4, 8}})
    ->Iterations(kSteps)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(stand, bullet, solved_by_bullet)
    ->ArgNames({"base", "iterations"})
    ->ArgsProduct({{10, 30}, {10, 50}})
    ->Iterations(kSteps)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace example

// A thousand characters, and a thousand cars, on a level mesh.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cmath>
#include <vector>

#include "core/testing/cars.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

constexpr int kCount = 1000;
constexpr float kTimeStep = 1.0f / 60;

// Hills of 131,072 triangles.
World hills(float cell) {
  World world;
  const auto height = [](float x, float z) { return 2 * std::sin(0.1f * x) * std::cos(0.13f * z); };
  world.add_body({.shape = merged_mesh({{terrain(256, cell, height)}}), .type = BodyType::kStatic})
      .value();
  return world;
}

Vec3 grid_place(int i, float spacing) {
  const int row = i / 32;
  return {spacing * static_cast<float>(i % 32 - 16), 2.1f, spacing * static_cast<float>(row - 16)};
}

// Each walks a circle at 4 m/s, among 500 blocks, of which half can be climbed. Only the moves are
// timed.
void characters(benchmark::State& state) {
  World world = hills(1);
  RandomSource random;
  for (int i = 0; i < 500; ++i) {
    const Vec3 top =
        world.cast_ray({{random.within(80), 9, random.within(80)}, -20 * kY}).value().point;
    world
        .add_body({.shape = merged_mesh({{box(1, i % 2 == 0 ? 0.2f : 1, 1)}}),
                   .type = BodyType::kStatic,
                   .position = top})
        .value();
  }
  std::vector<CharacterMove> moves(kCount);
  for (int i = 0; i < kCount; ++i)
    moves[i].character = world.add_character({.position = grid_place(i, 5) + 2 * kY}).value();
  float angle = 0;
  const auto play = [&] {
    angle += kTimeStep;
    for (int i = 0; i < kCount; ++i)
      moves[i].velocity = rotate(turn_about(kY, angle + static_cast<float>(i)), 4 * kX);
    world.step(kTimeStep).value();
    const auto start = std::chrono::steady_clock::now();
    world.move_characters(moves, kTimeStep).value();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  for (int i = 0; i < 120; ++i) play();
  while (state.KeepRunning()) state.SetIterationTime(play());
}
BENCHMARK(characters)->Iterations(300)->UseManualTime()->Unit(benchmark::kMillisecond);

// Each drives in a circle. The whole step is timed.
void cars(benchmark::State& state) {
  World world = hills(2);
  for (int i = 0; i < kCount; ++i)
    drive(world, add_car(world, grid_place(i, 14)), {.steer = 0.5f, .drive_torque = 120});
  for (int i = 0; i < 120; ++i) world.step(kTimeStep).value();
  while (state.KeepRunning()) world.step(kTimeStep).value();
}
BENCHMARK(cars)->Iterations(300)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace skerry::internal

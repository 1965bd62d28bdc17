#include "bench/worlds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace skerry::bench {
namespace {

int side_of_square(int count) { return static_cast<int>(std::ceil(std::sqrt(count))); }

void add_block(World& world, Vec3 half_extents, Vec3 position) {
  const Shape shape = Shape::box(half_extents).value();
  world.add_body({.shape = shape, .type = BodyType::kStatic, .position = position}).value();
}

}  // namespace

void add_floor(World& world) { add_block(world, {1e4f, 1, 1e4f}, {0, -1, 0}); }

std::vector<BodyId> add_pyramids(World& world, const Pyramids& pyramids) {
  const Shape cube = Shape::box({0.5f, 0.5f, 0.5f}).value();
  const int side = side_of_square(pyramids.count);
  std::vector<BodyId> bodies;
  for (int n = 0; n < pyramids.count; ++n) {
    const int rank = n / side;
    const float x = (pyramids.base + 2) * (n % side - 0.5f * side);
    for (int row = 0; row < pyramids.base; ++row) {
      for (int i = 0; i < pyramids.base - row; ++i) {
        const Vec3 position{x + i + 0.5f * row, row + 0.5f, pyramids.z + 3 * rank};
        bodies.push_back(world
                             .add_body({.shape = cube,
                                        .position = position,
                                        .can_sleep = pyramids.asleep,
                                        .asleep = pyramids.asleep})
                             .value());
      }
    }
  }
  return bodies;
}

void add_churning_pile(World& world, int bodies) {
  constexpr int kPerPaddle = 6000;
  constexpr int kPerSide = 20;
  constexpr float kHalfBay = 10;
  const int bays = std::max(bodies / kPerPaddle, 1);
  const float half_length = kHalfBay * bays;
  for (const float side : {-1.0f, 1.0f}) {
    add_block(world, {1, 15, kHalfBay + 2}, {side * (half_length + 1), 15, 0});
    add_block(world, {half_length + 2, 15, 1}, {0, 15, side * (kHalfBay + 1)});
  }
  const std::array grains{Shape::box({0.3f, 0.25f, 0.2f}).value(), Shape::sphere(0.3f).value(),
                          Shape::capsule(0.2f, 0.2f).value()};
  std::mt19937 random(2);
  std::normal_distribution<float> normal;
  for (int bay = 0; bay < bays; ++bay) {
    const float x = kHalfBay * (2 * bay + 1) - half_length;
    world
        .add_body({.shape = Shape::box({8, 1, 0.3f}).value(),
                   .type = BodyType::kKinematic,
                   .position = {x, 1.05f, 0},
                   .angular_velocity = {0, 0.6f, 0}})
        .value();
    for (int i = 0; i < bodies / bays; ++i) {
      const int layer = i / (kPerSide * kPerSide);
      const int row = i / kPerSide % kPerSide;
      world
          .add_body({.shape = grains[random() % grains.size()],
                     .position = {x + 0.95f * (i % kPerSide - 9.5f), 2.7f + 0.95f * layer,
                                  0.95f * (row - 9.5f)},
                     .rotation = {normal(random), normal(random), normal(random), normal(random)}})
          .value();
    }
  }
}

void take_steps(World& world, int steps, Executor* executor) {
  for (int i = 0; i < steps; ++i) world.step(kTimeStep, executor).value();
}

void time_steps(benchmark::State& state, World& world, Executor* executor) {
  while (state.KeepRunning()) world.step(kTimeStep, executor).value();
  const Statistics statistics = world.statistics();
  state.counters["awake"] = statistics.awake_bodies;
  if (statistics.awake_bodies == 0) return;
  state.counters["per_body"] = {
      static_cast<double>(statistics.awake_bodies),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

std::vector<Pose> poses_of(const World& world, const std::vector<BodyId>& bodies) {
  std::vector<Pose> poses(bodies.size());
  world.poses(bodies, poses).value();
  return poses;
}

float worst_drift(const World& world, const std::vector<BodyId>& bodies,
                  const std::vector<Pose>& was) {
  const std::vector<Pose> now = poses_of(world, bodies);
  float worst = 0;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const Vec3 a = now[i].position;
    const Vec3 b = was[i].position;
    worst = std::max(worst, std::hypot(a.x - b.x, a.y - b.y, a.z - b.z));
  }
  return worst;
}

}  // namespace skerry::bench

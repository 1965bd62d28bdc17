// Height fields: building, editing, and collision and queries beside the mesh of the same
// triangles.
#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "bench/worlds.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"

namespace skerry::bench {
namespace {

using namespace internal;

enum class Form : std::uint8_t { kField, kMesh };

// Gentle hills, with bumps of 3 cm.
float height_at(float x, float z) {
  return 0.5f * std::sin(0.1f * x) * std::cos(0.13f * z) + 0.03f * std::sin(7 * x * z);
}

// The argument counts the cells along a side. Each is half a metre.
struct Ground {
  Ground(const benchmark::State& state, Form form)
      : half(0.24f * static_cast<float>(state.range(0))) {
    const Shape field = terrain(state.range(0), 0.5f, height_at);
    body = world
               .add_body({.shape = form == Form::kMesh ? as_mesh(field) : field,
                          .type = BodyType::kStatic})
               .value();
  }
  Vec3 any_place(float above) {
    const float x = random.within(half);
    const float z = random.within(half);
    return {x, height_at(x, z) + above, z};
  }

  World world;
  BodyId body;
  RandomSource random;
  float half;
};

void build_field(benchmark::State& state) {
  const auto count = static_cast<std::uint32_t>(state.range(0));
  RandomSource random;
  std::vector<float> heights(std::size_t{count} * count);
  for (float& height : heights) height = random.within(1);
  for (auto _ : state)
    benchmark::DoNotOptimize(Shape::height_field(heights, count, count, 1).value());
}
BENCHMARK(build_field)->Arg(1025)->Arg(8193)->Iterations(3)->Unit(benchmark::kMillisecond);

// 16 by 16 points sink, ever deeper, in a field that holds sleepers on a grid of 2 m. Each time
// includes a step.
void crater(benchmark::State& state) {
  const auto cells = static_cast<std::uint32_t>(state.range(0));
  World world;
  Shape field = sheet(cells, 0.5f);
  const BodyId ground = world.add_body({.shape = field, .type = BodyType::kStatic}).value();
  const Shape cube = box(splat(0.25f));
  const int reach = static_cast<int>(cells / 8) - 1;
  for (int x = -reach; x <= reach; ++x) {
    for (int z = -reach; z <= reach; ++z) {
      world
          .add_body({.shape = cube,
                     .position = {2 * static_cast<float>(x), 0.25f, 2 * static_cast<float>(z)},
                     .asleep = true})
          .value();
    }
  }
  take_steps(world, 2);
  std::vector<float> heights(16 * 16);
  for (auto _ : state) {
    for (float& height : heights) height -= 0.001f;
    field = field.with_heights({cells / 2, cells / 2, 16, 16}, heights).value();
    world.set_shape(ground, field).value();
    take_steps(world, 1);
  }
  state.counters = {{"bodies", world.statistics().bodies},
                    {"awake", world.statistics().awake_bodies}};
}
BENCHMARK(crater)->Arg(128)->Arg(1024)->Iterations(300)->Unit(benchmark::kMicrosecond);

// 1,000 boxes, balls, capsules and cylinders are thrown along the ground.
void debris(benchmark::State& state, Form form) {
  Ground ground(state, form);
  const std::array shapes{box(0.3f, 0.2f, 0.4f), ball(0.3f), Shape::capsule(0.2f, 0.3f).value(),
                          Shape::cylinder(0.3f, 0.2f).value()};
  for (int i = 0; i < 1000; ++i) {
    const Vec3 place = ground.any_place(0.7f);
    ground.world
        .add_body({.shape = shapes[i % 4],
                   .position = place,
                   .rotation = ground.random.rotation(),
                   .linear_velocity = (-4 / ground.half) * Vec3{place.x, 0, place.z},
                   .can_sleep = false})
        .value();
  }
  take_steps(ground.world, 20);
  time_steps(state, ground.world);
}

void downward_ray(benchmark::State& state, Form form) {
  Ground ground(state, form);
  for (auto _ : state) {
    benchmark::DoNotOptimize(ground.world.cast_ray(
        {scale(ground.random.vector(), {ground.half, 0, ground.half}) + kY, -3 * kY}));
  }
}

void glancing_ray(benchmark::State& state, Form form) {
  Ground ground(state, form);
  for (auto _ : state) {
    const Vec3 origin = scale(ground.random.vector(), {ground.half, 0, ground.half}) + kY;
    benchmark::DoNotOptimize(
        ground.world.cast_ray({origin, scale(ground.random.vector(), {40, 0, 40}) - 2 * kY}));
  }
}

void shape_cast(benchmark::State& state, Form form) {
  Ground ground(state, form);
  const Shape capsule = Shape::capsule(0.3f, 0.5f).value();
  for (auto _ : state)
    benchmark::DoNotOptimize(
        ground.world.cast_shape({capsule, {ground.any_place(1.2f)}, {1, -1, 0.5f}}));
}

void overlap(benchmark::State& state, Form form) {
  Ground ground(state, form);
  const Shape probe = ball();
  std::vector<BodyId> found;
  for (auto _ : state) ground.world.overlap(probe, {ground.any_place(0.5f)}, found).value();
}

void closest_point(benchmark::State& state, Form form) {
  Ground ground(state, form);
  for (auto _ : state) benchmark::DoNotOptimize(ground.world.closest_point(ground.any_place(1), 5));
}

#define SKERRY_ON_BOTH(name, iterations)                                                     \
  BENCHMARK_CAPTURE(name, field, Form::kField)->Arg(128)->Arg(1024)->Iterations(iterations); \
  BENCHMARK_CAPTURE(name, mesh, Form::kMesh)->Arg(128)->Arg(1024)->Iterations(iterations)
SKERRY_ON_BOTH(debris, 200);
SKERRY_ON_BOTH(downward_ray, 300'000);
SKERRY_ON_BOTH(glancing_ray, 200'000);
SKERRY_ON_BOTH(shape_cast, 30'000);
SKERRY_ON_BOTH(overlap, 100'000);
SKERRY_ON_BOTH(closest_point, 30'000);

}  // namespace
}  // namespace skerry::bench

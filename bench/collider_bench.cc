// The time for NarrowPhase::collide on bodies that rest on meshes and compounds.
#include <benchmark/benchmark.h>

#include <cmath>
#include <vector>

#include "core/base/tolerances.h"
#include "core/collision/narrowphase/collide.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal {
namespace {

using namespace collision;

constexpr CollideSettings kSettings{kContactMargin, kSlop};

struct Resting {
  Pose pose;
  PairCache cache;
};

// Lowers bodies onto the ground, at random places and headings, until they touch.
void collide_resting(benchmark::State& state, const Shape& ground, const Shape& body, Quat turn,
                     float spread, int count) {
  RandomSource random;
  const PlacedShape a{&ShapeAccess::data(ground), {}};
  const ShapeData* const b = &ShapeAccess::data(body);
  std::vector<Resting> bodies(count);
  for (Resting& resting : bodies) {
    resting.pose = {{random.within(spread), 3, random.within(spread)},
                    turn_about(kY, random.within(kPi)) * turn};
    Gap gap;
    while (!NarrowPhase::overlap(a, {b, resting.pose}, resting.cache, gap)) {
      resting.pose.position.y -= gap.distance + 0.001f;
    }
  }
  NarrowPhase collider;
  std::vector<Manifold> manifolds;
  std::size_t next = 0;
  double manifold_count = 0;
  for ([[maybe_unused]] auto iteration : state) {
    Resting& resting = bodies[next];
    next = next + 1 == bodies.size() ? 0 : next + 1;
    collider.collide(a, {b, resting.pose}, kSettings, {}, resting.cache, manifolds);
    manifold_count += static_cast<double>(manifolds.size());
  }
  state.counters["manifolds"] = {manifold_count, benchmark::Counter::kAvgIterations};
}

Shape hills() {
  return terrain(120, 0.5f,
                 [](float x, float z) { return 0.5f * std::sin(0.8f * x) * std::cos(0.6f * z); });
}

// Ten by ten by ten flush cubes, two metres on a side.
Shape block() {
  const Shape cube = Shape::box({0.1f, 0.1f, 0.1f}).value();
  std::vector<ChildShape> children(1000);
  for (int i = 0; i < 1000; ++i) {
    const int x = i % 10;
    const int y = i / 10 % 10;
    const int z = i / 100;
    children[i] = {cube, 0.2f * Vec3{x - 4.5f, y - 4.5f, z - 4.5f}};
  }
  return Shape::compound(children).value();
}

BENCHMARK_CAPTURE(collide_resting, sphere_on_hills, hills(), Shape::sphere(0.11f).value(), {}, 25,
                  3000);
BENCHMARK_CAPTURE(collide_resting, capsule_on_hills, hills(), Shape::capsule(0.07f, 0.14f).value(),
                  turn_about({0, 0, 1}, kPi / 2), 25, 3000);
BENCHMARK_CAPTURE(collide_resting, cube_on_hills, hills(), box(splat(0.25f)), {}, 25, 500);
BENCHMARK_CAPTURE(collide_resting, cube_on_fine_mesh, sheet(100, 0.04f), box(splat(0.5f)), {}, 1,
                  4);
BENCHMARK_CAPTURE(collide_resting, cube_on_block, block(), box(splat(0.25f)), {}, 0.5f, 50);
BENCHMARK_CAPTURE(collide_resting, block_on_floor, Shape::box({100, 1, 100}).value(), block(), {},
                  25, 10);
BENCHMARK_CAPTURE(collide_resting, block_on_hills, hills(), block(), {}, 25, 10);

}  // namespace
}  // namespace skerry::internal

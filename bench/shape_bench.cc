// How long shapes take to build, and to bound and search once built.
#include <benchmark/benchmark.h>
#include <skerry/shape.h>

#include <utility>
#include <vector>

#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/sample_shapes.h"

namespace skerry::internal {
namespace {

using namespace collision;

constexpr std::uint32_t kMillionTriangles = 709;  // Vertices along each side of a square.

void time_hull(benchmark::State& state, const std::vector<Vec3>& points) {
  for (auto _ : state) benchmark::DoNotOptimize(Shape::hull(points).value());
}

void hull_of_sphere(benchmark::State& state) {
  time_hull(state, RandomSource().on_sphere(state.range(0)));
}
BENCHMARK(hull_of_sphere)->Arg(24)->Arg(1000)->Arg(1000000)->Unit(benchmark::kMillisecond);

void hull_of_filled_cube(benchmark::State& state) {
  RandomSource random;
  std::vector<Vec3> points(1000000);
  for (Vec3& point : points) point = random.vector();
  time_hull(state, points);
}
BENCHMARK(hull_of_filled_cube)->Unit(benchmark::kMillisecond);

void time_mesh(benchmark::State& state, const ShapeGeometry& geometry) {
  for (auto _ : state) {
    benchmark::DoNotOptimize(Shape::mesh(geometry.vertices, geometry.triangles).value());
  }
}

void mesh_indexed(benchmark::State& state) {
  time_mesh(state, rough_ground(kMillionTriangles).geometry());
}
BENCHMARK(mesh_indexed)->Unit(benchmark::kMillisecond);

void mesh_unwelded_and_shuffled(benchmark::State& state) {
  ShapeGeometry ground = rough_ground(kMillionTriangles).geometry();
  RandomSource random;
  for (std::size_t i = 1; i < ground.triangles.size(); ++i) {
    const auto other = static_cast<std::size_t>(std::abs(random.within(1)) * i);
    std::swap(ground.triangles[i], ground.triangles[other]);
  }
  time_mesh(state, unwelded(ground));
}
BENCHMARK(mesh_unwelded_and_shuffled)->Unit(benchmark::kMillisecond);

// No two vertices are equal, so every edge is a seam.
void mesh_cracked(benchmark::State& state) {
  ShapeGeometry soup = unwelded(rough_ground(kMillionTriangles).geometry());
  RandomSource random;
  for (Vec3& vertex : soup.vertices) vertex += 2e-5f * random.vector();
  time_mesh(state, soup);
}
BENCHMARK(mesh_cracked)->Unit(benchmark::kMillisecond);

void mesh_overlap(benchmark::State& state) {
  const Shape ground = as_mesh(rough_ground(kMillionTriangles));
  const Bvh& bvh = ShapeAccess::data(ground).mesh->bvh;
  RandomSource random;
  for (auto _ : state) {
    const Vec3 at = scale(random.vector(), {350, 1, 350});
    visit_overlaps(bvh, inflate({at, at}, 0.5f),
                   [](std::uint32_t triangle) { benchmark::DoNotOptimize(triangle); });
  }
}
BENCHMARK(mesh_overlap);

void compound_of_a_thousand(benchmark::State& state) {
  RandomSource random;
  const Shape rock = Shape::hull(random.on_sphere(24)).value();
  std::vector<ChildShape> children(1000);
  for (ChildShape& child : children) child = {rock, 10 * random.vector(), random.rotation()};
  for (auto _ : state) benchmark::DoNotOptimize(Shape::compound(children).value());
}
BENCHMARK(compound_of_a_thousand)->Unit(benchmark::kMillisecond);

void world_bounds_of_rock(benchmark::State& state) {
  RandomSource random;
  const Shape rock = Shape::hull(random.on_sphere(24)).value();
  const PlacedShape placed{&ShapeAccess::data(rock), {random.vector(), random.rotation()}};
  for (auto _ : state) benchmark::DoNotOptimize(world_bounds(placed));
}
BENCHMARK(world_bounds_of_rock);

}  // namespace
}  // namespace skerry::internal

// The time to collide one convex pair, with a warm cache. Thousands of different pairs each move by
// about the slop between calls, so neither the caches nor the branch predictor see the same twice.
#include <benchmark/benchmark.h>
#include <skerry/shape.h>

#include <array>
#include <vector>

#include "core/base/tolerances.h"
#include "core/collision/convex/collide_convex.h"
#include "core/collision/convex/collide_triangle.h"
#include "core/collision/distance/distance.h"
#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

using namespace collision;

constexpr int kPairs = 8192;
constexpr std::array kFrameOrder{0, 1, 2, 3, 2, 1};
constexpr CollideSettings kSettings{kContactMargin, kSlop};

Quat random_tilt(RandomSource& random, float angle) {
  const Vec3 v = (angle / 2) * random.direction();
  return normalized(Quat{v.x, v.y, v.z, 1});
}

Shape sample_shape(RandomSource& random, ShapeType type) {
  if (type == ShapeType::kSphere) return Shape::sphere(0.3f).value();
  if (type == ShapeType::kCapsule) return Shape::capsule(0.2f, 0.2f).value();
  if (type == ShapeType::kBox) return Shape::box({0.3f, 0.25f, 0.2f}).value();
  if (type == ShapeType::kCylinder) return Shape::cylinder(0.3f, 0.2f).value();
  std::array<Vec3, 24> points;
  for (Vec3& point : points) point = 0.7f * random.direction();
  return Shape::hull(points).value();
}

struct MovingPair {
  PlacedShape a;
  const ShapeData* b;
  std::array<Pose, 4> poses;
  PairCache cache;
};

enum class Placing : std::uint8_t { kTouching, kApart, kStacked };

Pose place(RandomSource& random, const Convex& a, const Convex& b, Placing placing) {
  const bool stacked = placing == Placing::kStacked;
  Pose pose{stacked ? Vec3{0, 1, 0} + 0.1f * random.direction() : 2 * random.direction(),
            stacked ? random_tilt(random, 0.005f) : random.rotation()};
  DistanceCache cache;
  const Separation apart = distance(a, b, pose, cache);
  const float gap = placing == Placing::kApart ? 0.1f : 2 * kSlop * random.direction().x;
  pose.position -= (apart.distance - gap) * apart.normal;
  return pose;
}

MovingPair moving_pair(RandomSource& random, const Shape& a, const Shape& b, Placing placing) {
  MovingPair pair{{&ShapeAccess::data(a), {{}, random.rotation()}}, &ShapeAccess::data(b)};
  Pose pose =
      to_world(pair.a.pose, place(random, convex_of(*pair.a.shape), convex_of(*pair.b), placing));
  for (Pose& frame : pair.poses) {
    frame = pose;
    pose = {pose.position + 0.6f * kSlop * random.direction(),
            random_tilt(random, kSlop) * pose.rotation};
  }
  return pair;
}

void report_time_per_pair(benchmark::State& state, double points) {
  state.counters["per_pair"] = benchmark::Counter(
      kPairs, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
  state.counters["points"] =
      benchmark::Counter(points / kPairs, benchmark::Counter::kAvgIterations);
}

void convex(benchmark::State& state, ShapeType first, ShapeType second, Placing placing) {
  RandomSource random;
  std::vector<Shape> shapes;
  shapes.reserve(16);
  for (int i = 0; i < 16; ++i) shapes.push_back(sample_shape(random, i < 8 ? first : second));
  std::vector<MovingPair> pairs;
  pairs.reserve(kPairs);
  for (int i = 0; i < kPairs; ++i) {
    pairs.push_back(moving_pair(random, shapes[i % 8], shapes[8 + i / 8 % 8], placing));
  }
  std::size_t step = 0;
  const auto collide_all = [&] {
    const int frame = kFrameOrder[step++ % kFrameOrder.size()];
    std::size_t points = 0;
    for (MovingPair& pair : pairs) {
      Manifold manifold;
      collide_convex(pair.a, {pair.b, pair.poses[frame]}, kSettings, pair.cache, manifold);
      points += manifold.point_count;
    }
    return points;
  };
  collide_all();
  std::size_t points = 0;
  for ([[maybe_unused]] const auto iteration : state) points += collide_all();
  report_time_per_pair(state, static_cast<double>(points));
}

// The shape rests on the triangle's plane, over it or up to half a metre to the side.
void triangle(benchmark::State& state, ShapeType type) {
  RandomSource random;
  const Shape shape = sample_shape(random, type);
  std::vector<std::pair<ContactTriangle, OrientedShape>> pairs;
  pairs.reserve(kPairs);
  for (int i = 0; i < kPairs; ++i) {
    const OrientedShape turned(ShapeAccess::data(shape), random.rotation());
    const Vec3 lowest =
        rotate(turned.rotation, support(turned.convex, unrotate(turned.rotation, {0, -1, 0})));
    const Vec3 corner = lowest + scale({0.4f, 0.002f, 0.4f}, random.direction()) -
                        Vec3{0.15f, turned.convex.radius, 0.15f};
    pairs.push_back(
        {{{corner, corner + Vec3{0, 0, 0.5f}, corner + Vec3{0.5f, 0, 0}}, {0, 1, 0}}, turned});
  }
  std::size_t points = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    for (const auto& [face, turned] : pairs) {
      CandidatePatch patch;
      collide_triangle(face, turned, kSettings, patch);
      points += patch.points().size();
    }
  }
  report_time_per_pair(state, static_cast<double>(points));
}

using enum ShapeType;
using enum Placing;

BENCHMARK_CAPTURE(convex, sphere_sphere, kSphere, kSphere, kTouching);
BENCHMARK_CAPTURE(convex, sphere_capsule, kSphere, kCapsule, kTouching);
BENCHMARK_CAPTURE(convex, sphere_box, kSphere, kBox, kTouching);
BENCHMARK_CAPTURE(convex, sphere_hull, kSphere, kHull, kTouching);
BENCHMARK_CAPTURE(convex, capsule_capsule, kCapsule, kCapsule, kTouching);
BENCHMARK_CAPTURE(convex, capsule_box, kCapsule, kBox, kTouching);
BENCHMARK_CAPTURE(convex, capsule_hull, kCapsule, kHull, kTouching);
BENCHMARK_CAPTURE(convex, box_box, kBox, kBox, kTouching);
BENCHMARK_CAPTURE(convex, box_box_apart, kBox, kBox, kApart);
BENCHMARK_CAPTURE(convex, box_box_stacked, kBox, kBox, kStacked);
BENCHMARK_CAPTURE(convex, box_hull, kBox, kHull, kTouching);
BENCHMARK_CAPTURE(convex, hull_hull, kHull, kHull, kTouching);
BENCHMARK_CAPTURE(convex, hull_hull_apart, kHull, kHull, kApart);
BENCHMARK_CAPTURE(convex, cylinder_box, kCylinder, kBox, kTouching);
BENCHMARK_CAPTURE(convex, cylinder_cylinder, kCylinder, kCylinder, kTouching);
BENCHMARK_CAPTURE(convex, cylinder_cylinder_stacked, kCylinder, kCylinder, kStacked);
BENCHMARK_CAPTURE(triangle, sphere, kSphere);
BENCHMARK_CAPTURE(triangle, capsule, kCapsule);
BENCHMARK_CAPTURE(triangle, box, kBox);
BENCHMARK_CAPTURE(triangle, hull, kHull);

}  // namespace
}  // namespace skerry::internal

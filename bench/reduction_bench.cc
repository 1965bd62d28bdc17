// Compares the two reducers on patches that tremble as a resting body's do. The counters are:
//   area:    the mean area kept, as a share of the best four points' by brute force
//   changes: the share of steps on which the chosen set differs from the step before
//   drift:   the farthest that a body of a stack moves sideways, in metres
#include <benchmark/benchmark.h>
#include <skerry/world.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/contact/reduce.h"
#include "core/math/vector.h"
#include "core/testing/grounds.h"
#include "core/testing/patch_area.h"
#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

using Points = std::vector<ManifoldPoint>;

constexpr Vec3 kUp{0, 1, 0};
constexpr int kPatchCount = 32;
constexpr int kStepCount = 32;
constexpr float kTremble = 1e-4f;  // The most that a patch tilts from level, in radians.

enum class Outline { kPolygon, kScattered };

// kStepCount steps of one patch, then those of the next. A patch is a metre across.
std::vector<Points> make_steps(Outline outline, int count) {
  RandomSource random;
  std::vector<Points> steps;
  for (int patch = 0; patch < kPatchCount; ++patch) {
    Points points(count);
    const float heading = kPi * random.within(1);
    for (int i = 0; i < count; ++i) {
      const float angle = heading + 2 * kPi * i / count;
      points[i].feature = i;
      points[i].offset =
          0.5f * (outline == Outline::kPolygon ? Vec3{std::cos(angle), 0, std::sin(angle)}
                                               : Vec3{random.within(1), 0, random.within(1)});
    }
    for (int step = 0; step < kStepCount; ++step) {
      const Vec3 tilt = kTremble * Vec3{random.within(1), 0, random.within(1)};
      for (ManifoldPoint& point : points) point.separation = dot(tilt, point.offset) - 0.001f;
      steps.push_back(points);
    }
  }
  return steps;
}

double best_area(const Points& p) {
  double best = 0;
  for (std::size_t a = 0; a < p.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b; ++c) {
        for (std::size_t d = 0; d < c; ++d) {
          best = std::max(best, patch_area(std::array{p[a], p[b], p[c], p[d]}, kUp));
        }
      }
    }
  }
  return best;
}

void count_quality(benchmark::State& state, const std::vector<Points>& steps, Reduction strategy) {
  double area = 0;
  double best = 0;
  int changes = 0;
  std::uint64_t last_choice = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Manifold manifold = reduce(steps[i], kUp, strategy);
    std::uint64_t choice = 0;
    for (const ManifoldPoint& point : points_of(manifold)) choice |= 1ULL << point.feature;
    if (i % kStepCount == 0) {
      best = best_area(steps[i]);
    } else if (choice != last_choice) {
      ++changes;
    }
    last_choice = choice;
    area += patch_area(points_of(manifold), kUp) / best;
  }
  state.counters["area"] = area / static_cast<double>(steps.size());
  state.counters["changes"] = changes / double{kPatchCount * (kStepCount - 1)};
}

void reduce_patch(benchmark::State& state, Outline outline, Reduction strategy) {
  const std::vector<Points> steps = make_steps(outline, static_cast<int>(state.range(0)));
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    Manifold manifold = reduce(steps[next++ % (kPatchCount * kStepCount)], kUp, strategy);
    benchmark::DoNotOptimize(manifold);
  }
  count_quality(state, steps, strategy);
}

// Eight sixteen-sided prisms, each turned a little from the last, kept awake for ten seconds.
void stack_drift(benchmark::State& state, Reduction strategy) {
  for ([[maybe_unused]] auto iteration : state) {
    World world;
    Settings settings;
    settings.reduction = strategy;
    world.set_settings(settings).value();
    const Shape floor = Shape::box({100, 1, 100}).value();
    world.add_body({.shape = floor, .type = BodyType::kStatic, .position = -kUp}).value();
    BodyDef def{.shape = prism(16, 1, 0.25f), .can_sleep = false};
    std::vector<std::pair<BodyId, Vec3>> starts;
    for (int i = 0; i < 8; ++i) {
      def.position = {0.03f * (i % 2), 0.25f + 0.5f * i, 0};
      def.rotation = turn_about(kUp, 0.17f * i);
      starts.emplace_back(world.add_body(def).value(), def.position);
    }
    for (int step = 0; step < 600; ++step) world.step(1.0f / 60).value();
    float drift = 0;
    for (const auto& [body, start] : starts) {
      drift = max(length(cross(world.body(body).value().position - start, kUp)), drift);
    }
    state.counters["drift"] = drift;
  }
}

BENCHMARK_CAPTURE(stack_drift, simple, Reduction::kSimple)->Iterations(1);
BENCHMARK_CAPTURE(stack_drift, scored, Reduction::kScored)->Iterations(1);
BENCHMARK_CAPTURE(reduce_patch, polygon_simple, Outline::kPolygon, Reduction::kSimple)
    ->ArgsProduct({{4, 8, 16}});
BENCHMARK_CAPTURE(reduce_patch, polygon_scored, Outline::kPolygon, Reduction::kScored)
    ->ArgsProduct({{4, 8, 16}});
BENCHMARK_CAPTURE(reduce_patch, scattered_simple, Outline::kScattered, Reduction::kSimple)
    ->ArgsProduct({{8, 20}});
BENCHMARK_CAPTURE(reduce_patch, scattered_scored, Outline::kScattered, Reduction::kScored)
    ->ArgsProduct({{8, 20}});

}  // namespace
}  // namespace skerry::internal

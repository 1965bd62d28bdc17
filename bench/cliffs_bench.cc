// Work that could grow faster than its input. Each case runs at two sizes, the second ten times the
// first.
#include <benchmark/benchmark.h>
#include <skerry/skerry.h>
#include <skerry/solver.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <span>
#include <vector>

#include "bench/worlds.h"
#include "core/testing/grounds.h"
#include "core/testing/shape_builders.h"

namespace skerry::bench {
namespace {

using namespace internal;

// The processor time that some work takes, which other programs disturb less than the clock's.
template <class Work>
double seconds_of(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// Points one metre apart, in a square about the origin.
struct Grid {
  explicit Grid(std::int64_t points)
      : count(static_cast<int>(points)), side(static_cast<int>(std::ceil(std::sqrt(count)))) {}

  [[nodiscard]] float half_width() const { return 0.5f * side; }
  [[nodiscard]] Vec3 at(int index, float y) const {
    const int row = index / side;
    return {index % side + 0.5f - half_width(), y, row + 0.5f - half_width()};
  }

  int count;
  int side;
};

std::vector<BodyId> add_cubes(World& world, const Grid& grid, BodyDef def) {
  def.shape = box(splat(0.25f));
  std::vector<BodyId> cubes;
  for (int i = 0; i < grid.count; ++i) {
    def.position = grid.at(i, def.position.y);
    cubes.push_back(world.add_body(def).value());
  }
  return cubes;
}

void sized(benchmark::Benchmark* runs, std::int64_t smaller) {
  runs->Arg(smaller)->Arg(10 * smaller)->UseManualTime()->Iterations(1);
  runs->Unit(benchmark::kMillisecond);
}
void from_1000(benchmark::Benchmark* runs) { sized(runs, 1000); }
void from_2000(benchmark::Benchmark* runs) { sized(runs, 2000); }
void from_10000(benchmark::Benchmark* runs) { sized(runs, 10'000); }

// ---- Many bodies that touch one. The time is that of editing them all, and of the next step. ----

enum class Load : std::uint8_t { kStaticsUnderSlab, kCubesOnTray };
enum class Edit : std::uint8_t { kRemove, kMove, kFilter, kFriction };
enum class Rest : std::uint8_t { kAwake, kAsleep };

void apply(World& world, BodyId body, Edit edit) {
  if (edit == Edit::kRemove) return world.remove_body(body).value();
  BodyDef def = world.body_def(body).value();
  if (edit == Edit::kMove) def.position.x += 0.01f;
  if (edit == Edit::kFilter) def.filter.group = 1;
  if (edit == Edit::kFriction) def.friction = 0.3f;
  world.set_body_def(body, def).value();
}

void edit_many(benchmark::State& state, Load load, Edit edit, Rest rest) {
  const Grid grid(state.range(0));
  while (state.KeepRunning()) {
    World world;
    const bool is_tray = load == Load::kCubesOnTray;
    if (is_tray) add_floor(world);
    const Shape slab = box(grid.half_width(), 0.5f, grid.half_width());
    const BodyId hub = world.add_body({.shape = slab, .position = {0, 0.5f, 0}}).value();
    const std::vector<BodyId> cubes =
        add_cubes(world, grid,
                  is_tray ? BodyDef{.position = {0, 1.25f, 0}}
                          : BodyDef{.type = BodyType::kStatic, .position = {0, -0.25f, 0}});
    take_steps(world, 2);
    if (rest == Rest::kAsleep) world.sleep(hub).value();
    const double editing = seconds_of([&] {
      for (const BodyId cube : cubes) apply(world, cube, edit);
    });
    state.counters["edits_ms"] = 1000 * editing;
    state.SetIterationTime(editing + seconds_of([&] { take_steps(world, 1); }));
  }
}

#define EDIT_MANY(name, load, edit)                                                       \
  BENCHMARK_CAPTURE(edit_many, name##_awake, load, edit, Rest::kAwake)->Apply(from_1000); \
  BENCHMARK_CAPTURE(edit_many, name##_asleep, load, edit, Rest::kAsleep)->Apply(from_1000)
EDIT_MANY(remove_statics, Load::kStaticsUnderSlab, Edit::kRemove);
EDIT_MANY(move_statics, Load::kStaticsUnderSlab, Edit::kMove);
EDIT_MANY(filter_statics, Load::kStaticsUnderSlab, Edit::kFilter);
EDIT_MANY(friction_of_statics, Load::kStaticsUnderSlab, Edit::kFriction);
EDIT_MANY(remove_from_tray, Load::kCubesOnTray, Edit::kRemove);
EDIT_MANY(move_on_tray, Load::kCubesOnTray, Edit::kMove);

// ---- Many keys on one pair of a Solver's bodies. The time is that of the calls. ----

enum class Call : std::uint8_t { kAdd, kUpdate, kRemove };
enum class Sending : std::uint8_t { kAllAtOnce, kOneByOne };
enum class Pairing : std::uint8_t { kOnGround, kHeavyOnLight, kAsleepOnGround, kAsleepAboveGround };

void many_keys(benchmark::State& state, Call call, Sending sending, Pairing pairing) {
  const Grid grid(state.range(0));
  const bool asleep = pairing == Pairing::kAsleepOnGround || pairing == Pairing::kAsleepAboveGround;
  const float gap = pairing == Pairing::kAsleepAboveGround ? 0.015f : 0;
  while (state.KeepRunning()) {
    Solver solver;
    SolverBodyDef upper{.position = {0, 1, 0}, .radius = grid.half_width(), .asleep = asleep};
    upper.mass.mass = 100;
    const BodyType type =
        pairing == Pairing::kHeavyOnLight ? BodyType::kDynamic : BodyType::kStatic;
    const BodyId a = solver.add_body({.type = type}).value();
    const BodyId b = solver.add_body(upper).value();
    std::vector<PairPoint> points(grid.count);
    std::vector<PairDef> pairs;
    std::vector<std::uint64_t> keys;
    for (int i = 0; i < grid.count; ++i) {
      points[i] = {grid.at(i, 0.5f), gap};
      keys.push_back(i);
      pairs.push_back({.key = keys.back(), .a = a, .b = b, .points = {&points[i], 1}});
    }
    if (call != Call::kAdd) solver.set_pairs(pairs).value();
    const std::size_t size = sending == Sending::kOneByOne ? 1 : keys.size();
    state.SetIterationTime(seconds_of([&] {
      for (std::size_t first = 0; first < keys.size(); first += size) {
        if (call == Call::kRemove) {
          solver.remove_pairs(std::span(keys).subspan(first, size));
        } else {
          solver.set_pairs(std::span(pairs).subspan(first, size)).value();
        }
      }
    }));
  }
}

#define MANY_KEYS(name, call, pairing)                                                      \
  BENCHMARK_CAPTURE(many_keys, name, call, Sending::kAllAtOnce, pairing)->Apply(from_1000); \
  BENCHMARK_CAPTURE(many_keys, name##_singly, call, Sending::kOneByOne, pairing)->Apply(from_1000)
MANY_KEYS(add, Call::kAdd, Pairing::kOnGround);
MANY_KEYS(add_heavy_on_light, Call::kAdd, Pairing::kHeavyOnLight);
MANY_KEYS(update, Call::kUpdate, Pairing::kOnGround);
MANY_KEYS(remove, Call::kRemove, Pairing::kOnGround);
MANY_KEYS(remove_asleep, Call::kRemove, Pairing::kAsleepOnGround);
MANY_KEYS(remove_asleep_untouched, Call::kRemove, Pairing::kAsleepAboveGround);

// ---- Sensors. The time is that of a mean step. ----

constexpr int kSensorSteps = 60;

template <class BeforeStep>
void time_sensor_steps(benchmark::State& state, World& world, const BeforeStep& before_step) {
  take_steps(world, 3);
  std::size_t events = 0;
  const double seconds = seconds_of([&] {
    for (int i = 0; i < kSensorSteps; ++i) {
      before_step();
      take_steps(world, 1);
      events += world.events().sensor_enters.size() + world.events().sensor_exits.size();
    }
  });
  state.SetIterationTime(seconds / kSensorSteps);
  state.counters["events_a_step"] = static_cast<double>(events) / kSensorSteps;
}

enum class Form : std::uint8_t { kBox, kThinBox, kSphere, kHull };
enum class Motion : std::uint8_t { kSlides, kTurns, kIsPlaced };

Shape sensor_shape(Form form, float radius) {
  if (form == Form::kSphere) return ball(radius);
  if (form == Form::kHull) return prism(8, radius, 2);
  return box(radius, form == Form::kBox ? 2 : 0.1f, radius);
}

// The sensor covers most of the cubes, so those on its border grow as the root of their number.
void moving_sensor(benchmark::State& state, Form form, Motion motion, BodyType cubes) {
  constexpr float kSpeed = 3;  // Of its border, in m/s.
  const Grid grid(state.range(0));
  const float radius = grid.half_width() - 4;
  while (state.KeepRunning()) {
    World world;
    add_floor(world);
    add_cubes(world, grid,
              {.type = cubes, .position = {0, 0.25f, 0}, .asleep = cubes == BodyType::kDynamic});
    Pose pose{{0, 0.3f, 0}};
    BodyDef def{.shape = sensor_shape(form, radius),
                .type = BodyType::kKinematic,
                .position = pose.position,
                .sensor = true};
    if (motion == Motion::kSlides) def.linear_velocity.x = kSpeed;
    if (motion == Motion::kTurns) def.angular_velocity.y = kSpeed / radius;
    const BodyId sensor = world.add_body(def).value();
    time_sensor_steps(state, world, [&] {
      pose.position.x += kSpeed * kTimeStep;
      if (motion == Motion::kIsPlaced) world.set_pose(sensor, pose).value();
    });
  }
}

#define MOVING_SENSOR(name, form, motion, cubes) \
  BENCHMARK_CAPTURE(moving_sensor, name, form, motion, cubes)->Apply(from_10000)
MOVING_SENSOR(box, Form::kBox, Motion::kSlides, BodyType::kDynamic);
MOVING_SENSOR(box_over_statics, Form::kBox, Motion::kSlides, BodyType::kStatic);
MOVING_SENSOR(thin_box, Form::kThinBox, Motion::kSlides, BodyType::kDynamic);
MOVING_SENSOR(turning_box, Form::kBox, Motion::kTurns, BodyType::kDynamic);
MOVING_SENSOR(placed_box, Form::kBox, Motion::kIsPlaced, BodyType::kDynamic);
MOVING_SENSOR(sphere, Form::kSphere, Motion::kSlides, BodyType::kDynamic);
MOVING_SENSOR(hull, Form::kHull, Motion::kSlides, BodyType::kDynamic);

void drifting_cubes(benchmark::State& state, bool has_sensor) {
  const Grid grid(state.range(0));
  while (state.KeepRunning()) {
    World world;
    add_cubes(world, grid, {.linear_velocity = {0.2f, 0, 0}, .gravity_scale = 0});
    const Shape shape = box(splat(grid.half_width() + 5));
    if (has_sensor) {
      world.add_body({.shape = shape, .type = BodyType::kStatic, .sensor = true}).value();
    }
    time_sensor_steps(state, world, [] {});
  }
}
BENCHMARK_CAPTURE(drifting_cubes, alone, false)->Apply(from_1000);
BENCHMARK_CAPTURE(drifting_cubes, in_still_sensor, true)->Apply(from_1000);

void small_sensors_over_ground(benchmark::State& state) {
  const Grid grid(state.range(0));
  while (state.KeepRunning()) {
    World world;
    const auto height = [](float x, float z) { return 0.3f * std::sin(x) * std::sin(z); };
    world.add_body({.shape = terrain(grid.side + 8, 1, height), .type = BodyType::kStatic}).value();
    add_cubes(world, grid,
              {.type = BodyType::kKinematic,
               .position = {0, 0.5f, 0},
               .linear_velocity = {2, 0, 0},
               .sensor = true});
    time_sensor_steps(state, world, [] {});
  }
}
BENCHMARK(small_sensors_over_ground)->Apply(from_1000);

// ---- A 4 m box that lands on so many triangles. The time is that of the worst step. ----

void box_lands_on_wavy_ground(benchmark::State& state) {
  constexpr float kWidth = 4;
  const float cells = std::sqrt(0.5f * state.range(0));  // Along a side of the box.
  const Shape ground =
      terrain(static_cast<std::uint32_t>(1.25f * cells), kWidth / cells,
              [](float x, float z) { return 0.01f * std::sin(9 * x) * std::sin(7 * z); });
  const ShapeGeometry geometry = ground.geometry();
  const Shape mesh = Shape::mesh(geometry.vertices, geometry.triangles).value();
  while (state.KeepRunning()) {
    World world;
    world.add_body({.shape = mesh, .type = BodyType::kStatic}).value();
    world.add_body({.shape = box(kWidth / 2, 0.5f, kWidth / 2), .position = {0, 0.7f, 0}}).value();
    double worst = 0;
    for (int i = 0; i < 30; ++i) worst = std::max(worst, seconds_of([&] { take_steps(world, 1); }));
    state.SetIterationTime(worst);
  }
}
BENCHMARK(box_lands_on_wavy_ground)->Apply(from_2000);

}  // namespace
}  // namespace skerry::bench

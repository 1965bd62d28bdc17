// What rests should be free: rollback, joining, shifts and chunks beside levels of growing size.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <vector>

#include "bench/worlds.h"
#include "core/math/vector.h"

namespace skerry::bench {
namespace {

using namespace internal;

constexpr int kAwake = 100;

// The median of what `time` has measured, in microseconds.
class Timings {
 public:
  template <class Work>
  void time(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    all_.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
            .count());
  }
  double median() {
    std::ranges::sort(all_);
    return all_[all_.size() / 2];
  }

 private:
  std::vector<double> all_;
};

// Cubes on a square grid about a point.
std::vector<BodyDef> grid_of(std::int64_t count, BodyType type, Vec3 middle = {}) {
  const auto side = static_cast<std::int64_t>(std::ceil(std::sqrt(static_cast<double>(count))));
  const Shape cube = Shape::box({0.5f, 0.5f, 0.5f}).value();
  std::vector<BodyDef> defs;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t row = i / side - side / 2;
    const std::int64_t column = i % side - side / 2;
    defs.push_back({.shape = cube,
                    .type = type,
                    .position = middle + Vec3{4 * static_cast<float>(row), 0.5f,
                                              4 * static_cast<float>(column)},
                    .asleep = type == BodyType::kDynamic});
  }
  return defs;
}

// The first argument counts the resting bodies. The second is 0 for statics and 1 for sleepers, or
// 2 for sleepers among which the awake ones lie far apart, in space and in memory.
struct Level {
  explicit Level(const benchmark::State& state) {
    add_floor(world);
    const bool is_scattered = state.range(1) == 2;
    std::vector<BodyDef> defs =
        grid_of(state.range(0), state.range(1) == 0 ? BodyType::kStatic : BodyType::kDynamic);
    if (!is_scattered) {
      const std::vector<BodyDef> more = grid_of(kAwake, BodyType::kDynamic, {2, 0, 2});
      defs.insert(defs.end(), more.begin(), more.end());
    }
    std::vector<BodyId> bodies(defs.size());
    world.load_chunk(defs, bodies).value();
    for (std::size_t i = 0; i < kAwake; ++i)
      awake.push_back(
          bodies[bodies.size() - 1 - i * (is_scattered ? bodies.size() / kAwake - 3 : 1)]);
    take_steps(world, 2);
  }

  // The cubes hop in turn, so contacts and bounds come and go.
  void step(int frame) {
    for (int i = frame % 25; i < kAwake; i += 25)
      world.set_velocity(awake[i], {0, 1.5f, 0}, {0, 1, 0}).value();
    world.step(kTimeStep).value();
  }

  World world;
  std::vector<BodyId> awake;
};

// Each frame goes back eight, and plays them and one more, with a snapshot after each.
void rollback(benchmark::State& state) {
  Level level(state);
  std::array<Snapshot, 64> ring;
  int frame = 0;
  for (; frame < 128; ++frame) {
    level.world.snapshot(ring[frame % 64]);
    level.step(frame);
  }
  Timings snapshot;
  Timings restore;
  Timings hash;
  Timings whole;
  for (; state.KeepRunning(); ++frame) {
    whole.time([&] {
      restore.time([&] { level.world.restore(ring[(frame - 8) % 64]).value(); });
      for (int again = frame - 8; again < frame; ++again) {
        level.step(again);
        snapshot.time([&] { level.world.snapshot(ring[(again + 1) % 64]); });
      }
    });
    hash.time([&] { benchmark::DoNotOptimize(level.world.state_hash()); });
  }
  state.counters = {{"snapshot_us", snapshot.median()},
                    {"restore_us", restore.median()},
                    {"hash_us", hash.median()},
                    {"eight_frames_us", whole.median()},
                    {"awake", level.world.statistics().awake_bodies}};
}
BENCHMARK(rollback)
    ->Args({0, 0})
    ->ArgsProduct({{50'000, 1'000'000}, {0, 1, 2}})
    ->Iterations(500)
    ->Unit(benchmark::kMicrosecond);

void late_joiner(benchmark::State& state) {
  Level level(state);
  const std::vector<std::byte> base = level.world.snapshot().to_bytes().value();
  for (int frame = 0; frame < 300; ++frame) level.step(frame);
  const Snapshot now = level.world.snapshot();
  std::vector<std::byte> changes;
  Timings write;
  Timings read;
  Timings hash;
  while (state.KeepRunning()) {
    write.time([&] { changes = now.to_bytes_since(base).value(); });
    read.time([&] { Snapshot::from_bytes_since(base, changes).value(); });
    hash.time([&] { now.full_hash().value(); });
  }
  state.counters = {{"base_bytes", base.size()},
                    {"bytes", changes.size()},
                    {"write_us", write.median()},
                    {"read_us", read.median()},
                    {"full_hash_us", hash.median()}};
}
BENCHMARK(late_joiner)
    ->ArgsProduct({{50'000}, {0, 1, 2}})
    ->Iterations(5)
    ->Unit(benchmark::kMillisecond);

// Back and forth, by a vector that is not round.
void shift_origin(benchmark::State& state) {
  Level level(state);
  Timings shift;
  Timings step;
  for (int frame = 0; state.KeepRunning(); ++frame) {
    shift.time([&] {
      level.world.shift_origin((frame % 2 == 0 ? 1.0f : -1.0f) * Vec3{1000.3f, 0.7f, -317.1f})
          .value();
    });
    step.time([&] { level.step(frame); });
  }
  state.counters = {{"shift_us", shift.median()}, {"next_step_us", step.median()}};
}
BENCHMARK(shift_origin)
    ->ArgsProduct({{50'000}, {0, 1}})
    ->Iterations(100)
    ->Unit(benchmark::kMicrosecond);

// 1,000 sleepers come and go. Each time includes the step that follows.
void chunk(benchmark::State& state) {
  Level level(state);
  const std::vector<BodyDef> defs = grid_of(1000, BodyType::kDynamic, {3000, 0, 0});
  std::vector<BodyId> bodies(defs.size());
  Timings load;
  Timings unload;
  while (state.KeepRunning()) {
    load.time([&] {
      level.world.load_chunk(defs, bodies).value();
      take_steps(level.world, 1);
    });
    unload.time([&] {
      level.world.unload_chunk(bodies).value();
      take_steps(level.world, 1);
    });
  }
  state.counters = {{"load_us", load.median()}, {"unload_us", unload.median()}};
}
BENCHMARK(chunk)->ArgsProduct({{0, 1'000'000}, {1}})->Iterations(50)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace skerry::bench

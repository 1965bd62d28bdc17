// The broad phase alone. Each result is per box moved, box added or ray cast.
#include <benchmark/benchmark.h>

#include <cmath>
#include <vector>

#include "core/collision/broadphase/broad_phase.h"
#include "core/math/bounds.h"
#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

using namespace collision;

// Boxes of 0.8 m, as dense as a pile's, each drifting its own way and bouncing off the walls.
class Pile {
 public:
  explicit Pile(std::uint32_t count) : side_(0.55f * std::cbrt(static_cast<float>(count))) {
    for (std::uint32_t id = 0; id < count; ++id) {
      places_.push_back(side_ * random_point());
      drifts_.push_back(0.2f * random_point() - splat(0.1f));
      broad_phase.insert(id, box(id), false);
    }
    broad_phase.commit();
  }

  // Moves a fifth of the boxes, and returns how many that was.
  std::uint32_t stir() {
    for (std::uint32_t id = random_.below(5); id < places_.size(); id += 1 + random_.below(9)) {
      const Vec3 next = places_[id] + drifts_[id];
      if (smallest(next) < 0 || largest(next) > side_) drifts_[id] = -drifts_[id];
      places_[id] += drifts_[id];
      broad_phase.move(id, box(id));
    }
    return broad_phase.changed_count();
  }

  Vec3 random_point() { return random_.vector(0, 1); }
  [[nodiscard]] float side() const { return side_; }

  BroadPhase broad_phase;

 private:
  [[nodiscard]] Bounds box(std::uint32_t id) const {
    return inflate({places_[id], places_[id]}, 0.4f);
  }

  float side_;
  RandomSource random_;
  std::vector<Vec3> places_;
  std::vector<Vec3> drifts_;
};

void report(benchmark::State& state, double items, const BroadPhase& broad_phase) {
  state.counters["each"] = {items, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
  state.counters["bytes_per_box"] =
      static_cast<double>(broad_phase.bytes()) / static_cast<double>(state.range(0));
}

void move_and_commit(benchmark::State& state) {
  Pile pile(state.range(0));
  double moves = 0;
  for ([[maybe_unused]] auto iteration : state) {
    moves += pile.stir();
    pile.broad_phase.commit();
  }
  report(state, moves, pile.broad_phase);
}
BENCHMARK(move_and_commit)->Arg(6000)->Arg(60000);

// The second argument is the number of steps of mixing beforehand, which should not matter.
void find_changes(benchmark::State& state) {
  Pile pile(state.range(0));
  for (int step = 0; step < state.range(1); ++step) {
    pile.stir();
    pile.broad_phase.commit();
  }
  const std::uint32_t count = pile.stir();
  std::vector<ProxyPair> began;
  std::vector<ProxyPair> ended;
  for ([[maybe_unused]] auto iteration : state) {
    began.clear();
    ended.clear();
    pile.broad_phase.find_changes(0, count, began, ended);
  }
  report(state, static_cast<double>(state.iterations()) * count, pile.broad_phase);
}
BENCHMARK(find_changes)->Args({6000, 0})->Args({6000, 1000})->Args({60000, 0});

void add_in_rows_and_remove(benchmark::State& state) {
  const std::uint32_t count = state.range(0);
  BroadPhase broad_phase;
  for ([[maybe_unused]] auto iteration : state) {
    for (std::uint32_t id = 0; id < count; ++id) {
      const std::uint32_t row = id / 1000;
      const Vec3 at{static_cast<float>(id % 1000), 0.5f, static_cast<float>(row)};
      broad_phase.insert(id, inflate({at, at}, 0.6f), false);
    }
    broad_phase.commit();
    for (std::uint32_t id = 0; id < count; ++id) broad_phase.remove(id);
  }
  report(state, static_cast<double>(state.iterations()) * count, broad_phase);
}
BENCHMARK(add_in_rows_and_remove)->Arg(10000)->Arg(1000000);

void cast_through_everything(benchmark::State& state) {
  Pile pile(state.range(0));
  for ([[maybe_unused]] auto iteration : state) {
    const Vec3 from = pile.side() * pile.random_point();
    const Vec3 to = pile.side() * pile.random_point();
    pile.broad_phase.cast({from, from}, to - from, [](std::uint32_t) { return 1.0f; });
  }
  report(state, static_cast<double>(state.iterations()), pile.broad_phase);
}
BENCHMARK(cast_through_everything)->Arg(6000);

}  // namespace
}  // namespace skerry::internal

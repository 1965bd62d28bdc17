// Many small worlds: in a batch, one by one, and side by side in one big world.
#include <benchmark/benchmark.h>

#include <vector>

#include "bench/worlds.h"

namespace skerry::bench {
namespace {

constexpr int kWorlds = 4096;
constexpr int kBodiesEach = 20;
constexpr int kSettlingSteps = 20;

enum class Content : std::uint8_t { kStacks, kChain };
enum class Layout : std::uint8_t { kBatch, kStepWorlds, kOneWorld };

// Two pyramids of ten cubes, or a chain of hinged links that swings down onto the floor.
void add_content(World& world, Content content, Vec3 place) {
  static const Shape cube = Shape::box({0.25f, 0.25f, 0.25f}).value();
  static const Shape link = Shape::capsule(0.1f, 0.1f).value();
  const auto at = [&](float x, float y, float z) { return Vec3{place.x + x, y, place.z + z}; };
  BodyId last{};
  for (int i = 0; i < kBodiesEach; ++i) {
    if (content == Content::kChain) {
      const float x = 0.4f * static_cast<float>(i);
      const BodyId body = world.add_body({.shape = link, .position = at(x + 0.2f, 3, 0)}).value();
      world
          .add_joint({.type = JointType::kHinge,
                      .a = last,
                      .b = body,
                      .anchor = at(x, 3, 0),
                      .axis = {0, 0, 1}})
          .value();
      last = body;
      continue;
    }
    int row = 0;
    int column = i % 10;
    for (; column >= 4 - row; ++row) column -= 4 - row;
    const Vec3 position = at(0.52f * (static_cast<float>(column) + 0.5f * static_cast<float>(row)),
                             0.25f + 0.5f * static_cast<float>(row), i < 10 ? 0 : 1);
    world.add_body({.shape = cube, .position = position}).value();
  }
}

World make_world(Content content, int copies) {
  World world;
  world.set_settings({.sleep_when = {.linear = -1}}).value();
  add_floor(world);
  for (int i = 0; i < copies; ++i) {
    const int row = i / 64;
    add_content(world, content, {20 * static_cast<float>(i % 64), 0, 3 * static_cast<float>(row)});
  }
  return world;
}

// It gives the time for each body, and the height of the first world's last body.
void small_worlds(benchmark::State& state, Content content, Layout layout) {
  World first = make_world(content, layout == Layout::kOneWorld ? kWorlds : 1);
  const BodyId watched = first.bodies()[kBodiesEach];
  Batch batch = Batch::copies_of(first, layout == Layout::kBatch ? kWorlds : 1).value();
  std::vector<World> others(layout == Layout::kStepWorlds ? kWorlds - 1 : 0);
  std::vector<World*> worlds{&first};
  for (World& world : others) worlds.push_back(&(world = make_world(content, 1)));
  const auto step = [&] {
    (layout == Layout::kBatch ? batch.step(kTimeStep) : step_worlds(worlds, kTimeStep)).value();
  };
  for (int i = 0; i < kSettlingSteps; ++i) step();
  while (state.KeepRunning()) step();
  state.counters["per_body"] = {
      kWorlds * kBodiesEach,
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.counters["height"] =
      (layout == Layout::kBatch ? batch.body(0, watched) : first.body(watched)).value().position.y;
}

void forty_steps(benchmark::Benchmark* benchmark) {
  benchmark->Iterations(40)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(small_worlds, stacks_batch, Content::kStacks, Layout::kBatch)->Apply(forty_steps);
BENCHMARK_CAPTURE(small_worlds, stacks_one_world, Content::kStacks, Layout::kOneWorld)
    ->Apply(forty_steps);
BENCHMARK_CAPTURE(small_worlds, stacks_step_worlds, Content::kStacks, Layout::kStepWorlds)
    ->Apply(forty_steps);
BENCHMARK_CAPTURE(small_worlds, chain_batch, Content::kChain, Layout::kBatch)->Apply(forty_steps);
BENCHMARK_CAPTURE(small_worlds, chain_one_world, Content::kChain, Layout::kOneWorld)
    ->Apply(forty_steps);
BENCHMARK_CAPTURE(small_worlds, chain_step_worlds, Content::kChain, Layout::kStepWorlds)
    ->Apply(forty_steps);

void reset_one(benchmark::State& state, Content content) {
  World original = make_world(content, 1);
  take_steps(original, kSettlingSteps);
  Batch batch = Batch::copies_of(original, kWorlds).value();
  for (std::size_t world = 0; state.KeepRunning(); world += 37)
    batch.reset(world % kWorlds).value();
}
BENCHMARK_CAPTURE(reset_one, stacks, Content::kStacks)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(reset_one, chain, Content::kChain)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace skerry::bench

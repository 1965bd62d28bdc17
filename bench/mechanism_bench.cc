// What the direct solver costs where its lanes are hardest to fill.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "bench/worlds.h"

namespace skerry::bench {
namespace {

constexpr float kLink = 0.25f;

// A link that reaches along X from `root`, and collides with nothing.
BodyId add_link(World& world, BodyId parent, Vec3 root, JointType type) {
  static const Shape bar = Shape::box({0.4f * kLink, 0.03f, 0.03f}).value();
  const BodyId link = world
                          .add_body({.shape = bar,
                                     .position = {root.x + kLink / 2, root.y, root.z},
                                     .filter = {.mask = 0},
                                     .can_sleep = false})
                          .value();
  world.add_joint({.type = type, .a = parent, .b = link, .anchor = root, .axis = {0, 0, 1}})
      .value();
  return link;
}

void time_swings(benchmark::State& state, World& world) {
  take_steps(world, 20);
  time_steps(state, world);
  float widest = 0;
  for (const JointId id : world.joints()) {
    const JointState joint = world.joint(id).value();
    const Vec3 a = joint.anchor_a;
    const Vec3 b = joint.anchor_b;
    widest = std::max(widest, std::hypot(a.x - b.x, a.y - b.y, a.z - b.z));
  }
  state.counters["widest_gap_mm"] = 1000 * widest;
}

// It falls from level. The argument counts its links.
void one_chain(benchmark::State& state) {
  World world;
  BodyId last;
  for (int i = 0; i < state.range(0); ++i) {
    last = add_link(world, last, {kLink * static_cast<float>(i), 0, 0}, JointType::kBall);
  }
  time_swings(state, world);
}
BENCHMARK(one_chain)->Arg(1000)->Arg(10'000)->Iterations(200)->Unit(benchmark::kMillisecond);

// 300 trees of 16 links, on balls and hinges. The argument counts the different kinds.
void many_trees(benchmark::State& state) {
  World world;
  for (int tree = 0; tree < 300; ++tree) {
    std::mt19937 random(tree % state.range(0));
    std::vector<BodyId> links{BodyId{}};
    std::vector<Vec3> tips{{0, 0, static_cast<float>(tree)}};
    for (std::size_t i = 0; i < 16; ++i) {
      const std::size_t parent = i == 0 ? 0 : 1 + random() % i;
      const Vec3 root = tips[parent];
      const JointType type = random() % 2 == 0 ? JointType::kBall : JointType::kHinge;
      links.push_back(add_link(world, links[parent], root, type));
      tips.push_back({root.x + kLink, root.y, root.z});
    }
  }
  time_swings(state, world);
}
BENCHMARK(many_trees)->Arg(1)->Arg(300)->Iterations(200)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace skerry::bench

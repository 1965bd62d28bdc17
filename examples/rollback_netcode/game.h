// The game: each player rolls a heavy ball through a yard of pillars and sleeping crates.
#pragma once

#include <skerry/skerry.h>

#include <array>
#include <cstdint>
#include <vector>

namespace netcode {

inline constexpr int kPlayers = 3;

struct Input {
  std::int8_t x = 0;
  std::int8_t z = 0;

  friend bool operator==(Input, Input) = default;
};

struct Game {
  // Every machine builds the same level, and so gets the same handles and the same bits.
  explicit Game(int bodies) {
    using namespace skerry;
    constexpr float kSpacing = 1.5f;
    world
        .add_body({.shape = Shape::box({1000, 1, 1000}).value(),
                   .type = BodyType::kStatic,
                   .position = {0, -1, 0}})
        .value();
    int side = 1;
    while (side * side < bodies) ++side;
    const Shape pillar = Shape::cylinder(0.15f, 1).value();
    const Shape crate = Shape::box({0.4f, 0.4f, 0.4f}).value();
    std::vector<BodyDef> level;
    for (int i = 0; i < bodies; ++i) {
      const int row = i / side - side / 2;
      const int column = i % side - side / 2;
      const float x = kSpacing * static_cast<float>(row);
      const float z = kSpacing * static_cast<float>(column);
      level.push_back(
          row % 4 == 0 && column % 4 == 0
              ? BodyDef{.shape = pillar, .type = BodyType::kStatic, .position = {x, 1, z}}
              : BodyDef{.shape = crate, .position = {x, 0.4f, z}, .mass = 10, .asleep = true});
    }
    std::vector<BodyId> handles(level.size());
    world.load_chunk(level, handles).value();
    for (int player = 0; player < kPlayers; ++player) {
      const Vec3 place{2.25f + 3 * static_cast<float>(player), 2, 0.75f};
      balls[player] =
          world.add_body({.shape = Shape::sphere(0.6f).value(), .position = place, .mass = 100})
              .value();
    }
    // The first step finds the level's contacts, which a base should have.
    step({});
  }

  void step(const std::array<Input, kPlayers>& inputs) {
    constexpr float kPush = 800;  // In newtons.
    for (int player = 0; player < kPlayers; ++player) {
      const auto [x, z] = inputs[player];
      world
          .apply_force(balls[player],
                       {kPush * static_cast<float>(x), 0, kPush * static_cast<float>(z)})
          .value();
    }
    world.step(1.0f / 60).value();
  }

  skerry::World world;
  std::array<skerry::BodyId, kPlayers> balls;
};

}  // namespace netcode

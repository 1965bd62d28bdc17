// What the manual's snippets take for granted. Every header that they include is read here first,
// because they are compiled inside a namespace.
#pragma once

#include <gtest/gtest.h>
#include <skerry/skerry.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

namespace skerry {

// A snippet fails by not compiling, or by the abort of a `value()`.
struct Snippet : testing::Test {
  static constexpr std::uint32_t kEnemies = 2;
  static void play_thud(Vec3 /*where*/) {}
  static void play_impact(std::uint32_t /*first*/, std::uint32_t /*second*/, Vec3 /*where*/,
                          float /*volume*/) {}
  static void draw_model(const Pose& /*pose*/) {}
  static void draw_line(Vec3 /*from*/, Vec3 /*to*/, std::uint32_t /*color*/) {}

  World world;
  std::vector<Vec3> scanned_points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vec3 eye{0, 1, 5};
  Shape blast = Shape::sphere(3).value();
  BodyId door =
      world.add_body({.shape = Shape::box({0.5f, 1, 0.05f}).value(), .position = {0.5f, 1, 0}})
          .value();
};

}  // namespace skerry

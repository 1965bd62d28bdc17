// Bodies slide and roll over seams as over one plane, and real kerbs still stop them.
#include <gtest/gtest.h>
#include <skerry/world.h>

#include <map>
#include <string>
#include <vector>

#include "core/math/rotation.h"
#include "core/testing/grounds.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal {
namespace {

using Statics = std::vector<ChildShape>;

constexpr float kStep = 1.0f / 60;
constexpr float kRadius = 0.3f;  // Every body's centre stands this high.

// Two rows of two-metre tiles along X, from -2 to 22. The second is shifted to make T-junctions.
Statics tiled(const Shape& tile, float y) {
  Statics tiles;
  for (int i = 0; i < 12; ++i) {
    tiles.insert(tiles.end(), {{tile, {2.0f * i - 1, y, -1}}, {tile, {2.0f * i - 0.5f, y, 1}}});
  }
  return tiles;
}

std::map<std::string, Statics> tracks() {
  const Shape tile = box(1, 0.5f, 1);
  return {{"mesh", {{as_mesh(sheet(96, 0.25f)), {10, 0, 0}}}},
          {"height field", {{sheet(96, 0.25f), {10, 0, 0}}}},
          {"boxes", tiled(tile, -0.5f)},
          {"overlapping hulls", tiled(prism(6, 1.7f, 0.5f), -0.5f)},
          {"sheets", tiled(sheet(2, 1), 0)},
          {"closed meshes", tiled(merged_mesh({{tile}}), -0.5f)},
          {"mesh with inner walls", {{merged_mesh(tiled(tile, -0.5f))}}},
          {"compound", {{Shape::compound(tiled(tile, -0.5f)).value()}}}};
}

// Those with friction roll.
std::map<std::string, BodyDef> travellers() {
  const Quat across = turn_about({1, 0, 0}, kPi / 2);
  const Shape cylinder = Shape::cylinder(kRadius, kRadius).value();
  const Shape capsule = Shape::capsule(kRadius, 0.2f).value();
  return {{"cube", {.shape = box(kRadius, kRadius, kRadius), .friction = 0}},
          {"prism", {.shape = prism(7, 0.4f, kRadius), .friction = 0}},
          {"puck", {.shape = cylinder, .friction = 0}},
          {"sliding capsule",
           {.shape = capsule, .rotation = turn_about({0, 0, 1}, kPi / 2), .friction = 0}},
          {"ball", {.shape = Shape::sphere(kRadius).value()}},
          {"rolling capsule", {.shape = capsule, .rotation = across}},
          {"wheel", {.shape = cylinder, .rotation = across}}};
}

// The whole scene, gravity included, is turned by `turn`.
World world_of(const Statics& statics, Quat turn = {}) {
  World world;
  world.set_gravity(rotate(turn, {0, -9.81f, 0})).value();
  for (const ChildShape& part : statics) {
    world
        .add_body({.shape = part.shape,
                   .type = BodyType::kStatic,
                   .position = rotate(turn, part.position),
                   .rotation = turn * part.rotation})
        .value();
  }
  return world;
}

void expect_smooth_ride(const Statics& track, BodyDef def, float pace, Quat turn) {
  World world = world_of(track, turn);
  const Vec3 velocity{pace, 0, 0};
  def.position = rotate(turn, {0, kRadius, 0.1f});
  def.rotation = turn * def.rotation;
  def.linear_velocity = rotate(turn, velocity);
  if (def.friction > 0) def.angular_velocity = rotate(turn, {0, 0, -pace / kRadius});
  const BodyId body = world.add_body(def).value();
  float hop = 0;
  for (int step = 0; step < 40; ++step) {
    world.step(kStep).value();
    hop = max(std::abs(unrotate(turn, world.body(body).value().position).y - kRadius), hop);
  }
  EXPECT_LT(hop, 0.005f);
  EXPECT_LT(length(unrotate(turn, world.body(body).value().linear_velocity) - velocity),
            0.01f * pace);
}

TEST(GhostBump, NothingCatchesOnSeams) {
  const auto bodies = travellers();
  for (const auto& [track_name, track] : tracks()) {
    for (const auto& [body_name, def] : bodies) {
      for (const float pace : {5.0f, 29.7f}) {
        SCOPED_TRACE(::testing::Message() << body_name << " on " << track_name << " at " << pace);
        expect_smooth_ride(track, def, pace, {});
        expect_smooth_ride(track, def, pace, turn_about({1, 2, 3}, 2));
      }
    }
  }
}

TEST(GhostBump, LowKerbsStillStopSlidingBodies) {
  const auto bodies = travellers();
  for (const float height : {0.03f, 0.01f}) {
    const Statics slabs{{box(2, 0.5f, 2), {-2, -0.5f, 0}},
                        {box(2, 0.5f, 2), {2, height - 0.5f, 0}}};
    const std::map<std::string, Statics> kerbs{{"boxes", slabs},
                                               {"compound", {{Shape::compound(slabs).value()}}},
                                               {"mesh", {{merged_mesh(slabs)}}},
                                               {"box on a sheet", {{sheet(8, 0.5f)}, slabs[1]}}};
    for (const auto& [kerb_name, kerb] : kerbs) {
      for (const char* name : {"cube", "prism", "puck"}) {
        World world = world_of(kerb);
        BodyDef def = bodies.at(name);
        def.position = {-1, kRadius, 0};
        def.linear_velocity = {0.8f, 0, 0};
        const BodyId body = world.add_body(def).value();
        for (int step = 0; step < 120; ++step) world.step(kStep).value();
        EXPECT_LT(world.body(body).value().position.x, -0.25f)
            << name << " at " << kerb_name << " of " << height;
      }
    }
  }
}

}  // namespace
}  // namespace skerry::internal

#include <gtest/gtest.h>

#include "examples/bullet_collision/simulation.h"

namespace example {
namespace {

void run(Simulation& simulation, int steps) {
  for (int i = 0; i < steps; ++i) simulation.step();
}

TEST(BulletCollision, APyramidStandsAndSleeps) {
  const Scene scene = pyramid(8);
  const auto simulation = solved_by_skerry(scene);
  run(*simulation, 180);
  for (std::size_t i = 1; i < scene.pieces.size(); ++i) {
    EXPECT_TRUE(simulation->is_asleep(i)) << i;
    EXPECT_NEAR(simulation->position(i).x, scene.pieces[i].position.x, 0.02) << i;
    EXPECT_NEAR(simulation->position(i).y, scene.pieces[i].position.y, 0.02) << i;
  }
}

// It stops after v² / 2μg, whoever solves it.
TEST(BulletCollision, ACubeSlidesAsFarAsFrictionAllows) {
  Scene scene;
  scene.pieces.push_back({.position = {0, 0.5f, 0}, .velocity = {6, 0, 0}});
  for (const auto& simulation : {solved_by_skerry(scene), solved_by_bullet(scene)}) {
    run(*simulation, 120);
    EXPECT_NEAR(simulation->position(1).x, 36 / (2 * kFriction * kGravity), 0.15);
  }
}

TEST(BulletCollision, ACompoundRestsOnTwoManifolds) {
  Scene scene;
  scene.pieces.push_back({.form = Form::kDumbbell, .position = {0, 0.8f, 0}});
  const auto simulation = solved_by_skerry(scene);
  run(*simulation, 120);
  EXPECT_NEAR(simulation->position(1).y, 0.5, 0.006);
  EXPECT_TRUE(simulation->is_asleep(1));
}

TEST(BulletCollision, ABallWakesOnlyTheSleeperThatItStrikes) {
  Scene scene;
  scene.pieces.push_back({.position = {0, 0.5f, 0}});
  scene.pieces.push_back({.position = {5, 0.5f, 0}});
  scene.pieces.push_back(
      {.form = Form::kBall, .position = {0, 0.5f, -6}, .velocity = {0, 0, 5}, .mass = 10});
  const auto simulation = solved_by_skerry(scene);
  run(*simulation, 50);
  EXPECT_TRUE(simulation->is_asleep(1));
  run(*simulation, 50);
  EXPECT_GT(simulation->position(1).z, 0.3);
  EXPECT_GT(simulation->position(1).y, 0.49);
  EXPECT_TRUE(simulation->is_asleep(2));
}

}  // namespace
}  // namespace example

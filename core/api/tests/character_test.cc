// What a character does on stairs, slopes and platforms, and among bodies and other characters.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

constexpr float kGap = 0.004f;  // It may stand this far from what it touches.

struct Level : FloorWorld {
  BodyId add_block(Vec3 low, Vec3 high, BodyType type = BodyType::kStatic) {
    return add({.shape = box(0.5f * (high - low)), .type = type, .position = 0.5f * (low + high)});
  }
  // It rises from the origin along X.
  void add_slope(float angle) {
    const Quat turn = turn_about(kZ, angle);
    add({.shape = box(20, 1, 5),
         .type = BodyType::kStatic,
         .position = rotate(turn, -kY),
         .rotation = turn});
  }
  void place(const CharacterDef& def) {
    remove_body(hero).value();
    hero = add_character(def).value();
  }

  template <class AfterMove>
  CharacterState go(float seconds, CharacterMove move, const AfterMove& after_move) {
    move.character = hero;
    run(seconds, [&] {
      move_characters({&move, 1}, kStep).value();
      move.jump = 0;
      after_move(character(hero).value());
    });
    return character(hero).value();
  }
  CharacterState go(float seconds, const CharacterMove& move = {}) {
    return go(seconds, move, [](const CharacterState& /*state*/) {});
  }

  BodyId hero = add_character({}).value();
};

void expect_on_ground(const CharacterState& state) {
  EXPECT_EQ(state.footing, Footing::kOnGround) << to_text(state.position);
}

TEST(Character, WalksAtItsSpeedOverTheSeamsOfAMeshAndOfBoxes) {
  Level level;
  level.remove_body(level.floor).value();
  level.add({.shape = sheet(20, 0.5f), .type = BodyType::kStatic});
  for (float x : {5.0f, 6.0f, 7.0f, 8.0f}) level.add_block({x, -1, -5}, {x + 1, 0, 5});
  level.go(kStep);
  const Vec3 velocity{4, 0, 1};
  const CharacterState end = level.go(2, {.velocity = velocity}, [&](const CharacterState& state) {
    expect_on_ground(state);
    EXPECT_TRUE(near(state.velocity, velocity, 0.02f));
  });
  EXPECT_TRUE(near(end.position, 2 * velocity, kGap));
}

TEST(Character, ClimbsAndDescendsStairsWithoutLeavingThem) {
  for (const bool is_mesh : {false, true}) {
    for (const float speed : {0.5f, 3.0f, 8.0f}) {
      Level level;
      std::vector<ChildShape> steps;
      for (float i : {0.0f, 1.0f, 2.0f, 3.0f, 4.0f})
        steps.push_back({box(5, 0.1f, 2), {6 + 0.3f * i, 0.1f + 0.2f * i, 0}});
      level.add({.shape = is_mesh ? merged_mesh(steps) : Shape::compound(steps).value(),
                 .type = BodyType::kStatic});
      level.go(kStep);
      const CharacterState top = level.go(4 / speed, {.velocity = speed * kX}, expect_on_ground);
      EXPECT_NEAR(top.position.y, 1, kGap) << speed;
      EXPECT_GT(top.position.x, 3.2f) << speed;
      EXPECT_NEAR(level.go(4 / speed, {.velocity = -speed * kX}, expect_on_ground).position.y, 0,
                  kGap);
    }
  }
}

TEST(Character, DoesNotStallOnStairsWhenAMoveIsLongerThanATread) {
  for (const float speed : {18.0f, 25.0f, 40.0f}) {
    Level level;
    for (int i = 0; i < 10; ++i)
      level.add_block({1 + 0.28f * i, 0.18f * i, -2}, {30, 0.18f * (i + 1), 2});
    level.go(kStep);
    EXPECT_NEAR(level.go(0.4f, {.velocity = speed * kX}, expect_on_ground).position.y, 1.8f, kGap)
        << speed;
  }
}

TEST(Character, IsStoppedByAStepThatIsTooHighAndSlidesAlongIt) {
  for (const float height : {0.4f, 3.0f}) {
    Level level;
    level.add_block({1, 0, -20}, {3, height, 20});
    EXPECT_TRUE(near(level.go(2, {.velocity = {3, 0, 2}}).position, {0.7f, 0, 4}, kGap));
  }
}

TEST(Character, StandsOnAndClimbsAWalkableSlope) {
  Level level;
  level.add_slope(0.7f);
  level.place({.position = -kX});
  const CharacterState high = level.go(3, {.velocity = 2 * kX});
  EXPECT_NEAR(high.position.x, 5, 0.05f);
  EXPECT_TRUE(near(high.ground_normal, rotate(turn_about(kZ, 0.7f), kY), 1e-3f));
  EXPECT_EQ(level.go(2).position, high.position);
  level.go(0.5f, {.velocity = -8 * kX}, expect_on_ground);
}

TEST(Character, SlidesOffASteepSlopeAndCannotClimbIt) {
  Level level;
  level.add_slope(1);
  level.place({.position = {3, 5.2f, 0}});
  EXPECT_EQ(level.go(0.5f).footing, Footing::kOnSteepSlope);
  EXPECT_NEAR(level.go(2).position.y, 0, kGap);
  level.go(3, {.velocity = 5 * kX},
           [](const CharacterState& state) { EXPECT_LT(state.position.y, 0.05f); });
}

TEST(Character, JumpsAsHighAsMechanicsSaysUnlessThereIsACeiling) {
  for (const float ceiling : {9.0f, 2.3f}) {
    Level level;
    level.add_block({-2, ceiling, -2}, {2, 10, 2});
    level.go(kStep);
    float top = 0;
    expect_on_ground(level.go(
        1.2f, {.jump = 5}, [&](const CharacterState& state) { top = max(top, state.position.y); }));
    EXPECT_NEAR(top, min(25 / (2 * kG), ceiling - 1.8f), 0.005f);
  }
}

TEST(Character, CrouchesAndStandsOnlyWhereThereIsRoom) {
  Level level;
  level.add_block({1, 1.2f, -2}, {3, 2, 2});
  EXPECT_NEAR(level.go(1, {.velocity = 2 * kX}).position.x, 0.7f, kGap);
  level.go(0.5f, {.velocity = 2 * kX, .height = 1});
  EXPECT_EQ(level.go(0.5f, {.height = 1.8f}).height, 1);
  const CharacterState out = level.go(1, {.velocity = 2 * kX, .height = 1.8f});
  EXPECT_EQ(out.height, 1.8f);
  EXPECT_NEAR(out.position.y, 0, kGap);
}

TEST(Character, RidesAPlatformThatRisesSinksAndTurns) {
  for (const float climb : {2.0f, -4.0f}) {
    Level level;
    const BodyId platform = level.add_block({-3, 19, -3}, {3, 20, 3}, BodyType::kKinematic);
    level.place({.position = {2, 20, 0}});
    level.go(kStep);
    level.set_velocity(platform, {1, climb, 0}, kPi / 4 * kY).value();
    Quat turn;
    const CharacterState end = level.go(2, {}, [&](const CharacterState& state) {
      EXPECT_EQ(state.ground, platform);
      turn = state.turn * turn;
    });
    EXPECT_TRUE(near(end.position, {2, 20 + 2 * climb, -2}, 0.01f));
    EXPECT_TRUE(near(rotate(turn, kX), -kZ, 0.01f));
    EXPECT_TRUE(near(end.ground_velocity, {1 - kPi / 2, climb, 0}, 0.01f));
  }
}

TEST(Character, IsCarriedByABeltAndReportsItsMaterial) {
  Level level;
  level.edit(level.floor, [](BodyDef& def) {
    def.surface_velocity = kZ;
    def.material_id = 4;
  });
  level.go(kStep);
  const CharacterState end = level.go(2);
  EXPECT_TRUE(near(end.position, 2 * kZ, kGap));
  EXPECT_EQ(end.ground_material, 4u);
}

// Its 500 N overcome the friction of 50 kg, which is 294 N, and not that of 100 kg.
TEST(Character, PushesWithALimitedForce) {
  for (const float mass : {5.0f, 50.0f, 100.0f}) {
    Level level;
    const BodyId crate = level.add({.position = {1, 0.5f, 0}, .mass = mass});
    level.run_until_asleep(crate);
    level.go(3, {.velocity = kX});
    // It touches after 0.2 s, and the crate then needs a distance of v² / 2a to get up to speed.
    const float gain = 500 / mass - 0.6f * kG;
    EXPECT_NEAR(level[crate].position.x, gain > 0 ? 3.8f - 0.5f / gain : 1, 0.05f) << mass;
  }
}

TEST(Character, PushesACrateEvenAtACrawl) {
  Level level;
  const BodyId crate = level.add({.position = {0.8f, 0.5f, 0}, .mass = 20});
  level.go(4, {.velocity = 0.08f * kX});
  EXPECT_NEAR(level[crate].position.x, 0.8f + 4 * 0.08f, 0.02f);
}

TEST(Character, LetsWhatItStandsOnSleepAndStopsWhatIsThrownAtIt) {
  Level level;
  const BodyId crate = level.add({.position = 0.5f * kY, .mass = 40});
  level.place({.position = 1.2f * kY});
  EXPECT_EQ(level.go(3).ground, crate);
  EXPECT_TRUE(level.asleep(crate));
  const BodyId thrown =
      level.add({.shape = ball(0.1f), .position = {-2, 2, 0}, .linear_velocity = 10 * kX});
  level.go(0.4f);
  EXPECT_LT(level[thrown].position.x, -0.3f);
}

TEST(Character, IsBlockedByAnotherWhateverTheOrder) {
  std::vector<std::uint64_t> hashes;
  for (const bool swapped : {false, true}) {
    Level level;
    const BodyId other = level.add_character({.position = 3 * kX}).value();
    std::vector<CharacterMove> moves{{level.hero, 9 * kX}, {other, -9 * kX}};
    if (swapped) std::swap(moves[0], moves[1]);
    level.run(1, [&] { level.move_characters(moves, kStep).value(); });
    EXPECT_NEAR(level[other].position.x - level[level.hero].position.x, 0.6f, kGap);
    hashes.push_back(level.state_hash());
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST(Character, TripsASensor) {
  Level level;
  const BodyId trigger =
      level.add({.type = BodyType::kStatic, .position = {2, 1, 0}, .sensor = true});
  std::vector<BodyPair> seen;
  level.go(2, {.velocity = 2 * kX}, [&](const CharacterState& /*state*/) {
    for (const auto pairs : {level.events().sensor_enters, level.events().sensor_exits})
      seen.insert(seen.end(), pairs.begin(), pairs.end());
  });
  EXPECT_EQ(seen, (std::vector<BodyPair>{{trigger, level.hero}, {trigger, level.hero}}));
}

TEST(Character, WalksOnAWallWhenThatIsItsDown) {
  Level level;
  level.add_block({-6, 0, -9}, {-5, 20, 9});
  level.place({.position = {-4, 5, 0}, .up = kX});
  const CharacterState end = level.go(2, {.velocity = 2 * kY});
  expect_on_ground(end);
  EXPECT_TRUE(near(end.position, {-5, 9, 0}, kGap));
}

TEST(Character, JumpsUpThroughAOneWayPlatform) {
  Level level;
  const BodyId shelf = level.add(
      {.shape = box(2, 0.05f, 2), .type = BodyType::kStatic, .position = 2 * kY, .one_way = kY});
  level.go(kStep);
  EXPECT_EQ(level.go(2, {.jump = 7}).ground, shelf);
}

TEST(Character, FallsWhenItsGroundIsRemovedAndGoesWhereItIsPut) {
  Level level;
  level.go(0.5f);
  level.set_pose(level.hero, {{5, 0.9f, 0}}).value();
  EXPECT_TRUE(near(level.go(0.5f).position, 5 * kX, kGap));
  level.remove_body(level.floor).value();
  EXPECT_NEAR(level.go(1).position.y, -kG / 2, 0.1f);
}

}  // namespace
}  // namespace skerry::internal

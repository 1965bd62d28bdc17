// Shifts of the origin, and chunks of a level.
#include <gtest/gtest.h>

#include <vector>

#include "core/api/simulation.h"
#include "core/testing/cars.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/test_world.h"
#include "core/testing/world_validator.h"

namespace skerry::internal {
namespace {

std::size_t event_count(const World& world) {
  const Events events = world.events();
  return events.contact_begins.size() + events.contact_ends.size() + events.woke.size() +
         events.slept.size() + events.sensor_enters.size() + events.sensor_exits.size() +
         events.moved.size();
}

void expect_sound(const World& world) {
  Verdict verdict;
  validate(WorldAccess::state(world), verdict);
  EXPECT_EQ(verdict.fault(), "");
}

TEST(ShiftOrigin, WakesNothingMakesNoEventAndKeepsForces) {
  SleepingWorld world;
  world.add({.shape = ball(2), .type = BodyType::kStatic, .sensor = true});
  world.run_steps(2);
  const Vec3 force = world.contact_force(world.bottom);
  const Vec3 place = world[world.top].position;
  world.shift_origin({1000.3f, -20, 7}).value();
  world.run_steps();
  EXPECT_EQ(event_count(world), 0);
  EXPECT_TRUE(world.asleep(world.top));
  EXPECT_EQ(world.contact_force(world.bottom), force);
  EXPECT_EQ(world[world.top].position, (place - Vec3{1000.3f, -20, 7}));
  EXPECT_EQ(world.cast_ray({{-1000.3f, 30, -7}, -20 * kY}).value().body, world.top);
  expect_sound(world);
}

TEST(ShiftOrigin, JointsToTheWorldCharactersAndCarsGoOnAsIfThereWereNone) {
  std::array<TestWorld, 2> worlds;
  BodyId bob;
  BodyId walker;
  BodyId car;
  for (TestWorld& world : worlds) {
    world.add_ground();
    bob = world.add({.shape = ball(0.2f), .position = {-10, 5, 2}});
    world.join({.type = JointType::kHinge, .b = bob, .anchor = {-10, 5, 0}, .axis = {1, 0.2f, 0}});
    world.add({.shape = box(3, 0.1f, 3),
               .type = BodyType::kKinematic,
               .position = {10, 1, 0},
               .angular_velocity = 0.3f * kY});
    walker = world.add_character({.position = {11, 1.2f, 0}}).value();
    car = add_car(world);
    drive(world, car, {.steer = 0.1f, .drive_torque = 100});
  }
  RandomSource random;
  Vec3 origin;
  for (int step = 0; step < 180; ++step) {
    for (TestWorld& world : worlds) {
      world.run_steps();
      if (&world == &worlds[1] && step % 7 == 0) {
        const Vec3 next{static_cast<float>(random.below(60)), static_cast<float>(random.below(9)),
                        0};
        world.shift_origin(next - std::exchange(origin, next)).value();
      }
      world.move_characters(std::array{CharacterMove{.character = walker}}, kStep).value();
    }
  }
  for (const BodyId body : {bob, walker, car})
    EXPECT_TRUE(near(worlds[1][body].position + origin, worlds[0][body].position, 0.003f));
}

TEST(ShiftOrigin, ALevelThatGoesFarAwayAndComesBackIsWhereItWas) {
  RandomSource random;
  PlainWorld world;
  std::vector<BodyId> bodies;
  bodies.reserve(50);
  for (int i = 0; i < 50; ++i) {
    bodies.push_back(world.add({.shape = i % 2 == 0 ? box() : shifted(box(), random.vector()),
                                .type = BodyType::kStatic,
                                .position = random.vector(30),
                                .rotation = random.rotation()}));
  }
  const JointId hinge = world.join({.type = JointType::kHinge,
                                    .b = world.add({.position = 50 * kY, .asleep = true}),
                                    .anchor = {0.1f, 51, 0.3f},
                                    .axis = random.direction()});
  world.run_steps();
  std::vector<Pose> before(bodies.size());
  world.poses(bodies, before).value();
  std::vector<Vec3> shifts(300);
  for (Vec3& shift : shifts) world.shift_origin(shift = random.vector(0, 2000)).value();
  for (const Vec3 shift : shifts) {
    world.shift_origin(-shift).value();
    world.run_steps();
  }
  for (std::size_t i = 0; i < bodies.size(); ++i)
    EXPECT_TRUE(near(world[bodies[i]].position, before[i].position, 1e-5f));
  EXPECT_TRUE(near(world[hinge].anchor_a, {0.1f, 51, 0.3f}, 1e-4f));
  expect_sound(world);
}

TEST(ShiftOrigin, ACharacterAndAnOffsetCentreOfMassComeBackToWhereTheyWere) {
  PlainWorld world;
  world.add({.shape = box({10, 1, 10}), .type = BodyType::kStatic, .position = {0.03f, -1, 0}});
  const BodyId walker = world.add_character({.position = 0.3f * kX}).value();
  const BodyId loaded =
      world.add({.position = 5 * kY, .asleep = true, .center_of_mass = 0.003f * kX});
  const auto stand = [&] {
    world.move_characters(std::array{CharacterMove{.character = walker}}, kStep).value();
  };
  world.run(0.5f, stand);
  for (const float way : {1e6f, -1e6f}) world.shift_origin(way * kX).value();
  world.run(0.1f, stand);
  EXPECT_NEAR(world.character(walker).value().position.x, 0.3f, 1e-5f);
  EXPECT_NEAR(world[loaded].position.x, 0, 1e-5f);
  EXPECT_TRUE(Snapshot::from_bytes(world.snapshot().to_bytes().value()));
}

// Rounding at 5 km closes the gap between their bounds, which then have no pair.
TEST(ShiftOrigin, BodiesWhoseBoundsComeToGrazeStillCollide) {
  int grazed = 0;
  for (int i = 0; i < 40; ++i) {
    TestWorld world(Vec3{});
    const BodyId wall = world.add({.type = BodyType::kStatic, .position = -2e-4f * kX});
    const BodyId crate = world.add({.position = (1.0698f + 4e-6f * static_cast<float>(i)) * kX});
    world.run_steps();
    world.shift_origin(-5000 * kX).value();
    grazed += world.statistics().contacts == 0 &&
              WorldAccess::state(world).dynamics.pair_count() == 0 &&
              grazes(WorldAccess::state(world).space.broad_phase.bounds(wall.index),
                     WorldAccess::state(world).space.broad_phase.bounds(crate.index));
    if (i % 2 == 0)
      world.restore(Snapshot::from_bytes(world.snapshot().to_bytes().value()).value()).value();
    world.set_velocity(crate, -kX, {}).value();
    world.run(0.5f);
    EXPECT_NEAR(world[crate].position.x, 5001, 0.01f);
  }
  EXPECT_GT(grazed, 5);
}

// The road is laid ahead in tiles and taken up behind. The oracle is one tile, with the car set
// back by a tile's length whenever it has passed one.
TEST(ShiftOrigin, ADriveOf100KmIsLikeOneAtTheOrigin) {
  constexpr float kTile = 128;
  const Shape road = terrain(128, 1, [](float, float z) { return 0.02f * std::cos(z * kPi / 8); });
  std::array<PlainWorld, 2> worlds;
  std::array<std::vector<BodyId>, 2> tiles;
  BodyId car;
  for (int i = 0; i < 2; ++i) {
    for (const float z : {-kTile, 0.0f, kTile})
      tiles[i].push_back(
          worlds[i].add({.shape = road, .type = BodyType::kStatic, .position = z * kZ}));
    car = add_car(worlds[i]);
  }
  std::array<int, 2> steps{};
  std::array<double, 2> bounce{};
  for (int i = 0; i < 2; ++i) {
    PlainWorld& world = worlds[i];
    for (int passed = 0; static_cast<float>(passed) * kTile < 100'000; ++steps[i]) {
      const BodyState now = world[car];
      drive(world, car,
            {.steer = -0.001f * (now.position.x + now.linear_velocity.x),
             .drive_torque = clamp(100 * (60 - now.linear_velocity.z), 0, 400)});
      world.run_steps();
      bounce[i] += square(world[car].linear_velocity.y);
      ASSERT_NEAR(world[car].position.y, 0.45f, 0.15f);
      if (world[car].position.z < kTile / 2) continue;
      ++passed;
      if (i == 0) {
        world.set_pose(car, {world[car].position - kTile * kZ, world[car].rotation}).value();
        continue;
      }
      world.shift_origin(kTile * kZ).value();
      world.unload_chunk(std::span(tiles[i]).first(1)).value();
      tiles[i] = {tiles[i][1], tiles[i][2],
                  world.add({.shape = road, .type = BodyType::kStatic, .position = kTile * kZ})};
    }
  }
  EXPECT_NEAR(steps[1], steps[0], 5);
  EXPECT_NEAR(bounce[1] / bounce[0], 1, 0.01);
}

TEST(ShiftOrigin, RefusesToTakeABodyOutOfRangeAndChangesNothing) {
  FloorWorld world;
  world.add({.type = BodyType::kStatic, .position = 6e8f * kX});
  const std::uint64_t hash = world.snapshot().full_hash().value();
  for (const Vec3 origin : {Vec3{-6e8f, 0, 0}, Vec3{kNaN, 0, 0}})
    EXPECT_EQ(world.shift_origin(origin).error().field, "origin");
  EXPECT_EQ(world.snapshot().full_hash().value(), hash);
}

TEST(ShiftOrigin, MovesASolversBodies) {
  Solver solver;
  const BodyId body = solver.add_body({.position = {1, 2, 3}}).value();
  solver.shift_origin({1, 1, 1}).value();
  EXPECT_EQ(solver.body(body).value().position, (Vec3{0, 1, 2}));
}

// Ten stacks of two.
std::vector<BodyId> load_stacks(World& world) {
  std::vector<BodyDef> defs;
  for (int i = 0; i < 10; ++i) {
    for (const float y : {0.5f, 1.5f})
      defs.push_back(
          {.shape = box(), .position = {2 * static_cast<float>(i), y, 0}, .asleep = true});
  }
  std::vector<BodyId> bodies(defs.size());
  world.load_chunk(defs, bodies).value();
  return bodies;
}

TEST(Chunks, ComeAndGoWithNoEventAndHoldLikeAnyOthers) {
  FloorWorld world;
  world.run_steps();
  const std::vector<BodyId> chunk = load_stacks(world);
  world.restore(Snapshot::from_bytes(world.snapshot().to_bytes().value()).value()).value();
  world.run(0.1f, [&] { EXPECT_EQ(event_count(world), 0); });
  EXPECT_EQ(world.statistics().contacts, 20);
  world.wake(chunk[0]).value();
  world.run(1, [&] { EXPECT_TRUE(world.events().contact_begins.empty()); });
  EXPECT_NEAR(world[chunk[1]].position.y, 1.5f, 0.005f);
  world.unload_chunk(chunk).value();
  world.run(0.1f, [&] { EXPECT_EQ(event_count(world), 0); });
  EXPECT_EQ(world.statistics().bodies, 1);
  expect_sound(world);
}

TEST(Chunks, ABodyThatIsNotOfTheChunkStillHearsOfIt) {
  FloorWorld world;
  const BodyId visitor = world.add({.position = {0, 2.5f, 0}});
  const std::vector<BodyId> chunk = load_stacks(world);
  world.run_steps();
  EXPECT_EQ(std::ranges::count(world.events().contact_begins, visitor, &ContactBegin::a), 1);
  world.run(1);
  world.unload_chunk(chunk).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().contact_ends), (std::vector<BodyPair>{{visitor, chunk[1]}}));
  EXPECT_FALSE(world.asleep(visitor));
}

TEST(Chunks, ABadHandleOrOneGivenTwiceRemovesNothing) {
  FloorWorld world;
  const std::vector<BodyId> chunk = load_stacks(world);
  EXPECT_EQ(world.unload_chunk(std::array{chunk[0], BodyId{}}).error().field, "bodies[1]");
  EXPECT_EQ(world.unload_chunk(std::array{chunk[0], chunk[1], chunk[0]}).error().field, "bodies");
  EXPECT_EQ(world.statistics().bodies, 21);
}

}  // namespace
}  // namespace skerry::internal

// Changes since a base, differences between snapshots, and snapshots from many threads.
#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/sample_worlds.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

using samples::Bytes;
using samples::bytes_of;

// Sleepers on a height field. The oldest of them has a shape of its own.
struct Level : PlainWorld {
  Level() {
    add({.shape = ball(), .position = {-3, 0.5f, 0}, .asleep = true});
    const Shape crate = box();
    for (int i = 0; i < 45 * 45; ++i) {
      const int row = i / 45;
      add({.shape = crate,
           .position = {2 * static_cast<float>(row), 0.5f, 2 * static_cast<float>(i % 45)},
           .asleep = true});
    }
    run_steps();
  }

  BodyId ground =
      add({.shape = terrain(256, 1, [](float x, float z) { return x < -9 ? std::sin(x * z) : 0; }),
           .type = BodyType::kStatic});
};

TEST(BytesSince, LeaveOutTheLevelAndGoOnBitForBit) {
  Level world;
  const Bytes base = bytes_of(world);
  ASSERT_GT(base.size(), 1'000'000);
  const std::vector<BodyId> bodies = world.bodies();
  world.remove_body(bodies[1]).value();
  world.set_velocity(bodies[500], {3, 3, 0}, kX).value();
  world
      .set_shape(world.ground, world.body_def(world.ground)
                                   .value()
                                   .shape.with_heights({9, 9, 1, 2}, std::array{1.0f, 2.0f})
                                   .value())
      .value();
  world.run(0.5f);

  const Bytes changes = world.snapshot().to_bytes_since(base).value();
  EXPECT_LT(changes.size(), 3000);
  World joiner;
  joiner.restore(Snapshot::from_bytes_since(base, changes).value()).value();
  for (int i = 0; i < 60; ++i) {
    world.run_steps();
    joiner.step(kStep).value();
  }
  EXPECT_TRUE(bytes_of(joiner) == bytes_of(world));
}

TEST(BytesSince, StaySmallWhenTilesThatSharedAFieldAreEachEdited) {
  for (const float roughness : {0.0f, 1.0f}) {
    const Shape field =
        terrain(128, 1, [&](float x, float z) { return roughness * std::sin(x * z + x); });
    PlainWorld world;
    for (const float x : {0.0f, 128.0f, 256.0f, 384.0f})
      world.add({.shape = field, .type = BodyType::kStatic, .position = x * kX});
    const Bytes base = bytes_of(world);
    float depth = -2;
    for (const BodyId tile : world.bodies())
      world.set_shape(tile, field.with_heights({9, 9, 1, 1}, std::array{--depth}).value()).value();
    const Bytes changes = world.snapshot().to_bytes_since(base).value();
    EXPECT_LT(changes.size(), 1000);
    EXPECT_TRUE(Snapshot::from_bytes_since(base, changes).value().to_bytes().value() ==
                bytes_of(world));
  }
}

TEST(BytesSince, WorkForASolverAndForABaseWithNothingInCommon) {
  const Bytes nothing = bytes_of(World());
  const Bytes of_solver = bytes_of(samples::solver());
  for (const Snapshot& snapshot :
       std::array{samples::world().snapshot(), samples::solver().snapshot()}) {
    for (const Bytes& base : {nothing, of_solver}) {
      const Snapshot back =
          Snapshot::from_bytes_since(base, snapshot.to_bytes_since(base).value()).value();
      EXPECT_TRUE(back.to_bytes().value() == snapshot.to_bytes().value());
    }
  }
}

TEST(BytesSince, TheWrongBaseAndDamagedChangesAreRefusedByName) {
  World world = samples::world();
  const Bytes base = bytes_of(world);
  world.step(kStep).value();
  const Bytes later = bytes_of(world);
  const Bytes changes = world.snapshot().to_bytes_since(base).value();
  EXPECT_EQ(Snapshot::from_bytes_since(later, changes).error().field, "base");
  EXPECT_EQ(Snapshot::from_bytes_since({}, changes).error().field, "base");
  EXPECT_EQ(world.snapshot().to_bytes_since(changes).error().field, "base");
  EXPECT_EQ(Snapshot::from_bytes_since(base, later).error().field, "bytes");
  EXPECT_NE(Snapshot::from_bytes(changes).error().cause.find("from_bytes_since"),
            std::string::npos);
  for (std::size_t size = 0; size < changes.size(); size += 7) {
    EXPECT_FALSE(Snapshot::from_bytes_since(base, std::span(changes).first(size)));
  }
}

TEST(FirstDifference, NamesTheOldestBodyAndItsField) {
  SleepingWorld world;
  const Snapshot before = world.snapshot();
  EXPECT_FALSE(first_difference(before, world.snapshot()).value());
  world.edit(world.apart, [](BodyDef& def) { def.friction = 0.25f; });
  Difference found = first_difference(before, world.snapshot()).value();
  EXPECT_EQ(found.kind, DifferenceKind::kBody);
  EXPECT_EQ(found.a, world.apart);
  world.edit(world.top, [](BodyDef& def) { def.user_data = 7; });
  found = first_difference(before, world.snapshot()).value();
  EXPECT_EQ(found.message(), "body 3 (generation 1): user_data: 0 against 7");
  world.remove_body(world.floor).value();
  EXPECT_EQ(first_difference(before, world.snapshot()).value().detail, "only in the first");
  EXPECT_EQ(first_difference(before, Solver().snapshot()).error().field, "second");
}

TEST(FirstDifference, NamesAContactOrAJointThatStateHashCannotSee) {
  std::array<Solver, 2> solvers;
  BodyId a;
  BodyId b;
  JointId joint;
  for (Solver& solver : solvers) {
    a = solver.add_body({}).value();
    b = solver.add_body({.position = kY}).value();
    joint = solver.add_joint({.type = JointType::kBall, .b = a}).value();
    const std::array points{
        PairPoint{.position = 0.5f * kY, .separation = &solver == solvers.data() ? 0 : -0.001f}};
    solver.set_pairs(std::array{PairDef{.key = 1, .a = a, .b = b, .normal = kY, .points = points}})
        .value();
  }
  EXPECT_EQ(solvers[0].state_hash(), solvers[1].state_hash());
  EXPECT_NE(solvers[0].snapshot().full_hash().value(), solvers[1].snapshot().full_hash().value());
  const Difference found = first_difference(solvers[0].snapshot(), solvers[1].snapshot()).value();
  EXPECT_EQ(std::tuple(found.kind, found.a, found.b), std::tuple(DifferenceKind::kContact, a, b));
  solvers[1].tune_joint(joint, {.break_force = 5}).value();
  EXPECT_EQ(first_difference(solvers[0].snapshot(), solvers[1].snapshot()).value().joint, joint);
}

TEST(Snapshots, AJointSavedJustAfterOneAxisWasLockedGoesOnAsItsOriginalDoes) {
  PlainWorld world;
  const BodyId body = world.add({.shape = box(), .linear_velocity = {1, 0, 1}});
  const JointAxis limited{.limits = Limits{-5, 5}};
  const JointId joint =
      world
          .add_joint(
              {.type = JointType::kGeneral, .b = body, .tuning = {.x = limited, .z = limited}})
          .value();
  world.run_steps();
  world.tune_joint(joint, {.z = limited}).value();
  auto loaded = samples::loaded<World>(bytes_of(world));
  world.step(kStep).value();
  loaded.step(kStep).value();
  EXPECT_EQ(first_difference(world.snapshot(), loaded.snapshot()).value().message(),
            Difference().message());
}

TEST(Snapshots, ManyThreadsTakeRestoreAndDropThemAtOnce) {
  Level world;
  for (int round = 0; round < 3; ++round) {
    world.wake(std::span<const BodyId>(world.bodies()).subspan(300 * round, 300)).value();
    world.run_steps();
    const Snapshot shared = round == 0 ? Level().snapshot() : world.snapshot();
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (int i = 0; i < 4; ++i) {
      threads.emplace_back([&] {
        World copy;
        copy.restore(shared).value();
        copy.step(kStep).value();
        const Snapshot dropped = copy.snapshot();
        copy.restore(world.snapshot()).value();
        EXPECT_EQ(copy.state_hash(), world.state_hash());
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
}

}  // namespace
}  // namespace skerry::internal

// What a batch refuses, and its threads. proptests/batch_test.cc compares it with lone worlds.
#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// A ball on a string, over a cube on the floor.
struct Swing : FloorWorld {
  BodyId cube = add({.position = {0, 0.5f, 0}, .mass = 1});
  BodyId bob = add({.shape = ball(), .position = {2, 3, 0}, .mass = 5});
  JointId string = join({.type = JointType::kBall, .b = bob, .anchor = {0, 3, 0}});
};

TEST(Batch, RefusesCountsThatItCannotHold) {
  const Swing original;
  EXPECT_EQ(Batch::copies_of(original, 0).error().message(), "count: must be at least 1");
  EXPECT_EQ(Batch::copies_of(original, (1 << 20) + 1).error().code, ErrorCode::kLimitExceeded);
  EXPECT_EQ(Batch::copies_of(World(), 3).value().size(), 3);
}

TEST(Batch, AHandleCannotReachIntoTheNextWorld) {
  const Swing original;
  Batch batch = Batch::copies_of(original, 4).value();
  for (const BodyId beyond : {BodyId{}, BodyId{4, 1}, BodyId{0xffffffff, 1}}) {
    EXPECT_EQ(batch.body(1, beyond).error().message(), original.body(beyond).error().message());
  }
  for (const JointId beyond : {JointId{1, 1}, JointId{0xffffffff, 1}}) {
    EXPECT_EQ(batch.joint(1, beyond).error().message(), original.joint(beyond).error().message());
  }
  EXPECT_EQ(batch.joint(3, original.string).value().b, original.bob);
  EXPECT_EQ(batch.reset(4).error().message(), "world: must be less than 4, not 4");
}

TEST(Batch, RefusesASnapshotThatDoesNotFitAndStaysAsItWas) {
  Swing original;
  Batch batch = Batch::copies_of(original, 2).value();
  const std::uint64_t before = original.state_hash();
  original.add({});
  EXPECT_EQ(batch.restore(1, original.snapshot()).error().message(),
            "snapshot: needs room for 4 bodies, and each world of this batch has room for 3");
  EXPECT_EQ(batch.restore(1, TestWorld().snapshot()).error().message(),
            "snapshot: has other settings than the batch. Only gravity may differ");
  EXPECT_FALSE(batch.restore(1, Snapshot()));
  EXPECT_EQ(batch.state_hash(1).value(), before);
}

TEST(Batch, ThreadsStepItAndReadItAsOneDoes) {
  constexpr std::size_t kWorlds = 300;
  Swing alone;
  Batch batch = Batch::copies_of(alone, kWorlds).value();
  const auto gravity_of = [](std::size_t world) {
    return -static_cast<float>(1 + world % 20) * kY;
  };
  for (std::size_t world = 0; world < kWorlds; ++world)
    batch.set_gravity(world, gravity_of(world)).value();
  const auto pool = make_thread_pool(3).value();
  for (int i = 0; i < 50; ++i) batch.step(kStep, pool.get()).value();
  alone.set_gravity(gravity_of(19)).value();
  alone.run_steps(50);
  ASSERT_GT(length(alone[alone.cube].position - 0.5f * kY), 0.01f);  // It has been struck.

  const Snapshot expected = alone.snapshot();
  std::vector<std::thread> readers;
  readers.reserve(3);
  for (const std::size_t world : {19, 39, 299}) {
    readers.emplace_back([&, world] {
      Snapshot taken;
      batch.snapshot(world, taken).value();
      EXPECT_FALSE(first_difference(taken, expected).value());
    });
  }
  for (std::thread& reader : readers) reader.join();
}

}  // namespace
}  // namespace skerry::internal

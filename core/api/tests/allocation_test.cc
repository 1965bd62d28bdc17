// What a world allocates. This program replaces operator new to count it.

#include <atomic>
#include <cstdlib>
#include <new>

#include "core/testing/serial_executor.h"
#include "core/testing/test_world.h"

namespace {

std::atomic<std::size_t>& allocated_bytes() {
  static std::atomic<std::size_t> bytes;
  return bytes;
}

#ifdef _WIN32
void* acquire(std::size_t size, std::size_t alignment) { return _aligned_malloc(size, alignment); }
void release(void* memory) { _aligned_free(memory); }
#else
void* acquire(std::size_t size, std::size_t alignment) {
  return std::aligned_alloc(alignment, size);
}
void release(void* memory) { std::free(memory); }
#endif

void* allocate(std::size_t size, std::size_t alignment) {
  allocated_bytes() += size;
  void* memory = acquire((size / alignment + 1) * alignment, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(size, alignof(std::max_align_t));
}
// AddressSanitizer has its own for arrays, which would not call those.
void* operator new[](std::size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}
void operator delete[](void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t /*size*/,
                       std::align_val_t /*alignment*/) noexcept {
  release(memory);
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}

namespace skerry::internal {
namespace {

template <class Action>
std::size_t bytes_for(const Action& action) {
  const std::size_t before = allocated_bytes();
  action();
  return allocated_bytes() - before;
}

// Stacks on a box and on terrain, and a wheel that a motor turns inside a sensor.
void fill(TestWorld& world) {
  world.add_ground();
  world.add({.shape = Shape::height_field(std::array<float, 81>{}, 9, 9, 1).value(),
             .type = BodyType::kStatic,
             .position = 20 * kY});
  const Shape shape = box();
  for (int x = 0; x < 20; ++x) {
    for (int z = 0; z < 10; ++z) {
      const Vec3 foot{2 * static_cast<float>(x), 0.5f, 2 * static_cast<float>(z)};
      for (const Vec3 place : {foot, foot + kY}) world.add({.shape = shape, .position = place});
    }
  }
  world.add({.shape = shape, .position = 20.5f * kY});
  world.add({.shape = ball(), .type = BodyType::kStatic, .position = 10 * kY, .sensor = true});
  world.join({.type = JointType::kHinge,
              .b = world.add({.shape = box({2, 0.1f, 0.1f}), .position = 10 * kY}),
              .anchor = 10 * kY,
              .tuning = {.motor = Motor{20, 1e5f}}});
}

TEST(Allocation, AnEmptyWorldTakesAtMost16KiB) {
  ASSERT_TRUE(simd_target().ok());  // The table of kernels is shared by all worlds.
  const std::size_t bytes = bytes_for([] { World().step(kStep).value(); });
  EXPECT_GT(bytes, 0);
  EXPECT_LE(bytes, 16 * 1024);
}

TEST(Allocation, ASteadyStepMakesNone) {
  SerialExecutor scheduler(4, SerialExecutor::kForwards);
  for (Executor* executor : std::array<Executor*, 2>{nullptr, &scheduler}) {
    TestWorld world;
    fill(world);
    const auto play = [&] {
      for (int i = 0; i < 100; ++i) world.step(kStep, executor).value();
    };
    EXPECT_GT(bytes_for(play), 0);
    EXPECT_EQ(bytes_for(play), 0);
  }
}

TEST(Allocation, StacksThatWakeBounceAndSleepAgainMakeNone) {
  TestWorld world;
  world.set_settings({}).value();
  world.add_ground();
  std::vector<BodyId> tops;
  for (int i = 0; i < 100; ++i) {
    const Vec3 foot{2 * static_cast<float>(i) - 99, 0.5f, 0};
    world.add({.shape = box(), .position = foot});
    tops.push_back(world.add({.shape = box(), .position = foot + kY}));
  }
  std::size_t sleeps = 0;
  std::size_t landings = 0;
  const auto play = [&] {
    sleeps = landings = 0;
    for (const BodyId top : tops) world.set_velocity(top, 3 * kY, {}).value();
    for (int i = 0; i < 180; ++i) {
      world.step(kStep).value();
      sleeps += world.events().slept.size();
      landings += world.events().contact_begins.size();
    }
  };
  // Lists and lanes grow until they have held the most that the scene asks of them.
  for (int i = 0; i < 8; ++i) play();
  EXPECT_EQ(bytes_for(play), 0);
  EXPECT_EQ(sleeps, 3 * tops.size());  // A foot also sleeps while its top is in the air.
  EXPECT_EQ(landings, tops.size());
}

TEST(Allocation, ASensorThatSweepsOverSleepersMakesNone) {
  FloorWorld world;
  const Shape shape = box(splat(0.25f));
  for (int x = -10; x < 10; ++x) {
    for (int z = -10; z < 10; ++z) {
      const Vec3 place{static_cast<float>(x), 0.25f, static_cast<float>(z)};
      world.add({.shape = shape, .position = place, .asleep = true});
    }
  }
  const BodyId sensor = world.add({.shape = ball(6), .type = BodyType::kKinematic, .sensor = true});
  const auto play = [&] {
    for (const float speed : {4.0f, -4.0f}) {
      world.set_velocity(sensor, speed * kX, {}).value();
      world.run_steps(60);
    }
  };
  for (int i = 0; i < 3; ++i) play();
  EXPECT_EQ(bytes_for(play), 0);
}

TEST(Allocation, AHubsJointsTakeNoMoreThanAChains) {
  const auto bytes_for_joints = [](bool to_hub) {
    return bytes_for([&] {
      TestWorld world(Vec3{});
      const Shape shape = ball(0.1f);
      BodyId last = world.add({.shape = shape});
      for (int i = 1; i <= 1000; ++i) {
        const Vec3 place = static_cast<float>(i) * kX;
        const BodyId body = world.add({.shape = shape, .position = place});
        world.join({.type = JointType::kBall, .a = last, .b = body, .anchor = place});
        if (!to_hub) last = body;
      }
      world.run_steps();
    });
  };
  // The hub's first 32 have a block each.
  EXPECT_LT(bytes_for_joints(true), 1.2 * static_cast<double>(bytes_for_joints(false)));
}

TEST(Allocation, ARingOfSnapshotsWithRollbackMakesNone) {
  TestWorld world;
  fill(world);
  std::array<Snapshot, 8> ring;
  const auto play = [&] {
    for (std::size_t frame = 0; frame < 8 * ring.size(); ++frame) {
      world.snapshot(ring[frame % ring.size()]);
      if (frame % 10 == 9) world.restore(ring[(frame - 3) % ring.size()]).value();
      world.run(kStep);
    }
  };
  world.run(1);
  EXPECT_GT(bytes_for(play), 0);
  EXPECT_EQ(bytes_for(play), 0);
}

TEST(Allocation, ARingOf64HoldsOneCopyOfALevelAndThenMakesNone) {
  FloorWorld world;
  const Shape shape = box(splat(0.1f));
  const auto place_of = [](int i) {
    const int row = i / 140;
    return Vec3{0.5f * static_cast<float>(row) - 35, 0.1f, 0.5f * static_cast<float>(i % 140) - 35};
  };
  for (int i = 0; i < 140 * 140; ++i) {
    world.add(
        {.shape = shape, .position = place_of(i), .can_sleep = i % 1000 != 0, .asleep = true});
  }
  world.run(0.5f);
  std::array<Snapshot, 64> ring;
  const std::size_t level = bytes_for([&] { world.snapshot(ring[0]); });
  const auto lap = [&] {
    for (std::size_t frame = 0; frame < ring.size(); ++frame) {
      world.snapshot(ring[frame]);
      if (frame % 10 == 9) world.restore(ring[frame - 8]).value();
      world.run_steps();
    }
  };
  EXPECT_GT(level, 140 * 140 * 500);
  EXPECT_LT(bytes_for(lap), level / 2);
  lap();
  EXPECT_EQ(bytes_for(lap), 0);
}

TEST(Allocation, ABatchsSteadyStepsMakeNone) {
  TestWorld original;
  original.add_ground();
  original.join({.type = JointType::kHinge, .b = original.add({.position = {0, 0.5f, 0}})});
  Batch batch = Batch::copies_of(original, 300).value();
  batch.set_gravity(7, -kY).value();
  const auto run = [&] {
    for (int i = 0; i < 30; ++i) batch.step(kStep).value();
  };
  run();
  EXPECT_EQ(bytes_for(run), 0);
}

TEST(Allocation, AHeightFieldOf1025SquaredTakesUnder8MBAndACraterUnder20KB) {
  const std::vector<float> heights(1025 * 1025);
  Shape field;
  EXPECT_LT(bytes_for([&] { field = Shape::height_field(heights, 1025, 1025, 1).value(); }),
            8'000'000);
  EXPECT_LT(bytes_for([&] {
              field.with_heights({500, 500, 16, 16}, std::span(heights).first(256)).value();
            }),
            20'000);
}

}  // namespace
}  // namespace skerry::internal

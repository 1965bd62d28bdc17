// The same bits whatever the threads, the kernels or the caller's floating-point mode.

#include <cfenv>
#include <memory>
#include <thread>

#include "core/api/backend.h"
#include "core/api/simulation.h"
#include "core/testing/kernel_tables.h"
#include "core/testing/serial_executor.h"
#include "core/testing/test_world.h"
#include "tools/determinism/scenes.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace skerry::internal {
namespace {

using namespace simd;

using Hashes = std::vector<std::uint64_t>;

void use_kernels(World& world, const Result<Kernels>& kernels) {
  WorldAccess::simulation(world).kernels = &kernels;
}

void use_kernels(Solver& solver, const Result<Kernels>& kernels) {
  BackendAccess::simulation(solver).kernels = &kernels;
}

Hashes play_all(Executor* executor, const Result<Kernels>& kernels = chosen_kernels()) {
  Hashes hashes;
  determinism::for_each_scene([&](const auto& scene, auto& engine) {
    use_kernels(engine, kernels);
    hashes.push_back(scene.play(engine, executor));
  });
  return hashes;
}

const Hashes& alone() {
  static const Hashes hashes = play_all(nullptr);
  return hashes;
}

std::unique_ptr<Executor> pool(int threads) { return make_thread_pool(threads).value(); }

TEST(SameBits, OnAnyNumberOfThreads) {
  for (const int threads : {2, 3, 7, 16}) {
    EXPECT_EQ(play_all(pool(threads).get()), alone()) << threads;
  }
}

TEST(SameBits, FromAnExecutorThatRunsTasksBackwards) {
  SerialExecutor executor(5, SerialExecutor::kBackwards);
  EXPECT_EQ(play_all(&executor), alone());
  EXPECT_GT(executor.runs(), 0);
}

TEST(SameBits, FromAPoolThatTwoCallersShare) {
  const std::unique_ptr<Executor> shared = pool(3);
  Hashes other;
  std::thread caller([&] { other = play_all(shared.get()); });
  EXPECT_EQ(play_all(shared.get()), alone());
  caller.join();
  EXPECT_EQ(other, alone());
}

TEST(SameBits, FromEveryTableOfKernels) {
  for (const Kernels& table : simd::all_kernel_tables()) {
    if (table.bodies.begin == chosen_kernels().value().bodies.begin) continue;
    EXPECT_EQ(play_all(nullptr, table), alone()) << table.name;
  }
}

// Rounds up and, on x86, flushes denormals to zero. New threads inherit it.
class HostileMode {
 public:
  HostileMode() {
    std::fegetenv(&usual_);
    std::fesetround(FE_UPWARD);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  }
  ~HostileMode() { std::fesetenv(&usual_); }

  static bool is_on() {
    const volatile float tiny = 1e-20f;
    return 1 + tiny > 1;
  }

 private:
  std::fenv_t usual_{};
};

TEST(SameBits, InAHostileFloatingPointModeWhichIsLeftOn) {
  const Hashes& expected = alone();
  const HostileMode mode;
  EXPECT_EQ(play_all(pool(2).get()), expected);
  EXPECT_TRUE(HostileMode::is_on());
}

// A ray along an axis divides by zero on purpose.
void step_and_cast() {
  TestWorld world;
  world.add_body({.shape = box()}).value();
  world.step(1.0f / 60).value();
  EXPECT_TRUE(world.cast_ray({{0, 5, 0}, {0, -9, 0}}).value());
}

TEST(FloatFlags, OfTheCallerAreNeitherErasedNorAddedTo) {
  for (const int rounding : {FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(rounding);
    std::feclearexcept(FE_ALL_EXCEPT);
    const volatile float huge = 1e30f;
    [[maybe_unused]] const volatile float overflowed = huge * huge;
    step_and_cast();
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), FE_OVERFLOW | FE_INEXACT);
  }
}

// Worlds of different sizes and settings, with contacts, a joint and perhaps a kinematic body.
std::vector<TestWorld> small_worlds(int count) {
  const Shape shape = box();
  std::vector<TestWorld> worlds;
  for (int i = 0; i < count; ++i) {
    TestWorld& world = worlds.emplace_back(Vec3{0.01f * static_cast<float>(i), -kG, 0}, 1 + i % 4);
    if (i % 10 == 9) continue;
    world.add({.shape = box({9, 1, 9}),
               .type = i % 2 == 0 ? BodyType::kKinematic : BodyType::kStatic,
               .position = -kY,
               .angular_velocity = i % 2 == 0 ? kY : Vec3{}});
    BodyId top;
    for (int k = 0; k <= i % 19; ++k) {
      top = world.add({.shape = shape, .position = (0.5f + 1.05f * static_cast<float>(k)) * kY});
    }
    world.join({.type = JointType::kBall, .b = top, .anchor = kX});
  }
  return worlds;
}

TEST(StepWorlds, GivesEachTheBitsThatItGetsAlone) {
  for (const auto& [count, threads] : {std::pair{0, 2}, {1, 2}, {3, 8}, {20, 1}, {131, 2}}) {
    std::vector<TestWorld> batch = small_worlds(count);
    std::vector<TestWorld> separate = small_worlds(count);
    std::vector<World*> worlds(count);
    for (int i = 0; i < count; ++i) worlds[i] = &batch[i];
    const std::unique_ptr<Executor> executor = pool(threads);
    for (int step = 0; step < 20; ++step) {
      ASSERT_TRUE(step_worlds(worlds, kStep, executor.get()).ok());
      for (int i = 0; i < count; ++i) {
        separate[i].run(kStep);
        ASSERT_EQ(batch[i].state_hash(), separate[i].state_hash()) << i << " of " << count;
        ASSERT_TRUE(std::ranges::equal(batch[i].events().contact_begins,
                                       separate[i].events().contact_begins));
      }
    }
  }
}

TEST(Step, FailsWithoutKernelsAndChangesNothing) {
  const Result<Kernels> none = find_kernels(highway_kernels(), "abacus");
  std::vector<TestWorld> worlds = small_worlds(2);
  const std::uint64_t before = worlds[0].state_hash();
  WorldAccess::simulation(worlds[1]).kernels = &none;
  EXPECT_EQ(worlds[1].step(kStep).error().field, "SKERRY_SIMD");
  EXPECT_EQ(step_worlds(std::array<World*, 2>{worlds.data(), &worlds[1]}, kStep).error().field,
            "SKERRY_SIMD");
  EXPECT_EQ(worlds[0].state_hash(), before);
}

}  // namespace
}  // namespace skerry::internal

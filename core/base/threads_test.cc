#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <chrono>
#include <ctime>
#include <memory>
#include <thread>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#endif

#include "core/base/scheduler.h"
#include "core/testing/serial_executor.h"

namespace skerry::internal::inline base {
namespace {

using namespace std::chrono_literals;

// Of all threads. On Windows, std::clock gives the time on the wall.
double processor_seconds() {
#ifdef _WIN32
  FILETIME created, exited, kernel, user;
  GetProcessTimes(GetCurrentProcess(), &created, &exited, &kernel, &user);
  return 1e-7 * kernel.dwLowDateTime + 1e-7 * user.dwLowDateTime;
#else
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
#endif
}

std::unique_ptr<Executor> pool(int threads) { return make_thread_pool(threads).value(); }

template <class Work>
void run(Executor& executor, int count, Work work) {
  executor.run(
      count, [](void* context, int index) { (*static_cast<Work*>(context))(index); }, &work);
}

// The counters are plain, so that ThreadSanitizer checks what the pool orders.
void expect_each_task_once(Executor& executor, int count) {
  std::vector<int> calls(count);
  run(executor, count, [&](int index) { ++calls[index]; });
  EXPECT_EQ(calls, std::vector<int>(count, 1));
}

// Whether that many tasks can all be running at once.
bool all_meet(Executor& executor, int count) {
  const auto deadline = std::chrono::steady_clock::now() + 20s;
  std::atomic<int> arrived = 0;
  std::atomic<bool> met = true;
  run(executor, count, [&](int /*index*/) {
    for (++arrived; arrived < count && met; std::this_thread::sleep_for(100us)) {
      if (std::chrono::steady_clock::now() > deadline) met = false;
    }
  });
  return met;
}

TEST(ThreadPool, RefusesACountOutOfRange) {
  for (const int threads : {-1, 0, 257}) {
    EXPECT_EQ(make_thread_pool(threads).error().message(),
              "threads: must be from 1 to 256, not " + std::to_string(threads));
  }
}

TEST(ThreadPool, RunsEachTaskOnce) {
  for (const int threads : {1, 2, 5, 16}) {
    const std::unique_ptr<Executor> executor = pool(threads);
    EXPECT_EQ(executor->concurrency(), threads);
    for (int round = 0; round < 200; ++round) expect_each_task_once(*executor, round % 40);
  }
}

TEST(ThreadPool, IdleWorkersBurnNoTimeAndWakeAgain) {
  const std::unique_ptr<Executor> executor = pool(4);
  ASSERT_TRUE(all_meet(*executor, 4));
  std::this_thread::sleep_for(20ms);
  const double before = processor_seconds();
  std::this_thread::sleep_for(300ms);
  EXPECT_LT(processor_seconds() - before, 0.005);
  EXPECT_TRUE(all_meet(*executor, 4));
}

TEST(ThreadPool, ServesTwoCallersAndCallsFromItsOwnTasks) {
  const std::unique_ptr<Executor> executor = pool(3);
  const auto call = [&] {
    for (int round = 0; round < 200; ++round) {
      run(*executor, 4, [&](int /*index*/) { expect_each_task_once(*executor, 5); });
    }
  };
  std::thread other(call);
  call();
  other.join();
}

std::vector<std::unique_ptr<Executor>> executors() {
  std::vector<std::unique_ptr<Executor>> all(1);
  for (const int threads : {1, 2, 3, 16}) all.push_back(pool(threads));
  for (const int claimed : {0, 4, 1000}) {
    for (const auto order : {SerialExecutor::kForwards, SerialExecutor::kBackwards}) {
      all.push_back(std::make_unique<SerialExecutor>(claimed, order));
    }
  }
  return all;
}

TEST(Scheduler, CoversARangeOnceAndKeepsEachWorkerToOneThread) {
  for (const std::unique_ptr<Executor>& executor : executors()) {
    Scheduler scheduler;
    scheduler.bind(executor.get());
    for (const std::uint32_t count : {0, 1, 7, 8, 100, 3001}) {
      std::vector<int> visits(count);
      std::vector<std::uint32_t> by_worker(scheduler.size());
      scheduler.for_ranges(count, 7,
                           [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
                             for (std::uint32_t i = first; i < last; ++i) ++visits.at(i);
                             by_worker.at(worker) += last - first;
                           });
      EXPECT_EQ(visits, std::vector<int>(count, 1));
      std::uint32_t total = 0;
      for (const std::uint32_t share : by_worker) total += share;
      EXPECT_EQ(total, count);
    }
  }
}

TEST(Scheduler, StartsAStageOnlyWhenTheLastHasEnded) {
  std::vector<Scheduler::Stage> stages;
  std::vector<std::uint32_t> due{0};  // Items before each stage.
  std::vector<int> expected(40);
  for (std::uint32_t i = 0; i < 60; ++i) {
    const Scheduler::Stage stage = stages.emplace_back(Scheduler::Stage{i * 5 % 11, i * 7 % 23});
    due.push_back(due.back() + stage.count);
    for (std::uint32_t k = 0; k < stage.count; ++k) ++expected[stage.first + k];
  }
  for (const std::unique_ptr<Executor>& executor : executors()) {
    Scheduler scheduler;
    scheduler.bind(executor.get());
    for (int round = 0; round < 5; ++round) {
      std::vector<int> visits(40);
      std::atomic<std::uint32_t> done = 0;
      scheduler.run(stages, [&](std::uint32_t stage, std::uint32_t item, std::uint32_t /*worker*/) {
        ++visits[item];
        if (round == 0 && item == 10) std::this_thread::sleep_for(20us);
        const std::uint32_t place = done.fetch_add(1, std::memory_order_relaxed);
        EXPECT_TRUE(place >= due[stage] && place < due[stage + 1]) << stage;
      });
      EXPECT_EQ(visits, expected);
    }
  }
}

}  // namespace
}  // namespace skerry::internal::inline base

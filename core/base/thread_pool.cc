#include <skerry/executor.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/base/check.h"
#include "core/base/platform.h"
#include "core/base/scheduler.h"

namespace skerry {
namespace {

using Clock = std::chrono::steady_clock;

// Long enough to bridge the serial parts of a step, since waking a sleeping thread is slow.
constexpr std::chrono::microseconds kSpinTime{500};

class ThreadPool final : public Executor {
 public:
  explicit ThreadPool(int threads) {
    for (int i = 1; i < threads; ++i) workers_.emplace_back([this] { serve(); });
  }

  ~ThreadPool() override {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    work_posted_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  [[nodiscard]] int concurrency() const override { return static_cast<int>(workers_.size()) + 1; }

  void run(int count, Task task, void* context) override {
    // A second caller, on another thread or inside a task, does its own work.
    if (count <= 1 || busy_.exchange(true, std::memory_order_acquire)) {
      for (int i = 0; i < count; ++i) task(context, i);
      return;
    }
    task_ = task;
    context_ = context;
    unfinished_.store(count - 1, std::memory_order_relaxed);
    unclaimed_.store(count - 1);
    if (sleepers_.load() > 0) {
      const std::lock_guard lock(mutex_);
      work_posted_.notify_all();
    }
    // The caller always takes the first task, so that it meets the same data each time.
    task(context, 0);
    while (run_one()) {
    }
    for (std::uint32_t pauses = 0; unfinished_.load(std::memory_order_acquire) > 0;) {
      internal::pause_briefly(pauses);
    }
    busy_.store(false, std::memory_order_release);
  }

 private:
  bool run_one() {
    int index = unclaimed_.load(std::memory_order_relaxed);
    do {
      if (index == 0) return false;
    } while (!unclaimed_.compare_exchange_weak(index, index - 1));
    task_(context_, index);
    unfinished_.fetch_sub(1, std::memory_order_release);
    return true;
  }

  void serve() {
    do {
      Clock::time_point last_work = Clock::now();
      for (std::uint32_t pauses = 0; Clock::now() - last_work < kSpinTime;) {
        if (run_one()) {
          last_work = Clock::now();
          pauses = 0;
        }
        internal::pause_briefly(pauses);
      }
    } while (sleep_until_work());
  }

  // Returns false when the pool is stopping.
  bool sleep_until_work() {
    std::unique_lock lock(mutex_);
    ++sleepers_;
    work_posted_.wait(lock, [this] { return stopping_ || unclaimed_.load() > 0; });
    --sleepers_;
    return !stopping_;
  }

  std::vector<std::thread> workers_;
  std::atomic<bool> busy_{false};
  Task task_ = nullptr;
  void* context_ = nullptr;
  std::atomic<int> unclaimed_{0};  // The tasks from 1 up to this have not been started.
  std::atomic<int> unfinished_{0};
  std::atomic<int> sleepers_{0};
  std::mutex mutex_;
  std::condition_variable work_posted_;
  bool stopping_ = false;
};

}  // namespace

Result<std::unique_ptr<Executor>> make_thread_pool(int threads) {
  if (threads < 1 || threads > internal::kMaxThreads) {
    return internal::invalid("threads", "must be from 1 to " +
                                            std::to_string(internal::kMaxThreads) + ", not " +
                                            std::to_string(threads));
  }
  if (threads > 1 && !internal::kHasThreads) {
    return Error{ErrorCode::kUnsupported, "threads",
                 "must be 1 in WebAssembly that was built without -pthread"};
  }
  return std::unique_ptr<Executor>(std::make_unique<ThreadPool>(threads));
}

}  // namespace skerry

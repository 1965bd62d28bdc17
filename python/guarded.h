// An engine that Python's threads take turns at, and the threads of its own steps.
#pragma once

#include <skerry/executor.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

#include "python/convert_values.h"

namespace skerry::python {

class GilRelease {
 public:
  GilRelease() = default;
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;
  // Before 3.14, Python ends a daemon thread that wants the GIL during its exit by unwinding it,
  // which would abort the process. So the thread waits here for the end instead.
  ~GilRelease() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

// Runs `work`, which touches nothing of Python's, while other threads may run.
template <class Work>
auto without_gil(const Work& work) {
  const GilRelease release;
  return work();
}

template <class Engine>
class Guarded {
 public:
  Guarded(Engine engine, nb::handle threads)
      : engine_(std::make_unique<Engine>(std::move(engine))) {
    const auto count = read<std::int32_t>(threads, "threads");
    if (count != 1) pool_ = take(make_thread_pool(count));
  }

  // Returns work(engine), which touches nothing of Python's. It is for brief calls.
  template <class Work>
  auto use(const Work& work) {
    return guard([&] { return work(*engine_); });
  }

  // Returns work(engine, executor), while other threads may run.
  template <class Work>
  auto run(const Work& work) {
    return guard([&] { return without_gil([&] { return work(*engine_, pool_.get()); }); });
  }

 private:
  template <class Work>
  auto guard(const Work& work) {
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) without_gil([&] { lock.lock(); });
    if (!engine_) throw std::bad_alloc();
    try {
      return work();
    } catch (const std::bad_alloc&) {
      // The engine is built without exceptions, so it is half edited, and not even safe to destroy.
      [[maybe_unused]] const Engine* const abandoned = engine_.release();
      throw;
    }
  }

  std::mutex mutex_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Executor> pool_;
};

}  // namespace skerry::python

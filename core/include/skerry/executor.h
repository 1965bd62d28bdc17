// Threads. Results never depend on them. See docs/determinism.md.
#pragma once

#include <skerry/result.h>

#include <memory>

namespace skerry {

// Implement this to run steps on your own job system.
class Executor {
 public:
  using Task = void (*)(void* context, int index);

  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  // How many tasks are worth running at once, the caller's thread included.
  [[nodiscard]] virtual int concurrency() const = 0;

  // Calls task(context, i) once for each i below `count`, and returns when all have returned. Any
  // order and any threads will do, even one after another: no task waits for another to start.
  virtual void run(int count, Task task, void* context) = 0;
};

// A pool of `threads` threads (1 to 256), counting the caller's. Idle workers sleep.
Result<std::unique_ptr<Executor>> make_thread_pool(int threads);

}  // namespace skerry

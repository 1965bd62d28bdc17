// Runs Skerry's steps on oneTBB. Any other job system takes about as much.
//
//   TbbExecutor executor;
//   world.step(1.0f / 60, &executor).value();
#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>
#include <skerry/executor.h>

namespace example {

// Uses the arena of whichever thread calls it.
class TbbExecutor final : public skerry::Executor {
 public:
  [[nodiscard]] int concurrency() const override { return tbb::this_task_arena::max_concurrency(); }

  void run(int count, Task task, void* context) override {
    // Each index is one thread's share, so no two should be bundled.
    tbb::parallel_for(0, count, [=](int i) { task(context, i); }, tbb::simple_partitioner());
  }
};

}  // namespace example

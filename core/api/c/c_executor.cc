#include <cstdio>
#include <cstdlib>
#include <exception>

#include "core/api/c/call.h"
#include "core/api/c/handles.h"

using namespace skerry::internal::c_api;

namespace {

class CustomExecutor final : public skerry::Executor {
 public:
  CustomExecutor(int concurrency, skerry_run_tasks run_tasks, void* user_data)
      : concurrency_(concurrency), run_tasks_(run_tasks), user_data_(user_data) {}

  [[nodiscard]] int concurrency() const override { return concurrency_; }

  void run(int count, Task task, void* context) override {
    run_tasks_(user_data_, count, task, context);
  }

 private:
  int concurrency_;
  skerry_run_tasks run_tasks_;
  void* user_data_;
};

struct Job {
  skerry_task task;
  void* context;
};

// The other tasks would wait for ever for the work that this one dropped, so there is no way back.
void run_or_abort(void* job_pointer, int index) {
  const Job& job = *static_cast<const Job*>(job_pointer);
  try {
    job.task(job.context, index);
  } catch (const std::exception&) {
    static_cast<void>(std::fputs("skerry: out of memory in a parallel task\n", stderr));
    std::abort();
  }
}

}  // namespace

void skerry_executor::run(int count, Task task, void* context) noexcept {
  Job job{task, context};
  inner_->run(count, run_or_abort, &job);
}

skerry_status skerry_executor_thread_pool(int threads, skerry_executor** executor) {
  return call([&] {
    skerry_executor*& made = need(executor, "executor");
    made = new skerry_executor(take(skerry::make_thread_pool(threads)));
  });
}

skerry_status skerry_executor_custom(int concurrency, skerry_run_tasks run, void* user_data,
                                     skerry_executor** executor) {
  return call([&] {
    skerry_executor*& made = need(executor, "executor");
    need(run, "run");
    if (concurrency < 1) {
      refuse(SKERRY_INVALID_ARGUMENT, "concurrency",
             "must be at least 1, not " + std::to_string(concurrency));
    }
    made = new skerry_executor(std::make_unique<CustomExecutor>(concurrency, run, user_data));
  });
}

void skerry_executor_destroy(skerry_executor* executor) { delete executor; }

#pragma once

#include <skerry/executor.h>

namespace skerry::internal::inline test_support {

// Claims many threads and has one: the least that the interface allows.
class SerialExecutor final : public Executor {
 public:
  enum Order { kForwards, kBackwards };

  SerialExecutor(int concurrency, Order order) : concurrency_(concurrency), order_(order) {}

  [[nodiscard]] int concurrency() const override { return concurrency_; }
  void run(int count, Task task, void* context) override {
    ++runs_;
    for (int i = 0; i < count; ++i) task(context, order_ == kForwards ? i : count - 1 - i);
  }
  [[nodiscard]] int runs() const { return runs_; }

 private:
  int concurrency_;
  Order order_;
  int runs_ = 0;
};

}  // namespace skerry::internal::inline test_support

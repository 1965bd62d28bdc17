// What the C API's opaque pointers point to.
#pragma once

#include <skerry.h>
#include <skerry/batch.h>
#include <skerry/recorder.h>
#include <skerry/solver.h>
#include <skerry/world.h>

#include <memory>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming)

struct skerry_shape {
  skerry::Shape shape;
};

struct skerry_snapshot {
  skerry::Snapshot snapshot;
};

struct skerry_world {
  static constexpr std::string_view kName = "world";
  skerry::World engine;
  bool broken = false;
};

struct skerry_batch {
  static constexpr std::string_view kName = "batch";
  skerry::Batch engine;
  bool broken = false;
};

struct skerry_solver {
  static constexpr std::string_view kName = "solver";
  skerry::Solver engine;
  bool broken = false;
};

struct skerry_recorder {
  static constexpr std::string_view kName = "recorder";
  skerry::Recorder engine;
  bool broken = false;
};

// Runs tasks on another executor, and lets no exception out of them.
struct skerry_executor final : skerry::Executor {
  explicit skerry_executor(std::unique_ptr<Executor> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] int concurrency() const override { return inner_->concurrency(); }
  void run(int count, Task task, void* context) noexcept override;

 private:
  std::unique_ptr<Executor> inner_;
};

// NOLINTEND(readability-identifier-naming)

// Spreads a step's work over an executor's threads.
#pragma once

#include <skerry/executor.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"

namespace skerry::internal::inline base {

inline constexpr int kMaxThreads = 256;

// Each worker starts on its own share of the items, the same from step to step so that they stay in
// its cache, and then helps the others. Nobody waits for an item that has not been started, so any
// one worker can finish alone.
class Scheduler {
 public:
  // A run of items that may be worked at the same time.
  struct Stage {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  using Work = FunctionRef<void(std::uint32_t stage, std::uint32_t item, std::uint32_t worker)>;

  // With no executor, all work is done on the calling thread.
  void bind(Executor* executor);
  [[nodiscard]] std::uint32_t size() const { return size_; }

  // Each stage starts when the one before has ended. Stages may share items.
  void run(std::span<const Stage> stages, Work work);

  // Calls work(first, last, worker) on runs of at most `grain` that make up [0, count).
  template <class RangeWork>
  void for_ranges(std::size_t count, std::uint32_t grain, const RangeWork& work) {
    const auto total = static_cast<std::uint32_t>(count);
    if (size_ == 1 || total <= grain) {
      if (total > 0) work(0U, total, 0U);
      return;
    }
    const Stage stage{0, (total + grain - 1) / grain};
    run({&stage, 1}, [&](std::uint32_t /*stage*/, std::uint32_t item, std::uint32_t worker) {
      work(item * grain, std::min(total, (item + 1) * grain), worker);
    });
  }

 private:
  struct alignas(64) Claim {
    std::uint32_t stages = 0;  // The item has been taken for all the stages below this.
  };
  struct Job;

  Executor* executor_ = nullptr;
  std::uint32_t size_ = 1;
  std::vector<Claim> claims_;
};

// Spends a moment of a busy wait. After many, it lets other threads have the core.
void pause_briefly(std::uint32_t& pauses);

}  // namespace skerry::internal::inline base

#include "core/base/scheduler.h"

#include <atomic>
#include <thread>

#include "core/base/float_mode.h"
#include "core/base/platform.h"

namespace skerry::internal::inline base {

void pause_briefly(std::uint32_t& pauses) {
  constexpr std::uint32_t kPausesBeforeYielding = 100;
  if (++pauses > kPausesBeforeYielding) {
    std::this_thread::yield();
    return;
  }
  pause_core();
}

// One call of `run`.
struct Scheduler::Job {
  std::span<const Stage> stages;
  Work work;
  std::span<Claim> claims;
  std::uint32_t workers;
  alignas(64) std::atomic<std::uint64_t> finished{0};  // Items, over all stages.

  bool try_item(std::uint32_t stage, std::uint32_t offset, std::uint32_t worker) const {
    const std::uint32_t item = stages[stage].first + offset;
    // A claim only picks the worker. `finished` orders the work itself.
    const RelaxedRef claim(claims[item].stages);
    const std::uint32_t seen = claim.load();
    if (seen > stage || !claim.compare_exchange(seen, stage + 1)) return false;
    work(stage, item, worker);
    return true;
  }

  // A share is taken from the front by its owner and from the back by the others, so each can stop
  // at the first item that is gone. Returns how many items this worker did.
  [[nodiscard]] std::uint32_t work_stage(std::uint32_t stage, std::uint32_t worker) const {
    const std::uint64_t count = stages[stage].count;
    const auto start_of = [&](std::uint32_t share) {
      return static_cast<std::uint32_t>((count * share + workers - 1) / workers);
    };
    std::uint32_t done = 0;
    for (std::uint32_t i = start_of(worker); i < start_of(worker + 1); ++i, ++done) {
      if (!try_item(stage, i, worker)) break;
    }
    for (std::uint32_t k = 1; k < workers; ++k) {
      const std::uint32_t share = (worker + k) % workers;
      for (std::uint32_t i = start_of(share + 1); i > start_of(share); --i, ++done) {
        if (!try_item(stage, i - 1, worker)) break;
      }
    }
    return done;
  }

  void work_all(std::uint32_t worker) {
    const FloatMode float_mode;
    std::uint64_t due = 0;
    for (std::uint32_t stage = 0; stage < stages.size(); ++stage) {
      for (std::uint32_t pauses = 0; finished.load(std::memory_order_acquire) < due;) {
        pause_briefly(pauses);
      }
      due += stages[stage].count;
      if (const std::uint32_t done = work_stage(stage, worker); done > 0) {
        finished.fetch_add(done, std::memory_order_release);
      }
    }
  }
};

void Scheduler::bind(Executor* executor) {
  executor_ = executor;
  size_ = executor == nullptr ? 1 : std::clamp(executor->concurrency(), 1, kMaxThreads);
}

void Scheduler::run(std::span<const Stage> stages, Work work) {
  std::uint32_t items = 0;
  std::uint32_t widest = 0;
  for (const Stage& stage : stages) {
    items = std::max(items, stage.first + stage.count);
    widest = std::max(widest, stage.count);
  }
  const std::uint32_t workers = std::min(size_, widest);
  if (workers <= 1) {
    for (std::uint32_t stage = 0; stage < stages.size(); ++stage) {
      for (std::uint32_t i = 0; i < stages[stage].count; ++i) {
        work(stage, stages[stage].first + i, 0);
      }
    }
    return;
  }
  claims_.assign(items, {});
  Job job{stages, work, claims_, workers};
  executor_->run(
      static_cast<int>(workers),
      [](void* context, int worker) { static_cast<Job*>(context)->work_all(worker); }, &job);
}

}  // namespace skerry::internal::inline base

#pragma once

#include <skerry/events.h>

#include <chrono>
#include <span>
#include <utility>

namespace skerry::internal::inline base {

// Shares out the time from its start among a step's phases.
class Stopwatch {
 public:
  explicit Stopwatch(std::span<PhaseTime> phases) {
    for (PhaseTime& phase : phases) phase.milliseconds = 0;
  }

  // Adds the time since the last lap.
  void lap(PhaseTime& phase) {
    const Clock::time_point now = Clock::now();
    phase.milliseconds +=
        std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace skerry::internal::inline base

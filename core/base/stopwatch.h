#pragma once

#include <chrono>
#include <utility>

namespace skerry::internal {

class Stopwatch {
 public:
  // Adds the time since the last lap.
  void lap(float& milliseconds) {
    const Clock::time_point now = Clock::now();
    milliseconds +=
        std::chrono::duration<float, std::milli>(now - std::exchange(last_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace skerry::internal

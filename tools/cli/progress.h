// A line of progress on standard error, if that is a terminal. It is wiped at the end.
#pragma once

#include <chrono>
#include <cstdint>

#include "tools/cli/status_line.h"

namespace skerry::cli {

class Progress {
 public:
  Progress(std::uint32_t steps, bool wanted);

  void show(std::uint32_t done, std::uint32_t awake_bodies);
  void wipe() { status_.wipe(); }

 private:
  std::uint32_t steps_;
  StatusLine status_;
  bool enabled_;
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
};

}  // namespace skerry::cli

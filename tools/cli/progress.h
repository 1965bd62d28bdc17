// A line of progress on standard error, if that is a terminal. It is wiped at the end.
#pragma once

#include <chrono>
#include <cstdint>

namespace skerry::cli {

class Progress {
 public:
  Progress(std::uint32_t steps, bool wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { wipe(); }

  void show(std::uint32_t done, std::uint32_t awake_bodies);
  void wipe();

 private:
  std::uint32_t steps_;
  bool enabled_;
  int width_ = 0;  // Of what is on the screen.
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
};

}  // namespace skerry::cli

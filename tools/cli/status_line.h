// A line on standard error that is written over, if that is a terminal. It is wiped at the end.
#pragma once

#include <cstdio>
#include <string>

#include "tools/cli/system.h"

namespace skerry::cli {

class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { wipe(); }

  [[nodiscard]] bool visible() const { return visible_; }

  void show(const std::string& line) {
    if (!visible_) return;
    std::fprintf(stderr, "\r%-*s", width_, line.c_str());
    width_ = static_cast<int>(line.size());
  }

  void wipe() {
    if (width_ > 0) std::fprintf(stderr, "\r%*s\r", width_, "");
    width_ = 0;
  }

 private:
  bool visible_ = stderr_is_terminal();
  int width_ = 0;  // Of what is on the screen.
};

}  // namespace skerry::cli

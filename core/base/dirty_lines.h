// Which lines of an array have been written. A line is a short run of items.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"

namespace skerry::internal::inline base {

// It does nothing until the first `cover`, so a world that takes no snapshot keeps no marks.
class DirtyLines {
 public:
  // Up to so many idle lines are copied by every snapshot, which costs less than paging them.
  static constexpr std::uint32_t kSpareLines = 16;

  [[nodiscard]] bool is_on() const { return !marks_.empty(); }
  // Makes room for the marks of so many lines.
  void cover(std::size_t count);

  // Threads may call this at once.
  void note(std::size_t line) {
    if (is_on() && std::atomic_ref(marks_[line]).load(std::memory_order_relaxed) != kFresh) {
      mark_fresh(static_cast<std::uint32_t>(line));
    }
  }
  void note_range(std::size_t first, std::size_t end);

  [[nodiscard]] bool contains(std::size_t line) const { return marks_[line] != kClean; }
  // Each once, in no fixed order.
  [[nodiscard]] std::span<std::uint32_t> lines() { return {list_.data(), count_}; }

  // Ends the interval between two snapshots. Returns about how many lines each interval writes.
  std::uint32_t end_interval();
  // Makes these the dirty lines, and calls `cleaned` for each other line that was one.
  void assign(std::span<const std::uint32_t> lines, FunctionRef<void(std::uint32_t)> cleaned);
  void clear();

 private:
  static constexpr std::uint8_t kClean = 0;
  static constexpr std::uint8_t kOld = 1;    // Written before this interval.
  static constexpr std::uint8_t kFresh = 2;  // Written in it.

  void mark_fresh(std::uint32_t line);

  std::vector<std::uint8_t> marks_;  // By line.
  std::vector<std::uint32_t> list_;  // It has room for every line.
  std::uint32_t count_ = 0;
  std::array<std::uint32_t, 4> written_{};  // In the last intervals, the latest first.
};

}  // namespace skerry::internal::inline base

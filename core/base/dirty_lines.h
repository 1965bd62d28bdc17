// Which lines of an array differ from its shared pages. A line is a short run of items.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"

namespace skerry::internal::inline base {

// It does nothing until the first `cover`, so a world that takes no snapshot keeps no marks.
class DirtyLines {
 public:
  // Up to so many are never worth new pages.
  static constexpr std::uint32_t kSpareLines = 16;

  [[nodiscard]] bool is_on() const { return is_on_; }
  // Makes room for the marks of so many lines.
  void cover(std::size_t count);

  // Threads may call this at once.
  void note(std::size_t line) {
    if (is_on_) [[unlikely]]
      mark_fresh(line);
  }
  void note_range(std::size_t first, std::size_t end);

  [[nodiscard]] bool contains(std::size_t line) const { return marks_[line] != kClean; }
  // Each once, in no fixed order.
  [[nodiscard]] std::span<std::uint32_t> lines() { return {list_.data(), count_}; }
  void read_marks(std::vector<std::uint8_t>& marks) const;

  // Ends the interval between two snapshots. Returns the lines that should go into pages now, in
  // rising order. If `is_eager`, those are all that the interval did not write.
  std::span<const std::uint32_t> end_interval(bool is_eager);
  // Once they have.
  void clean(std::span<const std::uint32_t> paged);

  // Makes these the dirty lines, and calls `cleaned` for each other line that was one.
  void assign(std::span<const std::uint32_t> lines, std::span<const std::uint8_t> marks,
              FunctionRef<void(std::uint32_t)> cleaned);

 private:
  // Any other mark counts the snapshots that have been taken since the line was written, plus one.
  static constexpr std::uint8_t kClean = 0;
  static constexpr std::uint8_t kFresh = 1;

  void mark_fresh(std::size_t line);

  bool is_on_ = false;
  std::vector<std::uint8_t> marks_;  // By line.
  std::vector<std::uint32_t> list_;  // It has room for every line.
  std::uint32_t count_ = 0;
  std::array<std::uint32_t, 4> written_{};  // In the last intervals, the latest first.
  bool is_first_interval_ = true;
};

}  // namespace skerry::internal::inline base

#include "core/base/dirty_lines.h"

#include <algorithm>
#include <utility>

namespace skerry::internal::inline base {

void DirtyLines::cover(std::size_t count) {
  if (count < marks_.size()) return;
  list_.resize(count + count / 2 + 1);
  marks_.resize(list_.size());
}

void DirtyLines::mark_fresh(std::uint32_t line) {
  if (std::atomic_ref(marks_[line]).exchange(kFresh, std::memory_order_relaxed) != kClean) return;
  list_[std::atomic_ref(count_).fetch_add(1, std::memory_order_relaxed)] = line;
}

void DirtyLines::note_range(std::size_t first, std::size_t end) {
  cover(end);
  for (auto line = static_cast<std::uint32_t>(first); line < end; ++line) {
    if (std::exchange(marks_[line], kFresh) == kClean) list_[count_++] = line;
  }
}

// The second least of the last four counts. So it ignores one interval with no step in it, and two
// with a burst of writes, such as a level's loading and then its first step.
std::uint32_t DirtyLines::end_interval() {
  std::uint32_t fresh = 0;
  for (const std::uint32_t line : lines()) fresh += std::exchange(marks_[line], kOld) / kFresh;
  written_ = {fresh, written_[0], written_[1], written_[2]};
  const auto [a, b, c, d] = written_;
  return std::min({std::max(std::min(a, b), std::min(c, d)), std::max(a, b), std::max(c, d)});
}

void DirtyLines::assign(std::span<const std::uint32_t> lines,
                        FunctionRef<void(std::uint32_t)> cleaned) {
  // An array that has shrunk may have dirty lines past its end.
  if (!lines.empty()) cover(std::ranges::max(lines));
  for (const std::uint32_t line : this->lines()) marks_[line] = kClean;
  for (const std::uint32_t line : lines) marks_[line] = kOld;
  for (const std::uint32_t line : this->lines()) {
    if (marks_[line] == kClean) cleaned(line);
  }
  std::ranges::copy(lines, list_.begin());
  count_ = static_cast<std::uint32_t>(lines.size());
}

void DirtyLines::clear() {
  assign({}, [](std::uint32_t /*line*/) {});
}

}  // namespace skerry::internal::inline base

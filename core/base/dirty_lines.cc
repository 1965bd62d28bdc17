#include "core/base/dirty_lines.h"

#include <algorithm>
#include <utility>

#include "core/base/platform.h"

namespace skerry::internal::inline base {

namespace {

// Putting a lone line into a page costs about as much as copying it into so many snapshots.
constexpr std::uint8_t kPatience = 64;
// So many more lines than are usually written come from a burst, such as a chunk of a level. Every
// slot of a ring would hold a copy of them.
constexpr std::uint32_t kBurstLines = 512;
constexpr std::uint32_t kBurstFactor = 4;

// The second least. So it ignores one interval with no step in it, and two with a burst of writes,
// such as a level's loading and then its first step.
std::uint32_t usual_of(const std::array<std::uint32_t, 4>& counts) {
  const auto [a, b, c, d] = counts;
  return std::min({std::max(std::min(a, b), std::min(c, d)), std::max(a, b), std::max(c, d)});
}

}  // namespace

void DirtyLines::cover(std::size_t count) {
  if (count < marks_.size()) return;
  list_.resize(count + count / 2 + 1);
  marks_.resize(list_.size());
  is_on_ = true;
}

void DirtyLines::mark_fresh(std::size_t line) {
  const RelaxedRef mark(marks_[line]);
  const std::uint8_t old = mark.load();
  if (old == kFresh) return;
  // A plain store will do for a line that is in the list.
  if (old != kClean) return mark.store(kFresh);
  if (mark.exchange(kFresh) != kClean) return;
  list_[RelaxedRef(count_).fetch_add(1)] = static_cast<std::uint32_t>(line);
}

void DirtyLines::note_range(std::size_t first, std::size_t end) {
  cover(end);
  for (auto line = static_cast<std::uint32_t>(first); line < end; ++line) {
    if (std::exchange(marks_[line], kFresh) == kClean) list_[count_++] = line;
  }
}

void DirtyLines::read_marks(std::vector<std::uint8_t>& marks) const {
  marks.resize(count_);
  const std::uint8_t* const own = marks_.data();
  std::transform(list_.data(), list_.data() + count_, marks.data(),
                 [own](std::uint32_t line) { return own[line]; });
}

std::span<const std::uint32_t> DirtyLines::end_interval(bool is_eager) {
  const std::uint8_t idle_mark = is_eager ? kFresh + 2 : kPatience;
  std::uint8_t* const marks = marks_.data();
  std::uint32_t fresh = 0;
  std::uint32_t idle = 0;
  for (const std::uint32_t line : lines()) {
    const std::uint8_t mark = marks[line];
    fresh += mark == kFresh ? 1 : 0;
    idle += mark + 1 >= idle_mark ? 1 : 0;
    marks[line] = std::min<std::uint8_t>(mark + 1, kPatience);
  }
  written_ = {fresh, written_[0], written_[1], written_[2]};
  const std::uint32_t most = std::exchange(is_first_interval_, false)
                                 ? kSpareLines
                                 : kBurstLines + kBurstFactor * usual_of(written_);
  std::span<std::uint32_t> paged = lines();
  if (count_ <= most) {
    if (idle <= (is_eager ? 0 : kSpareLines + count_ / 8)) return {};
    paged =
        std::ranges::partition(paged, [&](std::uint32_t line) { return marks[line] < idle_mark; });
  }
  std::ranges::sort(paged);
  return paged;
}

// They are the last of the list.
void DirtyLines::clean(std::span<const std::uint32_t> paged) {
  for (const std::uint32_t line : paged) marks_[line] = kClean;
  count_ -= static_cast<std::uint32_t>(paged.size());
}

void DirtyLines::assign(std::span<const std::uint32_t> lines, std::span<const std::uint8_t> marks,
                        FunctionRef<void(std::uint32_t)> cleaned) {
  // Between two snapshots the list mostly just grows.
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(lines, this->lines()).in1 - lines.begin());
  // An array that has shrunk may have dirty lines past its end.
  if (same < lines.size()) cover(std::ranges::max(lines.subspan(same)));
  std::uint8_t* const own = marks_.data();
  const std::span<const std::uint32_t> others = this->lines().subspan(same);
  for (const std::uint32_t line : others) own[line] = kClean;
  for (std::size_t i = 0; i < lines.size(); ++i) own[lines[i]] = marks[i];
  for (const std::uint32_t line : others) {
    if (own[line] == kClean) cleaned(line);
  }
  std::ranges::copy(lines.subspan(same), list_.data() + same);
  count_ = static_cast<std::uint32_t>(lines.size());
}

}  // namespace skerry::internal::inline base

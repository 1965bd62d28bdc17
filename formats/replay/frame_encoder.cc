#include "formats/replay/frame_encoder.h"

#include <algorithm>
#include <cstdlib>

namespace skerry::replay {
namespace {

// A mark that has drifted less than this is not sent again. It is about the size of a drawn dot.
constexpr int kMarkTolerance = 4;

bool near(const ContactMark& a, const ContactMark& b) {
  return std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) <= kMarkTolerance; });
}

// Order is ignored, because a manifold may list the same points in another order on the next step.
bool same_marks(std::span<const ContactMark> old_marks, std::span<const ContactMark> marks) {
  if (old_marks.size() != marks.size()) return false;
  if (std::ranges::equal(old_marks, marks, near)) return true;
  // The search is quadratic, and a body with very many contacts is rare.
  constexpr std::size_t kMaxUnorderedMarks = 32;
  return marks.size() <= kMaxUnorderedMarks && std::ranges::is_permutation(old_marks, marks, near);
}

std::uint64_t zigzag(std::int64_t change) { return change >= 0 ? 2 * change : -2 * change - 1; }

}  // namespace

void FrameEncoder::add(std::uint32_t item, std::span<const std::int64_t> channels,
                       std::span<const ContactMark> marks) {
  const std::span<std::int64_t> last = last_channels(item);
  const bool new_marks = !same_marks(marks_[item], marks);
  std::uint32_t mask = new_marks ? 1u << width_ : 0;
  for (std::size_t i = 0; i < width_; ++i) {
    if (channels[i] != last[i]) mask |= 1u << i;
  }
  if (mask == 0) return;

  put(1 + zigzag(std::int64_t{item} - std::exchange(last_item_, item)));
  put(mask);
  for (std::size_t i = 0; i < width_; ++i) {
    if (channels[i] != last[i]) put(zigzag(channels[i] - last[i]));
    last[i] = channels[i];
  }
  if (!new_marks) return;
  put(marks.size());
  for (const ContactMark& mark : marks) bytes_.append(mark.begin(), mark.end());
  marks_[item].assign(marks.begin(), marks.end());
}

void FrameEncoder::set(std::uint32_t item, std::size_t channel, std::int64_t value) {
  const std::span<const std::int64_t> last = last_channels(item);
  std::vector<std::int64_t> channels(last.begin(), last.end());
  channels[channel] = value;
  add(item, channels);
}

void FrameEncoder::end_frame() {
  put(0);
  last_item_ = 0;
}

std::span<std::int64_t> FrameEncoder::last_channels(std::uint32_t item) {
  if (item >= marks_.size()) {
    marks_.resize(item + 1);
    channels_.resize(marks_.size() * width_);
  }
  return std::span(channels_).subspan(item * width_, width_);
}

void FrameEncoder::put(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
  bytes_ += static_cast<char>(number);
}

}  // namespace skerry::replay

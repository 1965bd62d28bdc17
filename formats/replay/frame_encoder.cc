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

}  // namespace

void FrameEncoder::add(std::uint32_t body, const Channels& channels,
                       std::span<const ContactMark> marks) {
  LastSent& last = last_sent_[body];
  const bool new_marks = !same_marks(last.marks, marks);
  std::uint32_t mask = new_marks ? 1u << kChannelCount : 0;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (channels[i] != last.channels[i]) mask |= 1u << i;
  }
  if (mask == 0) return;

  put(body + 1 - next_body_);
  next_body_ = body + 1;
  put(mask);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const std::int64_t change = channels[i] - last.channels[i];
    if (change != 0) put(change > 0 ? 2 * change : -2 * change - 1);
  }
  last.channels = channels;
  if (!new_marks) return;
  put(marks.size());
  for (const ContactMark& mark : marks) bytes_.append(mark.begin(), mark.end());
  last.marks.assign(marks.begin(), marks.end());
}

void FrameEncoder::end_frame() {
  put(0);
  next_body_ = 0;
}

void FrameEncoder::put(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
  bytes_ += static_cast<char>(number);
}

}  // namespace skerry::replay

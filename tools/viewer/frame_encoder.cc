#include "tools/viewer/frame_encoder.h"

#include <algorithm>
#include <cstdlib>

namespace skerry::viewer {
namespace {

// A mark that has drifted less than this is not sent again. It is about the size of a drawn dot.
constexpr int kMarkTolerance = 4;

bool near(const Mark& a, const Mark& b) {
  return std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) <= kMarkTolerance; });
}

// In any order, since a manifold's points trade places.
bool look_alike(std::span<const Mark> old_marks, std::span<const Mark> marks) {
  if (old_marks.size() != marks.size()) return false;
  if (std::ranges::equal(old_marks, marks, near)) return true;
  // The search is quadratic, and a body with very many contacts is rare.
  constexpr std::size_t kMostSearched = 32;
  return marks.size() <= kMostSearched && std::ranges::is_permutation(old_marks, marks, near);
}

}  // namespace

void FrameEncoder::add(std::uint32_t body, const Fields& fields, std::span<const Mark> marks) {
  Known& known = known_[body];
  const bool new_marks = !look_alike(known.marks, marks);
  std::uint32_t mask = new_marks ? 1u << kFieldCount : 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != known.fields[i]) mask |= 1u << i;
  }
  if (mask == 0) return;

  put(body + 1 - next_body_);
  next_body_ = body + 1;
  put(mask);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::int64_t change = fields[i] - known.fields[i];
    if (change != 0) put(change > 0 ? 2 * change : -2 * change - 1);
  }
  known.fields = fields;
  if (!new_marks) return;
  put(marks.size());
  for (const Mark& mark : marks) bytes_.append(mark.begin(), mark.end());
  known.marks.assign(marks.begin(), marks.end());
}

void FrameEncoder::end_frame() {
  put(0);
  next_body_ = 0;
}

void FrameEncoder::put(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
  bytes_ += static_cast<char>(number);
}

}  // namespace skerry::viewer

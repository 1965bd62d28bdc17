// A growable array of records that is stored as blocks of lanes.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/base/huge_pages.h"
#include "core/base/platform.h"
#include "simd/layout.h"

namespace skerry::internal::simd {

// One field of one block, and one cache line.
struct alignas(64) Line {
  std::array<std::byte, 4 * kBlockLanes> bytes;
};

constexpr std::uint32_t blocks_for(std::uint32_t lanes) {
  return (lanes + kBlockLanes - 1) / kBlockLanes;
}

// The lanes past the end of the last block are zeroed. Kernels run on them as on bodies of no mass
// and constraints of no effect, and may leave outputs there.
class LaneTable {
 public:
  explicit LaneTable(std::uint32_t words = 0) : words_(words) {}

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t words() const { return words_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Line* block(std::uint32_t index) { return lines_.data() + index * words_; }
  [[nodiscard]] const Line* block(std::uint32_t index) const {
    return lines_.data() + index * words_;
  }

  // A part of a record, `offset` bytes in. Whatever lies past the record's end is left out.
  template <class Part>
  [[nodiscard]] Part read(std::uint32_t lane, std::size_t offset = 0) const {
    Part part{};
    copy_words<sizeof(Part) / 4>(reinterpret_cast<std::byte*>(&part), 4, word(lane, offset),
                                 sizeof(Line), words_within<Part>(offset));
    return part;
  }

  template <class Part>
  void write(std::uint32_t lane, const Part& part, std::size_t offset = 0) {
    copy_words<sizeof(Part) / 4>(word(lane, offset), sizeof(Line),
                                 reinterpret_cast<const std::byte*>(&part), 4,
                                 words_within<Part>(offset));
  }

  template <class Row>
  std::uint32_t append(const Row& row) {
    if (size_ % kBlockLanes == 0) add_block();
    ++size_;
    write(size_ - 1, row);
    return size_ - 1;
  }

  // Moves the last record into the lane, and zeroes the lane that it leaves.
  void remove(std::uint32_t lane) {
    std::byte* hole = word(lane, 0);
    std::byte* last = word(size_ - 1, 0);
    for (std::size_t at = 0, end = words_ * sizeof(Line); at < end; at += sizeof(Line)) {
      std::memmove(hole + at, last + at, 4);
      std::memset(last + at, 0, 4);
    }
    if (--size_ % kBlockLanes == 0) lines_.resize(lines_.size() - words_);
  }

  // Asks the CPU for a lane's block ahead of time.
  void prefetch(std::uint32_t lane) const {
    const std::byte* first = word(lane, 0);
    for (std::size_t i = 0; i < words_; ++i) prefetch_line_to_write(first + i * sizeof(Line));
  }

 private:
  // Lanes are most of a world's memory, so they grow by a quarter where a vector would double.
  void add_block() {
    const std::size_t blocks = lines_.size() / words_ + 1;
    if (blocks * words_ > lines_.capacity()) lines_.reserve((blocks + blocks / 4) * words_);
    lines_.resize(blocks * words_);
  }

  template <std::size_t kMost>
  static void copy_words(std::byte* to, std::size_t to_stride, const std::byte* from,
                         std::size_t from_stride, std::size_t count) {
    constexpr std::size_t kRun = 4;
    std::size_t done = 0;
    SKERRY_UNROLL(16)
    for (; done + kRun <= kMost && done + kRun <= count; done += kRun) {
      SKERRY_UNROLL(4)
      for (std::size_t i = done; i < done + kRun; ++i) {
        std::memcpy(to + i * to_stride, from + i * from_stride, 4);
      }
    }
    for (; done < kMost && done < count; ++done)
      std::memcpy(to + done * to_stride, from + done * from_stride, 4);
  }

  template <class Part>
  [[nodiscard]] std::size_t words_within(std::size_t offset) const {
    return std::min(sizeof(Part) / 4, words_ - offset / 4);
  }

  [[nodiscard]] std::size_t address(std::uint32_t lane, std::size_t offset) const {
    assert(lane < size_);
    return (std::size_t{lane / kBlockLanes} * words_ + offset / 4) * sizeof(Line) +
           lane % kBlockLanes * 4;
  }
  std::byte* word(std::uint32_t lane, std::size_t offset) {
    return reinterpret_cast<std::byte*>(lines_.data()) + address(lane, offset);
  }
  [[nodiscard]] const std::byte* word(std::uint32_t lane, std::size_t offset) const {
    return reinterpret_cast<const std::byte*>(lines_.data()) + address(lane, offset);
  }

  LargeVector<Line> lines_;
  std::uint32_t words_;
  std::uint32_t size_ = 0;
};

}  // namespace skerry::internal::simd

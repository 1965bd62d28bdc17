// Packs a replay's bodies or its joints, frame by frame, as what changed since the frame before.
// One that sleeps or rests takes no bytes. tools/viewer/page/track.js unpacks them.
//
// Every number is a varint, and a difference is zigzagged. A frame is a run of records and a zero.
// A record is 1 + the difference from the last record's item, a mask of the channels that changed,
// and the difference of each. If the mask has the bit after the channels', a count and that many
// contact marks follow, of three bytes each.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace skerry::replay {

// A contact point in its body's frame, in units of bounding radius / 127. In that frame it stays
// constant while the body moves with the contact, and so is not sent again.
using ContactMark = std::array<std::int8_t, 3>;

class FrameEncoder {
 public:
  explicit FrameEncoder(std::size_t channels) : width_(channels) {}

  // An item that is left out of a frame stays as it was. At first all its channels are zero.
  void add(std::uint32_t item, std::span<const std::int64_t> channels,
           std::span<const ContactMark> marks = {});
  // Changes one channel, and takes the item's marks away.
  void set(std::uint32_t item, std::size_t channel, std::int64_t value);
  void end_frame();

  [[nodiscard]] std::size_t size_in_bytes() const { return bytes_.size(); }
  [[nodiscard]] std::string finish() { return std::move(bytes_); }

 private:
  std::span<std::int64_t> last_channels(std::uint32_t item);
  void put(std::uint64_t number);

  std::size_t width_;
  // As they were last sent, by item.
  std::vector<std::int64_t> channels_;
  std::vector<std::vector<ContactMark>> marks_;
  std::uint32_t last_item_ = 0;
  std::string bytes_;
};

}  // namespace skerry::replay

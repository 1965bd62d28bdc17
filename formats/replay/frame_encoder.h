// Packs a replay's bodies, frame by frame, as what changed since the frame before. A body that
// sleeps or rests takes no bytes. tools/viewer/page/replay.js unpacks them.
//
// Every number is a varint. A frame is a run of records and a zero. A record is the distance from
// the last record's body, a mask of the channels that changed, and the zigzag difference of each.
// If the mask has bit kChannelCount, a count and that many contact marks follow, of three bytes
// each.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace skerry::replay {

// The quantised numbers of a body's state. Those that change most often have the low bits of the
// mask, which keeps its varint short.
enum Channel : std::uint8_t {
  kPosition = 0,
  kRotation = 3,
  kLinearVelocity = 7,
  kAngularVelocity = 10,
  kSleepTimer = 13,
  kIsland,  // 1 + the number of the island's first body, or 0 if the body is not dynamic.
  kStatus,  // 0 if the body is absent, else 1 + its BodyType + the flags below.
  kShape,
  kMassBits,
  kChannelCount,
};
inline constexpr int kAsleepFlag = 4;
inline constexpr int kSensorFlag = 8;

using Channels = std::array<std::int64_t, kChannelCount>;
// A contact point in its body's frame, in units of bounding radius / 127. In that frame it stays
// constant while the body moves with the contact, and so is not sent again.
using ContactMark = std::array<std::int8_t, 3>;

class FrameEncoder {
 public:
  explicit FrameEncoder(std::size_t bodies) : last_sent_(bodies) {}

  // Within a frame, bodies come in rising order. One that is left out stays as it was.
  void add(std::uint32_t body, const Channels& channels, std::span<const ContactMark> marks);
  void end_frame();

  [[nodiscard]] const Channels& channels(std::uint32_t body) const {
    return last_sent_[body].channels;
  }
  [[nodiscard]] std::size_t size_in_bytes() const { return bytes_.size(); }
  [[nodiscard]] std::string finish() { return std::move(bytes_); }

 private:
  struct LastSent {
    Channels channels{};
    std::vector<ContactMark> marks{};
  };

  void put(std::uint64_t number);

  std::vector<LastSent> last_sent_;
  std::uint32_t next_body_ = 0;
  std::string bytes_;
};

}  // namespace skerry::replay

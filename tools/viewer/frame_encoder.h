// Packs a replay's bodies, frame by frame, as what changed since the frame before. A body that
// sleeps or rests takes no bytes. page/replay.js unpacks them.
//
// Every number is a varint. A frame is a run of records and a zero. A record is the distance from
// the last record's body, a mask of the fields that changed, and the zigzag difference of each.
// If the mask has bit kFieldCount, a count and that many contact marks follow, of three bytes each.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace skerry::viewer {

// Those that change most often come first, which keeps masks short.
enum Field : std::uint8_t {
  kPosition = 0,
  kRotation = 3,
  kLinearVelocity = 7,
  kAngularVelocity = 10,
  kSleepTimer = 13,
  kIsland,  // One more than the number of its first body.
  kStatus,  // Zero for a body that is absent, else one more than its type, plus the flags below.
  kShape,
  kMassBits,
  kFieldCount,
};
inline constexpr int kAsleepFlag = 4;
inline constexpr int kSensorFlag = 8;

using Fields = std::array<std::int64_t, kFieldCount>;
// A contact point in its body's frame, in 127ths of the body's reach, so that it rides along.
using Mark = std::array<std::int8_t, 3>;

class FrameEncoder {
 public:
  explicit FrameEncoder(std::size_t bodies) : known_(bodies) {}

  // Within a frame, bodies come in rising order. One that is left out stays as it was.
  void add(std::uint32_t body, const Fields& fields, std::span<const Mark> marks);
  void end_frame();

  [[nodiscard]] const Fields& fields(std::uint32_t body) const { return known_[body].fields; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  struct Known {
    Fields fields{};
    std::vector<Mark> marks{};
  };

  void put(std::uint64_t number);

  std::vector<Known> known_;
  std::uint32_t next_body_ = 0;
  std::string bytes_;
};

}  // namespace skerry::viewer

// A replay's joints: their loads in each frame, and their definitions.
// tools/viewer/page/joints.js reads them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/replay/frame_encoder.h"
#include "formats/replay/json_table.h"
#include "formats/replay/recorded_world.h"
#include "formats/replay/replay_names.h"

namespace skerry::replay {

class JointTrack {
 public:
  void add_frame(const RecordedWorld& world, std::span<const std::uint32_t> indices, Names& names);

  [[nodiscard]] std::size_t size_in_bytes() const {
    return encoder_.size_in_bytes() + kinds_.size_in_bytes();
  }
  // Adds its members to the header, and returns its frames.
  std::string finish(json::JsonWriter& header);

 private:
  // A joint that is gone keeps its last load and kind, since those say why it broke.
  enum Channel : std::uint8_t {
    kForce,  // The high 21 bits of a float, as is the next.
    kTorque,
    kKind,     // 1 + its place among the kinds, or 0 before the joint is made.
    kPresent,  // 1 or 0.
    kChannelCount,
  };

  // What the page has been told of the joint at an index.
  struct Shown {
    recording::RecordedJoint def;
    std::uint32_t number = 0;
    std::uint32_t kind = 0;
  };

  FrameEncoder encoder_{kChannelCount};
  JsonTable kinds_;
  std::vector<Shown> shown_;
};

}  // namespace skerry::replay

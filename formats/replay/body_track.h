// A replay's bodies: their states in each frame, and the kinds and shapes that those refer to.
// tools/viewer/page/replay.js reads them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/replay/frame_encoder.h"
#include "formats/replay/json_table.h"
#include "formats/replay/recorded_world.h"
#include "formats/replay/replay_names.h"

namespace skerry::replay {

class BodyTrack {
 public:
  // The indices are in rising order, and include every awake body's.
  void add_frame(const RecordedWorld& world, std::span<const std::uint32_t> indices, Names& names);

  [[nodiscard]] std::size_t size_in_bytes() const;
  // Adds its members to the header, and returns its frames.
  std::string finish(json::JsonWriter& header);

 private:
  // Each is in the quanta of core/recording/state_codec.h. Those that change most often have the
  // low bits of the mask, which keeps its varint short.
  enum Channel : std::uint8_t {
    kPosition = 0,
    kRotation = 3,
    kLinearVelocity = 7,
    kAngularVelocity = 10,
    kSleepTimer = 13,
    kReason,  // An AwakeReason.
    kIsland,  // Equal for the bodies of one island, and 0 if the body is not dynamic.
    kCause,   // The number of the body or the joint that keeps it awake.
    kKind,    // 1 + its place among the kinds, or 0 if the body is absent.
    kChannelCount,
  };
  using Channels = std::array<std::int64_t, kChannelCount>;

  struct ShownWheel {
    std::uint32_t number = 0;
    float radius = 0;
    std::uint32_t kind = 0;
  };
  // What the page has been told of the body at an index.
  struct Shown {
    recording::RecordedBody def;
    std::uint32_t number = 0;
    std::uint32_t kind = 0;
    float bounding_radius = 0;
    std::vector<ShownWheel> wheels;
  };

  void redefine(const RecordedWorld& world, std::uint32_t index, Names& names);
  void add_body(const RecordedWorld& world, std::uint32_t index, Names& names);
  std::int64_t island_of(const recording::PackedState& state, std::uint32_t number);
  void add_wheels(const RecordedWorld::Body& body, Channels channels, Shown& shown, Names& names);
  std::uint32_t kind_of(const recording::RecordedBody& def, std::uint32_t shape, bool is_wheel);

  FrameEncoder encoder_{kChannelCount};
  JsonTable shapes_;
  JsonTable kinds_;
  std::unordered_map<std::uint32_t, std::uint32_t> shape_places_;  // By number in the recording.
  std::vector<Shown> shown_;                                       // By index.
  // Scratch space.
  std::unordered_map<float, std::uint32_t> first_of_island_;
  std::vector<ContactMark> marks_;
};

}  // namespace skerry::replay

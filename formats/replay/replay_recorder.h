// Records a scene as it plays, for the viewer's page. See docs/viewer.md.
#pragma once

#include <skerry/world.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/json/json_writer.h"
#include "formats/replay/frame_encoder.h"
#include "formats/replay/replay_shapes.h"
#include "formats/scene/player.h"

namespace skerry::replay {

// Browsers hold no string of more than about 500 MB, and base 64 adds a third.
inline constexpr std::size_t kMaxReplayBytes = 300'000'000;

struct Replay {
  std::string header{};  // JSON: the `Header` of tools/viewer/page/replay.js.
  std::string frames{};  // See frame_encoder.h.
};

class ReplayRecorder {
 public:
  // Records the first frame. The player must outlive it.
  explicit ReplayRecorder(const scene::Player& player);

  // Records the step that the player has just made.
  void add_frame(float step_ms);

  [[nodiscard]] std::size_t size_in_bytes() const;
  // Ends the recording. No other call may follow.
  [[nodiscard]] Replay finish(std::string_view title);

 private:
  struct JointEnd {
    std::int64_t body = -1;  // -1 is the world.
    Vec3 anchor{};           // In that body's frame.
  };

  // A joint's ends are fixed in its bodies, so they are recorded once.
  struct JointTrack {
    std::optional<std::array<JointEnd, 2>> ends{};  // Unset until the joint is seen.
    std::uint32_t first_frame = 0;
    std::uint32_t last_frame = 0;
  };

  void record_body(scene::BodyNumber body, bool edited);
  void record_wheels();
  void find_marks(scene::BodyNumber body, const BodyState& state, float bounding_radius);
  void record_joint(scene::JointNumber joint);
  void write_joints(json::JsonWriter& out) const;

  const scene::Player& player_;
  std::uint64_t first_step_;
  double length_quantum_;
  std::uint32_t frame_ = 0;
  std::size_t actions_left_ = 0;
  FrameEncoder encoder_;
  ReplayShapes shapes_;
  std::vector<JointTrack> joints_;
  std::map<float, Shape> tyres_;  // By radius.
  // Open arrays, with an item for each frame.
  json::JsonWriter awake_counts_;
  json::JsonWriter step_times_;
  // Scratch space.
  std::unordered_map<std::uint32_t, scene::BodyNumber> first_of_island_;
  std::vector<WheelState> wheels_;
  std::vector<Contact> contacts_;
  std::vector<ContactMark> marks_;
};

}  // namespace skerry::replay

// Records a scene as it plays, for the viewer's page. See docs/viewer.md.
#pragma once

#include <skerry/world.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/scene/player.h"
#include "formats/replay/frame_encoder.h"
#include "formats/replay/replay_shapes.h"

namespace skerry::replay {

// Browsers hold no string of more than about 500 MB, and base 64 adds a third.
inline constexpr std::size_t kMaxReplayBytes = 300'000'000;

class ReplayRecorder {
 public:
  // Records the first frame. The player must outlive it.
  explicit ReplayRecorder(const scene::Player& player);

  // Records the step that the player has just made.
  void add_frame(float step_ms);

  [[nodiscard]] std::size_t size_in_bytes() const;
  [[nodiscard]] const std::string& frames() const { return encoder_.bytes(); }
  // All else that the page needs, as the JSON of tools/viewer/page/replay.js's `Header`.
  [[nodiscard]] std::string header(std::string_view title) const;

 private:
  // A joint's ends are fixed in its bodies, so they are recorded once.
  struct JointTrack {
    std::string ends{};  // JSON items; empty until the joint is seen.
    std::uint32_t first_frame = 0;
    std::uint32_t last_frame = 0;
  };

  void record_body(scene::BodyNumber body, bool edited);
  void find_marks(scene::BodyNumber body, const BodyState& state, float bounding_radius);
  void record_joint(scene::JointNumber joint);

  const scene::Player& player_;
  std::uint64_t first_step_;
  double length_quantum_;
  std::uint32_t frame_ = 0;
  std::size_t actions_left_ = 0;
  FrameEncoder encoder_;
  ReplayShapes shapes_;
  std::vector<JointTrack> joints_;
  std::string awake_counts_;
  std::string step_times_;
  // Scratch space.
  std::unordered_map<std::uint32_t, scene::BodyNumber> first_of_island_;
  std::vector<Contact> contacts_;
  std::vector<ContactMark> marks_;
};

}  // namespace skerry::replay

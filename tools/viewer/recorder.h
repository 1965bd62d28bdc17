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
#include "tools/viewer/frame_encoder.h"
#include "tools/viewer/shape_table.h"

namespace skerry::viewer {

// Browsers hold no string of more than about 500 MB, and base 64 adds a third.
inline constexpr std::size_t kMaxReplayBytes = 300'000'000;

class Recorder {
 public:
  // Records the first frame. The player must outlive it.
  explicit Recorder(const scene::Player& player);

  // Records the step that the player has just made.
  void add_frame(float step_ms);

  [[nodiscard]] std::size_t size_in_bytes() const;
  [[nodiscard]] const std::string& frames() const { return encoder_.bytes(); }
  // All else that the page needs, as the JSON of page/replay.js's `Header`.
  [[nodiscard]] std::string header(std::string_view title) const;

 private:
  // A joint's ends are fixed in its bodies, so they are recorded once.
  struct JointTrack {
    std::string ends{};  // JSON items; empty until the joint is seen.
    std::uint32_t first_frame = 0;
    std::uint32_t last_frame = 0;
  };

  void record_body(scene::BodyNumber body, bool edited);
  void find_marks(scene::BodyNumber body, const BodyState& state, float reach);
  void record_joint(scene::JointNumber joint);

  const scene::Player& player_;
  std::uint64_t first_step_;
  double length_quantum_;
  std::uint32_t frame_ = 0;
  std::size_t actions_left_ = 0;
  FrameEncoder encoder_;
  ShapeTable shapes_;
  std::vector<JointTrack> joints_;
  std::string awake_counts_;
  std::string step_times_;
  // Scratch space.
  std::unordered_map<std::uint32_t, scene::BodyNumber> first_of_island_;
  std::vector<Contact> contacts_;
  std::vector<Mark> marks_;
};

}  // namespace skerry::viewer

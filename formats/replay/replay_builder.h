// Turns the frames of a recording into what the viewer's page reads. See docs/viewer.md.
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/json/json_writer.h"
#include "formats/replay/body_track.h"
#include "formats/replay/joint_track.h"
#include "formats/replay/recorded_world.h"
#include "formats/replay/replay_names.h"

namespace skerry::replay {

// Browsers hold no string of more than about 500 MB, and base 64 adds a third.
inline constexpr std::size_t kMaxReplayBytes = 300'000'000;

struct Replay {
  std::string header{};  // JSON: the `Header` of tools/viewer/page/replay.js.
  std::string bodies{};  // See frame_encoder.h, for the next too.
  std::string joints{};
};

class ReplayBuilder {
 public:
  // It leaves out the first `skip` frames. The clock starts at `seconds`.
  explicit ReplayBuilder(std::uint64_t skip = 0, double seconds = 0);

  // After an error, the replay has the frames before, and only `finish` may follow.
  Result<void> add(const recording::Frame& frame);

  [[nodiscard]] std::uint32_t frame_count() const { return frame_count_; }
  [[nodiscard]] std::uint32_t awake_count() const { return world_.awake_count(); }
  [[nodiscard]] std::size_t size_in_bytes() const;
  // It needs a frame. `notice` says why the replay ends early, if it does.
  [[nodiscard]] Replay finish(std::string_view title, std::string_view notice);

 private:
  void show(const recording::Frame& frame);

  std::uint64_t to_skip_;
  double seconds_;
  std::uint32_t frame_count_ = 0;
  Vec3 gravity_;
  float length_unit_ = 1;
  bool has_contacts_ = false;
  std::uint64_t last_step_ = 0;
  std::uint64_t steps_undone_ = 0;  // By restores. The page counts on through them.
  std::uint32_t load_period_ = 1;   // The longest.
  RecordedWorld world_;
  Names names_;
  BodyTrack bodies_;
  JointTrack joints_;
  // Open arrays.
  json::JsonWriter frames_;
  json::JsonWriter gravities_;
  json::JsonWriter events_;
};

}  // namespace skerry::replay

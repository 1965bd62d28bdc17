// Takes frames of a scene as it plays, with its names, and with its actions as marks.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/recording/capture.h"
#include "formats/scene/player.h"

namespace skerry::replay {

class SceneFrames {
 public:
  // The player must outlive it.
  explicit SceneFrames(scene::Player& player);

  // Call it at the start, and after each step. The frame lasts until the next call.
  const internal::recording::Frame& take();

 private:
  void add_names();
  void add_marks();

  scene::Player& player_;
  std::uint64_t steps_done_;
  std::size_t actions_left_;
  std::size_t bodies_named_ = 0;
  std::size_t joints_named_ = 0;
  internal::recording::Capture capture_{true};
  internal::recording::Frame frame_;
};

}  // namespace skerry::replay

// What `run` and `view` share: an input, loaded and ready, and the loop that steps it.
#pragma once

#include <skerry/executor.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/scene/player.h"
#include "formats/scene/saved_run.h"
#include "tools/cli/commands.h"
#include "tools/cli/summary.h"

namespace skerry::cli {

class Playback {
 public:
  explicit Playback(PlayOptions options);

  [[nodiscard]] const scene::Player& player() const { return player_; }
  scene::Player& player() { return player_; }
  [[nodiscard]] const scene::Source& source() const { return source_; }
  [[nodiscard]] bool continues_a_saved_run() const { return continued_; }
  // How many steps `play` makes.
  [[nodiscard]] std::uint32_t steps() const { return steps_; }

  // Fails if writing to `path` would destroy the scene or one of its models.
  void protect_inputs_from(std::string_view flag, const std::string& path) const;

  // Calls `after_step` with the measurements so far, outside the time that they count.
  Measurements play(bool show_progress, const std::function<void(const Measurements&)>& after_step);
  // Says on standard error how many actions were not reached, if any.
  void warn_of_actions_left() const;

 private:
  scene::Player load();
  void warn(const std::string& text) const;

  PlayOptions options_;
  std::vector<std::string> inputs_;
  scene::Source source_;
  bool continued_ = false;
  scene::Player player_;
  std::uint32_t steps_;
  std::unique_ptr<Executor> executor_;
};

}  // namespace skerry::cli

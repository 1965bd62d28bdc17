#include "tools/cli/playback.h"

#include <chrono>
#include <system_error>
#include <utility>

#include "formats/replay/recording_reader.h"
#include "formats/scene/paths.h"
#include "formats/scene/read_file.h"
#include "formats/scene/reader.h"
#include "formats/scene/scene_limits.h"
#include "tools/cli/failure.h"
#include "tools/cli/output_file.h"
#include "tools/cli/progress.h"
#include "tools/cli/scene_files.h"

namespace skerry::cli {
namespace {

// The rest of the scene. A run that has finished it goes on for as long again.
std::uint32_t default_steps(const scene::Player& player) {
  const std::uint32_t steps = player.scene().steps;
  return player.steps_done() < steps ? steps - player.steps_done() : steps;
}

std::unique_ptr<Executor> start_threads(std::uint32_t count) {
  try {
    return require(make_thread_pool(count), "--threads");
  } catch (const std::system_error&) {
    fail("--threads", "cannot start " + std::to_string(count) + ": out of memory or of threads");
  }
}

}  // namespace

Playback::Playback(PlayOptions options)
    : options_(std::move(options)),
      inputs_{options_.input},
      player_(load()),
      steps_(options_.steps.value_or(default_steps(player_))) {
  if (options_.threads > 1) executor_ = start_threads(options_.threads);
}

scene::Player Playback::load() {
  const std::string& path = options_.input;
  if (replay::is_recording_file(path)) fail(path, "is a recording, which only `skerry view` opens");
  continued_ = scene::is_saved_run_file(path);
  const std::size_t limit = continued_ ? scene::kMaxSavedRunBytes : scene::kMaxFileBytes;
  std::string bytes = require(scene::read_file(path, limit), path);
  continued_ = scene::is_saved_run(bytes);
  if (continued_) return require(scene::load_run(bytes, source_, saved_robot_reader), path);
  source_.text = std::move(bytes);
  const SceneFiles files{scene::path_of(path).parent_path(), source_, inputs_,
                         [this](const std::string& text) { warn(text); }};
  const scene::ModelLoader loader = [&](const std::string& file) { return files.read_model(file); };
  const scene::Decomposer decomposer = [&](const std::string& file, float concavity) {
    return files.read_hulls(file, concavity);
  };
  Result<scene::Scene> parsed =
      scene::parse_scene(source_.text, loader, files.robot_reader(), decomposer);
  return require(scene::Player::start(require(std::move(parsed), path)), path);
}

void Playback::protect_inputs_from(std::string_view flag, const std::string& path) const {
  for (const std::string& input : inputs_) {
    if (same_file(input, path)) fail(flag, "would overwrite the input " + input);
  }
}

Measurements Playback::play(bool show_progress,
                            const std::function<void(const Measurements&)>& after_step) {
  using Clock = std::chrono::steady_clock;
  Measurements run;
  Progress progress(steps_, show_progress);
  for (std::uint32_t done = 1; done <= steps_; ++done) {
    const Clock::time_point start = Clock::now();
    Result<void> stepped = player_.step(executor_.get());
    const std::chrono::duration<float, std::milli> time = Clock::now() - start;
    require(std::move(stepped), options_.input);

    run.add(player_.world(), time.count());
    if (const std::span<const BodyId> lost = player_.world().events().lost; !lost.empty()) {
      progress.wipe();
      const std::string& name = player_.scene().bodies[player_.number(lost[0])].name;
      warn("step " + std::to_string(player_.steps_done()) + " lost " + scene::quote(name) +
           (lost.size() > 1 ? " and " + scene::counted(lost.size() - 1, "other", "others") : "") +
           ", whose state left the range of the numbers");
    }
    after_step(run);
    progress.show(done, player_.world().statistics().awake_bodies);
  }
  return run;
}

void Playback::warn_of_actions_left() const {
  if (player_.actions_left() == 0) return;
  warn("the run ended at step " + std::to_string(player_.steps_done()) + " with " +
       scene::counted(player_.actions_left(), "action", "actions") + " still to come");
}

void Playback::warn(const std::string& text) const { cli::warn(options_.input, text); }

}  // namespace skerry::cli

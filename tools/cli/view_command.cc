#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include "formats/replay/recording_reader.h"
#include "formats/replay/replay_builder.h"
#include "formats/replay/scene_frames.h"
#include "formats/scene/paths.h"
#include "formats/scene/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/failure.h"
#include "tools/cli/output_file.h"
#include "tools/cli/playback.h"
#include "tools/cli/progress.h"
#include "tools/viewer/page.h"

namespace skerry::cli {
namespace {

// The frame that passes the limit is kept, unless it passes it by far.
constexpr std::size_t kMostThatOpens = replay::kMaxReplayBytes + replay::kMaxReplayBytes / 10;

// A replay on its way to a page.
class PageJob {
 public:
  PageJob(std::string input, std::string output, std::uint32_t skip, double seconds)
      : input_(std::move(input)), output_(std::move(output)), builder_(skip, seconds) {
    check_writable(output_);
  }

  [[nodiscard]] std::uint32_t awake_count() const { return builder_.awake_count(); }

  void add(const internal::recording::Frame& frame) {
    if (const Result<void> added = builder_.add(frame); !added)
      fail_at_frame("is damaged: " + added.error().message());
    ++frames_taken_;
    if (builder_.size_in_bytes() <= replay::kMaxReplayBytes) return;
    fail(input_, "the replay passes the limit of " +
                     scene::counted(replay::kMaxReplayBytes, "", "bytes") + " after " +
                     scene::counted(frames_taken_ - 1, "step", "steps") +
                     "; --steps and --skip make it shorter");
  }

  [[noreturn]] void fail_at_frame(const std::string& cause) const {
    fail(input_, "frame " + std::to_string(frames_taken_) + " " + cause);
  }

  // Calls `add_frames`, and writes the page. If the call fails, the page has the good frames, with
  // the failure as its notice, and the failure goes on.
  template <class AddFrames>
  void run(const std::string& notice, const AddFrames& add_frames) {
    try {
      add_frames();
    } catch (const std::runtime_error& error) {
      if (builder_.frame_count() == 0 || builder_.size_in_bytes() > kMostThatOpens) throw;
      const std::string written = write(error.what());
      throw std::runtime_error(error.what() + (". Wrote the good steps to " + written));
    }
    std::fprintf(stderr, "Wrote %s. Open it in a browser.\n",
                 scene::printable(write(notice)).c_str());
  }

 private:
  // Returns the page's name, length and size.
  std::string write(const std::string& notice) {
    const std::string title = scene::text_of(scene::path_of(input_).filename());
    const std::string page = viewer::make_page(builder_.finish(title, notice));
    OutputFile file(output_, OutputFile::Mode::kAtomic);
    file.write(page);
    file.finish();
    const std::size_t tenths = (page.size() + 50'000) / 100'000;
    return output_ + " (" + scene::counted(builder_.frame_count() - 1, "step", "steps") + ", " +
           std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " MB)";
  }

  std::string input_;
  std::string output_;
  replay::ReplayBuilder builder_;
  std::uint64_t frames_taken_ = 0;
};

void check_skip(std::uint32_t skip, std::uint32_t steps) {
  if (skip > steps) fail("--skip", "leaves nothing of " + scene::counted(steps, "step", "steps"));
}

void view_scene(const PlayOptions& play, const std::string& output, std::uint32_t skip) {
  Playback playback(play);
  playback.protect_inputs_from(output, output);
  check_skip(skip, playback.steps());
  scene::Player& player = playback.player();
  PageJob job(play.input, output, skip, player.scene().seconds_after(player.steps_done()));
  job.run("", [&] {
    replay::SceneFrames frames(player);
    job.add(frames.take());
    playback.play(true, [&](const Measurements& /*so_far*/) { job.add(frames.take()); });
    playback.warn_of_actions_left();
  });
}

// Each frame after the first counts as a step.
void view_recording(const PlayOptions& play, const std::string& output, std::uint32_t skip) {
  if (same_file(play.input, output)) fail(output, "would overwrite the input " + play.input);
  replay::RecordingReader reader = require(replay::RecordingReader::open(play.input), play.input);
  const std::uint64_t recorded = reader.frame_count() - 1;
  const auto steps = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(recorded, play.steps.value_or(UINT32_MAX)));
  check_skip(skip, steps);
  PageJob job(play.input, output, skip, 0);
  std::string notice;
  if (reader.is_cut_short() && steps == recorded) {
    notice = "the recording is cut short after " + scene::counted(recorded, "step", "steps");
    warn(play.input, notice);
  }
  job.run(notice, [&] {
    Progress progress(steps, steps > 0);
    for (std::uint64_t done = 0; done <= steps; ++done) {
      const Result<internal::recording::Frame> frame = reader.next();
      if (!frame) job.fail_at_frame(frame.error().cause);
      job.add(frame.value());
      progress.show(done, job.awake_count());
    }
  });
}

}  // namespace

void view(const PlayOptions& play, const ViewOptions& options) {
  const std::string output = options.output.empty()
                                 ? scene::text_of(scene::path_of(play.input).stem()) + ".html"
                                 : options.output;
  const auto view_input = replay::is_recording_file(play.input) ? view_recording : view_scene;
  view_input(play, output, options.skip);
}

}  // namespace skerry::cli

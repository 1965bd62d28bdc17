#include <cstdio>
#include <filesystem>

#include "formats/replay/replay_recorder.h"
#include "formats/scene/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/failure.h"
#include "tools/cli/output_file.h"
#include "tools/cli/playback.h"
#include "tools/viewer/page.h"

namespace skerry::cli {

void view(const PlayOptions& play, const ViewOptions& options) {
  const std::filesystem::path name = std::filesystem::path(play.input).filename();
  const std::string path = options.output.empty() ? name.stem().string() + ".html" : options.output;
  Playback playback(play);
  playback.protect_inputs_from(path, path);
  check_writable(path);

  replay::ReplayRecorder recorder(playback.player());
  const auto check_size = [&](std::size_t steps) {
    if (recorder.size_in_bytes() <= replay::kMaxReplayBytes) return;
    fail(play.input, "the replay passes the limit of " +
                         scene::counted(replay::kMaxReplayBytes, "", "bytes") + " after " +
                         scene::counted(steps, "step", "steps") + "; --steps makes it shorter");
  };
  check_size(0);
  playback.play(true, [&](const Measurements& so_far) {
    recorder.add_frame(so_far.step_ms.back());
    check_size(so_far.step_ms.size());
  });

  const std::string page = viewer::make_page(recorder.finish(name.string()));
  OutputFile file(path, OutputFile::Mode::kAtomic);
  file.write(page);
  file.finish();
  playback.warn_of_actions_left();
  std::fprintf(stderr, "Wrote %s (%s, %.1f MB). Open it in a browser.\n",
               scene::printable(path).c_str(),
               scene::counted(playback.steps(), "step", "steps").c_str(),
               static_cast<double>(page.size()) / 1e6);
}

}  // namespace skerry::cli

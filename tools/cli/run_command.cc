#include <cstdio>
#include <optional>

#include "tools/cli/commands.h"
#include "tools/cli/failure.h"
#include "tools/cli/output_file.h"
#include "tools/cli/playback.h"
#include "tools/cli/summary.h"
#include "tools/cli/trace.h"

namespace skerry::cli {
namespace {

void check_outputs(const Playback& playback, const RunOptions& options) {
  if (!options.trace.empty()) playback.protect_inputs_from("--trace", options.trace);
  if (options.save.empty()) return;
  // A saved run holds all that it needs, so it may be advanced in place.
  if (!playback.continues_a_saved_run()) playback.protect_inputs_from("--save", options.save);
  if (!options.trace.empty() && same_file(options.save, options.trace)) {
    fail("--save", "names the same file as --trace");
  }
  check_writable(options.save);
}

void save(const Playback& playback, const std::string& path) {
  const std::string bytes = require(scene::save_run(playback.player(), playback.source()), path);
  OutputFile file(path, OutputFile::Mode::kAtomic);
  file.write(bytes);
  file.finish();
}

}  // namespace

void run(const PlayOptions& play, const RunOptions& options) {
  Playback playback(play);
  const scene::Player& player = playback.player();
  check_outputs(playback, options);

  std::optional<Trace> trace;
  if (!options.trace.empty()) trace.emplace(options.trace, player).write_line();
  const Measurements measured = playback.play(!options.json, [&](const Measurements& so_far) {
    if (!trace) return;
    trace->collect_events();
    const bool last = so_far.step_ms.size() == playback.steps();
    if (last || player.steps_done() % options.every == 0) trace->write_line();
  });
  if (trace) trace->finish();

  if (options.save.empty()) {
    playback.warn_of_actions_left();
  } else {
    save(playback, options.save);
  }
  const auto summarize = options.json ? json_summary : readable_summary;
  std::fputs(summarize(player, measured, play.threads).c_str(), stdout);
}

}  // namespace skerry::cli

// What recording costs, beside the steps that it records. It takes scene files:
//
//   recording_bench OUTPUT SCENE...
//
// For each it prints the mean time of a step and of a frame, and the bytes of a frame. The first
// frame, which holds the whole level, is given apart.

#include <skerry/skerry.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <span>

#include "formats/scene/player.h"
#include "formats/scene/reader.h"

namespace skerry::bench {
namespace {

template <class Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work().value();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void measure(const char* output, const char* path) {
  scene::Player player = scene::Player::start(scene::read_scene(path).value()).value();
  Recorder recorder = Recorder::create(output).value();
  const double first = milliseconds_of([&] { return recorder.record(player.world(), 0); });
  const std::uintmax_t first_bytes = std::filesystem::file_size(output);
  double stepping = 0;
  double recording = 0;
  const std::uint32_t steps = player.scene().steps;
  for (std::uint32_t step = 0; step < steps; ++step) {
    stepping += milliseconds_of([&] { return player.step(); });
    recording += milliseconds_of(
        [&] { return recorder.record(player.world(), player.scene().time_step_after(step)); });
  }
  std::printf("%-20s step %8.4f ms  frame %7.4f ms  %5.1f%%  %8ju bytes  first frame %.1f ms\n",
              std::filesystem::path(path).stem().c_str(), stepping / steps, recording / steps,
              100 * recording / stepping,
              (std::filesystem::file_size(output) - first_bytes) / steps, first);
}

}  // namespace
}  // namespace skerry::bench

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: recording_bench OUTPUT SCENE...\n", stderr);
    return 2;
  }
  for (const char* path : std::span(argv, argc).subspan(2)) skerry::bench::measure(argv[1], path);
}

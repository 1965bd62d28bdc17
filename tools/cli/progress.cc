#include "tools/cli/progress.h"

#include <string>

namespace skerry::cli {
namespace {

constexpr std::chrono::milliseconds kInterval{100};
constexpr std::uint64_t kBarWidth = 24;

}  // namespace

Progress::Progress(std::uint32_t steps, bool wanted)
    : steps_(steps), enabled_(wanted && status_.visible()) {}

void Progress::show(std::uint32_t done, std::uint32_t awake_bodies) {
  if (!enabled_ || std::chrono::steady_clock::now() - shown_at_ < kInterval) return;
  shown_at_ = std::chrono::steady_clock::now();
  std::string bar(kBarWidth * done / steps_, '#');
  bar.resize(kBarWidth, '.');
  const std::string line = "[" + bar + "] step " + std::to_string(done) + " of " +
                           std::to_string(steps_) + ", " + std::to_string(awake_bodies) + " awake";
  status_.show(line);
}

}  // namespace skerry::cli

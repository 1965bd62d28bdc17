#include "tools/cli/summary.h"

#include <skerry/version.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <numeric>

#include "formats/json/json_writer.h"
#include "formats/scene/text.h"

namespace skerry::cli {
namespace {

using scene::counted;
using scene::with_commas;

std::string decimal(double value, int places) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f", places, value);
  return text.data();
}

std::string hash_text(const World& world) {
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64, world.state_hash());
  return text.data();
}

void add_row(std::string& out, std::string label, const std::string& text) {
  label.resize(16, ' ');
  out += label + text + "\n";
}

void add_times(std::string& out, const Measurements& run) {
  const auto steps = static_cast<double>(run.step_ms.size());
  const double total = std::accumulate(run.step_ms.begin(), run.step_ms.end(), 0.0);
  add_row(out, "time per step",
          decimal(total / steps, 3) + " ms (slowest " + decimal(std::ranges::max(run.step_ms), 3) +
              " ms)");
  for (const PhaseTime& phase : run.phases) {
    add_row(out, std::string("  ") + phase.name, decimal(phase.milliseconds / steps, 3) + " ms");
  }
}

}  // namespace

void Measurements::add(const World& world, float milliseconds) {
  step_ms.push_back(milliseconds);
  const std::span<const PhaseTime> now = world.phase_times();
  phases.resize(now.size());
  for (std::size_t i = 0; i < now.size(); ++i) {
    phases[i] = {now[i].name, phases[i].milliseconds + now[i].milliseconds};
  }
  lost_bodies += world.events().lost.size();
  broken_joints += world.events().broken_joints.size();
}

std::string readable_summary(const scene::Player& player, const Measurements& run, int threads) {
  const Statistics now = player.world().statistics();
  const auto also = [](std::uint32_t count, const char* word) {
    return count > 0 ? ", " + counted(count, word, word) : "";
  };
  const double seconds = player.scene().seconds_after(player.steps_done());
  const bool continued = run.step_ms.size() != player.steps_done();

  std::string out;
  add_row(out, "steps",
          with_commas(run.step_ms.size()) +
              (continued ? ", to step " + with_commas(player.steps_done()) : "") + " (" +
              decimal(seconds, 2) + " s simulated)");
  add_row(out, "bodies",
          with_commas(now.bodies) + " (" + with_commas(now.awake_bodies) + " awake, " +
              counted(now.islands, "island", "islands") + ")" + also(run.lost_bodies, "lost"));
  add_row(out, "contacts", with_commas(now.contacts));
  if (now.joints + run.broken_joints > 0) {
    add_row(out, "joints", with_commas(now.joints) + also(run.broken_joints, "broken"));
  }
  if (!run.step_ms.empty()) add_times(out, run);
  add_row(out, "SIMD target",
          std::string(simd_target().value()) + ", " + counted(threads, "thread", "threads"));
  add_row(out, "state hash", hash_text(player.world()));
  return out;
}

std::string json_summary(const scene::Player& player, const Measurements& run, int threads) {
  json::JsonWriter out;
  out.begin_object();
  out.key("engine").value("Skerry " + std::string(version()));
  out.key("simd").value(simd_target().value());
  out.key("threads").value(threads);
  out.key("step").value(player.steps_done());
  out.key("hash").value(hash_text(player.world()));
  out.key("step_ms").begin_array();
  for (const float milliseconds : run.step_ms) out.raw(decimal(milliseconds, 6));
  out.end_array();
  out.end_object();
  out.end_line();
  return std::string(out.text());
}

}  // namespace skerry::cli

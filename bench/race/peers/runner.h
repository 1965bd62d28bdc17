// The command line, step loop, trace and summary that every C++ peer runner shares.
#pragma once

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace race {

using Json = nlohmann::json;
using Vec3 = std::array<float, 3>;
using Quat = std::array<float, 4>;

inline constexpr Vec3 kZero{0, 0, 0};
inline constexpr Quat kIdentity{0, 0, 0, 1};

struct Settings {
  Vec3 gravity;
  float time_step;
  int substeps;
  bool sleep;
  int threads;
};

// Thrown for a feature that the peer lacks, so that the race can tell it from a failure.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A setting that a race raises above the engine's default. See raised.py.
template <class Number>
Number raised_setting(const char* variable, Number by_default) {
  const char* text = std::getenv(variable);
  if (!text) return by_default;
  const Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (value.is_number() && value >= 0) return value.get<Number>();
  throw std::runtime_error(std::string(variable) + " must be a number, 0 or more: " + text);
}

inline Json body_state(Vec3 p, Quat q, Vec3 v, Vec3 w, bool asleep) {
  return {{"p", p}, {"q", q}, {"v", v}, {"w", w}, {"asleep", asleep}};
}

inline Json make_event(const char* type, const std::string& a, const std::string& b) {
  return {{"type", type}, {"a", a}, {"b", b}};
}

// Engine provides: name(), Engine(scene, settings, wants_events), add_body(json), add_joint(json),
// finish_loading(), act(json), step(), collect_events(json_array&) and body_states().
template <class Engine>
int run_scene(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: RUNNER run SCENE.json [flags]");
  std::map<std::string, std::string> flags{{"--threads", "1"}, {"--every", "1"}};
  for (int i = 3; i + 1 < argc; ++i) {
    if (std::string flag = argv[i]; flag != "--json") flags[flag] = argv[++i];
  }
  Json scene = Json::parse(std::ifstream(argv[2]));
  const Json given = scene.value("settings", Json::object());
  const Settings settings{given.value("gravity", Vec3{0, -9.81f, 0}),
                          given.value("time_step", 1.0f / 60), given.value("substeps", 4),
                          given.value("sleep", true), std::stoi(flags["--threads"])};
  const bool tracing = flags.contains("--trace");
  const int every = std::stoi(flags["--every"]);
  const int steps = scene.at("steps");
  if (every < 1) throw std::runtime_error("--every must be 1 or more: " + flags["--every"]);
  if (steps < 0) throw std::runtime_error("steps must be 0 or more: " + std::to_string(steps));

  Engine engine(scene, settings, tracing);
  // Each part is freed once it is read, so that the file adds little to the engine's peak memory.
  for (Json& body : scene.at("bodies")) engine.add_body(std::exchange(body, {}));
  for (Json& joint : scene["joints"]) engine.add_joint(std::exchange(joint, {}));
  std::vector<std::vector<Json>> actions(steps + 1);
  for (const Json& action : scene["actions"]) actions.at(action.at("after")).push_back(action);
  scene.clear();
  engine.finish_loading();

  std::ofstream trace;
  if (tracing) trace.open(flags["--trace"]);
  Json events = Json::array();
  std::vector<double> step_ms;
  for (int step = 0;; ++step) {
    if (tracing && (step % every == 0 || step == steps)) {
      trace << Json{{"step", step}, {"bodies", engine.body_states()}, {"events", events}} << '\n';
      events.clear();
    }
    if (step == steps) break;
    const auto start = std::chrono::steady_clock::now();
    for (const Json& action : actions[step]) engine.act(action);
    engine.step();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    step_ms.push_back(took.count());
    if (tracing) engine.collect_events(events);
  }
  std::puts(Json{{"engine", Engine::name()}, {"step_ms", step_ms}}.dump().c_str());
  return 0;
} catch (const Unsupported& error) {
  std::fprintf(stderr, "unsupported: %s\n", error.what());
  return 3;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

}  // namespace race

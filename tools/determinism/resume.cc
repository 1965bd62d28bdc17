// Shows that a saved World or Solver continues bit for bit, in another process or on another CPU.
//
//   resume save FOLDER   plays each scene, saves its world there, and carries on
//   resume load FOLDER   loads each of those worlds, and carries on
//
// Both print one hash of what followed the save. Each scene's own goes to standard error.

#include <skerry/skerry.h>

#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "tools/determinism/recorder.h"
#include "tools/determinism/scenes.h"

namespace {

template <class Engine>
bool save(const Engine& engine, const std::string& path) {
  const std::vector<std::byte> bytes = engine.snapshot().to_bytes().value();
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  return file.flush().good();
}

template <class Engine>
bool load(Engine& engine, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return false;
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  engine.restore(skerry::Snapshot::from_bytes(std::as_bytes(std::span(bytes))).value()).value();
  return true;
}

template <class Engine>
std::uint64_t carry_on(Engine& engine) {
  skerry::determinism::Recorder recorder(engine, nullptr);
  recorder.step(5);
  // Wakes the sleepers, whose caches were saved too.
  engine.set_gravity({-1, -9, 0.5f}).value();
  recorder.step(5);
  return recorder.finish();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argc == 3 ? argv[1] : "";
  if (mode != "save" && mode != "load") {
    static_cast<void>(std::fputs("usage: resume save|load FOLDER\n", stderr));
    return 2;
  }
  std::uint64_t total = 0;
  bool failed = false;
  skerry::determinism::for_each_scene([&](const auto& scene, auto& engine) {
    const std::string path = std::string(argv[2]) + "/" + std::string(scene.name);
    if (mode == "save") scene.play(engine, nullptr);
    if (!(mode == "save" ? save(engine, path) : load(engine, path))) {
      std::perror(path.c_str());
      failed = true;
    }
    const std::uint64_t hash = carry_on(engine);
    std::fprintf(stderr, "%016" PRIx64 " %s\n", hash, std::string(scene.name).c_str());
    total = skerry::determinism::mix(total, hash);
  });
  if (failed) return 1;
  std::printf("%016" PRIx64 "\n", total);
}

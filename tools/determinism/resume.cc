// Shows that a saved world continues bit for bit, in another process or on another CPU.
//
//   resume save FOLDER   plays each scene, saves its world there, and carries on
//   resume load FOLDER   loads each of those worlds, and carries on
//
// Both print one hash of what followed the save.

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

bool save(const skerry::World& world, const std::string& path) {
  const std::vector<std::byte> bytes = world.snapshot().to_bytes().value();
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  return file.flush().good();
}

bool load(skerry::World& world, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return false;
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  world.restore(skerry::Snapshot::from_bytes(std::as_bytes(std::span(bytes))).value()).value();
  return true;
}

std::uint64_t carry_on(skerry::World& world) {
  skerry::determinism::Recorder recorder(world, nullptr);
  recorder.step(5);
  // Wakes the sleepers, whose caches were saved too.
  world.set_gravity({-1, -9, 0.5f}).value();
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
  for (const skerry::determinism::Scene& scene : skerry::determinism::scenes()) {
    const std::string path = std::string(argv[2]) + "/" + std::string(scene.name);
    skerry::World world;
    if (mode == "save") scene.play(world, nullptr);
    if (!(mode == "save" ? save(world, path) : load(world, path))) {
      std::perror(path.c_str());
      return 1;
    }
    total = skerry::determinism::mix(total, carry_on(world));
  }
  std::printf("%016" PRIx64 "\n", total);
}

// Notices any change of bits. Whether the bits are right is for other tests to say.

#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <map>
#include <string>

#include "tools/determinism/scenes.h"

namespace skerry::determinism {
namespace {

using Hashes = std::map<std::string, std::uint64_t>;

TEST(RecordedHashes, AreUnchanged) {
  Hashes recorded;
  std::ifstream file("tools/determinism/recorded_hashes.txt");
  std::uint64_t hash = 0;
  for (std::string name; file >> std::hex >> hash >> name;) recorded[name] = hash;

  Hashes played;
  for_each_scene([&](const auto& scene, auto& engine) {
    played[std::string(scene.name)] = scene.play(engine, nullptr);
  });
  EXPECT_EQ(played, recorded) << "If results were meant to change, record the hashes again as "
                                 "docs/determinism.md says.";
}

}  // namespace
}  // namespace skerry::determinism

// Any bytes are either refused with one line, or are a scene that plays, saves and continues.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "core/testing/require.h"
#include "formats/scene/player.h"
#include "formats/scene/reader.h"
#include "formats/scene/saved_run.h"

namespace skerry::scene {
namespace {

using internal::require;

constexpr int kStepsOnEachSide = 2;  // Of the save.

void check_message(const Error& error) {
  const std::string line = error.message();
  require(!error.cause.empty(), "an error has no cause");
  require(std::ranges::none_of(line, [](unsigned char c) { return c < ' '; }),
          "not one line: " + line);
}

// An action fails if the simulation has taken its body or joint away.
bool advance(Player& player) {
  for (int i = 0; i < kStepsOnEachSide; ++i) {
    if (const Result<void> stepped = player.step(); !stepped) {
      check_message(stepped.error());
      return false;
    }
  }
  return true;
}

void play(Source source) {
  const ModelLoader load_model = [&](const std::string& file) -> Result<Model> {
    return source.models[file] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                  {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  };
  Result<Scene> scene = parse_scene(source.text, load_model);
  if (!scene) return check_message(scene.error());
  Result<Player> started = Player::start(std::move(scene).value());
  if (!started) return check_message(started.error());
  Player& player = started.value();
  if (!advance(player)) return;

  Source loaded;
  Player twin = load_run(save_run(player, source).value(), loaded).value();
  require(advance(player) == advance(twin), "only one of a run and its continuation failed");
  require(player.world().state_hash() == twin.world().state_hash(), "a continued run differs");
}

}  // namespace
}  // namespace skerry::scene

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  skerry::scene::play({.text = std::string(data, data + size)});
  return 0;
}

// A run that was stopped, as bytes from which it continues bit for bit. docs/cli.md has the layout.
#pragma once

#include <skerry/result.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "formats/scene/model.h"
#include "formats/scene/player.h"
#include "formats/scene/robot_parts.h"

namespace skerry::scene {

// All that a scene was read from. A saved run carries this rather than a second encoding of names
// and actions, because every release reads old scenes anyway.
struct Source {
  std::string text{};
  std::map<std::string, Model> models{};        // By the names that the text gives them.
  std::map<std::string, std::string> robots{};  // Likewise: the text of each file.
  std::map<std::pair<std::string, float>, Hulls> decompositions{};  // By name and concavity.
};

// Looks into one of the maps of a saved source.
template <class Key, class Item>
Result<Item> find_saved(const std::map<Key, Item>& items, const Key& key) {
  const auto found = items.find(key);
  if (found == items.end()) return Error{ErrorCode::kCorruptData, "", "is missing"};
  return found->second;
}

// Whether it starts like a saved run, even one that is cut short.
bool is_saved_run(std::string_view bytes);
// Whether it is sound, and what a program saved with no scene.
bool is_saved_world(std::string_view bytes);
// Looks only into regular files, since a pipe can be read once.
bool is_saved_run_file(const std::string& path);

Result<std::string> save_run(const Player& player, const Source& source);
// `robots_in` makes a reader of the robots that a source holds.
using SavedRobots = std::function<RobotReader(const Source&)>;
Result<Player> load_run(std::string_view bytes, Source& source, const SavedRobots& robots_in = {});

}  // namespace skerry::scene

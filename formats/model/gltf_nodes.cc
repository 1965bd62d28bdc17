#include "formats/model/gltf_nodes.h"

#include <algorithm>
#include <array>
#include <optional>

#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

using scene::Value;

AffineMap read_placement(Value node) {
  if (const std::optional<Value> matrix = node.find("matrix")) {
    std::array<float, 16> columns{};
    matrix->numbers(columns, "16 numbers");
    return AffineMap::from_matrix([&](unsigned i, unsigned k) { return columns[4 * k + i]; });
  }
  Vec3 translation;
  Quat rotation;
  Vec3 scale{1, 1, 1};
  node.read("translation", translation);
  node.read("rotation", rotation);
  node.read("scale", scale);
  // Some programs write four zeros for no rotation.
  if (rotation == Quat{0, 0, 0, 0}) rotation = {};
  return AffineMap::from_parts({translation.x, translation.y, translation.z},
                               {rotation.x, rotation.y, rotation.z, rotation.w},
                               {scale.x, scale.y, scale.z});
}

Value default_scene(Value root) {
  const GltfList scenes(root, "scenes");
  if (const std::optional<Value> chosen = root.find("scene")) return scenes.at(*chosen);
  if (scenes.size() == 0) scene::refuse("", "has no scene");
  return scenes[0];
}

}  // namespace

std::vector<PlacedNode> place_nodes(Value root, const GltfList& nodes) {
  // One for the scene, and one for each node on the way down from it.
  struct Ancestor {
    PlacedNode node;
    Value::Items children_left;
  };
  std::vector<Ancestor> path = {{{nodes.size()}, optional_items(default_scene(root), "nodes")}};
  std::vector<bool> on_path(nodes.size() + 1);
  std::vector<PlacedNode> placed;
  while (!path.empty()) {
    Ancestor& parent = path.back();
    if (parent.children_left.size() == 0) {
      on_path[parent.node.index] = false;
      path.pop_back();
      continue;
    }
    const Value reference = *parent.children_left;
    ++parent.children_left;
    const std::size_t index = nodes.index(reference);
    if (on_path[index]) reference.refuse("makes a node its own ancestor");
    on_path[index] = true;
    if (placed.size() == nodes.size() + scene::kMaxRepeatedNodes) {
      scene::refuse("",
                    "repeats its nodes more than the limit of " +
                        scene::counted(scene::kMaxRepeatedNodes, "", "times"),
                    ErrorCode::kLimitExceeded);
    }
    placed.push_back({index, parent.node.placement * read_placement(nodes[index])});
    path.push_back({placed.back(), optional_items(nodes[index], "children")});
  }
  return placed;
}

}  // namespace skerry::model

// Walks the nodes of a glTF file's default scene.
#pragma once

#include <cstddef>
#include <vector>

#include "formats/model/affine_map.h"
#include "formats/model/gltf_list.h"
#include "formats/scene/value.h"

namespace skerry::model {

struct PlacedNode {
  std::size_t index = 0;
  AffineMap placement{};  // From the node's frame to the scene's.
};

// Parents come before their children. A node with two parents is placed under each.
std::vector<PlacedNode> place_nodes(scene::Value root, const GltfList& nodes);

}  // namespace skerry::model

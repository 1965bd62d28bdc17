// Reads COLLADA, glTF 1.0, and glTF with Draco compression, through Assimp.
#pragma once

#include <string>

#include "formats/scene/model.h"

namespace skerry::model {

// If Assimp cannot, it throws a Refusal that says `failure` and then why.
scene::Model read_with_assimp(const std::string& path, const std::string& failure);

}  // namespace skerry::model

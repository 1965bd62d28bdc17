// Reads the default scene of glTF or GLB.
#pragma once

#include <string>

#include "formats/scene/model.h"

namespace skerry::model {

// Its buffers may lie beside `path`. Throws a Refusal.
scene::Model read_gltf(std::string bytes, const std::string& path);

}  // namespace skerry::model

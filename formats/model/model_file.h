// Reads users' models, through Assimp.
#pragma once

#include <skerry/result.h>

#include <string>

#include "formats/scene/model.h"

namespace skerry::model {

// Every mesh of an OBJ, STL, PLY, glTF or GLB file, placed by its node and joined into one.
Result<scene::Model> read_model_file(const std::string& path);

}  // namespace skerry::model

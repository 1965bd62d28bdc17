// Reads the vertices, faces and triangle strips of PLY, binary or text.
#pragma once

#include <string>

#include "formats/scene/model.h"

namespace skerry::model {

// Throws a Refusal.
scene::Model read_ply(std::string bytes);

}  // namespace skerry::model

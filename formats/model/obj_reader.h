// Reads the vertices and faces of Wavefront OBJ.
#pragma once

#include <string>

#include "formats/scene/model.h"

namespace skerry::model {

// Throws a Refusal.
scene::Model read_obj(std::string bytes);

}  // namespace skerry::model

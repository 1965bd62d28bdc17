// Reads STL, binary or text.
#pragma once

#include <string>

#include "formats/scene/model.h"

namespace skerry::model {

// Throws a Refusal.
scene::Model read_stl(std::string bytes);

}  // namespace skerry::model

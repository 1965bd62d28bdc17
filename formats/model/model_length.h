// Finds model files that were cut short. Assimp would take a part for the whole, or crash.
#pragma once

#include <string_view>

namespace skerry::model {

bool is_short_ply(std::string_view bytes);
bool is_short_stl(std::string_view bytes);

}  // namespace skerry::model

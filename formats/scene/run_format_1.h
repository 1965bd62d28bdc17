// Reads runs that were saved in format 1, which has an envelope of its own.
#pragma once

#include <string_view>

#include "formats/scene/run_content.h"

namespace skerry::scene {

inline constexpr std::string_view kFormat1Signature = "\x89SKYRUN\n";

// The bytes start as the signature does. Throws a Refusal.
RunContent read_run_format_1(std::string_view bytes);

}  // namespace skerry::scene

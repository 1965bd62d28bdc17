// Reads a decimal number exactly, whatever the host program's locale.
#pragma once

#include <optional>
#include <string_view>

namespace skerry::scene {

// The nearest double, which is zero for a number that is too small. It is nothing for one that is
// too large, or unless the whole text is a number as std::from_chars spells them.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace skerry::scene

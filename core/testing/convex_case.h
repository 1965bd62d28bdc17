// Builds a pair of shapes from arbitrary bytes, moves it about, and checks every answer against the
// oracle. The bytes favour what is hard: shared planes, parallel edges, exact touching, coincident
// centres and sizes far apart.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace skerry::internal::inline test_support {

// Returns what went wrong, or nothing.
std::string run_convex_case(std::span<const std::uint8_t> bytes);

}  // namespace skerry::internal::inline test_support

// Reads a whole file, or a pipe, of a bounded size.
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <string>

namespace skerry::scene {

// The error does not repeat the path.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes);

}  // namespace skerry::scene

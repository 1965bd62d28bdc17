// What the URI of a glTF buffer stands for.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace skerry::model {

// The bytes of a data URI, or else of the file that it names from `folder`. Throws a Refusal.
std::string read_uri(std::string_view uri, const std::filesystem::path& folder);

}  // namespace skerry::model

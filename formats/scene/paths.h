// Paths are kept as UTF-8 text. On Windows, std::filesystem would take a plain string to be in some
// other code page, so convert with these alone.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace skerry::scene {

inline std::filesystem::path path_of(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace skerry::scene

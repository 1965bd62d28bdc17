// The bytes of a model file, as they are or as text. Like the readers, these throw a Refusal.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

namespace skerry::model {

// Refuses all but a regular file that is neither empty nor over the limit.
void check_model_file(const std::string& path);
std::string read_bytes(const std::string& path);

// UTF-16 and UTF-32 become UTF-8, and a byte-order mark goes. Other bytes stay as they are.
std::string decode_text(std::string bytes);

[[noreturn]] void refuse_as_cut_short(const std::string& detail);

// The number that starts at `bytes`, aligned or not.
template <class Number>
Number load(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(Number)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<Number>(copy);
}

}  // namespace skerry::model

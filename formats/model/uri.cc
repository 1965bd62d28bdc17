#include "formats/model/uri.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "formats/model/model_bytes.h"
#include "formats/scene/paths.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

// RFC 3986, section 2.1. A % that starts no escape stands for itself.
std::string decode_percents(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t byte = 0;
    const char* const digits = text.data() + i + 1;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    bytes += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return bytes;
}

// RFC 4648, section 4: each digit holds six bits.
std::string decode_base64(std::string_view text) {
  constexpr auto kValues = [] {
    constexpr std::string_view kDigits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (int i = 0; i < 64; ++i) values[kDigits[i]] = i;
    return values;
  }();
  std::string bytes;
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const char& digit : text.substr(0, text.find_last_not_of('=') + 1)) {
    const int value = kValues[static_cast<unsigned char>(digit)];
    if (value < 0) scene::refuse("", scene::quote({&digit, 1}) + " is not a digit of base64");
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes += static_cast<char>(bits >> bit_count);
  }
  return bytes;
}

}  // namespace

std::string read_uri(std::string_view uri, const std::filesystem::path& folder) {
  if (uri.starts_with("data:")) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) scene::refuse("", "is a data URI with no comma");
    const std::string data = decode_percents(uri.substr(comma + 1));
    return uri.substr(0, comma).ends_with(";base64") ? decode_base64(data) : data;
  }
  // Some programs write the file's name as it is, and on Windows with backslashes.
  if (std::error_code ignored; std::filesystem::exists(folder / scene::path_of(uri), ignored)) {
    return read_bytes(scene::text_of(folder / scene::path_of(uri)));
  }
  std::string name = decode_percents(uri);
  std::ranges::replace(name, '\\', '/');
  return read_bytes(scene::text_of(folder / scene::path_of(name)));
}

}  // namespace skerry::model

#include "formats/model/model_length.h"

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

namespace skerry::model {
namespace {

struct PlyProperty {
  std::size_t count_bytes = 0;  // Zero unless it is a list.
  std::size_t value_bytes = 0;
};

struct PlyElement {
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties{};
};

struct PlyHeader {
  std::string format{};
  std::vector<PlyElement> elements{};
};

std::size_t bytes_of(const std::string& type) {
  if (type.ends_with("char") || type.ends_with("8")) return 1;
  if (type.ends_with("short") || type.ends_with("16")) return 2;
  return type == "double" || type.ends_with("64") ? 8 : 4;
}

PlyHeader parse_header(std::string_view text) {
  PlyHeader header;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string keyword;
    std::string word;
    words >> keyword >> word;
    if (keyword == "format") header.format = word;
    if (keyword == "element") words >> header.elements.emplace_back().count;
    if (keyword != "property" || header.elements.empty()) continue;
    PlyProperty& property = header.elements.back().properties.emplace_back();
    if (word == "list" && words >> word) {
      property.count_bytes = bytes_of(word);
      words >> word;
    }
    property.value_bytes = bytes_of(word);
  }
  return header;
}

// Takes one value or list off the front, unless it is not all there.
bool skip(std::string_view& body, const PlyProperty& property, bool big_endian) {
  if (body.size() < property.count_bytes) return false;
  std::uint64_t count = property.count_bytes == 0 ? 1 : 0;
  for (std::size_t i = 0; i < property.count_bytes; ++i) {
    const char byte = body[big_endian ? i : property.count_bytes - 1 - i];
    count = count << 8 | static_cast<unsigned char>(byte);
  }
  body.remove_prefix(property.count_bytes);
  if (count > body.size() / property.value_bytes) return false;
  body.remove_prefix(count * property.value_bytes);
  return true;
}

bool is_short_binary(std::string_view body, const PlyHeader& header) {
  const bool big_endian = header.format == "binary_big_endian";
  for (const PlyElement& element : header.elements) {
    for (std::uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      for (const PlyProperty& property : element.properties) {
        if (!skip(body, property, big_endian)) return true;
      }
    }
  }
  return false;
}

// In ASCII PLY each vertex or face takes one line.
bool is_short_text(std::string_view body, const PlyHeader& header) {
  std::uint64_t lines = std::max(std::ranges::count(body, '\n'), std::ranges::count(body, '\r'));
  for (const PlyElement& element : header.elements) {
    if (element.properties.empty()) continue;
    if (element.count > lines) return true;
    lines -= element.count;
  }
  return false;
}

}  // namespace

bool is_short_ply(std::string_view bytes) {
  if (!bytes.starts_with("ply")) return false;  // Assimp reports that it is not PLY.
  std::size_t end = bytes.find_first_of("\r\n", bytes.find("end_header"));
  if (end == std::string_view::npos) return true;
  end += bytes.substr(end).starts_with("\r\n") ? 2 : 1;
  const PlyHeader header = parse_header(bytes.substr(0, end));
  const auto is_short = header.format.starts_with("binary") ? is_short_binary : is_short_text;
  return is_short(bytes.substr(end), header);
}

// Assimp checks the size of a binary STL itself.
bool is_short_stl(std::string_view bytes) {
  constexpr std::size_t kNone = std::string_view::npos;
  return bytes.starts_with("solid") && bytes.find('\0') == kNone &&
         bytes.rfind("endsolid") == kNone;
}

}  // namespace skerry::model

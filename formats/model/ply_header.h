// What the header of a PLY file says of its body.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/model/word_scanner.h"

namespace skerry::model {

struct PlyType {
  std::size_t bytes = 0;
  double (*load)(const char* bytes, std::endian order) = nullptr;
};

struct PlyProperty {
  std::string name;  // In lower case, as is an element's.
  PlyType type;
  std::optional<PlyType> count_type;  // Of a list.
};

struct PlyElement {
  std::string name;
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties{};
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  // None for text.
  std::vector<PlyElement> elements;
};

// Leaves `words` on the line of "end_header". Throws a Refusal.
PlyHeader read_ply_header(WordScanner& words);

}  // namespace skerry::model

// A parsed JSON text, as one flat array of small nodes. A tree of maps would take several times
// the time and memory for a million bodies, and would forget duplicate keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::scene {

enum class Kind : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

// An array is followed by its items, and an object by its keys and values in turn.
struct Node {
  Kind kind = Kind::kNull;
  std::uint32_t size = 0;  // Items, fields or bytes. A boolean's value.
  union {
    double number = 0;
    std::uint32_t offset;  // Of a string in Document::strings.
    std::uint32_t extent;  // The nodes of an array or an object, itself included.
  };
};

struct Document {
  std::vector<Node> nodes;
  std::string strings;
};

// Takes UTF-8 or UTF-16, with comments. Throws a Refusal that gives the line and column.
Document parse_json(std::string_view bytes);

}  // namespace skerry::scene

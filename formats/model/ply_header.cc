#include "formats/model/ply_header.h"

#include <utility>

#include "formats/model/model_bytes.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

template <class Number>
PlyType type_of() {
  return {sizeof(Number), [](const char* bytes, std::endian order) {
            return static_cast<double>(load<Number>(bytes, order));
          }};
}

PlyType read_type(WordScanner& words) {
  const std::string name = lower_case(words.word());
  if (name == "char" || name == "int8") return type_of<std::int8_t>();
  if (name == "uchar" || name == "uint8") return type_of<std::uint8_t>();
  if (name == "short" || name == "int16") return type_of<std::int16_t>();
  if (name == "ushort" || name == "uint16") return type_of<std::uint16_t>();
  if (name == "int" || name == "int32") return type_of<std::int32_t>();
  if (name == "uint" || name == "uint32") return type_of<std::uint32_t>();
  if (name == "int64") return type_of<std::int64_t>();
  if (name == "uint64") return type_of<std::uint64_t>();
  if (name == "float" || name == "float32") return type_of<float>();
  if (name == "double" || name == "float64" || name == "double64") return type_of<double>();
  words.refuse_as_incomplete(scene::quote(name) + " is not a type of PLY");
}

std::optional<std::endian> read_format(WordScanner& words) {
  const std::string name = lower_case(words.word());
  if (name == "ascii") return std::nullopt;
  if (name == "binary_little_endian") return std::endian::little;
  if (name == "binary_big_endian") return std::endian::big;
  words.refuse_as_incomplete(scene::quote(name) + " is not a format of PLY");
}

PlyElement read_element(WordScanner& words) {
  std::string name = lower_case(words.word());
  const std::string_view word = words.word();
  const std::int64_t count = parse_integer(word).value_or(-1);
  if (count < 0) words.refuse_as_incomplete(scene::quote(word) + " is not a count");
  return {std::move(name), static_cast<std::uint64_t>(count)};
}

PlyProperty read_property(WordScanner& words) {
  PlyProperty property;
  if (lower_case(words.peek()) == "list") {
    words.word();
    property.count_type = read_type(words);
  }
  property.type = read_type(words);
  property.name = lower_case(words.word());
  return property;
}

}  // namespace

// Any other line is a comment, as some programs leave out that word.
PlyHeader read_ply_header(WordScanner& words) {
  if (!words.next_line() || lower_case(words.word()) != "ply") {
    scene::refuse("", "is not a PLY file: it does not start with \"ply\"");
  }
  PlyHeader header;
  while (words.next_line()) {
    const std::string keyword = lower_case(words.word());
    if (keyword == "end_header") return header;
    if (keyword == "format") header.byte_order = read_format(words);
    if (keyword == "element") header.elements.push_back(read_element(words));
    if (keyword != "property") continue;
    if (header.elements.empty()) words.refuse("a property comes before any element");
    header.elements.back().properties.push_back(read_property(words));
  }
  refuse_as_cut_short("it has no \"end_header\"");
}

}  // namespace skerry::model

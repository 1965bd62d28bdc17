#include "formats/model/stl_reader.h"

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/model/model_builder.h"
#include "formats/model/model_bytes.h"
#include "formats/model/word_scanner.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

// A binary file has 80 bytes of any text and a count. Then each facet has a normal, three corners
// and two spare bytes.
constexpr std::size_t kCountOffset = 80;
constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kVectorBytes = 12;
constexpr std::size_t kFacetBytes = 50;

std::uint64_t facet_count(std::string_view bytes) {
  return bytes.size() < kHeaderBytes ? 0 : load<std::uint32_t>(&bytes[kCountOffset]);
}

std::uint64_t binary_size(std::string_view bytes) {
  return kHeaderBytes + kFacetBytes * facet_count(bytes);
}

scene::Model read_binary(std::string_view bytes) {
  check_corner_count(3 * facet_count(bytes));
  ModelBuilder builder;
  for (std::size_t facet = kHeaderBytes; facet < bytes.size(); facet += kFacetBytes) {
    Triangle triangle{};
    for (std::size_t k = 0; k < 3; ++k) {
      const char* const corner = &bytes[facet + (k + 1) * kVectorBytes];
      triangle[k] = builder.add_vertex(
          {load<float>(corner), load<float>(corner + 4), load<float>(corner + 8)});
    }
    builder.add_polygon(triangle);
  }
  return builder.take();
}

// Normals, "outer loop", and what some programs add, such as colours, are passed over. A misspelt
// "vertex" still leaves its facet short.
class StlTextReader {
 public:
  explicit StlTextReader(std::string_view text) : words_(text) {}

  scene::Model read() {
    bool in_solid = false;
    for (std::string word = lower_case(next_word()); !word.empty();
         word = lower_case(next_word())) {
      if (word == "vertex") {
        read_vertex();
        in_solid = true;
      } else if (word == "facet" || word == "endloop" || word == "endfacet") {
        end_facet();
        in_facet_ = word == "facet";
      } else if (word == "solid" || word.starts_with("endsolid")) {
        end_facet();
        in_solid = word == "solid";
        skip_name();
      }
    }
    if (in_solid || in_facet_) refuse_as_cut_short("it does not end with \"endsolid\"");
    return builder_.take();
  }

 private:
  std::string_view next_word() {
    const std::string_view word = words_.line() == 0 ? "" : words_.word();
    return word.empty() && words_.next_line() ? words_.word() : word;
  }

  // It takes the rest of the line, unless the facets are on that line too.
  void skip_name() {
    for (WordScanner ahead = words_;; words_ = ahead) {
      const std::string word = lower_case(ahead.word());
      if (word.empty() || (word == "facet" && lower_case(ahead.peek()) == "normal")) return;
    }
  }

  void read_vertex() {
    Point position{};
    for (double& coordinate : position) coordinate = words_.number(next_word());
    if (parse_number(words_.peek())) words_.refuse("a vertex has more than three numbers");
    corners_.push_back(builder_.add_vertex(position));
    in_facet_ = true;
  }

  void end_facet() {
    if (in_facet_ && corners_.size() < 3) {
      words_.refuse("a facet has " + scene::counted(corners_.size(), "vertex", "vertices"));
    }
    builder_.add_polygon(corners_);
    corners_.clear();
    in_facet_ = false;
  }

  WordScanner words_;
  ModelBuilder builder_;
  bool in_facet_ = false;
  std::vector<std::uint32_t> corners_;
};

// A binary file may start with "solid" too, but its count has a zero byte, below 2²⁴ facets. The
// zeros of UTF-16 and UTF-32 start within "solid", and follow every letter.
bool is_text(std::string_view bytes) {
  const std::string_view header = bytes.substr(0, kHeaderBytes);
  std::string letters = lower_case(header);
  std::erase(letters, '\0');
  const bool is_wide = lower_case(header).find("solid") == std::string::npos;
  if (is_wide) return letters.find("solid") != std::string::npos || letters.size() == header.size();
  return header.size() < kHeaderBytes || header.back() != '\0';
}

}  // namespace

scene::Model read_stl(std::string bytes) {
  const std::uint64_t expected = binary_size(bytes);
  if (bytes.size() == expected) return read_binary(bytes);
  if (is_text(bytes)) return StlTextReader(decode_text(std::move(bytes))).read();
  const std::string sizes =
      "a binary STL of " + scene::counted(facet_count(bytes), "triangle", "triangles") + " has " +
      scene::counted(expected, "", "bytes") + ", not " + scene::with_commas(bytes.size());
  if (bytes.size() < expected) refuse_as_cut_short(sizes);
  scene::refuse("", "is longer than its header says: " + sizes);
}

}  // namespace skerry::model

#include "formats/model/obj_reader.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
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

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Statements of other kinds are passed over, as programs add their own. But one like "V", "v1", a
// "v" after a no-break space, or a bare number is a vertex or face gone wrong, which would leave a
// hole or shift every later index.
bool is_garbled_geometry(std::string_view keyword) {
  const auto visible = std::ranges::find_if(keyword, [](char c) { return c > ' ' && c <= '~'; });
  const std::string word = lower_case({visible, keyword.end()});
  const bool starts_so = word.starts_with('v') || word.starts_with('f');
  return (starts_so && (word.size() == 1 || !is_letter(word[1]))) ||
         parse_number(word.substr(0, word.find('/')));
}

class ObjReader {
 public:
  explicit ObjReader(std::string_view text) : words_(text) {}

  scene::Model read() {
    while (words_.next_line()) {
      const std::string_view keyword = words_.word();
      if (keyword == "v") {
        read_vertex();
      } else if (keyword == "f" || keyword == "fo" || keyword == "l" || keyword == "p") {
        read_element(keyword[0] == 'f');
      } else if (keyword == "surf") {
        words_.refuse("free-form surfaces are not read; export the model as polygons");
      } else if (is_garbled_geometry(keyword)) {
        words_.refuse(scene::quote(keyword) + " is not a statement of OBJ");
      } else if (!keyword.starts_with('#')) {
        skip_numbers();
      }
    }
    return build();
  }

 private:
  // A face, a line or some points.
  struct Element {
    std::size_t end = 0;  // Of its corners.
    std::size_t line = 0;
    bool is_face = false;
  };

  // Empty at the statement's end. A comment ends it, and a backslash continues it on the next line.
  std::string_view argument() {
    while (!in_comment_) {
      std::string_view word = words_.word();
      // Old C libraries print NaN as -1.#IND, which is not -1 and a comment.
      const std::size_t hash = word.find('#');
      in_comment_ = hash != std::string_view::npos && (hash == 0 || word[hash - 1] != '.');
      if (in_comment_) word = word.substr(0, hash);
      if (in_comment_ || !word.ends_with('\\') || !words_.peek().empty()) {
        if (word.empty()) break;
        return word;
      }
      if (!words_.next_line()) refuse_as_cut_short("its last line ends with a backslash");
      if (word.size() > 1) return word.substr(0, word.size() - 1);
    }
    in_comment_ = false;
    return {};
  }

  // They may go on over several lines. A name is not followed so, as it may end with a backslash.
  void skip_numbers() {
    while (parse_number(words_.peek()) || words_.peek() == "\\") {
      if (words_.word() == "\\" && words_.peek().empty() && !words_.next_line()) return;
    }
  }

  // x y z, and then a homogeneous w, or else a colour of three or four values.
  void read_vertex() {
    std::array<double, 4> values{};
    std::size_t count = 0;
    for (std::string_view word = argument(); !word.empty(); word = argument(), ++count) {
      values[std::min(count, values.size() - 1)] = words_.number(word);
    }
    if (count < 3 || count == 5) {
      words_.refuse_as_incomplete("a vertex has " + scene::counted(count, "number", "numbers") +
                                  ", not x y z, x y z w, or x y z and a colour");
    }
    const double w = count == 4 ? values[3] : 1;
    if (w == 0) words_.refuse("a vertex has a w of zero");
    positions_.push_back({values[0] / w, values[1] / w, values[2] / w});
    check_corner_count(positions_.size());
  }

  // A corner is v, v/vt, v//vn or v/vt/vn. A negative v counts back from the latest vertex.
  void read_element(bool is_face) {
    const std::size_t first = corners_.size();
    for (std::string_view word = argument(); !word.empty(); word = argument()) {
      const std::optional<std::int64_t> index = parse_integer(word.substr(0, word.find('/')));
      if (!index || word.find_first_not_of("0123456789/+-") != std::string_view::npos) {
        words_.refuse(scene::quote(word) + " is not the index of a vertex");
      }
      const auto so_far = static_cast<std::int64_t>(positions_.size());
      if (*index == 0 || *index < -so_far || *index > INT32_MAX) {
        refuse_index(*index, words_.line());
      }
      corners_.push_back(*index < 0 ? so_far + *index : *index - 1);
    }
    // Elsewhere, a face of two corners is how some programs write a loose edge.
    if (is_face && corners_.size() - first < 3 && words_.on_unfinished_line()) {
      refuse_as_cut_short("it ends within a face");
    }
    if (corners_.size() > first) elements_.push_back({corners_.size(), words_.line(), is_face});
  }

  [[noreturn]] void refuse_index(std::int64_t index, std::size_t line) const {
    scene::refuse("line " + std::to_string(line),
                  "there is no vertex " + std::to_string(index) + " among " +
                      scene::with_commas(positions_.size()) + ", which count from 1");
  }

  // A file with no elements is a cloud of points. In any other, only the vertices in use count.
  scene::Model build() {
    ModelBuilder builder;
    if (elements_.empty()) {
      for (const Point& position : positions_) builder.add_vertex(position);
    }
    std::size_t first = 0;
    for (const Element& element : elements_) {
      const std::span corners = std::span(corners_).subspan(first, element.end - first);
      for (std::uint32_t& corner : corners) {
        if (corner >= positions_.size()) refuse_index(corner + 1, element.line);
        corner = builder.add_vertex(positions_[corner]);
      }
      if (element.is_face) builder.add_polygon(corners);
      first = element.end;
    }
    return builder.take();
  }

  WordScanner words_;
  bool in_comment_ = false;
  std::vector<Point> positions_;
  std::vector<std::uint32_t> corners_;  // From zero. They may name a vertex that comes later.
  std::vector<Element> elements_;
};

}  // namespace

scene::Model read_obj(std::string bytes) {
  const std::string text = decode_text(std::move(bytes));
  return ObjReader(std::string_view(text).substr(0, text.find_last_not_of('\0') + 1)).read();
}

}  // namespace skerry::model

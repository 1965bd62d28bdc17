#include "formats/model/ply_reader.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/model/model_builder.h"
#include "formats/model/model_bytes.h"
#include "formats/model/ply_header.h"
#include "formats/model/word_scanner.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

constexpr std::int32_t kEndOfStrip = -1;

// What a property is read for. The first three are indices into a Point.
enum class Role : std::uint8_t { kX, kY, kZ, kCorners, kNone };

std::vector<Role> roles_in(const PlyElement& element) {
  std::vector<Role> roles(element.properties.size(), Role::kNone);
  const auto assign = [&](Role role, std::string_view name, std::string_view other_name = "") {
    const auto found = std::ranges::find_if(element.properties, [&](const PlyProperty& property) {
      return (property.name == name || (!other_name.empty() && property.name == other_name)) &&
             property.count_type.has_value() == (role == Role::kCorners);
    });
    if (found == element.properties.end()) {
      scene::refuse("", "its element " + scene::quote(element.name) + " has no " +
                            (role == Role::kCorners ? "list " : "property ") + scene::quote(name));
    }
    roles[found - element.properties.begin()] = role;
  };
  if (element.name == "vertex") {
    assign(Role::kX, "x");
    assign(Role::kY, "y");
    assign(Role::kZ, "z");
  } else if (element.name == "face" || element.name == "tristrips") {
    assign(Role::kCorners, "vertex_indices", "vertex_index");
  }
  return roles;
}

// In text, each vertex, face or other record takes one line.
class PlyReader {
 public:
  explicit PlyReader(std::string_view bytes)
      : words_(bytes), header_(read_ply_header(words_)), binary_(words_.after_line()) {}

  scene::Model read() {
    for (const PlyElement& element : header_.elements) {
      if (element.count == 0) continue;
      const std::vector<Role> roles = roles_in(element);
      element_ = &element;
      for (record_ = 0; record_ < element.count && !roles.empty(); ++record_) read_record(roles);
    }
    constexpr std::string_view kPadding("\0\t\n\r ", 5);
    if (is_text() ? has_further_record() : binary_.find_first_not_of(kPadding) != binary_.npos) {
      scene::refuse("", "has more data than its header declares");
    }
    add_faces();
    return builder_.take();
  }

 private:
  struct Face {
    std::size_t end = 0;  // Of its corners.
    bool is_strip = false;
  };

  [[nodiscard]] bool is_text() const { return !header_.byte_order; }

  // Other text after the last record, such as a comment, leaves no geometry out.
  bool has_further_record() {
    while (words_.next_line()) {
      if (parse_number(words_.peek())) return true;
    }
    return false;
  }

  [[noreturn]] void refuse_as_short() const {
    refuse_as_cut_short("it has " + scene::with_commas(record_) + " of " +
                        scene::with_commas(element_->count) + " records of " +
                        scene::quote(element_->name));
  }

  // What has no role need not be a number: old C libraries print a bad normal as -1.#IND.
  double read_value(const PlyType& type, bool wanted) {
    if (is_text()) {
      const std::string_view word = words_.word();
      // Some programs declare colours for faces, and write none.
      const bool is_missing =
          word.empty() && (element_->name == "vertex" || words_.on_unfinished_line());
      return wanted || is_missing ? words_.number(word) : 0;
    }
    if (binary_.size() < type.bytes) refuse_as_short();
    const double value = type.load(&binary_.front(), *header_.byte_order);
    binary_.remove_prefix(type.bytes);
    return value;
  }

  std::int32_t read_integer(const PlyType& type, std::int32_t lowest, std::string_view what) {
    const double value = read_value(type, true);
    if (value >= lowest && value <= INT32_MAX && value == std::floor(value)) {
      return static_cast<std::int32_t>(value);
    }
    scene::refuse("", "record " + scene::with_commas(record_ + 1) + " of " +
                          scene::quote(element_->name) + " has " + std::string(what) +
                          " that is negative, too large or not whole");
  }

  void read_list(const PlyProperty& property, bool of_corners) {
    // Some programs declare a list for faces under the vertices, and then write none.
    if (!of_corners && is_text() && words_.peek().empty() && !words_.on_unfinished_line()) return;
    const bool is_strip = element_->name == "tristrips";
    for (std::int32_t left = read_integer(*property.count_type, 0, "a count"); left > 0; --left) {
      if (!of_corners) {
        read_value(property.type, false);
        continue;
      }
      const std::int32_t index =
          read_integer(property.type, is_strip ? kEndOfStrip : 0, "an index");
      if (index == kEndOfStrip) {
        faces_.push_back({corners_.size(), is_strip});
      } else {
        corners_.push_back(index);
      }
    }
    if (of_corners) faces_.push_back({corners_.size(), is_strip});
    check_corner_count(std::max(faces_.size(), corners_.size()));
  }

  void read_record(std::span<const Role> roles) {
    if (is_text() && !words_.next_line()) refuse_as_short();
    Point position{};
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const PlyProperty& property = element_->properties[i];
      if (property.count_type) {
        read_list(property, roles[i] == Role::kCorners);
      } else if (roles[i] == Role::kNone) {
        read_value(property.type, false);
      } else {
        position[static_cast<std::size_t>(roles[i])] = read_value(property.type, true);
      }
    }
    // MeshLab writes more colours for a face than it declares. In a vertex, it would be a guess
    // which values are the extra ones.
    if (element_->name != "vertex") return;
    if (is_text() && !words_.peek().empty()) {
      words_.refuse("has more values than the header declares for a vertex");
    }
    welded_.push_back(builder_.add_vertex(position));
    check_corner_count(welded_.size());
  }

  // Last, since faces may come before the vertices.
  void add_faces() {
    for (std::uint32_t& corner : corners_) {
      if (corner >= welded_.size()) {
        scene::refuse("", "has a face with no such vertex: " + std::to_string(corner) + " among " +
                              scene::with_commas(welded_.size()) + ", which count from 0");
      }
      corner = welded_[corner];
    }
    std::size_t first = 0;
    for (const Face& face : faces_) {
      const std::span corners = std::span(corners_).subspan(first, face.end - first);
      if (face.is_strip) {
        builder_.add_strip(corners);
      } else {
        builder_.add_polygon(corners);
      }
      first = face.end;
    }
  }

  WordScanner words_;
  PlyHeader header_;
  std::string_view binary_;  // What is left of the body, unless it is text.
  const PlyElement* element_ = nullptr;
  std::uint64_t record_ = 0;
  ModelBuilder builder_;
  std::vector<std::uint32_t> welded_;  // The model's index of each of the file's vertices.
  std::vector<std::uint32_t> corners_;
  std::vector<Face> faces_;
};

}  // namespace

scene::Model read_ply(std::string bytes) { return PlyReader(decode_text(std::move(bytes))).read(); }

}  // namespace skerry::model

#include "formats/scene/document.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/scene/encoding.h"
#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Columns count characters, as editors do.
std::string line_and_column(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto column = std::ranges::count_if(line, [](char c) { return (c & 0xc0) != 0x80; });
  return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
         std::to_string(column + 1);
}

// The parser's reason, without its prefix and its copy of a token that may be of any length.
std::string_view reason_in(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  if (dash != std::string_view::npos) message.remove_prefix(dash + 3);
  return message.substr(0, message.find("; last read:"));
}

// Names the slips that people make in JSON, and else passes on the parser's words.
std::string explain(std::string_view text, std::size_t offset, std::string_view message) {
  const std::string_view reason = reason_in(message);
  if (reason.find("number overflow") != std::string_view::npos) return "the number is too large";
  if (offset >= text.size()) return "the text ends too soon: " + printable(reason);
  if (reason.find("UTF-8") != std::string_view::npos) return "this is not UTF-8; save it as UTF-8";
  const std::string_view rest = text.substr(offset);
  const std::size_t before = text.substr(0, offset).find_last_not_of(kSpace);
  const bool after_comma = before != std::string_view::npos && text[before] == ',';
  if (after_comma && (rest[0] == ']' || rest[0] == '}')) {
    return std::string("JSON allows no comma before this '") + rest[0] + "'";
  }
  if (reason != "invalid literal") return printable(reason);
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "numbers must be finite";
  if (rest[0] == '\'' || rest.starts_with("“")) return "JSON needs straight double quotes";
  if (rest[0] == '#') return "comments start with // or /*";
  return "not valid JSON at " + quote(rest.substr(0, rest.find_first_of("\r\n")));
}

// Receives the parser's events.
class Builder {
 public:
  Builder(std::string_view text, Document& document) : text_(text), document_(document) {}

  bool null() { return add({}); }
  bool boolean(bool value) { return add({Kind::kBoolean, value ? 1u : 0u}); }
  bool number_integer(std::int64_t value) { return add_number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add_number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*token*/) { return add_number(value); }
  bool string(const std::string& value) { return add(store(value)); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_array(std::size_t /*size*/) { return open(Kind::kArray); }
  bool start_object(std::size_t /*size*/) { return open(Kind::kObject); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool key(const std::string& value) {
    document_.nodes.push_back(store(value));
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const std::exception& error) {
    const std::size_t offset = std::min(std::max<std::size_t>(bytes_read, 1) - 1, text_.size());
    refuse(line_and_column(text_, offset), explain(text_, offset, error.what()));
  }

 private:
  Node store(const std::string& value) {
    Node node{Kind::kString, static_cast<std::uint32_t>(value.size())};
    node.offset = document_.strings.size();
    document_.strings += value;
    return node;
  }

  bool add(const Node& node) {
    if (document_.nodes.size() >= kMaxValues) {
      refuse("", "has more than the limit of " + counted(kMaxValues, "", "keys and values"),
             ErrorCode::kLimitExceeded);
    }
    if (!open_.empty()) ++document_.nodes[open_.back()].size;
    document_.nodes.push_back(node);
    return true;
  }

  bool add_number(double value) {
    Node node{Kind::kNumber};
    node.number = value;
    return add(node);
  }

  bool open(Kind kind) {
    if (open_.size() == kMaxNesting) {
      refuse("", "nests deeper than the limit of " + counted(kMaxNesting, "", "levels"),
             ErrorCode::kLimitExceeded);
    }
    add({kind});
    open_.push_back(document_.nodes.size() - 1);
    return true;
  }

  bool close() {
    document_.nodes[open_.back()].extent = document_.nodes.size() - open_.back();
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  Document& document_;
  std::vector<std::size_t> open_;
};

}  // namespace

Document parse_json(std::string_view bytes) {
  if (bytes.size() > kMaxFileBytes) {
    refuse("", "is larger than the limit of " + counted(kMaxFileBytes, "", "bytes"),
           ErrorCode::kLimitExceeded);
  }
  const std::optional<std::string> converted = convert_utf16(bytes);
  std::string_view text = converted ? *converted : bytes;
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find_first_not_of(kSpace) == std::string_view::npos) refuse("", "is empty");
  // The parser would take a zero byte for the end, and ignore the rest.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    refuse(line_and_column(text, zero), "a zero byte; this is not a JSON text");
  }

  Document document;
  // Enough for a typical scene, so that the nodes are not copied. Unused pages cost nothing.
  document.nodes.reserve(std::min(text.size() / 4, kMaxValues));
  Builder builder(text, document);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder,
                            nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return document;
}

}  // namespace skerry::scene

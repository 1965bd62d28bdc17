#include "formats/scene/text.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "formats/json/json_writer.h"

namespace skerry::scene {
namespace {

constexpr char32_t kInvalid = 0x110000;
constexpr std::size_t kLongestQuoted = 80;
constexpr std::size_t kLongestSpelt = 64;

struct Character {
  char32_t code = kInvalid;
  std::size_t bytes = 1;
};

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

// A byte that starts no valid character counts as one invalid character.
Character first_character(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  unsigned code = 0;
  return rapidjson::UTF8<>::Decode(stream, &code) ? Character{code, stream.Tell()} : Character{};
}

void append_escaped(std::string& out, std::string_view text, bool within_quotes) {
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (code == '\n') {
      out += "\\n";
    } else if (code == kInvalid) {
      out += "\\ufffd";
    } else if (json::is_control(code)) {
      std::array<char, 12> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(code));
      out += escape.data();
    } else {
      if (within_quotes && (code == '"' || code == '\\')) out += '\\';
      out += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  using Row = std::array<std::uint8_t, kLongestSpelt + 1>;
  Row before_last{};
  Row last{};
  Row row{};
  for (std::size_t k = 0; k <= b.size(); ++k) row[k] = k;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last = last;
    last = row;
    row[0] = i;
    for (std::size_t k = 1; k <= b.size(); ++k) {
      const int change = lower(a[i - 1]) == lower(b[k - 1]) ? 0 : 1;
      int cost = std::min({last[k] + 1, row[k - 1] + 1, last[k - 1] + change});
      if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1]) {
        cost = std::min(cost, before_last[k - 2] + 1);
      }
      row[k] = cost;
    }
  }
  return row[b.size()];
}

}  // namespace

std::string replace_invalid_utf8(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    out += code == kInvalid ? "\ufffd" : text.substr(0, bytes);
    text.remove_prefix(bytes);
  }
  return out;
}

std::string printable(std::string_view text) {
  std::string out;
  append_escaped(out, text, false);
  return out;
}

std::string quote(std::string_view text) {
  std::size_t kept = std::min(text.size(), kLongestQuoted);
  while (kept > 0 && kept < text.size() && is_continuation(text[kept])) --kept;
  std::string out = "\"";
  append_escaped(out, text.substr(0, kept), true);
  out += '"';
  if (kept < text.size()) out += "...";
  return out;
}

std::string with_commas(std::uint64_t count) {
  std::string out = std::to_string(count);
  for (std::size_t end = out.size(); end > 3; end -= 3) out.insert(end - 3, 1, ',');
  return out;
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return with_commas(count).append(" ").append(count == 1 ? one : many);
}

// A candidate is near if its edit distance is at most a third of the length, within 1 to 3.
Speller::Speller(std::string_view word)
    : word_(word), best_distance_(std::clamp<std::size_t>(word.size() / 3, 1, 3) + 1) {}

void Speller::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({word_.size(), candidate.size()});
  if (longer > kLongestSpelt) return;
  if (longer - shorter < best_distance_) {
    const std::size_t distance = edit_distance(word_, candidate);
    if (distance < best_distance_ && distance < longer) {
      best_ = candidate;
      best_distance_ = distance;
    }
  }
  // An abbreviation, such as "pos", or a part, such as "velocity".
  const bool part = word_.size() >= 3 && candidate.find(word_) != std::string_view::npos;
  if (best_.empty() && part) best_ = candidate;
}

std::string Speller::hint() const { return found() ? "; did you mean " + quote(best_) + "?" : ""; }

}  // namespace skerry::scene

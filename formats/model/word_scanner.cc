#include "formats/model/word_scanner.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "formats/model/model_bytes.h"
#include "formats/scene/decimal.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"

namespace skerry::model {
namespace {

bool is_line_break(char c) { return c == '\n' || c == '\r'; }

// DOS ends a text with Ctrl-Z.
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a'; }

// Some programs write the zero that ends their string.
bool is_padding(std::string_view rest) {
  return std::ranges::all_of(rest,
                             [](char c) { return c == 0 || is_blank(c) || is_line_break(c); });
}

std::string_view without_plus(std::string_view word) {
  return word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
}

}  // namespace

bool WordScanner::next_line() {
  do {
    if (line_ > 0) rest_ = after_line();
    if (is_padding(rest_)) {
      rest_ = {};
      return false;
    }
    ++line_;
    while (is_blank(rest_[0])) rest_.remove_prefix(1);
  } while (is_line_break(rest_[0]));
  if (rest_[0] == 0) refuse("a zero byte; the text is damaged");
  return true;
}

std::string_view WordScanner::word() {
  const auto start = std::ranges::find_if_not(rest_, is_blank);
  const auto end =
      std::find_if(start, rest_.end(), [](char c) { return is_blank(c) || is_line_break(c); });
  rest_ = {end, rest_.end()};
  return {start, end};
}

bool WordScanner::on_unfinished_line() const { return std::ranges::none_of(rest_, is_line_break); }

std::string_view WordScanner::after_line() const {
  const std::string_view end(std::ranges::find_if(rest_, is_line_break), rest_.end());
  return end.empty() ? end : end.substr(end.starts_with("\r\n") ? 2 : 1);
}

void WordScanner::refuse(std::string cause) const {
  scene::refuse("line " + std::to_string(line_), std::move(cause));
}

void WordScanner::refuse_as_incomplete(std::string cause) const {
  if (on_unfinished_line()) refuse_as_cut_short("it ends within line " + std::to_string(line_));
  refuse(std::move(cause));
}

double WordScanner::number(std::string_view word) const {
  if (word.empty()) refuse_as_incomplete("a number is missing");
  const std::optional<double> number = parse_number(word);
  if (!number) refuse(scene::quote(word) + " is not a number");
  return *number;
}

std::optional<double> parse_number(std::string_view word) {
  word = without_plus(word);
  if (const std::optional<double> number = scene::parse_decimal(word)) return number;
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  return scene::parse_decimal(with_point);
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
  word = without_plus(word);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return number;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace skerry::model

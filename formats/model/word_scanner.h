// Lines, words and numbers, as the text forms of OBJ, PLY and STL all spell them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace skerry::model {

// A line ends with LF, CRLF or CR.
class WordScanner {
 public:
  explicit WordScanner(std::string_view text) : rest_(text) {}

  // Leaves the present line for the next that has a word, if there is one.
  bool next_line();
  // Takes the line's next word, which is empty at its end.
  std::string_view word();
  [[nodiscard]] std::string_view peek() const { return WordScanner(*this).word(); }
  // Whether the text ends on this line, with no line break.
  [[nodiscard]] bool on_unfinished_line() const;
  // All that follows this line.
  [[nodiscard]] std::string_view after_line() const;

  // These throw a Refusal that names the line.
  [[noreturn]] void refuse(std::string cause) const;
  // For a line with too few words, which at the very end is blamed on the file's length.
  [[noreturn]] void refuse_as_incomplete(std::string cause) const;
  [[nodiscard]] double number(std::string_view word) const;

  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  std::string_view rest_;
  std::size_t line_ = 0;  // From 1, and 0 before the first.
};

// The whole word must be the number. It may have a decimal comma, as C's printf writes in many
// locales.
std::optional<double> parse_number(std::string_view word);
std::optional<std::int64_t> parse_integer(std::string_view word);

std::string lower_case(std::string_view text);

}  // namespace skerry::model

// Users' text on its way into messages and files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace skerry::scene {

// The text with U+FFFD for each byte that is not UTF-8, as a file's name may have.
std::string replace_invalid_utf8(std::string_view text);

// The text with what could break a line or drive a terminal escaped.
std::string printable(std::string_view text);

// In quotes for a message, and shortened if it is long.
std::string quote(std::string_view text);

// "5,050".
std::string with_commas(std::uint64_t count);
// "1 body", "5,050 bodies".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);

// Finds the word that a misspelt one was meant to be.
class Speller {
 public:
  explicit Speller(std::string_view word);

  // Keeps a view of the candidate. Of equally near ones, the first wins.
  void consider(std::string_view candidate);

  [[nodiscard]] bool found() const { return !best_.empty(); }
  // `; did you mean "radius"?`, or nothing if no candidate was near.
  [[nodiscard]] std::string hint() const;

 private:
  std::string_view word_;
  std::string_view best_;
  std::size_t best_distance_;
};

}  // namespace skerry::scene

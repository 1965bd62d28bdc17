// What surrounds saved content: a header, the lengths of its sections, and a checksum.
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/snapshot/archive.h"

namespace skerry::internal {

inline constexpr std::uint32_t kFormatVersion = 1;

enum class Subject : std::uint32_t { kWorld = 1, kSolver = 2 };

// The CRC-32 of zlib and PNG.
std::uint32_t checksum(std::span<const std::byte> bytes);

class EnvelopeWriter {
 public:
  explicit EnvelopeWriter(Subject subject);

  // A tag has four letters.
  template <class... Values>
  void section(std::string_view tag, Values&... values) {
    const std::size_t start = open_section(tag);
    writer_(values...);
    close_section(start);
  }
  std::vector<std::byte> seal();

 private:
  std::size_t open_section(std::string_view tag);
  void close_section(std::size_t start);

  Writer writer_;
};

class EnvelopeReader {
 public:
  // Checks the header, the size and the checksum.
  static Result<EnvelopeReader> open(std::span<const std::byte> bytes);

  [[nodiscard]] Subject subject() const { return subject_; }

  // The next section must have this tag, and hold exactly these values.
  template <class... Values>
  Result<void> section(std::string_view tag, Values&... values) {
    Reader content = open_section(tag);
    content(values...);
    return close_section(tag, content);
  }

  // The last section. Returns false, having read nothing, if it is in another layout.
  template <class... Values>
  Result<bool> caches(std::string_view tag, std::uint32_t layout, Values&... values) {
    Reader content = open_section(tag);
    std::uint32_t found = 0;
    content(found);
    if (found == layout) {
      content(values...);
    } else {
      content.take(content.remaining());
    }
    if (rest_.remaining() > 0) content.fail("is not the last");
    if (const Result<void> closed = close_section(tag, content); !closed) return closed.error();
    return found == layout;
  }

 private:
  EnvelopeReader(Subject subject, Reader rest) : subject_(subject), rest_(rest) {}

  Reader open_section(std::string_view tag);
  static Result<void> close_section(std::string_view tag, const Reader& content);

  Subject subject_;
  Reader rest_;
};

}  // namespace skerry::internal

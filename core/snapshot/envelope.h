// What surrounds a saved world, solver or run: a header, the lengths of its sections, and a
// checksum. docs/snapshots.md has the layout.
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/snapshot/archive.h"
#include "core/snapshot/tagged.h"

namespace skerry::internal::snapshot {

// As in PNG, the first and last bytes show up a transfer that treated the file as text.
inline constexpr std::string_view kSignature = "\x89SKERRY\n";
inline constexpr std::uint32_t kFormatVersion = 2;

enum class Subject : std::uint32_t { kWorld = 1, kSolver = 2, kRun = 3, kChanges = 4 };

// The CRC-32 of zlib and PNG.
std::uint32_t checksum(std::span<const std::byte> bytes);

class EnvelopeWriter {
 public:
  explicit EnvelopeWriter(Subject subject);

  // The first two sections: a tagged record, and the features that it needs.
  template <schema::Described Record>
  void content(const Record& record) {
    TaggedWriter tagged(writer_);
    const std::size_t start = open_section("DATA");
    tagged.put(record);
    close_section(start);
    write_features(tagged.features());
  }

  // A section of positional values. Its name has four letters.
  template <class... Values>
  void section(std::string_view name, Values&... values) {
    const std::size_t start = open_section(name);
    writer_(values...);
    close_section(start);
  }

  // A section that is just these bytes.
  void raw_section(std::string_view name, std::span<const std::byte> bytes) {
    const std::size_t start = open_section(name);
    writer_.put_bytes(bytes);
    close_section(start);
  }

  // The finished bytes, which last as long as this does.
  std::span<const std::byte> seal();

 private:
  std::size_t open_section(std::string_view name);
  void close_section(std::size_t start);
  void write_features(const Features& features);

  Writer writer_;
};

// Reads the sections in order. The cause of each error completes "The bytes are ...".
class EnvelopeReader {
 public:
  // Checks the header, the size and the checksum.
  static Result<EnvelopeReader> open(std::span<const std::byte> bytes);

  [[nodiscard]] std::uint32_t format() const { return format_; }
  [[nodiscard]] Subject subject() const { return subject_; }

  // From format 2 on. It is kUnsupported if the record needs a feature that this release lacks.
  template <schema::Described Record>
  Result<void> content(Record& record) {
    Reader data = open_section("DATA");
    Features known;
    add_known_features<Record>(known);
    if (data.fault().empty()) SKERRY_TRY(check_features(known));
    TaggedReader(data).get(record);
    return close_section("DATA", data);
  }

  // The next section must have this name, and hold exactly these values.
  template <class... Values>
  Result<void> section(std::string_view name, Values&... values) {
    Reader content = open_section(name);
    content(values...);
    return close_section(name, content);
  }

  Result<std::span<const std::byte>> raw_section(std::string_view name) {
    Reader content = open_section(name);
    const std::span<const std::byte> bytes = content.take(content.remaining());
    SKERRY_TRY(close_section(name, content));
    return bytes;
  }

  // A section that starts with the number of its layout. Returns false, having skipped it, if that
  // is another.
  template <class... Values>
  Result<bool> caches(std::string_view name, std::uint32_t layout, Values&... values) {
    Reader content = open_section(name);
    std::uint32_t found = 0;
    content(found);
    if (found == layout) {
      content(values...);
    } else {
      content.take(content.remaining());
    }
    SKERRY_TRY(close_section(name, content));
    return found == layout;
  }

  // No section may be left.
  Result<void> finish() const;

 private:
  EnvelopeReader(std::uint32_t format, Subject subject, Reader rest)
      : format_(format), subject_(subject), rest_(std::move(rest)) {}

  Reader open_section(std::string_view name);
  static Result<void> close_section(std::string_view name, const Reader& content);
  Result<void> check_features(const Features& known);

  std::uint32_t format_;
  Subject subject_;
  Reader rest_;
};

}  // namespace skerry::internal::snapshot

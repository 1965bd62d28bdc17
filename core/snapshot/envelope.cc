#include "core/snapshot/envelope.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace skerry::internal::snapshot {
namespace {

constexpr std::size_t kSizeOffset = 16;
constexpr std::size_t kHeaderSize = 24;
constexpr std::size_t kChecksumSize = 4;

// Table k holds the remainder of each byte followed by k zeros, so that eight go at a time.
constexpr auto kRemainders = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * 0xedb88320;
      table[byte] = remainder;
    }
  }
  return tables;
}();

bool spells(std::span<const std::byte> bytes, std::string_view text) {
  return std::ranges::equal(bytes, std::as_bytes(std::span(text)));
}

Error corrupt(std::string cause) { return {ErrorCode::kCorruptData, "bytes", std::move(cause)}; }

// A name from a file goes into a message, so it may hold nothing that could drive a terminal.
bool is_feature_name(std::string_view name) {
  constexpr std::size_t kLongest = 80;
  return !name.empty() && name.size() <= kLongest &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.= ") == name.npos;
}

Result<void> check_whole(std::span<const std::byte> bytes, std::uint64_t size) {
  if (size != bytes.size()) {
    return corrupt((size > bytes.size() ? "cut short: there are " : "too long: there are ") +
                   std::to_string(bytes.size()) + " bytes, and the header says " +
                   std::to_string(size));
  }
  std::uint32_t expected = 0;
  Reader(bytes.last(kChecksumSize))(expected);
  if (checksum(bytes.first(size - kChecksumSize)) == expected) return {};
  return corrupt("corrupt: the checksum does not match");
}

}  // namespace

std::uint32_t checksum(std::span<const std::byte> bytes) {
  std::uint32_t remainder = 0xffffffff;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    const std::uint64_t carried = std::exchange(remainder, 0);
    for (std::size_t i = 0; i < 8; ++i) {
      remainder ^=
          kRemainders[7 - i][(carried >> 8 * i ^ std::to_integer<unsigned>(bytes[i])) & 0xff];
    }
  }
  for (const std::byte byte : bytes) {
    remainder =
        remainder >> 8 ^ kRemainders[0][(remainder ^ std::to_integer<unsigned>(byte)) & 0xff];
  }
  return ~remainder;
}

EnvelopeWriter::EnvelopeWriter(Subject subject) {
  for (const char letter : kSignature) writer_.put(letter);
  writer_.put(kFormatVersion);
  writer_.put(subject);
  writer_.put(std::uint64_t{0});
}

std::size_t EnvelopeWriter::open_section(std::string_view name) {
  for (const char letter : name) writer_.put(letter);
  writer_.put(std::uint64_t{0});
  return writer_.written().size();
}

void EnvelopeWriter::close_section(std::size_t start) {
  writer_.overwrite<std::uint64_t>(start - sizeof(std::uint64_t), writer_.written().size() - start);
}

void EnvelopeWriter::write_features(const Features& features) {
  const std::size_t start = open_section("NEED");
  TaggedWriter(writer_).put(std::vector(features.begin(), features.end()));
  close_section(start);
}

std::span<const std::byte> EnvelopeWriter::seal() {
  writer_.overwrite<std::uint64_t>(kSizeOffset, writer_.written().size() + kChecksumSize);
  writer_.put(checksum(writer_.written()));
  return writer_.written();
}

Result<EnvelopeReader> EnvelopeReader::open(std::span<const std::byte> bytes) {
  const std::size_t compared = std::min(bytes.size(), kSignature.size());
  if (!spells(bytes.first(compared), kSignature.substr(0, compared))) {
    return corrupt("not saved by Skerry: its signature is missing");
  }
  if (bytes.size() < kHeaderSize + kChecksumSize) {
    return corrupt("cut short: there are only " + std::to_string(bytes.size()) + " bytes");
  }
  Reader reader(bytes.subspan(kSignature.size(), bytes.size() - kSignature.size() - kChecksumSize));
  std::uint32_t version = 0;
  Subject subject = Subject::kWorld;
  std::uint64_t size = 0;
  reader(version, subject, size);
  if (const Result<void> whole = check_whole(bytes, size); !whole) return whole.error();
  if (version == 0 || version > kFormatVersion) {
    return Error{ErrorCode::kUnsupported, "bytes",
                 "in format " + std::to_string(version) + ", and this release reads up to " +
                     std::to_string(kFormatVersion)};
  }
  return EnvelopeReader(version, subject, std::move(reader));
}

Reader EnvelopeReader::open_section(std::string_view name) {
  if (!spells(rest_.take(name.size()), name)) rest_.fail("is missing");
  std::uint64_t length = 0;
  rest_(length);
  Reader content(rest_.take(length));
  if (!rest_.fault().empty()) content.fail("is missing, or longer than the whole");
  return content;
}

Result<void> EnvelopeReader::close_section(std::string_view name, const Reader& content) {
  if (content.fault().empty() && content.remaining() == 0) return {};
  return corrupt("malformed: section " + std::string(name) + " " +
                 std::string(content.remaining() > 0 ? "has bytes left over" : content.fault()));
}

Result<void> EnvelopeReader::check_features(const Features& known) {
  constexpr std::size_t kMostNamed = 8;
  Reader content = open_section("NEED");
  std::vector<std::string> needed;
  TaggedReader(content).get(needed);
  if (!std::ranges::all_of(needed, is_feature_name)) content.fail("holds a name that is not one");
  SKERRY_TRY(close_section("NEED", content));
  std::erase_if(needed, [&](const std::string& name) { return known.contains(name); });
  if (needed.empty()) return {};
  std::string cause = "from a later release, and this one lacks " + needed[0];
  for (std::size_t i = 1; i < std::min(needed.size(), kMostNamed); ++i) cause += ", " + needed[i];
  if (needed.size() > kMostNamed) {
    cause += " and " + std::to_string(needed.size() - kMostNamed) + " more";
  }
  return Error{ErrorCode::kUnsupported, "bytes", std::move(cause)};
}

Result<void> EnvelopeReader::finish() const {
  if (rest_.remaining() == 0) return {};
  return corrupt("malformed: there is more after the last section");
}

}  // namespace skerry::internal::snapshot

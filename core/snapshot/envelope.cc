#include "core/snapshot/envelope.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace skerry::internal {
namespace {

// As in PNG, the first and last bytes show up a transfer that treated the file as text.
constexpr std::string_view kMagic = "\x89SKERRY\n";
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

Result<void> check_whole(std::span<const std::byte> bytes, std::uint64_t size) {
  if (size != bytes.size()) {
    return corrupt((size > bytes.size() ? "are cut short: there are " : "run on: there are ") +
                   std::to_string(bytes.size()) + ", and the header says " + std::to_string(size));
  }
  std::uint32_t expected = 0;
  Reader(bytes.last(kChecksumSize))(expected);
  if (checksum(bytes.first(size - kChecksumSize)) == expected) return {};
  return corrupt("are damaged: the checksum does not match");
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
  for (const char letter : kMagic) writer_.put(letter);
  writer_.put(kFormatVersion);
  writer_.put(subject);
  writer_.put(std::uint64_t{0});
}

std::size_t EnvelopeWriter::open_section(std::string_view tag) {
  for (const char letter : tag) writer_.put(letter);
  writer_.put(std::uint64_t{0});
  return writer_.written().size();
}

void EnvelopeWriter::close_section(std::size_t start) {
  writer_.overwrite<std::uint64_t>(start - sizeof(std::uint64_t), writer_.written().size() - start);
}

std::vector<std::byte> EnvelopeWriter::seal() {
  writer_.overwrite<std::uint64_t>(kSizeOffset, writer_.written().size() + kChecksumSize);
  writer_.put(checksum(writer_.written()));
  return {writer_.written().begin(), writer_.written().end()};
}

Result<EnvelopeReader> EnvelopeReader::open(std::span<const std::byte> bytes) {
  const std::size_t compared = std::min(bytes.size(), kMagic.size());
  if (!spells(bytes.first(compared), kMagic.substr(0, compared))) {
    return corrupt("were not saved by Skerry: they lack its signature");
  }
  if (bytes.size() < kHeaderSize + kChecksumSize) {
    return corrupt("are cut short: there are only " + std::to_string(bytes.size()));
  }
  Reader reader(bytes.subspan(kMagic.size(), bytes.size() - kMagic.size() - kChecksumSize));
  std::uint32_t version = 0;
  Subject subject = Subject::kWorld;
  std::uint64_t size = 0;
  reader(version, subject, size);
  if (const Result<void> whole = check_whole(bytes, size); !whole) return whole.error();
  if (version != kFormatVersion) {
    return Error{ErrorCode::kUnsupported, "bytes",
                 "are in format " + std::to_string(version) + ", and this release reads up to " +
                     std::to_string(kFormatVersion)};
  }
  if (subject != Subject::kWorld && subject != Subject::kSolver) {
    return corrupt("hold neither a world nor a solver");
  }
  return EnvelopeReader(subject, reader);
}

Reader EnvelopeReader::open_section(std::string_view tag) {
  if (!spells(rest_.take(tag.size()), tag)) rest_.fail("is missing");
  std::uint64_t length = 0;
  rest_(length);
  Reader content(rest_.take(length));
  if (!rest_.fault().empty()) content.fail("is missing, or longer than the whole");
  return content;
}

Result<void> EnvelopeReader::close_section(std::string_view tag, const Reader& content) {
  if (content.fault().empty() && content.remaining() == 0) return {};
  return corrupt("section " + std::string(tag) + " " +
                 std::string(content.remaining() > 0 ? "has bytes left over" : content.fault()));
}

}  // namespace skerry::internal

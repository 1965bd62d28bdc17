#include "core/recording/recording_file.h"

#include <bit>
#include <cstring>
#include <string>

#include "core/recording/frame_fields.h"

namespace skerry::internal::recording {

std::uint64_t frame_checksum(std::span<const std::byte> bytes) {
  std::uint64_t sum = 1;  // So that a run of zeros, as a loss of power can leave, is no frame.
  std::uint64_t sum_of_sums = 0;
  const auto add = [&](std::size_t at, std::size_t count) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + at, count);
    sum_of_sums += sum += word;
  };
  const std::size_t whole = bytes.size() / 4 * 4;
  for (std::size_t at = 0; at < whole; at += 4) add(at, 4);
  if (whole < bytes.size()) add(whole, bytes.size() - whole);
  return sum_of_sums ^ std::rotl(sum, 32);
}

std::span<const std::byte> FrameWriter::header() {
  bytes_.clear();
  bytes_.put_bytes(std::as_bytes(std::span(kRecordingSignature)));
  bytes_.put(kRecordingVersion);
  return bytes_.written();
}

Result<std::span<const std::byte>> FrameWriter::write(const Frame& frame) {
  bytes_.clear();
  bytes_.put(std::uint64_t{0});
  bytes_.put(std::uint64_t{0});
  tagged_.put(frame);
  const std::span<const std::byte> content = bytes_.written().subspan(kFramePrefixBytes);
  const auto size = static_cast<std::uint32_t>(content.size());
  if (size != content.size())
    return Error{ErrorCode::kLimitExceeded, "world", "needs a frame of over the limit of 4 GiB"};
  bytes_.overwrite(0, size);
  bytes_.overwrite(4, ~size);
  bytes_.overwrite(8, frame_checksum(content));
  return bytes_.written();
}

Result<Frame> parse_frame(std::span<const std::byte> bytes) {
  snapshot::Reader in(bytes);
  Frame frame;
  snapshot::TaggedReader(in).get(frame);
  if (in.remaining() > 0) in.fail("has bytes past its end");
  if (!in.fault().empty()) return Error{ErrorCode::kCorruptData, "", std::string(in.fault())};
  return frame;
}

}  // namespace skerry::internal::recording

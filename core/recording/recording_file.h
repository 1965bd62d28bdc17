// A recording's file: a header, and then frames that each stand whole or not at all.
//
//   header   the signature, and the version as a uint32
//   frame    its size and that with every bit flipped, as two uint32; its checksum as a uint64;
//            and then that many bytes of a tagged Frame
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/recording/frame.h"
#include "core/snapshot/tagged.h"

namespace skerry::internal::recording {

// As in PNG, the first and last bytes show up a transfer that treated the file as text.
inline constexpr std::string_view kRecordingSignature = "\x89SKYREC\n";
// It rises whenever frames gain a field, so that an older release refuses the file by name.
inline constexpr std::uint32_t kRecordingVersion = 1;
inline constexpr std::size_t kHeaderBytes = kRecordingSignature.size() + 4;
inline constexpr std::size_t kFramePrefixBytes = 16;

// Fletcher's two sums over 32-bit words, with zeros to fill the last. It costs a tenth of a CRC.
std::uint64_t frame_checksum(std::span<const std::byte> bytes);

// What each call returns lasts until the next.
class FrameWriter {
 public:
  FrameWriter() = default;
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;

  std::span<const std::byte> header();
  Result<std::span<const std::byte>> write(const Frame& frame);

 private:
  snapshot::Writer bytes_;
  snapshot::TaggedWriter tagged_{bytes_};
};

// Of the bytes after the prefix. Whether values are in range is for the caller to check.
Result<Frame> parse_frame(std::span<const std::byte> bytes);

}  // namespace skerry::internal::recording

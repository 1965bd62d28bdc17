// Reads a recording's file, one frame at a time. See docs/recording.md.
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "core/recording/frame.h"

namespace skerry::replay {

// Whether it is a regular file that starts as a recording does.
bool is_recording_file(const std::string& path);

// No error repeats the path.
class RecordingReader {
 public:
  static Result<RecordingReader> open(const std::string& path);

  // The frames that are all there, up to and with the first whose size is damaged.
  [[nodiscard]] std::uint64_t frame_count() const { return frame_count_; }
  // Whether the file ends within a further frame.
  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }

  // Call it up to `frame_count` times.
  Result<internal::recording::Frame> next();

 private:
  struct Prefix {
    std::uint32_t size = 0;
    std::uint64_t checksum = 0;
  };

  Result<void> read_version();
  void count_frames(std::uint64_t file_size);
  Result<Prefix> read_prefix();
  Result<void> read(std::size_t count);

  std::ifstream file_;
  std::uint64_t frame_count_ = 0;  // As it was opened. Its program may still be writing it.
  bool is_cut_short_ = false;
  std::vector<std::byte> bytes_;
};

}  // namespace skerry::replay

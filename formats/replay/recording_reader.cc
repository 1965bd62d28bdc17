#include "formats/replay/recording_reader.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "core/base/check.h"
#include "core/recording/recording_file.h"
#include "formats/scene/paths.h"

namespace skerry::replay {
namespace {

using namespace internal::recording;

Error damage(std::string cause) { return {ErrorCode::kCorruptData, "", std::move(cause)}; }

bool reads_signature(std::istream& file) {
  std::string start(kRecordingSignature.size(), '\0');
  return file.read(start.data(), std::ssize(start)) && start == kRecordingSignature;
}

}  // namespace

bool is_recording_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(scene::path_of(path), error)) return false;
  std::ifstream file(path, std::ios::binary);
  return reads_signature(file);
}

Result<RecordingReader> RecordingReader::open(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(scene::path_of(path), error);
  if (error) return internal::invalid("", "cannot be read: " + error.message());
  RecordingReader reader;
  reader.file_.open(path, std::ios::binary);
  if (!reads_signature(reader.file_)) return damage("is not a recording");
  if (size >= kHeaderBytes) {
    SKERRY_TRY(reader.read_version());
    reader.count_frames(size);
  }
  if (reader.frame_count_ == 0) return damage("is a recording with no whole frame");
  return reader;
}

Result<Frame> RecordingReader::next() {
  const Result<Prefix> prefix = read_prefix();
  SKERRY_TRY(prefix);
  SKERRY_TRY(read(prefix.value().size));
  if (frame_checksum(bytes_) != prefix.value().checksum)
    return damage("is damaged: its checksum is wrong");
  Result<Frame> frame = parse_frame(bytes_);
  if (!frame) return damage("is damaged: it " + frame.error().cause);
  return frame;
}

Result<void> RecordingReader::read_version() {
  std::uint32_t version = 0;
  SKERRY_TRY(read(sizeof version));
  internal::snapshot::Reader{bytes_}(version);
  if (version == 0) return damage("is damaged: its version is 0");
  if (version <= kRecordingVersion) return {};
  return Error{ErrorCode::kUnsupported, "",
               "is a recording of version " + std::to_string(version) +
                   ", and this release reads up to " + std::to_string(kRecordingVersion)};
}

void RecordingReader::count_frames(std::uint64_t file_size) {
  for (std::uint64_t at = kHeaderBytes; at < file_size; ++frame_count_) {
    is_cut_short_ = at + kFramePrefixBytes > file_size;
    if (is_cut_short_) break;
    file_.seekg(static_cast<std::streamoff>(at));
    const Result<Prefix> prefix = read_prefix();
    at = prefix ? at + kFramePrefixBytes + prefix.value().size : file_size;
    is_cut_short_ = at > file_size;
    if (is_cut_short_) break;
  }
  file_.seekg(kHeaderBytes);
}

Result<RecordingReader::Prefix> RecordingReader::read_prefix() {
  SKERRY_TRY(read(kFramePrefixBytes));
  Prefix prefix;
  std::uint32_t flipped = 0;
  internal::snapshot::Reader{bytes_}(prefix.size, flipped, prefix.checksum);
  if (flipped != ~prefix.size) return damage("is damaged: its size is wrong");
  return prefix;
}

Result<void> RecordingReader::read(std::size_t count) {
  bytes_.resize(count);
  if (file_.read(reinterpret_cast<char*>(bytes_.data()), std::ssize(bytes_))) return {};
  return damage("cannot be read");
}

}  // namespace skerry::replay

#include "formats/model/model_bytes.h"

#include <filesystem>
#include <optional>
#include <utility>

#include "formats/scene/paths.h"
#include "formats/scene/read_file.h"
#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"
#include "formats/scene/transcode.h"

namespace skerry::model {

void check_model_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(scene::path_of(path), error);
  if (error) {
    scene::refuse("", "cannot be read at " + scene::printable(path) + ": " + error.message());
  }
  if (size == 0) scene::refuse("", "is empty");
  if (size > scene::kMaxFileBytes) {
    scene::refuse(
        "", "is larger than the limit of " + scene::counted(scene::kMaxFileBytes, "", "bytes"));
  }
}

std::string read_bytes(const std::string& path) {
  check_model_file(path);
  Result<std::string> bytes = scene::read_file(path, scene::kMaxFileBytes);
  if (!bytes) throw scene::Refusal{bytes.error()};
  return std::move(bytes).value();
}

std::string decode_text(std::string bytes) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (std::optional<std::string> text = scene::transcode_to_utf8(bytes)) bytes = std::move(*text);
  std::string_view text = bytes;
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  bytes.erase(0, bytes.size() - text.size());
  return bytes;
}

void refuse_as_cut_short(const std::string& detail) {
  scene::refuse("", "is cut short: " + detail);
}

}  // namespace skerry::model

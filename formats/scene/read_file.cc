#include "formats/scene/read_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "formats/scene/paths.h"
#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

Error unreadable() { return {.cause = std::string("cannot be read: ") + std::strerror(errno)}; }

Error too_large(std::size_t max_bytes) {
  return {.code = ErrorCode::kLimitExceeded,
          .cause = "is larger than the limit of " + counted(max_bytes, "byte", "bytes")};
}

}  // namespace

Result<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, Closer> file(std::fopen(path.c_str(), "rb"));
  if (!file) return unreadable();
  std::error_code is_not_regular;
  const std::uintmax_t length = std::filesystem::file_size(path_of(path), is_not_regular);
  const std::uintmax_t expected = is_not_regular ? 0 : length;
  if (expected > max_bytes) return too_large(max_bytes);

  std::string bytes;
  bytes.reserve(expected + kChunkBytes);
  for (std::size_t got = kChunkBytes; got == kChunkBytes;) {
    const std::size_t size = bytes.size();
    bytes.resize(size + kChunkBytes);
    got = std::fread(bytes.data() + size, 1, kChunkBytes, file.get());
    bytes.resize(size + got);
    if (bytes.size() > max_bytes) return too_large(max_bytes);
  }
  if (std::ferror(file.get()) != 0) return unreadable();
  return bytes;
}

}  // namespace skerry::scene

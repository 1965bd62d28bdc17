#include "core/base/platform.h"

#include <cerrno>
#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#elif defined(_WIN32)
#include <share.h>
#include <windows.h>
#endif

namespace skerry::internal::inline platform {

#ifdef __linux__
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

std::size_t whole_pages(std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return (bytes + page - 1) / page * page;
}

std::byte* map_pages(std::size_t bytes) {
  for (;;) {
    void* const pages =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages != MAP_FAILED) return static_cast<std::byte*>(pages);
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) std::__throw_bad_alloc();
    handler();
  }
}

// The advice belongs to the addresses, and cannot be taken back. On the heap it would outlive the
// block and change how the host's own memory is paged. So the block is a mapping of its own.
void* map_huge_pages(std::size_t bytes) {
  const std::size_t kept = whole_pages(bytes);
  std::byte* const first = map_pages(kept + kHugePageBytes);
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(first) % kHugePageBytes;
  std::byte* const block = first + before;
  if (before > 0) munmap(first, before);
  munmap(block + kept, kHugePageBytes - before);
  madvise(block, kept, MADV_HUGEPAGE);
  return block;
}

}  // namespace
#endif

void* allocate_large_block(std::size_t bytes) {
#ifdef __linux__
  if (bytes >= kHugePageBytes) return map_huge_pages(bytes);
#endif
  return ::operator new(bytes, std::align_val_t{kLargeBlockAlignment});
}

void free_large_block(void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  if (bytes >= kHugePageBytes) {
    munmap(block, bytes);
    return;
  }
#endif
  ::operator delete(block, std::align_val_t{kLargeBlockAlignment});
}

std::FILE* create_file(const std::string& path) {
#ifdef _WIN32
  std::wstring wide(path.size() + 1, L'\0');
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.c_str(), -1, wide.data(),
                          static_cast<int>(wide.size())) == 0) {
    errno = EILSEQ;
    return nullptr;
  }
  return _wfsopen(wide.c_str(), L"wb", _SH_DENYNO);
#else
  return std::fopen(path.c_str(), "wb");
#endif
}

}  // namespace skerry::internal::inline platform

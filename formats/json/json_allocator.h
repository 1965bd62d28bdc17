// RapidJSON does not check its allocations. With this allocator, one that fails throws.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>

namespace skerry::json {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's Allocator concept sets the names.
struct JsonAllocator {
  static constexpr bool kNeedFree = true;

  static void* Malloc(std::size_t size) { return Realloc(nullptr, 0, size); }
  static void Free(void* memory) { std::free(memory); }

  static void* Realloc(void* old, std::size_t /*old_size*/, std::size_t size) {
    if (size == 0) {
      Free(old);
      return nullptr;
    }
    void* const memory = std::realloc(old, size);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace skerry::json

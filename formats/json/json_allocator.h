// RapidJSON does not check its allocations. With this allocator, one that fails throws.
#pragma once

#include <rapidjson/allocators.h>

#include <cstddef>
#include <new>

namespace skerry::json {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's Allocator concept sets the names.
struct JsonAllocator : rapidjson::CrtAllocator {
  void* Malloc(std::size_t size) { return Realloc(nullptr, 0, size); }

  void* Realloc(void* old, std::size_t old_size, std::size_t size) {
    void* const memory = CrtAllocator::Realloc(old, old_size, size);
    if (memory == nullptr && size > 0) throw std::bad_alloc();
    return memory;
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace skerry::json

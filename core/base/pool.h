#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/tracked_array.h"

namespace skerry::internal::inline base {

inline constexpr std::uint32_t kNone = 0xffffffff;

// Items under small indices, which are reused. A released item keeps its content, and so its
// generation, for whoever acquires it next.
template <class Item>
struct Pool {
  TrackedArray<Item> items;
  TrackedArray<std::uint32_t> free;

  std::uint32_t acquire() {
    if (free.empty()) {
      items.push_back({});
      return extent() - 1;
    }
    const std::uint32_t index = free.back();
    free.pop_back();
    return index;
  }
  void release(std::uint32_t index) { free.push_back(index); }

  [[nodiscard]] std::uint32_t extent() const { return static_cast<std::uint32_t>(items.size()); }
  [[nodiscard]] std::uint32_t count() const {
    return static_cast<std::uint32_t>(items.size() - free.size());
  }
  Item& edit(std::uint32_t index) { return items.edit(index); }
  const Item& operator[](std::uint32_t index) const { return items[index]; }
};

// Empties a list that each step refills. After a burst, such as a world's first step, it gives back
// the memory that ordinary steps do not need.
template <class Item>
void recycle(std::vector<Item>& list) {
  constexpr std::size_t kSmallBytes = std::size_t{1} << 20;
  if (list.capacity() * sizeof(Item) > kSmallBytes && list.size() < list.capacity() / 64) {
    list = std::vector<Item>();
  }
  list.clear();
}

// The element at `index` of an array that runs beside a pool, grown to reach it.
template <class Item>
Item& reach(std::vector<Item>& items, std::uint32_t index) {
  if (index >= items.size()) items.resize(std::size_t{index} + 1);
  return items[index];
}

}  // namespace skerry::internal::inline base

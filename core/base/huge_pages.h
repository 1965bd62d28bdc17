// Arrays that each step sweeps many times. In a large world they outgrow the CPU's cache of page
// addresses, so they ask for huge pages.
#pragma once

#include <cstddef>
#include <vector>

#include "core/base/platform.h"

namespace skerry::internal::inline base {

template <class Item>
struct HugePageAllocator {
  using value_type = Item;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) {
    static_assert(alignof(Item) <= kLargeBlockAlignment);
    return static_cast<Item*>(allocate_large_block(count * sizeof(Item)));
  }
  void deallocate(Item* items, std::size_t count) { free_large_block(items, count * sizeof(Item)); }

  friend bool operator==(HugePageAllocator, HugePageAllocator) = default;
};

template <class Item>
using LargeVector = std::vector<Item, HugePageAllocator<Item>>;

}  // namespace skerry::internal::inline base

// Arrays that each step sweeps many times. In a large world they outgrow the CPU's cache of page
// addresses, so they ask for huge pages.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace skerry::internal::inline base {

// A hint to the system, for the huge pages that fit wholly inside the memory. It may do nothing.
void prefer_huge_pages(void* memory, std::size_t bytes);

template <class Item>
struct HugePageAllocator {
  using value_type = Item;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) {
    Item* items = std::allocator<Item>().allocate(count);
    prefer_huge_pages(items, count * sizeof(Item));
    return items;
  }
  void deallocate(Item* items, std::size_t count) {
    std::allocator<Item>().deallocate(items, count);
  }

  friend bool operator==(HugePageAllocator, HugePageAllocator) = default;
};

template <class Item>
using LargeVector = std::vector<Item, HugePageAllocator<Item>>;

}  // namespace skerry::internal::inline base

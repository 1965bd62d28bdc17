// Blocks of one size that are used again, so that a warm ring of snapshots allocates nothing.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace skerry::internal::inline base {

// Any thread may give a block back at any time. The other calls take turns. It frees its memory
// only when it is destroyed.
class BlockPool {
 public:
  static constexpr std::size_t kAlignment = 64;

  // `bytes` is the same in every call.
  void* take(std::size_t bytes);
  void give_back(void* block);
  // If the pool has grown since the last call, it grows by a margin more.
  void add_margin();

 private:
  struct FreeBlock {
    FreeBlock* next;
  };
  struct alignas(kAlignment) Unit {
    std::array<std::byte, kAlignment> bytes;
  };

  void grow(std::size_t blocks);

  std::mutex mutex_;  // Guards the free blocks.
  std::vector<std::unique_ptr<Unit[]>> slabs_;
  std::size_t block_units_ = 0;
  std::size_t block_count_ = 0;
  FreeBlock* first_free_ = nullptr;
  bool has_grown_ = false;
};

// For std::allocate_shared. Each block keeps its pool alive.
template <class Item>
struct PoolAllocator {
  using value_type = Item;

  explicit PoolAllocator(std::shared_ptr<BlockPool> source) : pool(std::move(source)) {}
  template <class Other>
  explicit PoolAllocator(const PoolAllocator<Other>& other) : pool(other.pool) {}

  Item* allocate(std::size_t count) {
    static_assert(alignof(Item) <= BlockPool::kAlignment);
    return static_cast<Item*>(pool->take(count * sizeof(Item)));
  }
  void deallocate(Item* item, std::size_t /*count*/) { pool->give_back(item); }
  friend bool operator==(const PoolAllocator&, const PoolAllocator&) = default;

  std::shared_ptr<BlockPool> pool;
};

}  // namespace skerry::internal::inline base

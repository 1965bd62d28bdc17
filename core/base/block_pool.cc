#include "core/base/block_pool.h"

#include <algorithm>
#include <new>

namespace skerry::internal::inline base {

void* BlockPool::take(std::size_t bytes) {
  block_units_ = (bytes + kAlignment - 1) / kAlignment;
  std::unique_lock lock(mutex_);
  if (first_free_ == nullptr) {
    lock.unlock();
    grow(1 + block_count_ / 16);
    has_grown_ = true;
    lock.lock();
  }
  return std::exchange(first_free_, first_free_->next);
}

void BlockPool::give_back(void* block) {
  const std::scoped_lock lock(mutex_);
  first_free_ = new (block) FreeBlock{first_free_};
}

// A ring holds the level, and what changed over its span. The second varies from lap to lap.
void BlockPool::add_margin() {
  constexpr std::size_t kUsualMargin = 128;
  if (std::exchange(has_grown_, false)) grow(std::min(4 * block_count_, kUsualMargin));
}

// It allocates with no lock held, since nothing would free that if memory ran out.
void BlockPool::grow(std::size_t blocks) {
  Unit* const slab =
      slabs_.emplace_back(std::make_unique_for_overwrite<Unit[]>(blocks * block_units_)).get();
  block_count_ += blocks;
  const std::scoped_lock lock(mutex_);
  while (blocks-- > 0) first_free_ = new (slab + blocks * block_units_) FreeBlock{first_free_};
}

}  // namespace skerry::internal::inline base

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/hash.h"
#include "core/base/pool.h"

namespace skerry::internal::inline base {

// A map from keys to indices, by linear probing. It is one tracked array, so that a snapshot copies
// only what has changed, and it cannot be iterated, so that no order can come from it.
class KeyTable {
 public:
  [[nodiscard]] std::size_t size() const { return count_; }

  // kNone if the key is absent.
  [[nodiscard]] std::uint32_t find(std::uint64_t key) const {
    return slots_.empty() ? kNone : slots_[place_of(key)].value;
  }

  // The key must be absent.
  void insert(std::uint64_t key, std::uint32_t value) {
    if (2 * ++count_ > slots_.size()) grow();
    slots_.edit(place_of(key)) = {key, value};
  }

  // The key must be present. Later entries of its run close the gap, where their homes allow.
  void erase(std::uint64_t key) {
    std::size_t gap = place_of(key);
    for (std::size_t at = wrap(gap + 1); slots_[at].value != kNone; at = wrap(at + 1)) {
      if (wrap(at - home_of(slots_[at].key)) < wrap(at - gap)) continue;
      slots_.edit(gap) = slots_[at];
      gap = at;
    }
    slots_.edit(gap) = {};
    --count_;
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t value = kNone;
  };

  [[nodiscard]] std::size_t wrap(std::uint64_t place) const { return place & (slots_.size() - 1); }

  // Keys are often addresses, or two small numbers side by side, so every bit must count.
  [[nodiscard]] std::size_t home_of(std::uint64_t key) const { return wrap(mix(0, key)); }

  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    std::size_t at = home_of(key);
    while (slots_[at].value != kNone && slots_[at].key != key) at = wrap(at + 1);
    return at;
  }

  void grow() {
    const std::size_t size = std::max<std::size_t>(2 * slots_.size(), 16);
    const std::vector<Slot> old(slots_.begin(), slots_.end());
    slots_.clear();
    slots_.resize(size);
    for (const Slot& slot : old) {
      if (slot.value != kNone) slots_.edit(place_of(slot.key)) = slot;
    }
  }

  TrackedArray<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace skerry::internal::inline base

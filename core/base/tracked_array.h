// An array that a snapshot copies at a cost in proportion to what has been written. All state that
// grows with sleepers or statics lies in these.
//
//   live     all its items, flat    shared pages    which lines differ from the pages
//   frozen                          shared pages    those lines, and their items
//
// Lines that are often written stay dirty, and each snapshot has its own copy of them. The rest go
// into new pages from time to time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/dirty_lines.h"
#include "core/base/page_tree.h"
#include "core/base/platform.h"

namespace skerry::internal::inline base {

template <class Item>
class TrackedArray {
 public:
  TrackedArray() = default;
  TrackedArray(const TrackedArray&) = delete;
  TrackedArray(TrackedArray&&) noexcept = default;
  TrackedArray& operator=(TrackedArray&&) noexcept = default;
  ~TrackedArray() = default;

  // Assigning from a live array makes this a frozen copy, which can only be assigned to or from.
  // Assigning from a frozen one makes this live. So the assignment of a whole state takes a
  // snapshot or restores one, with no list of its arrays: see `Frozen`.
  TrackedArray& operator=(const TrackedArray& other) {
    if (this == &other) return *this;
    if (other.history_ && other.history_->is_frozen) {
      thaw(other);
    } else {
      freeze(other);
    }
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] const Item* data() const { return items_.data(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  [[nodiscard]] const Item& back() const { return items_.back(); }
  const Item& operator[](std::size_t index) const { return items_[index]; }

  // What these three return lasts until a snapshot. Threads may call the first two at once, for
  // different items.
  Item& edit(std::size_t index) {
    dirty_.note(index / kLineItems);
    return items_[index];
  }
  // The first item, for a caller that will write only those at the indices.
  Item* edit_each(std::span<const std::uint32_t> indices) {
    if (dirty_.is_on()) {
      for (const std::uint32_t index : indices) dirty_.note(index / kLineItems);
    }
    return items_.data();
  }
  std::span<Item> edit_all() {
    note_from(0);
    return items_;
  }

  SKERRY_NOINLINE void resize(std::size_t count, const Item& filler = {}) {
    const std::size_t old = size();
    keep_padding(count);
    items_.resize(count, filler);
    if (count > old) note_from(old);
  }
  void push_back(Item item) {
    keep_padding(size() + 1);
    items_.push_back(std::move(item));
    note_from(size() - 1);
  }
  void pop_back() { items_.pop_back(); }
  void clear() { items_.clear(); }

 private:
  // A line is about two cache lines, so that an awake body among sleepers dirties little else.
  static constexpr std::size_t kLineItems =
      std::bit_floor(std::max<std::size_t>(128 / sizeof(Item), 1));
  static constexpr std::size_t kPageItems = kLineItems * PageTree::kPageLines;
  // An item that owns something, such as a shape, must let go of it when it is overwritten.
  static constexpr bool kIsPlain = std::is_trivially_copyable_v<Item>;
  using Page = std::array<Item, kPageItems>;

  struct History {
    PageTree pages;
    bool is_frozen = false;
    // If frozen. `items_` then holds these lines, one after another.
    std::size_t size = 0;
    std::vector<std::uint32_t> lines;
    std::vector<std::uint8_t> marks;
    // If live, once it has made a page.
    std::shared_ptr<BlockPool> page_pool;
    std::shared_ptr<BlockPool> branch_pool;
  };

  static std::size_t lines_for(std::size_t count) { return (count + kLineItems - 1) / kLineItems; }

  // Copies the items that stand from `first` on in an array of that size, kCount at most.
  template <std::size_t kCount>
  static void copy_run(const Item* from, Item* to, std::size_t first, std::size_t size) {
    // Of a single item, `copy_n` leaves out the last padding, which `agrees_with_pages` compares.
    if constexpr (!kIsPlain) {
      std::copy_n(from, std::min(kCount, size - first), to);
    } else if (first + kCount > size) {
      std::memcpy(static_cast<void*>(to), from, (size - first) * sizeof(Item));
    } else {
      std::memcpy(static_cast<void*>(to), from, kCount * sizeof(Item));
    }
  }

  void note_from(std::size_t first) const {
    if (dirty_.is_on()) [[unlikely]]
      dirty_.note_range(first / kLineItems, lines_for(size()));
  }

  void renew_pages(std::span<const std::uint32_t> lines) const {
    History& history = *history_;
    if (!history.branch_pool) {
      history.page_pool = std::make_shared<BlockPool>();
      history.branch_pool = std::make_shared<BlockPool>();
    }
    const auto make = [&](std::uint32_t number) -> PageTree::Node {
      const std::size_t first = number * kPageItems;
      if (first >= size()) return nullptr;
      const auto page = std::allocate_shared<Page>(PoolAllocator<Page>(history.page_pool));
      copy_run<kPageItems>(&items_[first], page->data(), first, size());
      return page;
    };
    history.pages = history.pages.with_pages_of(lines, make, history.branch_pool);
    dirty_.clean(lines);
    history.page_pool->add_margin();
    history.branch_pool->add_margin();
  }

  void prepare_snapshot() const {
    if (!history_) history_ = std::make_unique<History>();
    if (!dirty_.is_on()) dirty_.note_range(0, lines_for(size()));
    const std::span<const std::uint32_t> paged = dirty_.end_interval(!kIsPlain);
    if (!paged.empty()) renew_pages(paged);
    assert(agrees_with_pages());
  }

  // For `agrees_with_pages`, which compares bytes. A vector that grows need not copy its items'
  // padding, so with assertions on it is grown here first.
  void keep_padding([[maybe_unused]] std::size_t count) {
#ifndef NDEBUG
    if constexpr (kIsPlain) {
      if (empty() || count <= items_.capacity()) return;
      std::vector<Item> grown;
      grown.reserve(std::max(count, 2 * size()));
      grown.resize(size());
      std::memcpy(static_cast<void*>(grown.data()), data(), size() * sizeof(Item));
      items_.swap(grown);
    }
#endif
  }

  // Catches a write through a pointer that nothing has noted.
  [[nodiscard]] bool agrees_with_pages() const {
    for (std::size_t first = 0; kIsPlain && first < size(); first += kLineItems) {
      if (dirty_.contains(first / kLineItems)) continue;
      const void* const kept =
          static_cast<const Page*>(history_->pages.find(first / kPageItems))->data() +
          first % kPageItems;
      const void* const own = &items_[first];
      if (std::memcmp(kept, own, std::min(kLineItems, size() - first) * sizeof(Item)) != 0)
        return false;
    }
    return true;
  }

  // A slot of a ring gets room for as many lines as may come, and gives back what a burst took.
  void make_room(std::size_t lines, std::size_t all_lines) {
    constexpr std::size_t kBurst = 64;
    std::vector<std::uint32_t>& list = history_->lines;
    const std::size_t spare = std::min<std::size_t>(DirtyLines::kSpareLines, all_lines);
    const std::size_t room = lines + lines / 2 + spare;
    if (list.capacity() > kBurst * (room + DirtyLines::kSpareLines)) {
      list = std::vector<std::uint32_t>();
      history_->marks = std::vector<std::uint8_t>();
      items_ = std::vector<Item>();
    }
    if (list.capacity() < std::max(lines, spare)) {
      items_.reserve(room * kLineItems);
      history_->marks.reserve(room);
      list.reserve(room);
    }
    if (!kIsPlain || items_.size() < lines * kLineItems) items_.resize(lines * kLineItems);
  }

  void freeze(const TrackedArray& live) {
    live.prepare_snapshot();
    if (!history_) history_ = std::make_unique<History>(History{.is_frozen = true});
    assert(history_->is_frozen);
    const std::span<const std::uint32_t> lines = live.dirty_.lines();
    make_room(lines.size(), lines_for(live.size()));
    if (history_->pages != live.history_->pages) history_->pages = live.history_->pages;
    const std::size_t count = history_->size = live.size();
    history_->lines.assign(lines.begin(), lines.end());
    live.dirty_.read_marks(history_->marks);
    const Item* const from = live.data();
    Item* to = items_.data();
    for (const std::uint32_t line : lines) {
      const std::size_t first = line * kLineItems;
      if (first < count) copy_run<kLineItems>(from + first, to, first, count);
      to += kLineItems;
    }
  }

  void thaw(const TrackedArray& frozen) {
    const History& wanted = *frozen.history_;
    const std::size_t count = wanted.size;
    const std::size_t kept = dirty_.is_on() ? std::min(size(), count) : 0;
    if (!history_) history_ = std::make_unique<History>();
    assert(!history_->is_frozen);
    keep_padding(count);
    items_.resize(count);
    dirty_.cover(lines_for(count));
    Item* const to = items_.data();
    // A page that is absent has only dirty lines.
    const auto copy_page = [&](std::uint32_t number, const void* page) {
      const std::size_t first = number * kPageItems;
      if (page != nullptr)
        copy_run<kPageItems>(static_cast<const Page*>(page)->data(), to + first, first, count);
    };
    if (history_->pages != wanted.pages) {
      wanted.pages.visit_unshared(history_->pages, (kept + kPageItems - 1) / kPageItems, copy_page);
      history_->pages = wanted.pages;
    }
    for (std::size_t number = kept / kPageItems; kept < count && number * kPageItems < count;
         ++number) {
      copy_page(number, wanted.pages.find(number));
    }
    dirty_.assign(wanted.lines, wanted.marks, [&](std::uint32_t line) {
      const std::size_t first = line * kLineItems;
      if (first >= count) return;
      const Page& page = *static_cast<const Page*>(wanted.pages.find(first / kPageItems));
      copy_run<kLineItems>(&page[first % kPageItems], to + first, first, count);
    });
    const Item* from = frozen.data();
    for (const std::uint32_t line : wanted.lines) {
      const std::size_t first = line * kLineItems;
      if (first < count) copy_run<kLineItems>(from, to + first, first, count);
      from += kLineItems;
    }
  }

  std::vector<Item> items_;
  // Taking a snapshot changes these, though no item.
  mutable DirtyLines dirty_;
  mutable std::unique_ptr<History> history_;
};

// The element at `index` of an array that runs beside a pool, grown to reach it.
template <class Item>
Item& reach(TrackedArray<Item>& items, std::uint32_t index) {
  if (index >= items.size()) [[unlikely]]
    items.resize(std::size_t{index} + 1);
  return items.edit(index);
}

// A snapshot of a state that holds tracked arrays. Threads may thaw it at once.
template <class State>
class Frozen {
 public:
  // No other thread may be freezing the same state.
  void freeze(const State& live) { state_ = live; }
  // It must have been filled.
  void thaw(State& live) const { live = state_; }

 private:
  State state_;
};

}  // namespace skerry::internal::inline base

// Something that only a few bodies have.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/base/pool.h"

namespace skerry::internal::world {

// An item has its body's index in `body`. Their order follows from history.
template <class Item>
class BodyTable {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::span<const Item> items() const { return items_; }
  std::span<Item> edit_all() { return items_.edit_all(); }

  // Null if the body has none. It lasts until an item is added or removed.
  [[nodiscard]] const Item* find(std::uint32_t body) const {
    return place_of(body) == kNone ? nullptr : &items_[places_[body]];
  }
  Item* edit(std::uint32_t body) {
    return place_of(body) == kNone ? nullptr : &items_.edit(places_[body]);
  }

  Item& add(Item item) {
    if (item.body >= places_.size()) places_.resize(item.body + 1, kNone);
    places_.edit(item.body) = static_cast<std::uint32_t>(items_.size());
    items_.push_back(std::move(item));
    return items_.edit(items_.size() - 1);
  }

  // Does nothing if the body has none.
  void remove(std::uint32_t body) {
    const std::uint32_t place = place_of(body);
    if (place == kNone) return;
    std::swap(items_.edit(place), items_.edit(items_.size() - 1));
    places_.edit(items_[place].body) = place;
    places_.edit(body) = kNone;
    items_.pop_back();
  }

 private:
  [[nodiscard]] std::uint32_t place_of(std::uint32_t body) const {
    return body < places_.size() ? places_[body] : kNone;
  }

  TrackedArray<Item> items_;
  TrackedArray<std::uint32_t> places_;  // By body.
};

}  // namespace skerry::internal::world

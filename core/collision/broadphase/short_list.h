#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace skerry::internal::collision::broad {

// A list on the stack that is filled without branches. Whether two boxes overlap cannot be
// predicted, and a wrong guess costs more than the test.
template <class Item, std::size_t Capacity>
class ShortList {
 public:
  void add_if(bool wanted, const Item& item) {
    items_[size_] = item;
    size_ += wanted ? 1 : 0;
  }
  [[nodiscard]] std::span<Item> items() { return {items_.data(), size_}; }

 private:
  std::array<Item, Capacity + 1> items_;
  std::size_t size_ = 0;
};

}  // namespace skerry::internal::collision::broad

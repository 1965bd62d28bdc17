// The lists at the top of a glTF file, whose items name each other by index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/scene/text.h"
#include "formats/scene/value.h"

namespace skerry::model {

// Empty if it is left out.
inline scene::Value::Items optional_items(scene::Value object, std::string_view key) {
  const std::optional<scene::Value> list = object.find(key);
  return list ? list->items() : scene::Value::Items();
}

inline std::optional<scene::Value> find_extension(scene::Value object, std::string_view name) {
  const std::optional<scene::Value> extensions = object.find("extensions");
  return extensions ? extensions->find(name) : std::nullopt;
}

class GltfList {
 public:
  GltfList(scene::Value root, std::string_view key) : key_(key) {
    for (const scene::Value item : optional_items(root, key)) items_.push_back(item);
  }

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] scene::Value operator[](std::size_t index) const { return items_[index]; }

  // Refuses a reference to an item that is not there.
  [[nodiscard]] std::size_t index(scene::Value reference) const {
    const auto index = static_cast<std::size_t>(reference.integer(0, UINT32_MAX));
    if (index < size()) return index;
    reference.refuse("is " + std::to_string(index) + ", but " + scene::quote(key_) + " has " +
                     scene::counted(size(), "item", "items"));
  }
  [[nodiscard]] scene::Value at(scene::Value reference) const { return items_[index(reference)]; }

 private:
  std::string_view key_;
  std::vector<scene::Value> items_;
};

}  // namespace skerry::model

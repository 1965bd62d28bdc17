// The distinct items of a JSON array, which a replay refers to by their places.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/json/json_writer.h"

namespace skerry::replay {

class JsonTable {
 public:
  // Adds the item if it is new.
  std::uint32_t index_of(const json::JsonWriter& item) {
    const auto [entry, is_new] = places_.try_emplace(std::string(item.text()), items_.size());
    if (is_new) {
      items_.push_back(&entry->first);
      size_in_bytes_ += item.size();
    }
    return entry->second;
  }

  [[nodiscard]] std::size_t size_in_bytes() const { return size_in_bytes_; }

  void write(json::JsonWriter& out) const {
    out.begin_array();
    for (const std::string* item : items_) out.raw(*item);
    out.end_array();
  }

 private:
  std::unordered_map<std::string, std::uint32_t> places_;
  std::vector<const std::string*> items_;
  std::size_t size_in_bytes_ = 0;
};

}  // namespace skerry::replay

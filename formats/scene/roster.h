// The names of a scene's bodies, or of its joints, as its actions add and remove them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/scene/value.h"

namespace skerry::scene {

class Roster {
 public:
  explicit Roster(std::string_view noun) : noun_(noun) {}

  void reserve(std::size_t count);
  // Numbers them from zero. A name is free again once its owner is removed.
  std::uint32_t add(Value name);
  void remove(std::uint32_t number, Value action);
  // Refuses a name that is unknown, or whose owner was removed.
  [[nodiscard]] std::uint32_t find(Value name) const;

 private:
  struct Entry {
    Value name;
    std::optional<Value> removed_by{};
  };

  std::string_view noun_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

}  // namespace skerry::scene

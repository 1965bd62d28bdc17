// The names of a scene's bodies, or of its joints, as its actions add and remove them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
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
  // For a part of what `origin` names, which has no name in the file.
  std::uint32_t add(std::string name, Value origin);
  void remove(std::uint32_t number, Value action);
  // Refuses a name that is unknown, or whose owner was removed.
  [[nodiscard]] std::uint32_t find(Value name) const;

 private:
  struct Entry {
    std::string_view name;
    Value origin;
    std::optional<Value> removed_by{};
  };

  std::uint32_t enter(std::string_view name, Value origin);

  std::string_view noun_;
  std::deque<std::string> made_names_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

}  // namespace skerry::scene

// Numbers the bodies or the joints of a replay, and keeps their names. A world uses an index again,
// but a number stands for one thing through the whole replay.
#pragma once

#include <skerry/joint.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/json/json_writer.h"
#include "formats/scene/text.h"

namespace skerry::replay {

template <class Id>
class ReplayNames {
 public:
  // One that is given no name is called by this and its handle.
  explicit ReplayNames(std::string_view noun) : noun_(noun) {}

  // With a `wheel`, it is that of a vehicle's wheel, counted from 1.
  std::uint32_t number_of(Id id, std::uint32_t wheel = 0) {
    std::vector<std::uint32_t>& numbers = known_[key_of(id)].numbers;
    while (numbers.size() <= wheel) {
      items_.push_back({id, static_cast<std::uint32_t>(numbers.size())});
      numbers.push_back(items_.size() - 1);
    }
    return numbers[wheel];
  }
  // -1 for a handle that names none.
  std::int64_t number_or_none(Id id) { return id == Id{} ? -1 : std::int64_t{number_of(id)}; }

  void set_name(Id id, std::string_view name) {
    std::string& kept = known_[key_of(id)].name;
    name_bytes_ -= kept.size();
    kept = scene::replace_invalid_utf8(name);
    name_bytes_ += kept.size();
  }

  [[nodiscard]] std::size_t size_in_bytes() const { return name_bytes_ + 16 * items_.size(); }

  void write(json::JsonWriter& out) const {
    out.begin_array();
    for (const auto [id, wheel] : items_) {
      std::string name = known_.at(key_of(id)).name;
      if (name.empty()) {
        name = std::string(noun_) + " " + std::to_string(id.index);
        if (id.generation > 1) name += ", generation " + std::to_string(id.generation);
      }
      out.value(wheel == 0 ? name : name + ", wheel " + std::to_string(wheel - 1));
    }
    out.end_array();
  }

 private:
  struct Known {
    std::string name;
    std::vector<std::uint32_t> numbers;  // Its own, and then its wheels'.
  };
  struct Item {
    Id id;
    std::uint32_t wheel = 0;
  };

  static std::uint64_t key_of(Id id) { return std::uint64_t{id.generation} << 32 | id.index; }

  std::string_view noun_;
  std::unordered_map<std::uint64_t, Known> known_;
  std::vector<Item> items_;  // By number.
  std::size_t name_bytes_ = 0;
};

struct Names {
  ReplayNames<BodyId> bodies{"body"};
  ReplayNames<JointId> joints{"joint"};
};

}  // namespace skerry::replay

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
    const std::uint32_t place = place_of(id);
    std::vector<std::uint32_t>& numbers = known_[place].numbers;
    while (numbers.size() <= wheel) {
      items_.push_back({place, static_cast<std::uint32_t>(numbers.size())});
      numbers.push_back(items_.size() - 1);
    }
    return numbers[wheel];
  }
  // -1 for a handle that names none.
  std::int64_t number_or_none(Id id) { return id == Id{} ? -1 : std::int64_t{number_of(id)}; }

  // After a restore, a world hands out the same handles again. So one that has just come back
  // stands for a new thing if it is given another name.
  void set_name(Id id, std::string_view name, bool has_come_back) {
    const std::string& old = known_[place_of(id)].name;
    if (has_come_back && !old.empty() && old != name) places_.erase(key_of(id));
    std::string& kept = known_[place_of(id)].name;
    name_bytes_ -= kept.size();
    kept = scene::replace_invalid_utf8(name);
    name_bytes_ += kept.size();
  }

  [[nodiscard]] std::size_t size_in_bytes() const { return name_bytes_ + 16 * items_.size(); }

  void write(json::JsonWriter& out) const {
    out.begin_array();
    for (const auto [place, wheel] : items_) {
      const Id id = known_[place].id;
      std::string name = known_[place].name;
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
    Id id;
    std::string name{};
    std::vector<std::uint32_t> numbers{};  // Its own, and then its wheels'.
  };
  struct Item {
    std::uint32_t place = 0;
    std::uint32_t wheel = 0;
  };

  static std::uint64_t key_of(Id id) { return std::uint64_t{id.generation} << 32 | id.index; }

  std::uint32_t place_of(Id id) {
    const auto [found, is_new] = places_.try_emplace(key_of(id), known_.size());
    if (is_new) known_.push_back({id});
    return found->second;
  }

  std::string_view noun_;
  std::vector<Known> known_;
  std::unordered_map<std::uint64_t, std::uint32_t> places_;  // In that.
  std::vector<Item> items_;                                  // By number.
  std::size_t name_bytes_ = 0;
};

struct Names {
  ReplayNames<BodyId> bodies{"body"};
  ReplayNames<JointId> joints{"joint"};
};

}  // namespace skerry::replay

// The pieces of a replay's JSON.
#pragma once

#include <skerry/math.h>

#include <array>
#include <charconv>
#include <string>

namespace skerry::replay {

// In the fewest digits that give it back.
template <class Number>
std::string json(Number value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

inline std::string json(Vec3 v) {
  return "[" + json(v.x) + "," + json(v.y) + "," + json(v.z) + "]";
}

inline std::string json(Quat q) {
  return "[" + json(q.x) + "," + json(q.y) + "," + json(q.z) + "," + json(q.w) + "]";
}

// Grows the inside of a list.
inline void append_item(std::string& items, const std::string& item) {
  if (!items.empty()) items += ',';
  items += item;
}

}  // namespace skerry::replay

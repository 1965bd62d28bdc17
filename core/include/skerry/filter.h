// Which bodies collide.
#pragma once

#include <cstdint>

namespace skerry {

// Two bodies collide if each is on a layer in the other's mask, unless they share a non-zero group.
struct Filter {
  std::uint32_t layers = 1;
  std::uint32_t mask = 0xffffffff;
  std::int32_t group = 0;

  friend bool operator==(const Filter&, const Filter&) = default;
};

}  // namespace skerry

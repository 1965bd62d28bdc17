// Scratch memory for searches over the graph of bodies.
#pragma once

#include <cstdint>
#include <vector>

namespace skerry::internal::dynamics {

struct GraphSearch {
  // By body. A mark only ever rises, so that none need be cleared.
  std::vector<std::uint64_t> marks;
  std::uint64_t last_mark = 0;
  std::vector<std::uint32_t> bodies;
  std::vector<std::uint32_t> constraints;
  std::vector<std::uint32_t> unloaded;  // Contacts that may be demoted.
};

}  // namespace skerry::internal::dynamics

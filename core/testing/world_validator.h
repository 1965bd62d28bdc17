// Checks of a world's insides against brute force, for tests and fuzzers. They take time in
// proportion to the square of the number of bodies.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/testing/dynamics_access.h"
#include "core/world/world_state.h"

namespace skerry::internal {

// Keeps the first rule that was broken.
class Verdict {
 public:
  // `index` is that of the body, constraint, pair or group that the rule speaks of.
  bool require(bool holds, std::string_view rule, std::uint32_t index = kNone) {
    if (!holds && fault_.empty()) record(rule, index);
    return holds;
  }
  [[nodiscard]] bool ok() const { return fault_.empty(); }
  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  void record(std::string_view rule, std::uint32_t index);

  std::string fault_;
};

// Islands, colours and storage. These and the next hold between any two calls of the API.
void validate(const dynamics::Dynamics& dynamics, Verdict& verdict);
// The same, and bounds, pairs, separation caches and manifolds.
void validate(const world::WorldState& state, Verdict& verdict);

}  // namespace skerry::internal

// Short scenes that between them use every feature that can change a result.
#pragma once

#include <skerry/skerry.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace skerry::determinism {

struct Scene {
  std::string_view name;
  // Plays the scene in an empty world. Returns a hash of its states and events at every step.
  std::uint64_t (*play)(World& world, Executor* executor);
};

std::span<const Scene> scenes();

}  // namespace skerry::determinism

// Keeps groups large enough to fill their lanes and small enough to stay in the cache. It only
// schedules: with it on or off, the bits are the same.
#pragma once

#include <cstdint>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// Weights count bodies and constraints. Each takes about 400 bytes in a step, so a full group fits
// a 512 KiB cache.
inline constexpr std::uint32_t kFullWeight = 1280;
inline constexpr std::uint32_t kMinWeight = kFullWeight / 3;
inline constexpr std::uint32_t kMaxWeight = 2 * kFullWeight;

// The group that should take a new or woken island. With the optimizer off, one of each pace takes
// all.
std::uint32_t open_group(State& state, Pace pace);

// Does one step's share of splitting islands, and of splitting and merging groups.
void optimize(State& state);

}  // namespace skerry::internal::dynamics

// `state_hash` is a sum with one term for each body. Those of resting bodies are kept, so that it
// costs in proportion to the bodies that move.
#pragma once

#include <bit>
#include <cstdint>

#include "core/base/hash.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

std::uint64_t state_hash(const State& state);

// What that would be of one member, were it alone.
std::uint64_t member_hash(const State& state, std::uint32_t member);

// Call it when a body has come to rest or left it, and after a change to one that rests.
void renew_hash(State& state, std::uint32_t body);

// The centre goes in last, so that a shift of the origin need read nothing else.
inline std::uint64_t hash_term(std::uint64_t seed, Vec3 center) {
  const auto bits = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value)}; };
  return mix(mix(seed, bits(center.x) << 32 | bits(center.y)), bits(center.z));
}

// Of a live body, worked out afresh. Its handle counts with `base` less in its index.
BodyHash hash_of_body(const State& state, std::uint32_t body, std::uint32_t base = 0);

}  // namespace skerry::internal::dynamics

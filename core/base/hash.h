// The engine's one hash function. Saved changes name their base by it, so its values may not
// change.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace skerry::internal::inline base {

// Takes a word into a hash, by the finaliser of SplitMix64 (Steele, Lea and Flood, "Fast Splittable
// Pseudorandom Number Generators", 2014). Every bit of either input reaches every bit of the
// result.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) + 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
  return hash ^ hash >> 31;
}

// Takes in a value's bits, 32 at a time. The value must have no padding.
template <class Value>
constexpr std::uint64_t mix_words(std::uint64_t hash, const Value& value) {
  for (const auto word : std::bit_cast<std::array<std::uint32_t, sizeof(Value) / 4>>(value)) {
    hash = mix(hash, word);
  }
  return hash;
}

}  // namespace skerry::internal::inline base

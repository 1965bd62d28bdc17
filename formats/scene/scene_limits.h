// What a scene may ask for. docs/scenes.md and docs/models.md state the same numbers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace skerry::scene {

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
inline constexpr std::size_t kMaxSavedRunBytes = std::size_t{8} << 30;
inline constexpr std::size_t kMaxModelTriangles = 10'000'000;
// Of one face of a model. The time to cut it into triangles grows as their square.
inline constexpr std::size_t kMaxConcaveCorners = 20'000;
// Of a model's nodes that have several parents, as 30 such can stand for a billion.
inline constexpr std::size_t kMaxRepeatedNodes = 100'000;
inline constexpr std::size_t kMaxValues = 100'000'000;
inline constexpr std::size_t kMaxNesting = 32;
inline constexpr std::size_t kMaxNameBytes = 1024;
inline constexpr std::size_t kMaxItems = 4'000'000;  // Of shapes, bodies, joints or actions.
inline constexpr std::uint32_t kMaxSteps = 10'000'000;

}  // namespace skerry::scene

// Checks of users' input. Each error names the field and the value.
#pragma once

#include <skerry/math.h>
#include <skerry/result.h>

#include <cstddef>
#include <string>
#include <string_view>

// Returns from the enclosing function with the error, if the result holds one.
#define SKERRY_TRY(result)                               \
  do {                                                   \
    if (const auto& outcome = (result); !outcome.ok()) { \
      return outcome.error();                            \
    }                                                    \
  } while (false)

// As SKERRY_TRY, for one entry of a list. It spells the entry's name only on failure.
#define SKERRY_TRY_ENTRY(list, index, result)               \
  do {                                                      \
    if (const auto& outcome = (result); !outcome.ok()) {    \
      return inside(indexed(list, index), outcome.error()); \
    }                                                       \
  } while (false)

namespace skerry::internal::inline base {

// Within these limits, products of lengths, speeds and masses stay inside a float's range.
inline constexpr float kMaxCoordinate = 1e9f;  // Of positions, translations and velocities.
inline constexpr float kMinSize = 1e-6f;       // Of shapes.
inline constexpr float kMaxSize = 1e6f;
inline constexpr float kMinMass = 1e-12f;
inline constexpr float kMaxMass = 1e18f;

inline constexpr std::size_t kMaxPairPoints = 1U << 24;  // In one pair that a Solver is given.

std::string to_text(float value);
std::string to_text(Vec3 value);

Error invalid(std::string_view field, std::string cause);
Error over_limit(std::string_view field, std::size_t count, std::size_t limit);
// The same error, for the field as a member of `parent`: "children[2]" and "rotation".
Error inside(std::string_view parent, Error error);
std::string indexed(std::string_view field, std::size_t index);

Result<void> check_finite(std::string_view field, float value);
Result<void> check_finite(std::string_view field, Vec3 value);
Result<void> check_range(std::string_view field, float value, float low, float high);
Result<void> check_size(std::string_view field, float value);
Result<void> check_coordinates(std::string_view field, Vec3 value, float limit = kMaxCoordinate);
Result<void> check_rotation(std::string_view field, Quat value);
// Any vector that can be normalised.
Result<void> check_direction(std::string_view field, Vec3 value);
Result<void> check_pose(const Pose& pose);
Result<void> check_time_step(float time_step);
Result<void> check_same_size(std::string_view field, std::size_t size, std::string_view other,
                             std::size_t other_size);

// For what the engine worked out itself and saved. A body's origin, centre and bounds differ, so
// each can lie a little past the limit on another.
inline constexpr float kMaxReach = 8 * kMaxCoordinate;
// Half the spacing of floats that far out.
inline constexpr float kMaxRemainder = kMaxReach * 0x1p-24f;
Result<void> check_reach(std::string_view field, Vec3 value);
Result<void> check_unit(std::string_view field, Quat rotation);
Result<void> check_unit(std::string_view field, Vec3 normal);

// Normalises a checked rotation. One that is of unit length already keeps its bits.
Quat unit_rotation(Quat rotation);

}  // namespace skerry::internal::inline base

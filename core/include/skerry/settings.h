// What holds for a whole simulation.
#pragma once

#include <skerry/material.h>
#include <skerry/math.h>

#include <cstdint>
#include <optional>

namespace skerry {

// A body is ready to sleep once both its speeds have stayed at or below these for `time` seconds.
// A negative speed means never. An unset field takes the world's value, and then the default.
// See docs/islands-and-sleep.md.
struct SleepRule {
  std::optional<float> linear{};   // Default: 0.05 m/s.
  std::optional<float> angular{};  // Default: 0.05 m/s at its farthest point, up to 0.5 rad/s.
  std::optional<float> time{};     // Default: 0.5 s.

  friend bool operator==(const SleepRule&, const SleepRule&) = default;
};

// How a manifold of more than four points is cut down. See docs/contacts.md.
enum class Reduction : std::uint8_t { kSimple, kScored };

struct Settings {
  std::optional<Vec3> gravity{};  // Default: 9.81 m/s² down Y.
  int substeps = 4;               // From 1 to 64. Long steps and small bodies take more.
  // Your units in one metre: 100 for centimetres. It scales every default and tolerance, and never
  // a value that you give. It can change only while there are no bodies.
  float length_unit = 1;
  SleepRule sleep_when{};  // A negative speed here disables sleep for every body.
  Reduction reduction = Reduction::kSimple;
  bool optimize_islands = true;                  // Changes the speed of a step, never its result.
  std::optional<float> restitution_threshold{};  // Slower impacts do not bounce. Default: 1 m/s.
  Mixing friction_mixing = Mixing::kGeometricMean;
  Mixing restitution_mixing = Mixing::kMaximum;
  std::optional<float> hit_threshold{};  // Slower impacts make no hit event. Default: 1 m/s.

  friend bool operator==(const Settings&, const Settings&) = default;
};

}  // namespace skerry

// For tests: small states that use every feature, and ways to tamper with their bytes.
#pragma once

#include <skerry/skerry.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace skerry::samples {

using Bytes = std::vector<std::byte>;

inline constexpr float kStep = 1.0f / 60;

// The user data of some bodies in `world()`.
enum Role : std::uint8_t {
  kGround = 1,
  kLowerSleeper,
  kUpperSleeper,
  kSensor,
  kRestless,  // Never sleeps, and lies on the ground in the sensor.
  kPlatform,  // Kinematic, and moving.
  kFalling,
  kLoaded,  // Has a force pending.
};

// It has run for a second, and has edits pending.
World world();
// A crate that sleeps on the ground, under two keys, and one that hangs and slides.
Solver solver();

// BodyId{} if none has the role.
template <class Simulation>
BodyId body_in(const Simulation& simulation, Role role) {
  for (const BodyId body : simulation.bodies()) {
    if (simulation.body(body).value().user_data == role) return body;
  }
  return {};
}

template <class Simulation>
Bytes bytes_of(const Simulation& simulation) {
  return simulation.snapshot().to_bytes().value();
}

template <class Simulation>
Simulation loaded(std::span<const std::byte> bytes) {
  Simulation simulation;
  simulation.restore(Snapshot::from_bytes(bytes).value()).value();
  return simulation;
}

// Makes the size and the checksum right for whatever the rest has become.
Bytes resealed(Bytes bytes);
// As a release with other caches would have written them.
Bytes with_foreign_caches(Bytes bytes);

}  // namespace skerry::samples

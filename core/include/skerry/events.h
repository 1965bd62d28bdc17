// What a step reports.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>
#include <skerry/math.h>

#include <array>
#include <cstdint>
#include <span>

namespace skerry {

struct BodyPair {
  BodyId a{};
  BodyId b{};

  friend auto operator<=>(const BodyPair&, const BodyPair&) = default;
};

struct ContactBegin {
  BodyId a{};
  BodyId b{};
  Vec3 point{};
  Vec3 normal{};  // From a to b.
  float approach_speed = 0;

  friend bool operator==(const ContactBegin&, const ContactBegin&) = default;
};

// The last step's events, with those of the edits before it. The spans last until the next step or
// restore, and may name bodies that are gone. For one pair, begins and ends alternate; where a step
// has both, the end came first.
struct Events {
  std::span<const ContactBegin> contact_begins{};
  std::span<const BodyPair> contact_ends{};
  std::span<const BodyPair> sensor_enters{};  // a is the sensor.
  std::span<const BodyPair> sensor_exits{};
  std::span<const BodyId> slept{};  // Against the last report. Only dynamic bodies count as asleep.
  std::span<const BodyId> woke{};
  std::span<const BodyId> moved{};  // Every body that the step simulated or an edit moved.
  std::span<const BodyId> lost{};   // Removed, because their state left the range of the numbers.
  std::span<const JointId> broken_joints{};
};

struct ContactPoint {
  Vec3 position{};
  float separation = 0;  // Negative in overlap.
  float impulse = 0;     // Along the normal, over the last step in which it was awake.
};

// One manifold. A pair with a mesh or a compound may have several.
struct Contact {
  BodyId a{};
  BodyId b{};
  Vec3 normal{};            // From a to b.
  Vec3 friction_impulse{};  // On b.
  bool touching = false;    // Otherwise the bodies are only near.
  std::uint32_t point_count = 0;
  std::array<ContactPoint, 4> points{};
};

// Counts as they are now, and the wall time of the last step's phases.
struct Statistics {
  std::uint32_t bodies = 0;
  std::uint32_t awake_bodies = 0;
  std::uint32_t contacts = 0;
  std::uint32_t joints = 0;
  std::uint32_t islands = 0;
  float broad_phase_ms = 0;
  float narrow_phase_ms = 0;
  float solve_ms = 0;
  float sweep_ms = 0;  // New bounds, and continuous collision.
  float islands_ms = 0;
};

}  // namespace skerry

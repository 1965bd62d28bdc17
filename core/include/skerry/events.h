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

// An impact faster than Settings::hit_threshold, whether or not the two were touching already. A
// pair has at most one in a step: its fastest.
struct ContactHit {
  BodyId a{};
  BodyId b{};
  Vec3 point{};
  Vec3 normal{};             // From a to b.
  float speed = 0;           // Of approach, along the normal.
  float impulse = 0;         // Along the normals, of all the pair's impacts in the step.
  std::uint32_t part_a = 0;  // The child or triangle, as numbered by Shape::geometry().
  std::uint32_t part_b = 0;
  std::uint32_t material_a = 0;  // Material::id.
  std::uint32_t material_b = 0;

  friend bool operator==(const ContactHit&, const ContactHit&) = default;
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
  // Every body that the step simulated or an edit moved, and that was there when the step ended.
  std::span<const BodyId> moved{};
  std::span<const BodyId> lost{};  // Removed, because their state left the range of the numbers.
  std::span<const JointId> broken_joints{};
  std::span<const ContactHit> contact_hits{};
};

struct ContactPoint {
  Vec3 position{};
  float separation = 0;  // Negative in overlap.
  float impulse = 0;     // Along the normal, over the last step in which it was awake.
  // Equal from step to step while the same features touch. For a Solver, the one that you gave.
  std::uint32_t feature = 0;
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
  std::uint32_t part_a = 0;  // The child or triangle at its deepest point.
  std::uint32_t part_b = 0;
};

// Counts as they are now.
struct Statistics {
  std::uint32_t bodies = 0;
  std::uint32_t awake_bodies = 0;
  std::uint32_t contacts = 0;
  std::uint32_t joints = 0;
  std::uint32_t islands = 0;
};

// The wall time of one part of the last step, to show in a profiler. Any release may cut a step
// into other parts, or rename them.
struct PhaseTime {
  const char* name = "";  // Lasts for ever.
  double milliseconds = 0;
};

}  // namespace skerry

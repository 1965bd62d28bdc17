// Plain data for vectors and rotations. Convert them to your own maths library's types.
#pragma once

namespace skerry {

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

// A rotation. Calls that take one normalise it, and refuse one of zero length.
struct Quat {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;

  friend bool operator==(const Quat&, const Quat&) = default;
};

struct Pose {
  Vec3 position{};
  Quat rotation{};

  friend bool operator==(const Pose&, const Pose&) = default;
};

// A box along the axes.
struct Bounds {
  Vec3 min{};
  Vec3 max{};

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

// Inertia is given about the centre of mass, as the moments about three principal axes.
struct MassProperties {
  float mass = 1;
  Vec3 center{};
  Vec3 moments{1, 1, 1};
  Quat principal_axes{};  // Turns the principal frame into the body's.

  friend bool operator==(const MassProperties&, const MassProperties&) = default;
};

}  // namespace skerry

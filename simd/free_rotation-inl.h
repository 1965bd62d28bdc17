// How a body with unequal moments of inertia turns through a substep, with no torque on it.
//
// All is in its principal frame, with x the axis of least inertia and z that of the most. Moments I
// are relative to the middle one, and m = I ω is the angular momentum. Twice the energy splits as
//   |m|²  +  (1/I_x - 1) m_x²  +  (1/I_z - 1) m_z²,
// and each part alone is a steady rotation: about m, about x and about z. Taking them in turn keeps
// the momentum exactly, and is exact for a body with an axis of symmetry (McLachlan, "Explicit
// Lie-Poisson Integration and the Euler Equations", 1993). For any other it misses the
// energy by a fraction of about (h ω)² / 12, which the caller restores.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// In rad²/s², since the moments are relative. Below it, a ratio of energies nears 0 / 0.
inline constexpr float kMinSpinEnergy = 1e-30f;

// Relative to the middle one, with what is needed of them on every substep.
struct Moments {
  Float x, z;
  Float inverse_x, inverse_z;
  Float root_x, root_z;
};

// Keeps the least moment from underflow.
inline constexpr float kMinRelativeMoment = 1e-12f;

// From the true inverses, in falling order.
inline Moments relative_moments(const Vec3& inverse) {
  const Float x = select(inverse.z > 0, max(inverse.y / inverse.x, kMinRelativeMoment), 1);
  const Float z = select(inverse.z > 0, min(inverse.y / inverse.z, 1 / kMinRelativeMoment), 1);
  return {x, z, 1 / x, 1 / z, sqrt(x), sqrt(z)};
}

// Twice the energy of a spin in the principal frame.
inline Float spin_energy(const Moments& moments, const Vec3& spin) {
  return moments.x * spin.x * spin.x + spin.y * spin.y + moments.z * spin.z * spin.z;
}

// Scales a spin in the world frame by √(energy / its own), for a body with these principal axes.
// The factor is written as 1 + a correction, so that its rounding has no bias.
inline Vec3 with_energy(const Moments& moments, const Mat3& axes, const Vec3& spin, Float energy) {
  const Float own = spin_energy(moments, along(axes, spin));
  const Float correction = (energy - own) / (own + sqrt(own) * sqrt(energy));
  return spin + select(own > kMinSpinEnergy, correction, 0) * spin;
}

// Turns the body about one of its axes. The momentum stays where it is, so its components u and w
// along the next two axes turn the other way. Returns the sine and cosine of the half angle, of any
// length.
inline std::array<Float, 2> turn_about_axis(Float angle, Float& u, Float& w) {
  const HalfAngle half = half_angle(angle * angle);
  const Float s = half.sine_per_angle * angle;
  const Float c = half.cosine;
  const Float twice = 2 * s / (s * s + c * c);
  const Float old_u = u;
  u += twice * (c * w - s * u);
  w -= twice * (c * old_u + s * w);
  return {s, c};
}

struct FreeRotation {
  Quat turn;  // From the old principal frame to the new, in the old. It may be of any length.
  Vec3 spin;  // In the new.
};

inline FreeRotation rotate_freely(const Moments& moments, const Vec3& spin, Float substep) {
  // No real body has I_z > I_x + I_y, but a Solver may be told of one.
  const Float moment_z = min(moments.z, moments.x + 1);
  const Float inverse_z = 1 / moment_z;
  Float time = substep;
  const Float turn_squared = substep * substep * dot(spin, spin);
  if (const Mask too_far = turn_squared > kMaxTurn * kMaxTurn; any(too_far)) {
    time = select(too_far, substep * kMaxTurn / sqrt(turn_squared), substep);
  }
  const Float half_x_time = 0.5f * time * (moments.inverse_x - 1);
  Vec3 m{moments.x * spin.x, spin.y, moment_z * spin.z};

  const Vec3 about_momentum = time * m;
  const HalfAngle half = half_angle(dot(about_momentum, about_momentum));
  const auto [s1, c1] = turn_about_axis(half_x_time * m.x, m.y, m.z);
  const auto [s2, c2] = turn_about_axis(time * (inverse_z - 1) * m.z, m.x, m.y);
  const auto [s3, c3] = turn_about_axis(half_x_time * m.x, m.y, m.z);
  const Quat about_axes{
      {c2 * (s1 * c3 + c1 * s3), s2 * (c1 * s3 - s1 * c3), s2 * (c1 * c3 + s1 * s3)},
      c2 * (c1 * c3 - s1 * s3)};

  const Vec3 next{moments.inverse_x * m.x, m.y, inverse_z * m.z};
  return {Quat{half.sine_per_angle * about_momentum, half.cosine} * about_axes, next};
}

// Contacts keep their arms and inertias through a step, while the body turns away from them by D.
// So they are shown a spin ω̃ that has the same energy in the old pose as ω has in the new:
//   √I ω = P √I ω̃,   for a rotation P.
// An impulse that takes energy out of ω̃ then takes the same out of the body, however thin it is.
// P = D⁻¹ would leave ω̃ in place in the world, as suits a ball or a wheel. A rod needs ω̃ carried
// along with its axis, or a push across it would become a wild spin about it. So P⁻¹ is D with its
// swing of x scaled by I_x, which is 1 for those and nearly 0 for a rod.
inline Quat view_rotation(const Moments& moments, const Quat& turn) {
  return {{turn.v.x, moments.x * turn.v.y, moments.x * turn.v.z}, turn.w};
}

// √I⁻¹ P √I ω. The quaternion of P may be of any length.
inline Vec3 rotate_by_energy(const Moments& moments, const Quat& rotation, const Vec3& spin) {
  const Vec3 rotated =
      rotate_by_any(rotation, {moments.root_x * spin.x, spin.y, moments.root_z * spin.z});
  return {(moments.root_x * moments.inverse_x) * rotated.x, rotated.y,
          (moments.root_z * moments.inverse_z) * rotated.z};
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

// Two rigid bodies as one system of twelve velocities, in double precision.
#pragma once

#include <array>
#include <cmath>

#include "core/math/double3.h"
#include "core/math/rotation.h"
#include "core/testing/kernel_case.h"

namespace skerry::internal::inline test_support::reference {

// Linear and angular for a, then for b: a velocity, an impulse or a row of a Jacobian.
using Twelve = std::array<Double3, 4>;

inline double dot(const Twelve& p, const Twelve& q) {
  return dot(p[0], q[0]) + dot(p[1], q[1]) + dot(p[2], q[2]) + dot(p[3], q[3]);
}

inline constexpr std::array<Double3, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct Frame {
  Double3 origin;
  std::array<Double3, 3> axes;

  static Frame of(Vec3 origin, Quat rotation) {
    const Mat3 m = to_matrix(rotation);
    return {widen(origin), {widen(m.x), widen(m.y), widen(m.z)}};
  }
  [[nodiscard]] Double3 turn(Double3 v) const {
    return v.x * axes[0] + v.y * axes[1] + v.z * axes[2];
  }
  [[nodiscard]] Frame with(Quat rotation) const {
    Frame inner = of({}, rotation);
    for (Double3& axis : inner.axes) axis = turn(axis);
    return {origin, inner.axes};
  }
  // For a turn of less than half, that is Σ u × u' / (1 + Σ u · u'), over the three axes u.
  [[nodiscard]] Double3 tangent_of_half_turn_to(const Frame& other) const {
    Double3 sines;
    double cosines = 1;
    for (const int k : {0, 1, 2}) {
      sines += cross(axes[k], other.axes[k]);
      cosines += dot(axes[k], other.axes[k]);
    }
    return 1 / cosines * sines;
  }
  // By Rodrigues' formula.
  void move(Double3 shift, Double3 angle) {
    origin += shift;
    const double size = length(angle);
    if (size == 0) return;
    const Double3 n = normalized(angle);
    for (Double3& axis : axes) {
      axis += std::sin(size) * cross(n, axis) + (1 - std::cos(size)) * cross(n, cross(n, axis));
    }
  }
};

using Frames = std::array<Frame, 2>;

inline Frames moved(Frames frames, const Twelve& velocity, double time) {
  for (const int i : {0, 1}) frames[i].move(time * velocity[2 * i], time * velocity[2 * i + 1]);
  return frames;
}

struct RigidPair {
  explicit RigidPair(const KernelCase& test_case) : rows(test_case.bodies) {
    for (const int i : {0, 1}) {
      frames[i] = Frame::of(test_case.poses[i].center, test_case.poses[i].rotation);
      velocity[2 * i] = widen(rows[i].velocity.linear);
      velocity[2 * i + 1] = widen(rows[i].velocity.angular);
    }
    first_frames = frames;
  }

  static Double3 only(Double3 v, float set) {
    const int axes = static_cast<int>(set);
    return {axes & 1 ? v.x : 0, axes & 2 ? v.y : 0, axes & 4 ? v.z : 0};
  }

  // I ω, for the body as it lies in this frame.
  [[nodiscard]] Double3 momentum(int body, const Frame& frame, Double3 spin) const {
    const Frame principal = frame.with(rows[body].principal_axes);
    Double3 sum;
    for (const int k : {0, 1, 2}) {
      const Double3 axis = principal.axes[k];
      sum += dot(axis, spin) / component(rows[body].inverse_moments, k) * axis;
    }
    return sum;
  }

  // Solves I ω = impulse on the free axes, by relaxation: the cases' moments are at most 2/3.
  [[nodiscard]] Double3 spin_from(int body, const Frame& frame, Double3 impulse) const {
    Double3 spin;
    for (int i = 0; i < 20; ++i) {
      spin += 2 * only(impulse - momentum(body, frame, spin), rows[body].free_angular_axes);
    }
    return spin;
  }

  // M⁻¹ impulse. For joints, at the present poses. For all else, as the step began.
  [[nodiscard]] Twelve response(const Twelve& impulse, bool for_joint = false) const {
    Twelve change;
    for (const int i : {0, 1}) {
      if (rows[i].inverse_mass == 0) continue;
      change[2 * i] = rows[i].inverse_mass * only(impulse[2 * i], rows[i].free_linear_axes);
      change[2 * i + 1] = spin_from(i, (for_joint ? frames : first_frames)[i], impulse[2 * i + 1]);
    }
    return change;
  }

  void add(double amount, const Twelve& change) {
    for (const int i : {0, 1, 2, 3}) velocity[i] += amount * change[i];
  }

  // Between the spin that contacts see and the true one: the same energy, carried round by the
  // body's turn with the swing of its thinnest axis scaled down.
  [[nodiscard]] Double3 convert_spin(int body, Double3 spin, bool to_truth) const {
    const simd::BodyRow& row = rows[body];
    if (row.has_joints > 0 || row.free_angular_axes != simd::kAllAxes) return spin;
    const Frame first = first_frames[body].with(row.principal_axes);
    const Frame now = frames[body].with(row.principal_axes);
    const Double3 turn = first.tangent_of_half_turn_to(now);
    const double slenderness = row.inverse_moments.y / row.inverse_moments.x;
    const Double3 kept =
        slenderness * turn + (1 - slenderness) * dot(turn, first.axes[0]) * first.axes[0];
    Frame between = first;
    if (length(kept) > 0) between.move({}, 2 * std::atan(length(kept)) * normalized(kept));
    const auto weighted = [&](const Frame& from, const Frame& to, Double3 v, double power) {
      Double3 sum;
      for (const int k : {0, 1, 2}) {
        sum +=
            std::pow(component(row.inverse_moments, k), power) * dot(from.axes[k], v) * to.axes[k];
      }
      return sum;
    };
    if (to_truth) return weighted(between, now, weighted(first, first, spin, -0.5), 0.5);
    return weighted(first, first, weighted(now, between, spin, -0.5), 0.5);
  }

  // A free body keeps its angular momentum, and is followed in small midpoint steps. One with a
  // lock keeps the direction of its spin, and its energy.
  void move(int body, double time) {
    constexpr int kSteps = 8;
    Frame& frame = frames[body];
    frame.origin += time * velocity[2 * body];
    Double3& shown = velocity[2 * body + 1];
    if (rows[body].inverse_mass == 0) return frame.move({}, time * shown);
    const Double3 spin = convert_spin(body, shown, true);
    const Double3 kept = momentum(body, frame, spin);
    if (rows[body].free_angular_axes != simd::kAllAxes) {
      frame.move({}, time * spin);
      if (length(spin) > 0)
        shown = std::sqrt(dot(spin, kept) / dot(spin, momentum(body, frame, spin))) * spin;
      return;
    }
    for (int i = 0; i < kSteps; ++i) {
      Frame middle = frame;
      middle.move({}, 0.5 * time / kSteps * spin_from(body, frame, kept));
      frame.move({}, time / kSteps * spin_from(body, middle, kept));
    }
    shown = convert_spin(body, spin_from(body, frame, kept), false);
  }

  void accelerate(double time, Vec3 gravity) {
    Twelve loads;
    for (const int i : {0, 1}) {
      if (rows[i].inverse_mass == 0) continue;
      loads[2 * i] =
          widen(rows[i].load.linear + rows[i].gravity_scale / rows[i].inverse_mass * gravity);
      loads[2 * i + 1] = widen(rows[i].load.angular);
    }
    add(time, response(loads));
    for (const int i : {0, 1}) {
      velocity[2 * i] = 1 / (1 + time * rows[i].linear_damping) * velocity[2 * i];
      velocity[2 * i + 1] = 1 / (1 + time * rows[i].angular_damping) * velocity[2 * i + 1];
    }
  }

  std::array<simd::BodyRow, 2> rows;
  Frames frames{}, first_frames{};
  Twelve velocity{};
};

}  // namespace skerry::internal::inline test_support::reference

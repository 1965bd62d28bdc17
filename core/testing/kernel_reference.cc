// Sequential impulses, one row of twelve numbers at a time. A joint's Jacobians are found by
// differentiating its errors numerically, so they share no derivation with the kernels. One pass
// does not converge, so the order of rows matters: `solve` in each class must follow the kernels'.

#include <algorithm>
#include <numbers>
#include <numeric>
#include <vector>

#include "core/testing/kernel_case.h"
#include "core/testing/rigid_pair.h"

namespace skerry::internal::inline test_support {

using namespace simd;

namespace reference {
namespace {

struct ReferenceRow {
  Twelve jacobian{};
  Twelve response{};
  double error = 0;
  double impulse = 0;
  float* force = nullptr;  // Where the case keeps it between steps.

  void prepare(const RigidPair& pair, const Twelve& direction, bool of_joint = false) {
    jacobian = direction;
    response = pair.response(direction, of_joint);
  }
  [[nodiscard]] double mass() const { return 1 / dot(jacobian, response); }
  // The whole impulse that would give it this speed.
  [[nodiscard]] double wanted(const RigidPair& pair, double speed) const {
    return impulse + mass() * (speed - dot(jacobian, pair.velocity));
  }
  void set(RigidPair& pair, double whole) {
    pair.add(whole - impulse, response);
    impulse = whole;
  }
};

class ReferenceContact {
 public:
  ReferenceContact(ContactRow& home, const RigidPair& pair, const StepConstants& constants,
                   int larger)
      : home_(home),
        constants_(constants),
        count_(static_cast<int>(home.point_count)),
        larger_(larger) {
    const Double3 normal = widen(home.normal);
    const auto at = [&](Double3 arm, Double3 way) {
      return Twelve{-way, -cross(widen(home.offset) + arm, way), way, cross(arm, way)};
    };
    for (int i = 0; i < count_; ++i) {
      PointFields<InRow>& point = home.points[i];
      rows.push_back({.error = point.separation, .force = &point.force});
      rows.back().prepare(pair, at(widen(point.arm), normal));
      center_ += 1.0 / count_ * widen(point.arm);
    }
    const Double3 tangent = widen(perpendicular(home.normal));
    for (const Double3 way : {tangent, cross(normal, tangent)}) {
      rows.push_back({.impulse = constants.substep * dot(way, widen(home.friction_force))});
      rows.back().prepare(pair, at(center_, way));
    }
    rows.push_back({.force = &home.twist_torque});
    rows.back().prepare(pair, {Double3{}, -normal, Double3{}, normal});
  }

  // Contacts keep their Jacobians for the whole step.
  void follow(const RigidPair& /*pair*/, const Twelve& motion) {
    for (ReferenceRow& row : rows) row.error += constants_.substep * dot(row.jacobian, motion);
    const Double3 move = constants_.substep * (motion[2] - motion[0]);
    midway_ = travel_ + 0.5 * move;
    travel_ += move;
  }

  void solve(RigidPair& pair, bool relaxing) {
    const bool one_sided = pair.rows[0].inverse_mass == 0 || pair.rows[1].free_linear_axes == 0 ||
                           pair.rows[0].free_linear_axes == 0;
    const Softness softness = one_sided ? constants_.static_contact : constants_.contact;
    double compliance = relaxing ? 0 : 1 / static_cast<double>(softness.mass_scale) - 1;
    if (one_sided) {
      double load = 0;
      for (int i = 0; i < count_; ++i)
        load = std::max(load, rows[i].wanted(pair, 0) / rows[i].mass());
      compliance /= 1 + compliance * load / (softness.bias_rate * 0.15 * home_.tolerance);
    }
    const Double3 normal = widen(home_.normal);
    const Double3 surface = dot(normal, pair.velocity[2 * larger_ + 1]) * cross(normal, midway_);
    solve_normals(pair, relaxing ? 0 : softness.bias_rate, compliance);
    if (relaxing) solve_friction(pair, surface);
  }

  std::vector<ReferenceRow> rows;

 private:
  using Four = std::array<double, 4>;

  // Solves the rows in `loaded` of a x = b by Gauss-Jordan elimination. The other x are zero.
  static Four solve_rows(std::array<Four, 4> a, Four b, int loaded) {
    const auto has = [loaded](int i) { return (loaded >> i & 1) != 0; };
    for (int k = 0; k < 4; ++k) {
      for (int i = 0; i < 4 && has(k); ++i) {
        const double factor = i == k ? 0 : a[i][k] / a[k][k];
        for (int j = 0; j < 4; ++j) a[i][j] -= factor * a[k][j];
        b[i] -= factor * b[k];
      }
    }
    for (int k = 0; k < 4; ++k) b[k] = has(k) ? b[k] / a[k][k] : 0;
    return b;
  }

  // Tries every set of points that could bear the load, until none pulls and no other sinks.
  void solve_normals(RigidPair& pair, double bias_rate, double compliance) {
    const double least_change = count_ > 1 ? 1e-4 : 0;  // One point has only one solution.
    std::array<Four, 4> a{};
    Four b{};
    for (int i = 0; i < count_; ++i) {
      const ReferenceRow& row = rows[i];
      for (int k = 0; k < count_; ++k) a[i][k] = dot(row.jacobian, rows[k].response);
      const bool is_apart = row.error > (bias_rate > 0 ? 1e-3 * home_.tolerance : 0);
      a[i][i] += least_change / row.mass();
      b[i] = -dot(row.jacobian, pair.velocity) -
             (is_apart ? row.error / constants_.substep
                       : std::max<double>(row.error * bias_rate, -constants_.max_push_speed));
      for (int k = 0; k < count_; ++k) b[i] += a[i][k] * rows[k].impulse;
      if (!is_apart) a[i][i] += compliance / row.mass();
    }
    for (int loaded = 0; loaded < 1 << count_; ++loaded) {
      const Four x = solve_rows(a, b, loaded);
      bool solved = true;
      for (int i = 0; i < count_; ++i) {
        solved &= x[i] >= 0 && std::inner_product(x.begin(), x.end(), a[i].begin(), 1e-9) >= b[i];
      }
      if (!solved) continue;
      for (int i = 0; i < count_; ++i) rows[i].set(pair, x[i]);
      return;
    }
  }

  // All three rows at once. The tangents share the mass of their lightest direction.
  void solve_friction(RigidPair& pair, Double3 surface) {
    double load = 0;
    double moment = 0;
    for (int i = 0; i < count_; ++i) {
      load += home_.friction * rows[i].impulse;
      moment += home_.friction * rows[i].impulse * length(widen(home_.points[i].arm) - center_);
    }
    ReferenceRow& u = rows[count_];
    ReferenceRow& v = rows[count_ + 1];
    ReferenceRow& twist = rows[count_ + 2];
    const double uu = 1 / u.mass();
    const double vv = 1 / v.mass();
    const double largest = (uu + vv + std::hypot(uu - vv, 2 * dot(u.jacobian, v.response))) / 2;
    const double x =
        u.impulse - (dot(u.jacobian, pair.velocity) - dot(u.jacobian[2], surface)) / largest;
    const double y =
        v.impulse - (dot(v.jacobian, pair.velocity) - dot(v.jacobian[2], surface)) / largest;
    const double share = std::hypot(x, y) > load ? load / std::hypot(x, y) : 1;
    twist.set(pair, std::clamp(twist.wanted(pair, 0), -moment, moment));
    u.set(pair, share * x);
    v.set(pair, share * y);
    home_.friction_force =
        narrow(share / constants_.substep * (x * u.jacobian[2] + y * v.jacobian[2]));
  }

  ContactRow& home_;
  StepConstants constants_;
  int count_;
  int larger_;  // The body that the patch travels over.
  Double3 center_, travel_, midway_;
};

class ReferenceJoint {
 public:
  ReferenceJoint(JointRow& home, Kind kind, const RigidPair& pair, const StepConstants& constants)
      : rows(kJointAxes), home_(home), kind_(kind), constants_(constants) {
    differentiate(pair);
    const double h = constants.substep;
    share_out(h * widen(home.force.linear), h * widen(home.force.angular));
    for (std::size_t i = 0; i < kJointAxes; ++i)
      last_speeds_[i] = dot(rows[i].jacobian, pair.velocity);
    for (const Double3 axis : kAxes) {
      const Twelve row{-axis, Double3{}, axis, Double3{}};
      inverse_reduced_mass_ = std::max(inverse_reduced_mass_, dot(row, pair.response(row)));
    }
  }

  // A general joint keeps its impulse's direction in the world.
  void follow(const RigidPair& pair, const Twelve& /*motion*/) {
    const auto [linear, angular] = true_impulse();
    differentiate(pair);
    if (kind_ == Kind::kGeneral) share_out(linear, angular);
  }

  void solve(RigidPair& pair, bool relaxing) {
    const Softness softness = relaxing ? Softness{} : constants_.joint;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (is_tuned(i)) solve_axis(pair, i, softness, relaxing);
    }
    hold(pair, kFirstRotation, softness);
    hold(pair, 0, softness);
    if (!relaxing) return;
    for (std::size_t i = 0; i < kJointAxes; ++i)
      last_speeds_[i] = dot(rows[i].jacobian, pair.velocity);
    const auto [linear, angular] = true_impulse();
    home_.force = {narrow(1 / constants_.substep * linear),
                   narrow(1 / constants_.substep * angular)};
  }

  std::vector<ReferenceRow> rows;

 private:
  using Coordinates = std::array<double, kJointAxes>;

  [[nodiscard]] bool is_locked(std::size_t i) const {
    return kind_ == Kind::kBall ? i < kFirstRotation
                                : (static_cast<int>(home_.locked_axes) >> i & 1) != 0;
  }
  [[nodiscard]] bool is_tuned(std::size_t i) const {
    return kind_ == Kind::kDistance ? i == 0 : (static_cast<int>(home_.tuned_axes) >> i & 1) != 0;
  }

  [[nodiscard]] Coordinates coordinates(const Frames& bodies) const {
    const Frame a = bodies[0].with(home_.frame_a.rotation);
    const Frame b = bodies[1].with(home_.frame_b.rotation);
    const Double3 gap = b.origin + b.turn(widen(home_.frame_b.anchor)) - a.origin -
                        a.turn(widen(home_.frame_a.anchor));
    if (kind_ == Kind::kBall) return {gap.x, gap.y, gap.z};
    if (kind_ == Kind::kDistance) return {length(gap)};
    const auto& [ax, ay, az] = a.axes;
    const auto& [bx, by, bz] = b.axes;
    if (home_.chart == kSwingTwistChart) {
      return {dot(ax, gap),
              dot(ay, gap),
              dot(az, gap),
              std::acos(dot(az, bz)),
              0,
              std::atan2(dot(ay, bx) - dot(ax, by), dot(ax, bx) + dot(ay, by))};
    }
    return {dot(ax, gap),           dot(ay, gap),
            dot(az, gap),           std::atan2(-dot(ay, bz), dot(az, bz)),
            std::asin(dot(ax, bz)), std::atan2(-dot(ax, by), dot(ax, bx))};
  }

  void differentiate(const RigidPair& pair) {
    constexpr double kNudge = 1e-6;
    const Coordinates now = coordinates(pair.frames);
    std::array<Twelve, kJointAxes> jacobians{};
    for (int i = 0; i < 12; ++i) {
      Twelve way{};
      way[i / 3] = kAxes[i % 3];
      const Coordinates nudged = coordinates(moved(pair.frames, way, kNudge));
      for (std::size_t k = 0; k < kJointAxes; ++k)
        jacobians[k][i / 3] += (nudged[k] - now[k]) / kNudge * way[i / 3];
    }
    const Frame b = pair.frames[1].with(home_.frame_b.rotation);
    arm_b_ = b.turn(widen(home_.frame_b.anchor));
    if (kind_ == Kind::kGeneral && home_.chart == kSwingTwistChart) {
      const Double3 aside = cross(b.axes[2], jacobians[3][3]);
      jacobians[4] = {Double3{}, -aside, Double3{}, aside};
    }
    for (std::size_t k = 0; k < kJointAxes; ++k) {
      rows[k].error = now[k];
      rows[k].prepare(pair, jacobians[k], true);
    }
  }

  // On b, at its anchor.
  [[nodiscard]] std::array<Double3, 2> true_impulse() const {
    Double3 linear;
    Double3 angular;
    for (const ReferenceRow& row : rows) {
      linear += row.impulse * row.jacobian[2];
      angular += row.impulse * row.jacobian[3];
    }
    return {linear, angular - cross(arm_b_, linear)};
  }

  // The reverse, by Cramer's rule, but for the part along free axes.
  void share_out(Double3 linear, Double3 angular) {
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      rows[i].impulse = 0;
      if (!is_locked(i) && !is_tuned(i)) continue;
      if (i < kFirstRotation) {
        rows[i].impulse = dot(rows[i].jacobian[2], linear);
        continue;
      }
      const Double3 square =
          cross(rows[3 + (i + 1) % 3].jacobian[3], rows[3 + (i + 2) % 3].jacobian[3]);
      rows[i].impulse = dot(square, angular) / dot(square, rows[i].jacobian[3]);
    }
  }

  // The force along an axis that moves at u. Springs act by backward Euler, except that in the
  // relax pass the move has been made already.
  [[nodiscard]] double force_at(std::size_t i, double u, bool relaxing) const {
    const AxisFields<InRow>& axis = home_.axes[i];
    const double h = constants_.substep;
    const double x = rows[i].error + (relaxing ? 0 : h * u);
    const double omega = 2 * std::numbers::pi * axis.spring_frequency;
    const double mass = inverse_reduced_mass_ > 0 ? 1 / inverse_reduced_mass_ : 0;
    const double spring =
        mass * omega * (omega * (axis.spring_target - x) - 2 * axis.spring_damping_ratio * u);
    const double drive =
        axis.stiffness * (axis.target - x) + axis.damping * (axis.speed - u) + axis.force;
    return spring + std::clamp<double>(drive, -axis.max_force, axis.max_force) -
           std::copysign(axis.friction, u) - axis.armature * (u - last_speeds_[i]) / h;
  }

  // By bisection, for the speed at which the impulse that it takes is the one that it gets.
  void solve_axis(RigidPair& pair, std::size_t i, Softness softness, bool relaxing) {
    ReferenceRow& row = rows[i];
    const double h = constants_.substep;
    double low = -1e3;
    double high = 1e3;
    for (int halving = 0; halving < 60; ++halving) {
      const double u = (low + high) / 2;
      (row.wanted(pair, u) < h * force_at(i, u, relaxing) ? low : high) = u;
    }
    const double above = row.error - home_.axes[i].low;
    const double below = home_.axes[i].high - row.error;
    const auto allowed = [&](double room) {
      return room > 0 ? room / h : room * softness.bias_rate;
    };
    const double u = std::clamp(low, -allowed(above), allowed(below));
    const bool is_soft = (u > low && above <= 0) || (u < low && below <= 0);
    row.set(pair, (is_soft ? softness.mass_scale : 1) * row.wanted(pair, u));
  }

  // Solves the locked rows of three together by iterating, and then softens the result.
  void hold(RigidPair& pair, std::size_t first, Softness softness) {
    constexpr int kRounds = 1000;
    for (int round = 0; round <= kRounds; ++round) {
      for (std::size_t i = first; i < first + 3; ++i) {
        ReferenceRow& row = rows[i];
        if (!is_locked(i) || !std::isfinite(row.mass())) continue;
        row.set(pair, round < kRounds ? row.wanted(pair, -softness.bias_rate * row.error)
                                      : softness.mass_scale * row.impulse);
      }
    }
  }

  JointRow& home_;
  Kind kind_;
  StepConstants constants_;
  Double3 arm_b_;
  Coordinates last_speeds_{};
  double inverse_reduced_mass_ = 0;
};

struct Nothing {
  std::vector<ReferenceRow> rows;
  void follow(const RigidPair& /*pair*/, const Twelve& /*motion*/) {}
  void solve(RigidPair& /*pair*/, bool /*relaxing*/) {}
};

template <class Constraint>
void step(const KernelSetup& setup, RigidPair& pair, Constraint constraint, KernelCase& test_case) {
  const double substep = setup.constants().substep;
  for (ReferenceRow& row : constraint.rows) {
    if (row.force != nullptr) row.impulse = substep * *row.force;
  }
  for (int i = 0; i < setup.substeps; ++i) {
    pair.accelerate(substep, setup.constants().gravity);
    for (const ReferenceRow& row : constraint.rows) pair.add(row.impulse, row.response);
    constraint.solve(pair, false);
    const Twelve motion = pair.velocity;
    for (const int body : {0, 1}) pair.move(body, substep);
    constraint.follow(pair, motion);
    constraint.solve(pair, true);
  }
  for (const ReferenceRow& row : constraint.rows) {
    if (row.force != nullptr) *row.force = static_cast<float>(row.impulse / substep);
  }
  for (const int i : {0, 1}) {
    test_case.bodies[i].velocity = {
        narrow(pair.velocity[2 * i]),
        narrow(pair.rows[i].inverse_mass > 0 ? pair.convert_spin(i, pair.velocity[2 * i + 1], true)
                                             : pair.velocity[2 * i + 1])};
    test_case.poses[i].center = narrow(pair.frames[i].origin);
    const Vec3 part = narrow(pair.first_frames[i].tangent_of_half_turn_to(pair.frames[i]));
    test_case.poses[i].rotation =
        normalized(Quat{part.x, part.y, part.z, 1}) * test_case.poses[i].rotation;
  }
}

}  // namespace
}  // namespace reference

void step_in_doubles(const KernelSetup& setup, KernelCase& test_case) {
  reference::RigidPair pair(test_case);
  if (!setup.linked) {
    step(setup, pair, reference::Nothing{}, test_case);
  } else if (is_contact(setup.kind)) {
    const int larger =
        test_case.poses[0].turning_radius >= test_case.poses[1].turning_radius ? 0 : 1;
    step(setup, pair,
         reference::ReferenceContact(test_case.contact, pair, setup.constants(), larger),
         test_case);
  } else {
    step(setup, pair,
         reference::ReferenceJoint(test_case.joint, setup.kind, pair, setup.constants()),
         test_case);
  }
}

}  // namespace skerry::internal::inline test_support

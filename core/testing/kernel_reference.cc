// Sequential impulses, one row of twelve numbers at a time. A joint's Jacobians are found by
// differentiating its errors numerically, so they share no derivation with the kernels. One pass
// does not converge, so the order of rows matters: `solve` in each class must follow the kernels'.

#include <algorithm>
#include <numbers>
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

  void prepare(const RigidPair& pair, const Twelve& direction) {
    jacobian = direction;
    response = pair.response(direction);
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
  // Keeps the error from going negative.
  void limit(RigidPair& pair, double substep, Softness softness, double max_push = 1e30) {
    const double whole =
        error > 0
            ? wanted(pair, -error / substep)
            : softness.mass_scale * wanted(pair, std::min(-error * softness.bias_rate, max_push));
    set(pair, std::max(whole, 0.0));
  }
};

class ReferenceContact {
 public:
  ReferenceContact(ContactRow& home, const RigidPair& pair, const StepConstants& constants)
      : home_(home), constants_(constants), count_(static_cast<int>(home.point_count)) {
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
  void follow(const RigidPair& pair) {
    for (ReferenceRow& row : rows)
      row.error += constants_.substep * dot(row.jacobian, pair.velocity);
  }

  void solve(RigidPair& pair, bool relaxing) {
    Softness softness = pair.rows[0].inverse_mass > 0 && pair.rows[1].free_linear_axes > 0
                            ? constants_.contact
                            : constants_.static_contact;
    if (relaxing) softness = {};
    const auto solve_normal = [&](int i) {
      rows[i].limit(pair, constants_.substep, softness, constants_.max_push_speed);
    };
    for (int i = 0; i < count_; ++i) solve_normal(i);
    if (!relaxing) return;
    for (int i = count_ - 2; i >= 0; --i) solve_normal(i);
    solve_friction(pair);
  }

  std::vector<ReferenceRow> rows;

 private:
  // All three rows at once. The tangents share the mass of their lightest direction.
  void solve_friction(RigidPair& pair) {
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
    const double x = u.impulse - dot(u.jacobian, pair.velocity) / largest;
    const double y = v.impulse - dot(v.jacobian, pair.velocity) / largest;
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
  Double3 center_;
};

class ReferenceJoint {
 public:
  ReferenceJoint(JointRow& home, Kind kind, const RigidPair& pair, const StepConstants& constants)
      : home_(home), kind_(kind), constants_(constants) {
    JointForces<InRow>& f = home.forces;
    for (float* force : {&f.linear.x, &f.linear.y, &f.linear.z, &f.angular.x, &f.angular.y,
                         &f.angular.z, &f.spring, &f.motor, &f.low, &f.high, &f.cone}) {
      rows.push_back({.force = force});
    }
    follow(pair);
  }

  void follow(const RigidPair& pair) {
    constexpr double kNudge = 1e-6;
    const Errors now = errors(pair.frames);
    std::array<Twelve, kRows> jacobians{};
    for (int i = 0; i < 12; ++i) {
      Twelve way{};
      way[i / 3] = kAxes[i % 3];
      const Errors nudged = errors(moved(pair.frames, way, kNudge));
      for (int k = 0; k < kRows; ++k)
        jacobians[k][i / 3] += (nudged[k] - now[k]) / kNudge * way[i / 3];
    }
    for (int k = 0; k < kRows; ++k) {
      rows[k].error = now[k];
      rows[k].prepare(pair, jacobians[k]);
    }
  }

  void solve(RigidPair& pair, bool relaxing) {
    const Softness softness = relaxing ? Softness{} : constants_.joint;
    if (kind_ != Kind::kBall && kind_ != Kind::kFixed) {
      if (!relaxing) pull(pair);
      const double most = constants_.substep * home_.drive.motor_max_force;
      ReferenceRow& motor = rows[kMotor];
      motor.set(pair, std::clamp(motor.wanted(pair, home_.drive.motor_speed), -most, most));
      for (const int k : {kLow, kHigh}) rows[k].limit(pair, constants_.substep, softness);
    }
    if (kind_ == Kind::kLimitedBall) rows[kCone].limit(pair, constants_.substep, softness);
    hold(pair, kAngular, softness);
    hold(pair, kLinear, softness);
  }

  std::vector<ReferenceRow> rows;

 private:
  enum { kLinear = 0, kAngular = 3, kSpring = 6, kMotor, kLow, kHigh, kCone, kRows };
  using Errors = std::array<double, kRows>;

  // A row that the joint lacks has a constant error, and so no Jacobian.
  [[nodiscard]] Errors errors(const Frames& bodies) const {
    const Frame a = bodies[0].with(home_.frame_a.rotation);
    const Frame b = bodies[1].with(home_.frame_b.rotation);
    const Double3 gap = b.origin + b.turn(widen(home_.frame_b.anchor)) - a.origin -
                        a.turn(widen(home_.frame_a.anchor));
    const auto& [ax, ay, az] = a.axes;
    const auto& [bx, by, bz] = b.axes;
    const Double3 tilt = cross(az, bz);

    Double3 linear = gap;
    Double3 angular;
    double coordinate = std::atan2(dot(ay, bx) - dot(ax, by), dot(ax, bx) + dot(ay, by));
    if (kind_ == Kind::kBall || kind_ == Kind::kFixed) coordinate = 0;
    if (kind_ == Kind::kHinge) angular = {dot(ax, tilt), dot(ay, tilt), 0};
    if (kind_ == Kind::kFixed || kind_ == Kind::kSlider) {
      angular = 0.5 * (cross(ax, bx) + cross(ay, by) + tilt);
    }
    if (kind_ == Kind::kSlider) {
      linear = {dot(ax, gap), dot(ay, gap), 0};
      coordinate = dot(az, gap);
    }
    if (kind_ == Kind::kDistance) {
      linear = {};
      coordinate = length(gap);
    }
    const DriveFields<InRow>& drive = home_.drive;
    return {linear.x,
            linear.y,
            linear.z,
            angular.x,
            angular.y,
            angular.z,
            coordinate - drive.spring_target,
            coordinate,
            coordinate - drive.low,
            drive.high - coordinate,
            kind_ == Kind::kLimitedBall ? home_.cone - std::acos(dot(az, bz)) : 0};
  }

  // Found by trying a unit couple on copies.
  [[nodiscard]] double inertia_about_pin(RigidPair pair) const {
    ReferenceJoint copy = *this;
    pair.velocity = rows[kSpring].response;
    copy.hold(pair, kLinear, {});
    return 1 / dot(rows[kSpring].jacobian, pair.velocity);
  }

  // Backward Euler: λ = -h (k (x + h v) + c v), where v is the speed once λ has acted.
  void pull(RigidPair& pair) {
    ReferenceRow& row = rows[kSpring];
    const double h = constants_.substep;
    const double omega = 2 * std::numbers::pi * home_.drive.spring_frequency;
    const double mass = kind_ == Kind::kHinge ? inertia_about_pin(pair) : row.mass();
    const double stiffness = mass * omega * omega;
    const double drag = h * stiffness + 2 * mass * home_.drive.spring_damping_ratio * omega;
    const double free_speed = -row.wanted(pair, 0) / row.mass();
    row.set(pair, -h * (stiffness * row.error + drag * free_speed) / (1 + h * drag / row.mass()));
  }

  // Solves three rows together by iterating, and then softens the result.
  void hold(RigidPair& pair, int first, Softness softness) {
    const std::span<ReferenceRow> block = std::span(rows).subspan(first, 3);
    for (int round = 0; round < 200; ++round) {
      for (ReferenceRow& row : block) {
        if (std::isfinite(row.mass()))
          row.set(pair, row.wanted(pair, -softness.bias_rate * row.error));
      }
    }
    for (ReferenceRow& row : block) {
      if (std::isfinite(row.mass())) row.set(pair, softness.mass_scale * row.impulse);
    }
  }

  JointRow& home_;
  Kind kind_;
  StepConstants constants_;
};

struct Nothing {
  std::vector<ReferenceRow> rows;
  void follow(const RigidPair& /*pair*/) {}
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
    pair.frames = moved(pair.frames, pair.velocity, substep);
    constraint.follow(pair);
    constraint.solve(pair, true);
  }
  for (const ReferenceRow& row : constraint.rows) {
    if (row.force != nullptr) *row.force = static_cast<float>(row.impulse / substep);
  }
  for (const int i : {0, 1}) {
    test_case.bodies[i].velocity = {narrow(pair.velocity[2 * i]), narrow(pair.velocity[2 * i + 1])};
    test_case.poses[i].center = narrow(pair.frames[i].origin);
    // A turn of less than half is Σ u × u' / (1 + Σ u · u') : 1, over three axes u.
    Double3 sines;
    double cosines = 1;
    for (const int k : {0, 1, 2}) {
      sines += cross(pair.first_frames[i].axes[k], pair.frames[i].axes[k]);
      cosines += dot(pair.first_frames[i].axes[k], pair.frames[i].axes[k]);
    }
    const Vec3 part = narrow(1 / cosines * sines);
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
    step(setup, pair, reference::ReferenceContact(test_case.contact, pair, setup.constants()),
         test_case);
  } else {
    step(setup, pair,
         reference::ReferenceJoint(test_case.joint, setup.kind, pair, setup.constants()),
         test_case);
  }
}

}  // namespace skerry::internal::inline test_support

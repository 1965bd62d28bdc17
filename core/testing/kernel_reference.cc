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
  // Keeps the error from going negative.
  void limit(RigidPair& pair, double substep, Softness softness) {
    const double whole = error > 0
                             ? wanted(pair, -error / substep)
                             : softness.mass_scale * wanted(pair, -error * softness.bias_rate);
    set(pair, std::max(whole, 0.0));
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
      : home_(home), kind_(kind), constants_(constants) {
    JointForces<InRow>& f = home.forces;
    for (float* force : {&f.linear.x, &f.linear.y, &f.linear.z, &f.angular.x, &f.angular.y,
                         &f.angular.z, &f.spring, &f.motor, &f.low, &f.high, &f.cone}) {
      rows.push_back({.force = force});
    }
    follow(pair, {});
  }

  void follow(const RigidPair& pair, const Twelve& /*motion*/) {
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
      rows[k].prepare(pair, jacobians[k], true);
    }
  }

  void solve(RigidPair& pair, bool relaxing) {
    const Softness softness = relaxing ? Softness{} : constants_.joint;
    if (kind_ != Kind::kBall && kind_ != Kind::kFixed) {
      solve_spring(pair, relaxing);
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

  // Along the axis in which the two move most easily. If they can only turn, it is the row's own.
  [[nodiscard]] double reduced_mass(const RigidPair& pair) const {
    double most = 0;
    for (const Double3 axis : kAxes) {
      const Twelve row{-axis, Double3{}, axis, Double3{}};
      most = std::max(most, dot(row, pair.response(row)));
    }
    return most > 0 ? 1 / most : rows[kSpring].mass();
  }

  // Backward Euler: λ = -h (k (x + h v) + c v), where v is the speed once λ has acted. In the
  // relax pass, x has moved already.
  void solve_spring(RigidPair& pair, bool relaxing) {
    ReferenceRow& row = rows[kSpring];
    const double h = constants_.substep;
    const double omega = 2 * std::numbers::pi * home_.drive.spring_frequency;
    const double mass = kind_ == Kind::kHinge ? inertia_about_pin(pair) : reduced_mass(pair);
    const double stiffness = mass * omega * omega;
    const double drag =
        (relaxing ? 0 : h * stiffness) + 2 * mass * home_.drive.spring_damping_ratio * omega;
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

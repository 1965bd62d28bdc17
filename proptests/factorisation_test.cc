// The direct solver against a dense solve in double precision. One very short step from random
// velocities is an impulse problem: (J M⁻¹ Jᵀ + C) λ = -J v, where C is each row's compliance.

#include <skerry/solver.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/math/double3.h"
#include "core/testing/cases.h"
#include "core/testing/random_scenes.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal {
namespace {

constexpr float kTime = 1e-6f;
// As docs/architecture.md gives them, for a system with no motors and bodies of unit radius.
constexpr double kLoopImpedance = 16;
constexpr double kMostRotorMassRatio = 16;

using Vector = std::vector<double>;  // Six numbers for each body.

struct Row {
  Vector jacobian;
  double compliance = 0;
  bool is_spring = false;  // It closes a loop, and takes its compliance from the whole system.
};

class Problem {
 public:
  Problem(RandomSource& random, int count) : random_(random), count_(count) {
    solver_.set_settings({.gravity = Vec3{}, .substeps = 1}).value();
    for (int i = 0; i < count; ++i) {
      const float mass = log_between(random, 0.1f, 100);
      defs_.push_back({.position = random.vector(2),
                       .rotation = random.rotation(),
                       .linear_velocity = random.vector(),
                       .angular_velocity = random.vector(),
                       .mass = {.mass = mass, .moments = mass * random.vector(0.1f, 0.2f)}});
      ids_.push_back(solver_.add_body(defs_.back()).value());
      total_mass_ += mass;
    }
  }

  // With -1 for the world. Each axis is locked, free or damped.
  void add_joint(int a, int b, bool closes_loop) {
    if (random_.one_in(2)) std::swap(a, b);
    JointDef def{.type = JointType::kGeneral,
                 .a = a < 0 ? BodyId{} : ids_[a],
                 .b = b < 0 ? BodyId{} : ids_[b],
                 .anchor = random_.vector(2)};
    JointTuning& tuning = def.tuning;
    const std::array axes{&tuning.x, &tuning.y, &tuning.z, &tuning.rx, &tuning.ry, &tuning.rz};
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const int choice = random_.below(4);
      if (choice == 0) *axes[i] = JointAxis{};
      if (choice == 0) continue;
      Row row{row_along(a, b, def.anchor, i), 0, closes_loop && choice != 1};
      if (choice == 1) {
        // A rotor that starts at the joint's own speed, and so resists only the change.
        const float armature = log_between(random_, 0.1f, 100);
        *axes[i] = JointAxis{.armature = armature};
        row.compliance = 1 / double{armature};
        heaviest_rotor_ = std::max(heaviest_rotor_, double{armature});
      }
      kept_speeds_.push_back(choice == 1 ? dot(row.jacobian, velocities(false)) : 0);
      rows_.push_back(row);
    }
    solver_.add_joint(def).value();
  }

  // The energy of the difference between the two results, over that of the first velocities.
  double error() {
    const Vector start = velocities(false);
    const Vector expected = solve_densely(start);
    solver_.step(kTime).value();
    Vector miss = velocities(true);
    for (std::size_t i = 0; i < miss.size(); ++i) miss[i] -= expected[i];
    return dot(miss, scaled(miss, 1)) / dot(start, scaled(start, 1));
  }

 private:
  static double dot(const Vector& a, const Vector& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
    return sum;
  }
  static void put(Vector& into, std::size_t at, Double3 value) {
    into[at] = value.x;
    into[at + 1] = value.y;
    into[at + 2] = value.z;
  }

  [[nodiscard]] Vector velocities(bool as_stepped) const {
    Vector all(std::size_t{6} * count_);
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      const BodyState state = solver_.body(ids_[i]).value();
      put(all, 6 * i, widen(as_stepped ? state.linear_velocity : defs_[i].linear_velocity));
      put(all, 6 * i + 3, widen(as_stepped ? state.angular_velocity : defs_[i].angular_velocity));
    }
    return all;
  }

  [[nodiscard]] Vector row_along(int a, int b, Vec3 anchor, std::size_t axis) const {
    Vector row(std::size_t{6} * count_);
    for (const int body : {a, b}) {
      if (body < 0) continue;
      const Double3 way = (body == a ? -1 : 1) * widen(std::array{kX, kY, kZ}[axis % 3]);
      if (axis < 3) put(row, std::size_t{6} * body, way);
      put(row, std::size_t{6} * body + 3,
          axis < 3 ? cross(widen(anchor) - widen(defs_[body].position), way) : way);
    }
    return row;
  }

  // M to this power, times v.
  [[nodiscard]] Vector scaled(Vector v, double power) const {
    for (std::size_t i = 0; i < defs_.size(); ++i) {
      const SolverBodyDef& def = defs_[i];
      const Double3 spin{v[6 * i + 3], v[6 * i + 4], v[6 * i + 5]};
      Double3 sum;
      for (int k = 0; k < 3; ++k) {
        v[6 * i + k] *= std::pow(def.mass.mass, power);
        const Double3 axis = widen(rotate(def.rotation, std::array{kX, kY, kZ}[k]));
        sum += std::pow(component(def.mass.moments, k), power) *
               (axis.x * spin.x + axis.y * spin.y + axis.z * spin.z) * axis;
      }
      put(v, 6 * i + 3, sum);
    }
    return v;
  }

  // By Gauss-Jordan elimination.
  [[nodiscard]] Vector solve_densely(Vector v) const {
    const std::size_t n = rows_.size();
    const double mass = std::clamp(heaviest_rotor_, total_mass_, kMostRotorMassRatio * total_mass_);
    std::vector<Vector> responses;
    std::vector<Vector> a(n, Vector(n + 1));
    for (std::size_t i = 0; i < n; ++i) {
      responses.push_back(scaled(rows_[i].jacobian, -1));
      for (std::size_t k = 0; k < n; ++k) a[i][k] = dot(rows_[k].jacobian, responses[i]);
      a[i][i] += rows_[i].is_spring ? 1 / (kLoopImpedance * mass) : rows_[i].compliance;
      a[i][n] = kept_speeds_[i] - dot(rows_[i].jacobian, v);
    }
    for (std::size_t k = 0; k < n; ++k) {
      for (std::size_t i = 0; i < n; ++i) {
        const double factor = i == k ? 0 : a[i][k] / a[k][k];
        for (std::size_t j = k; j <= n; ++j) a[i][j] -= factor * a[k][j];
      }
    }
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < v.size(); ++j) v[j] += a[i][n] / a[i][i] * responses[i][j];
    }
    return v;
  }

  RandomSource& random_;
  int count_;
  Solver solver_;
  std::vector<SolverBodyDef> defs_;
  std::vector<BodyId> ids_;
  std::vector<Row> rows_;
  Vector kept_speeds_;
  double total_mass_ = 0;
  double heaviest_rotor_ = 0;
};

TEST(Factorisation, MatchesADenseSolveForTreesWithLoops) {
  std::vector<float> errors;
  check_cases(300, 100, [&] {
    RandomSource random(any_seed());
    const int count = 2 + random.below(14);
    Problem problem(random, count);
    for (int i = 1; i < count; ++i)
      problem.add_joint(random.one_in(2) ? i - 1 : random.below(i), i, false);
    // Only the oldest joint to the world is part of the tree.
    for (int i = 0, anchors = random.below(3); i < anchors; ++i)
      problem.add_joint(-1, random.below(count), i > 0);
    for (int loops = random.below(5); loops > 0; --loops) {
      const int a = random.below(count);
      problem.add_joint(a, (a + 1 + random.below(count - 1)) % count, true);
    }
    errors.push_back(static_cast<float>(std::sqrt(problem.error())));
    RC_ASSERT(errors.back() < 0.02f);
  });
  EXPECT_LT(quantile(errors, 0.95), 2e-3f);
}

}  // namespace
}  // namespace skerry::internal

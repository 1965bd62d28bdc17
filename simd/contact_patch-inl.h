// A manifold as one constraint.
//
// Two bodies can move against each other at a flat patch in six ways. With axes (x, y, z) whose z
// is the normal, three of them change the points' separations:
//   normal = (speed along z, spin about x, spin about y),
// and friction resists the other three:
//   friction = (speed along x, speed along y, spin about z).
// A point at (u, w) from the centre parts at the speed j · normal, with j = (1, w, -u), and its
// impulse λ is the impulse λ j on those three. So the points are solved against each other in three
// numbers, and the bodies are touched once, with the sum.
//
// With J the Jacobian of all six, an impulse changes them by K = J M⁻¹ Jᵀ times itself:
//   [ Δnormal   ]   [ K_normal   couplingᵀ  ] [ normal impulse   ]
//   [ Δfriction ] = [ coupling   K_friction ] [ friction impulse ].
// A point's effective mass is 1 / (j · K_normal j).

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// A relative velocity, a small displacement or an impulse, in those six coordinates.
struct ContactVector {
  Vec3 normal, friction;
};

// One point's non-penetration row.
struct ConstraintPoint {
  Float lever_x, lever_y;  // j is (1, lever_x, lever_y).
  Vec3 response;           // K_normal j: what a unit impulse here adds to `normal`.
  Float mass;              // Effective. Zero for a point that is absent.
  Float separation;
  Float impulse;        // Accumulated in this substep.
  Float radius;         // From the centre.
  Float total_impulse;  // Over the substeps of this step.

  // j · normal.
  [[nodiscard]] Float speed(const Vec3& normal_velocity) const {
    return normal_velocity.x + lever_x * normal_velocity.y + lever_y * normal_velocity.z;
  }
  // λ j.
  [[nodiscard]] Vec3 along_row(Float amount) const {
    return {amount, lever_x * amount, lever_y * amount};
  }
};

// Scratch memory for a step. The members are in the order in which the passes need them, so that a
// pass prefetches only a prefix.
template <std::size_t kPoints>
struct ContactConstraint {
  ConstraintBody a, b;
  Mat3 axes;
  Vec3 arm_a, arm_b;  // To the centre.
  Float bias_rate, mass_scale;
  std::array<ConstraintPoint, kPoints> points;

  Mat3 coupling;  // What a normal impulse adds to the friction coordinates.
  Float friction_coefficient, tangent_mass, twist_mass;
  Vec3 friction_impulse;  // Accumulated in this substep.
  Vec3 total_friction_impulse;

  // Not touched between the first pass and the last.
  std::array<Float, kPoints> initial_speed, initial_separation;
  Float drift;  // A bound on how far the surfaces have shifted since the collision.
  Float turning_radius_a, turning_radius_b;

  // J v: b's motion relative to a's.
  [[nodiscard]] ContactVector relative(const Twist& of_a, const Twist& of_b) const {
    const Vec3 linear = velocity_at(of_b, arm_b) - velocity_at(of_a, arm_a);
    // A lone point is the centre, and feels no spin.
    if constexpr (kPoints == 1) {
      return {{dot(axes.z, linear), 0, 0}, {dot(axes.x, linear), dot(axes.y, linear), 0}};
    }
    const Vec3 angular = of_b.angular - of_a.angular;
    return {{dot(axes.z, linear), dot(axes.x, angular), dot(axes.y, angular)},
            {dot(axes.x, linear), dot(axes.y, linear), dot(axes.z, angular)}};
  }

  // These give b the impulse, and a its opposite.
  void apply(const ContactVector& impulse, Twist& of_a, Twist& of_b) const {
    apply_at_center(axes * Vec3{impulse.friction.x, impulse.friction.y, impulse.normal.x},
                    axes * Vec3{impulse.normal.y, impulse.normal.z, impulse.friction.z}, of_a,
                    of_b);
  }
  void apply_normal(const Vec3& impulse, Twist& of_a, Twist& of_b) const {
    apply_at_center(impulse.x * axes.z, impulse.y * axes.x + impulse.z * axes.y, of_a, of_b);
  }
  void apply_at_center(const Vec3& linear, const Vec3& couple, Twist& of_a, Twist& of_b) const {
    Vec3 about_a = cross(arm_a, linear);
    Vec3 about_b = cross(arm_b, linear);
    if constexpr (kPoints > 1) {
      about_a += couple;
      about_b += couple;
    }
    of_a = of_a - a.velocity_delta(linear, about_a);
    of_b = of_b + b.velocity_delta(linear, about_b);
  }
};

// Sets a point's accumulated impulse to max(unclamped, 0), so that it never pulls. For the change
// Δλ, adds K_normal j Δλ to `normal_velocity` and j Δλ to `sum`.
inline void solve_normal(ConstraintPoint& point, Float unclamped, Vec3& normal_velocity,
                         Vec3& sum) {
  const Float impulse = max(unclamped, 0);
  const Float change = impulse - point.impulse;
  point.impulse = impulse;
  normal_velocity += change * point.response;
  sum += point.along_row(change);
}

// Coulomb friction, with the points' normal impulses λᵢ at distances rᵢ from the centre:
//   tangent ← tangent - tangent_mass · sliding velocity,   within |tangent| ≤ μ Σ λᵢ,
//   twist ← twist - twist_mass · spin about z,             within |twist| ≤ μ Σ λᵢ rᵢ.
// The second bound is the moment if every point slid round the centre. Returns the change of
// impulse.
template <std::size_t kPoints>
Vec3 solve_friction(ContactConstraint<kPoints>& contact, const Vec3& friction_velocity) {
  Float normal_sum = 0;
  Float moment_sum = 0;
  for (const ConstraintPoint& point : contact.points) {
    normal_sum += point.impulse;
    moment_sum += point.impulse * point.radius;
  }
  const Vec3 before = contact.friction_impulse;
  const Float x = before.x - contact.tangent_mass * friction_velocity.x;
  const Float y = before.y - contact.tangent_mass * friction_velocity.y;
  const Float unclamped = sqrt(x * x + y * y);
  const Float limit = contact.friction_coefficient * normal_sum;
  const Float factor = select(unclamped > limit, limit / unclamped, 1);
  const Float twist_limit = contact.friction_coefficient * moment_sum;
  const Float twist = kPoints == 1 ? 0
                                   : clamp(before.z - contact.twist_mass * friction_velocity.z,
                                           -twist_limit, twist_limit);
  contact.friction_impulse = {factor * x, factor * y, twist};
  return contact.friction_impulse - before;
}

// Finds K, and from it the effective masses of the points and of friction. On entry a point's mass
// is 1 if it is present, else 0.
template <std::size_t kPoints>
void prepare_masses(ContactConstraint<kPoints>& contact) {
  const Mat3& axes = contact.axes;
  // A unit impulse along one axis: what it does to each body's spin, and to the centre's speed.
  std::array<Vec3, 3> spin;
  std::array<Vec3, 3> speed;
  const std::array<Vec3, 3> directions{axes.x, axes.y, axes.z};
  for (std::size_t i = 0; i < 3; ++i) {
    const Twist of_a = contact.a.velocity_delta(directions[i], cross(contact.arm_a, directions[i]));
    const Twist of_b = contact.b.velocity_delta(directions[i], cross(contact.arm_b, directions[i]));
    spin[i] = of_a.angular + of_b.angular;
    speed[i] = velocity_at(of_a, contact.arm_a) + velocity_at(of_b, contact.arm_b);
  }
  // The same for a unit couple about one axis.
  const Symmetric inverse_inertia = contact.a.inverse_inertia + contact.b.inverse_inertia;
  const Mat3 turn{inverse_inertia * axes.x, inverse_inertia * axes.y, inverse_inertia * axes.z};

  const Symmetric k_normal{dot(axes.z, speed[2]), dot(axes.x, turn.x),  dot(axes.y, turn.y),
                           dot(axes.x, spin[2]),  dot(axes.y, spin[2]), dot(axes.x, turn.y)};
  for (ConstraintPoint& point : contact.points) {
    point.response = k_normal * point.along_row(1);
    point.mass = point.mass * inverse_or_zero(point.speed(point.response));
  }
  contact.coupling = {{dot(axes.x, speed[2]), dot(axes.y, speed[2]), dot(axes.z, spin[2])},
                      {dot(axes.x, spin[0]), dot(axes.x, spin[1]), dot(axes.z, turn.x)},
                      {dot(axes.y, spin[0]), dot(axes.y, spin[1]), dot(axes.z, turn.y)}};

  // One mass for both tangents makes friction act straight against the sliding. So that it never
  // overshoots, it is the reciprocal of the larger eigenvalue of their 2-by-2 block of K:
  //   (xx + yy + √((xx - yy)² + 4 xy²)) / 2.
  // Dividing through by the trace keeps the squares in range.
  const Float xx = dot(axes.x, speed[0]);
  const Float yy = dot(axes.y, speed[1]);
  const Float inverse_trace = inverse_or_zero(xx + yy);
  const Float difference = (xx - yy) * inverse_trace;
  const Float off_diagonal = 2 * dot(axes.x, speed[1]) * inverse_trace;
  contact.tangent_mass =
      2 * inverse_trace / (1 + sqrt(difference * difference + off_diagonal * off_diagonal));
  contact.twist_mass = inverse_or_zero(dot(axes.z, turn.z));
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

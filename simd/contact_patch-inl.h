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
// So an impulse at point k speeds up point i by G_ik = j_i · K_normal j_k.

#include "simd/complementarity-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// A relative velocity, a small displacement or an impulse, in those six coordinates.
struct ContactVector {
  Vec3 normal, friction;
};

// One point's non-penetration row.
struct ConstraintPoint {
  Float lever_x, lever_y;  // j is (1, lever_x, lever_y).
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
  Float bias_rate, compliance;
  Float hardening;   // How fast the compliance falls with the load.
  Float has_excess;  // 1 or 0.
  Float least_gap;   // A point that is no farther apart is a spring.
  Float deep_speed;  // The contact is deep if its spring would open faster than this.
  std::array<ConstraintPoint, kPoints> points;
  Triangular<kPoints> influence;  // G. A point that takes no part has G_ii = 0.

  Mat3 coupling;  // What a normal impulse adds to the friction coordinates.
  Float friction_coefficient, tangent_mass, twist_mass;
  Vec3 friction_impulse;  // Accumulated in this substep.
  Vec3 total_friction_impulse;
  Float travel_x, travel_y;  // Of b's centre from a's, since the collision.
  Float a_is_larger;         // 1 or 0.

  // Seldom touched between the first pass and the last.
  std::array<Float, kPoints> initial_speed, initial_separation;
  Vec3 excess_a, excess_b;  // Spin that the warm start will add in error, as for a joint.
  Float max_rebound;        // The impulse that restitution may add.
  Float drift;              // A bound on how far the surfaces have shifted since the collision.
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

template <std::size_t kPoints>
using ContactBlock = simd::ContactFields<InLanes, kPoints>;

// The same, for a contact with simd::SurfaceFields.
struct SurfaceConstraint : ContactConstraint<4> {
  Vec3 surface_speed;  // In the coordinates of friction.
  Float rolling_arm, rolling_mass;
  Vec3 rolling_impulse;  // Accumulated in this substep.
};

template <std::size_t kPoints, bool kHasSurface = false>
using ContactCursor =
    LaneCursor<ContactBlock<kPoints>,
               std::conditional_t<kHasSurface, SurfaceConstraint, ContactConstraint<kPoints>>,
               simd::kContactWords<kPoints, kHasSurface>>;

// Four points hold only three coordinates, so many sets of impulses give the same motion. Adding
// this fraction of G_ii to each row, times its change of impulse, picks the one that changes least.
// It leaves that fraction of the error for the next pass.
inline constexpr float kLeastChange = 1e-4f;

// In units of length a second. A point that parts so fast takes no impulse.
inline constexpr float kAbsentSpeed = 1e18f;

// Sets the accumulated impulses λ ≥ 0 so that each point that bears any has
//   its speed + bias + compliance · G_ii λ = 0,
// and no other point's is negative. `errors` are speed + bias now. Returns Σ j Δλ.
template <std::size_t kPoints>
Vec3 solve_normals(const Triangular<kPoints>& influence, const Column<kPoints>& errors,
                   const Column<kPoints>& compliances,
                   std::array<ConstraintPoint, kPoints>& points) {
  Column<kPoints> impulses;
  for (std::size_t i = 0; i < kPoints; ++i) impulses[i] = points[i].impulse;
  if constexpr (kPoints == 1) {
    const Float g = influence(0, 0);
    impulses[0] = max((g * impulses[0] - errors[0]) * inverse_or_zero(g + compliances[0] * g), 0);
  } else {
    Triangular<kPoints> a = influence;
    Column<kPoints> residuals;
    std::array<Mask, kPoints> loaded;
    SKERRY_UNROLL(4)
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Float g = influence(i, i);
      a(i, i) = g + (kLeastChange + compliances[i]) * g;
      residuals[i] = select(g > 0, errors[i] + compliances[i] * g * impulses[i], kAbsentSpeed);
      // A first guess: the points that would bear load if the others kept theirs.
      loaded[i] = residuals[i] < g * impulses[i];
    }
    solve_complementarity(a, residuals, loaded, impulses);
  }
  Vec3 sum = zero_vector();
  for (std::size_t i = 0; i < kPoints; ++i) {
    sum += points[i].along_row(impulses[i] - points[i].impulse);
    points[i].impulse = impulses[i];
  }
  return sum;
}

// No compliance at any point.
template <std::size_t kPoints>
Column<kPoints> rigid() {
  Column<kPoints> compliances;
  compliances.fill(0);
  return compliances;
}

// Takes the points that are not `kept` out of the solving.
template <std::size_t kPoints>
void keep_points(Triangular<kPoints>& influence, const std::array<Mask, kPoints>& kept) {
  SKERRY_UNROLL(4)
  for (std::size_t i = 0; i < kPoints; ++i) influence(i, i) = select(kept[i], influence(i, i), 0);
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

// Finds K, and from it G and the effective masses of friction.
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
  SKERRY_UNROLL(4)
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Vec3 response = k_normal * contact.points[i].along_row(1);
    for (std::size_t k = 0; k <= i; ++k)
      contact.influence(i, k) = contact.points[k].speed(response);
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

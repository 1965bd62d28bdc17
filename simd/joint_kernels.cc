// The iterated solver's passes over joints, which are the same for every type.

#define SKERRY_KERNEL_SOURCE "simd/joint_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/joint_types-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

template <class Type>
struct JointScratch {
  IteratedBodies bodies;
  Type rows;
};

template <class Type>
using JointCursor = LaneCursor<JointBlock, JointScratch<Type>, simd::words_of(Type::kKind)>;

SolveContext load_context(const Pass& pass, IteratedBodies& bodies, bool relaxing) {
  const simd::Softness softness = relaxing ? simd::Softness{} : pass.constants.joint;
  return {bodies,
          bodies.a.velocity(pass),
          bodies.b.velocity(pass),
          softness.bias_rate,
          softness.mass_scale,
          pass.constants.substep,
          pass.constants.max_spring_frequency,
          relaxing};
}

void store_velocities(const Pass& pass, const SolveContext& context) {
  context.bodies.a.set_velocity(pass, context.a);
  context.bodies.b.set_velocity(pass, context.b);
}

// An impulse on b, with its moment about b's anchor.
Twist at_anchor(const JointBodies& bodies, const Wrench& applied) {
  return {applied.linear, applied.about_b - cross(bodies.arm_b, applied.linear)};
}

// Prepares the rows, and warm-starts them with λ = h · the forces kept from the last step.
template <class Type>
SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  for (JointCursor<Type> at(lanes); at; ++at) {
    at.prefetch_next_block();
    at.prefetch_next_scratch();
    const JointBlock& block = at.block();
    JointScratch<Type>& joint = at.scratch();
    IteratedBodies& bodies = joint.bodies;
    const BodyRotations rotations = bodies.begin(pass, lanes.spare_slot, block);
    bodies.applied = couple(zero_vector());
    bodies.excess_a = bodies.excess_b = zero_vector();
    bodies.total_impulse = zero_twist();
    joint.rows.begin(pass, block, bodies, rotations);

    SolveContext context = load_context(pass, bodies, false);
    context.apply(joint.rows.accumulated_impulse(bodies));
    store_velocities(pass, context);
  }
}

// The bodies have warm-started themselves with `applied`, the last substep's Jᵀ λ. The joint has
// rotated since, and its Jacobian is now J'. So it first applies J'ᵀ λ - Jᵀ λ, and takes back the
// excess that the old inertias gave.
template <class Type>
SKERRY_KERNEL void solve(const Pass& pass, const Lanes& lanes) {
  for (JointCursor<Type> at(lanes); at; ++at) {
    at.prefetch_next_scratch();
    JointScratch<Type>& joint = at.scratch();
    IteratedBodies& bodies = joint.bodies;
    SolveContext context = load_context(pass, bodies, false);
    context.a.angular += bodies.excess_a;
    context.b.angular -= bodies.excess_b;
    context.apply(joint.rows.accumulated_impulse(bodies) + -1 * bodies.applied);
    joint.rows.solve(at.block(), context);
    store_velocities(pass, context);
  }
}

// Advances the frames by the velocities with which the bodies moved, and prepares the rows anew.
// Then solves with no bias.
template <class Type>
SKERRY_KERNEL void relax(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  for (JointCursor<Type> at(lanes); at; ++at) {
    at.prefetch_next_scratch();
    JointScratch<Type>& joint = at.scratch();
    IteratedBodies& bodies = joint.bodies;
    const Columns moved_a = bodies.a.read(pass.motions);
    const Columns moved_b = bodies.b.read(pass.motions);
    const Twist a = to_twist(moved_a);
    const Twist b = to_twist(moved_b);
    const BodyRotations turns = bodies.advance(substep, a, b);
    const Mask follows = max(moved_a[kFollowersColumn], moved_b[kFollowersColumn]) >= kJointsFollow;
    if (any(follows)) {
      bodies.excess_a = bodies.a.follow_inertia(pass, follows, bodies.applied.about_a);
      bodies.excess_b = bodies.b.follow_inertia(pass, follows, bodies.applied.about_b);
    }
    joint.rows.advance(at.block(), bodies, turns, substep, bodies.relative(a, b));

    SolveContext context = load_context(pass, bodies, true);
    joint.rows.solve(at.block(), context);
    store_velocities(pass, context);
    bodies.total_impulse = bodies.total_impulse + at_anchor(bodies, bodies.applied);
  }
}

// Keeps the forces for the next step, and reports the joints that broke and the motors that drive.
template <class Type>
SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  for (JointCursor<Type> at(lanes); at; ++at) {
    JointBlock& block = at.block();
    const JointScratch<Type>& joint = at.scratch();
    blend(block.force, pass.constants.renewal,
          (1 / pass.constants.substep) *
              at_anchor(joint.bodies, joint.rows.accumulated_impulse(joint.bodies)));
    const Twist mean = (1 / pass.constants.step) * joint.bodies.total_impulse;
    store(block.reaction, mean);
    at.report(breaks(block, mean), block.link.id, pass.reports->broken);
    if constexpr (requires { joint.rows.finish(block); }) {
      at.report(joint.rows.finish(block), block.link.id, pass.reports->driving);
    }
  }
}

SKERRY_INLINE_ALL_END

template <class Type>
simd::ConstraintKernels joint_kernels() {
  return {.scratch_words = kScratchWords<JointScratch<Type>>,
          .begin = begin<Type>,
          .solve = solve<Type>,
          .relax = relax<Type>,
          .finish = finish<Type>};
}

}  // namespace

void add_joint_kernels(Kernels& kernels) {
  kernels.of(BallJoint::kKind) = joint_kernels<BallJoint>();
  kernels.of(GeneralJoint::kKind) = joint_kernels<GeneralJoint>();
  kernels.of(DistanceJoint::kKind) = joint_kernels<DistanceJoint>();
}

SKERRY_END_LANES

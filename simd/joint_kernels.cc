// The passes over joints, which are the same for every type.

#define SKERRY_KERNEL_SOURCE "simd/joint_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/joint_types-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

template <class Type>
struct JointScratch {
  JointBodies bodies;
  Type rows;
};

template <class Type>
using JointCursor = LaneCursor<JointBlock, JointScratch<Type>>;

template <class Type>
void restore_impulses(const JointBlock& block, Type& rows, Float substep) {
  if constexpr (requires { rows.linear; }) {
    rows.linear.rows.impulse = substep * load(block.forces.linear);
  }
  if constexpr (requires { rows.angular; }) {
    rows.angular.rows.impulse = substep * load(block.forces.angular);
  }
  if constexpr (requires { rows.drive; }) rows.drive.restore(block, substep);
  if constexpr (requires { rows.cone; }) rows.cone = substep * load(block.forces.cone);
}

template <class Type>
void save_impulses(JointBlock& block, const Type& rows, Float per_substep, Float weight) {
  if constexpr (requires { rows.linear; }) {
    blend(block.forces.linear, weight, per_substep * rows.linear.rows.impulse);
  }
  if constexpr (requires { rows.angular; }) {
    blend(block.forces.angular, weight, per_substep * rows.angular.rows.impulse);
  }
  if constexpr (requires { rows.drive; }) rows.drive.save(block, per_substep, weight);
  if constexpr (requires { rows.cone; }) blend(block.forces.cone, weight, per_substep * rows.cone);
}

// A ball with no limits needs only its arms. It rotates those, and saves the traffic of its frames.
template <class Type>
constexpr bool kHasFrames = !std::is_same_v<Type, BallJoint>;

template <class Type>
void set_frames(const JointBlock& block, const Quat& frame_a, const Quat& frame_b,
                JointBodies& bodies) {
  bodies.arm_a = rotate(frame_a, load(block.frame_a.anchor));
  bodies.arm_b = rotate(frame_b, load(block.frame_b.anchor));
  if constexpr (kHasFrames<Type>) {
    bodies.frame_a = frame_a;
    bodies.frame_b = frame_b;
  }
}

template <class Type>
void rotate_frames(const JointBlock& block, const Vec3& turn_a, const Vec3& turn_b,
                   JointBodies& bodies) {
  if constexpr (kHasFrames<Type>) {
    set_frames<Type>(block, turned(bodies.frame_a, turn_a), turned(bodies.frame_b, turn_b), bodies);
  } else {
    bodies.arm_a = turned(bodies.arm_a, turn_a);
    bodies.arm_b = turned(bodies.arm_b, turn_b);
  }
}

Float damping_in_contact(const Pass& pass, const JointBlock& block) {
  alignas(sizeof(Float)) std::array<float, kWidth> contacts;
  for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
    contacts[lane] = static_cast<float>(pass.contact_counts[block.link.body_a[lane]] +
                                        pass.contact_counts[block.link.body_b[lane]]);
  }
  return select(load(contacts.data()) > 0, load(block.cone_damping_in_contact), 0);
}

SolveContext load_context(const Pass& pass, JointBodies& bodies, bool relaxing) {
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

// The impulse on b in this substep, with its moment about b's anchor.
Twist reaction(const JointBodies& bodies) {
  const Wrench& applied = bodies.applied;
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
    JointBodies& bodies = joint.bodies;
    bodies.a.gather(pass, lanes, block.link.body_a);
    bodies.b.gather(pass, lanes, block.link.body_b);
    const BodyPose a = load_poses(pass, block.link.body_a);
    const BodyPose b = load_poses(pass, block.link.body_b);
    set_frames<Type>(block, a.rotation * load(block.frame_a.rotation),
                     b.rotation * load(block.frame_b.rotation), bodies);
    bodies.offset = b.center - a.center;
    bodies.applied = couple(zero_vector());
    bodies.excess_a = bodies.excess_b = zero_vector();
    bodies.total_impulse = zero_twist();
    if constexpr (requires { joint.rows.swing_damping; }) {
      joint.rows.twist_damping = damping_in_contact(pass, block);
      joint.rows.swing_damping = load(block.cone_damping) + joint.rows.twist_damping;
    }
    restore_impulses(block, joint.rows, pass.constants.substep);
    joint.rows.prepare(block, bodies);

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
    JointBodies& bodies = joint.bodies;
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
    JointBodies& bodies = joint.bodies;
    const Twist a = bodies.a.motion(pass);
    const Twist b = bodies.b.motion(pass);
    bodies.offset += substep * (b.linear - a.linear);
    rotate_frames<Type>(at.block(), substep * a.angular, substep * b.angular, bodies);
    const Mask always = Float(0) < Float(1);
    bodies.excess_a = bodies.a.follow_inertia(pass, always, bodies.applied.about_a);
    bodies.excess_b = bodies.b.follow_inertia(pass, always, bodies.applied.about_b);
    joint.rows.prepare(at.block(), bodies);

    SolveContext context = load_context(pass, bodies, true);
    joint.rows.solve(at.block(), context);
    store_velocities(pass, context);
    bodies.total_impulse = bodies.total_impulse + reaction(bodies);
  }
}

// Keeps the forces for the next step, and reports the joints that broke and the motors that drive.
template <class Type>
SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  for (JointCursor<Type> at(lanes); at; ++at) {
    JointBlock& block = at.block();
    const JointScratch<Type>& joint = at.scratch();
    save_impulses(block, joint.rows, 1 / pass.constants.substep, pass.constants.renewal);
    const Twist mean = (1 / pass.constants.step) * joint.bodies.total_impulse;
    store(block.reaction, mean);
    at.report((length(mean.linear) > load(block.break_force)) |
                  (length(mean.angular) > load(block.break_torque)),
              block.link.id, pass.reports->broken);
    if constexpr (requires { joint.rows.drive; }) {
      at.report(joint.rows.drive.is_driving(block), block.link.id, pass.reports->driving);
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
  kernels.of(Kind::kBall) = joint_kernels<BallJoint>();
  kernels.of(Kind::kLimitedBall) = joint_kernels<LimitedBallJoint>();
  kernels.of(Kind::kFixed) = joint_kernels<FixedJoint>();
  kernels.of(Kind::kHinge) = joint_kernels<HingeJoint>();
  kernels.of(Kind::kSlider) = joint_kernels<SliderJoint>();
  kernels.of(Kind::kDistance) = joint_kernels<DistanceJoint>();
}

SKERRY_END_LANES

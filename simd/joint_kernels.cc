// The passes over joints, which are the same for every type.

#define SKERRY_KERNEL_SOURCE "simd/joint_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/joint_types-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

template <class Type>
struct Joint {
  Ends ends;
  Type rows;
};

template <class Type>
using Joints = Cursor<JointHome, Joint<Type>>;

template <class Type>
void restore_impulses(const JointHome& home, Type& rows, Float substep) {
  if constexpr (requires { rows.linear; }) {
    rows.linear.rows.impulse = substep * load(home.forces.linear);
  }
  if constexpr (requires { rows.angular; }) {
    rows.angular.rows.impulse = substep * load(home.forces.angular);
  }
  if constexpr (requires { rows.drive; }) rows.drive.restore(home, substep);
  if constexpr (requires { rows.cone; }) rows.cone = substep * load(home.forces.cone);
}

template <class Type>
void save_impulses(JointHome& home, const Type& rows, Float per_substep, Float share) {
  if constexpr (requires { rows.linear; }) {
    renew(home.forces.linear, share, per_substep * rows.linear.rows.impulse);
  }
  if constexpr (requires { rows.angular; }) {
    renew(home.forces.angular, share, per_substep * rows.angular.rows.impulse);
  }
  if constexpr (requires { rows.drive; }) rows.drive.save(home, per_substep, share);
  if constexpr (requires { rows.cone; }) renew(home.forces.cone, share, per_substep * rows.cone);
}

// A free ball has no use for its frames, so it saves their memory traffic and turns its arms.
template <class Type>
constexpr bool kHasFrames = !std::is_same_v<Type, Ball>;

template <class Type>
void set_frames(const JointHome& home, const Quat& frame_a, const Quat& frame_b, Ends& ends) {
  ends.arm_a = rotate(frame_a, load(home.frame_a.anchor));
  ends.arm_b = rotate(frame_b, load(home.frame_b.anchor));
  if constexpr (kHasFrames<Type>) {
    ends.frame_a = frame_a;
    ends.frame_b = frame_b;
  }
}

template <class Type>
void turn_ends(const JointHome& home, const Vec3& turn_a, const Vec3& turn_b, Ends& ends) {
  if constexpr (kHasFrames<Type>) {
    set_frames<Type>(home, turned(ends.frame_a, turn_a), turned(ends.frame_b, turn_b), ends);
  } else {
    ends.arm_a = turned(ends.arm_a, turn_a);
    ends.arm_b = turned(ends.arm_b, turn_b);
  }
}

Float cone_damping(const Pass& pass, const JointHome& home) {
  alignas(sizeof(Float)) std::array<float, kWidth> contacts;
  for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
    contacts[lane] = static_cast<float>(pass.contact_counts[home.link.body_a[lane]] +
                                        pass.contact_counts[home.link.body_b[lane]]);
  }
  return load(home.cone_damping) +
         select(load(contacts.data()) > 0, load(home.cone_damping_in_contact), 0);
}

Sweep open_sweep(const Pass& pass, Ends& ends, bool relaxing) {
  const simd::Softness softness = relaxing ? simd::Softness{} : pass.constants.joint;
  return {ends,
          ends.a.velocity(pass),
          ends.b.velocity(pass),
          softness.bias_rate,
          softness.mass_scale,
          pass.constants.substep,
          relaxing};
}

void close_sweep(const Pass& pass, const Sweep& sweep) {
  sweep.ends.a.set_velocity(pass, sweep.a);
  sweep.ends.b.set_velocity(pass, sweep.b);
}

// The impulse on b in this substep, with its moment about b's anchor.
Twist reaction(const Ends& ends) {
  const Wrench& applied = ends.applied;
  return {applied.linear, applied.about_b - cross(ends.arm_b, applied.linear)};
}

template <class Type>
SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  for (Joints<Type> at(lanes); at; ++at) {
    at.fetch_next_home();
    at.fetch_next_scratch();
    const JointHome& home = at.home();
    Joint<Type>& joint = at.scratch();
    Ends& ends = joint.ends;
    ends.a.find(pass, lanes, home.link.body_a);
    ends.b.find(pass, lanes, home.link.body_b);
    const Pose a = load_poses(pass, home.link.body_a);
    const Pose b = load_poses(pass, home.link.body_b);
    set_frames<Type>(home, a.rotation * load(home.frame_a.rotation),
                     b.rotation * load(home.frame_b.rotation), ends);
    ends.offset = b.center - a.center;
    ends.applied = couple(zero_vector());
    ends.total = zero_twist();
    if constexpr (requires { joint.rows.swing_damping; })
      joint.rows.swing_damping = cone_damping(pass, home);
    restore_impulses(home, joint.rows, pass.constants.substep);
    joint.rows.aim(home, ends);

    Sweep sweep = open_sweep(pass, ends, false);
    sweep.apply(joint.rows.held(ends));
    close_sweep(pass, sweep);
  }
}

// The bodies have given themselves the last substep's impulses again. The joint has turned since
// it applied those, so it first makes up the small difference.
template <class Type>
SKERRY_KERNEL void solve(const Pass& pass, const Lanes& lanes) {
  for (Joints<Type> at(lanes); at; ++at) {
    at.fetch_next_scratch();
    Joint<Type>& joint = at.scratch();
    Ends& ends = joint.ends;
    Sweep sweep = open_sweep(pass, ends, false);
    sweep.apply(joint.rows.held(ends) + -1 * ends.applied);
    joint.rows.solve(at.home(), sweep);
    close_sweep(pass, sweep);
  }
}

// Follows the bodies' move, then solves rigidly with no correction.
template <class Type>
SKERRY_KERNEL void relax(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  for (Joints<Type> at(lanes); at; ++at) {
    at.fetch_next_scratch();
    Joint<Type>& joint = at.scratch();
    Ends& ends = joint.ends;
    const Twist a = ends.a.motion(pass);
    const Twist b = ends.b.motion(pass);
    ends.offset += substep * (b.linear - a.linear);
    turn_ends<Type>(at.home(), substep * a.angular, substep * b.angular, ends);
    joint.rows.aim(at.home(), ends);

    Sweep sweep = open_sweep(pass, ends, true);
    joint.rows.solve(at.home(), sweep);
    close_sweep(pass, sweep);
    ends.total = ends.total + reaction(ends);
  }
}

template <class Type>
SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  for (Joints<Type> at(lanes); at; ++at) {
    JointHome& home = at.home();
    const Joint<Type>& joint = at.scratch();
    save_impulses(home, joint.rows, 1 / pass.constants.substep, pass.constants.renewal);
    const Twist mean = (1 / pass.constants.step) * joint.ends.total;
    store(home.reaction, mean);
    at.report((length(mean.linear) > load(home.break_force)) |
                  (length(mean.angular) > load(home.break_torque)),
              home.link.id, pass.reports->broken);
    if constexpr (requires { joint.rows.drive; }) {
      at.report(joint.rows.drive.is_driving(home), home.link.id, pass.reports->driving);
    }
  }
}

SKERRY_INLINE_ALL_END

template <class Type>
simd::ConstraintKernels joint_kernels() {
  return {.scratch_words = kScratchWords<Joint<Type>>,
          .begin = begin<Type>,
          .solve = solve<Type>,
          .relax = relax<Type>,
          .finish = finish<Type>};
}

}  // namespace

void add_joint_kernels(Kernels& kernels) {
  kernels.of(Kind::kBall) = joint_kernels<Ball>();
  kernels.of(Kind::kLimitedBall) = joint_kernels<LimitedBall>();
  kernels.of(Kind::kFixed) = joint_kernels<Fixed>();
  kernels.of(Kind::kHinge) = joint_kernels<Hinge>();
  kernels.of(Kind::kSlider) = joint_kernels<Slider>();
  kernels.of(Kind::kDistance) = joint_kernels<Distance>();
}

SKERRY_END_LANES

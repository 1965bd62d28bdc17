// Joints that close loops. A coordinate that is held at the speed u₀ is a spring of impedance z:
//   f = memory - z (u - u₀).
// A locked one closes its whole error in a substep, and so has the stiffness z / h², with no
// memory.

#define SKERRY_KERNEL_SOURCE "simd/loop_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/direct_joint-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using simd::LoopBatch;
using simd::PlannedSpring;

// A gap is the spring's own, up to so many times the stretch that its load explains.
constexpr float kMostStretch = 2;

struct Loop {
  SpringEnds ends;
  Float linear_impedance, angular_impedance;
  std::array<ImpulseLine, kJointAxes> lines;  // For a change of speed from the reference.
  Float is_far;                               // 1 or 0.
  Float wanted_work, done_work;               // Of a push.
  DirectJoint joint;

  [[nodiscard]] Mask is_strained() const { return joint.fields.strained > 0; }
  [[nodiscard]] Float impedance(std::size_t i) const {
    return i < kFirstRotation ? linear_impedance : angular_impedance;
  }
  [[nodiscard]] bool acts_along(std::size_t i) const {
    return joint.has_locked(i) || joint.has_tuned(i);
  }
};

using LoopCursor = PackCursor<LoopBatch, Loop>;

// A gap that a push cannot close is a contradiction, as in a chain that is too short. Pushing on
// would hold the bodies up while they gathered speed. So the joint is marked as strained, and pulls
// with a bounded force, until the gap has gone.
void look_for_gaps(const DirectPass& pass, const LoopCursor& at) {
  Loop& loop = at.scratch();
  const StepConstants& constants = pass.step->constants;
  DirectJoint& joint = loop.joint;
  at.add(&SystemStatus::bend_energy, joint.bend_energy(constants));
  const Float give = kMostStretch * constants.substep;
  const Mask far =
      joint.is_far(constants, 1) |
      joint.is_displaced(
          constants, give * length(joint.kept.linear) * inverse_or_zero(loop.linear_impedance),
          give * length(joint.kept.angular) * inverse_or_zero(loop.angular_impedance));
  loop.is_far = one_if(far);
  loop.joint.fields.strained = one_if(far & loop.is_strained());
  at.set(&SystemStatus::needs_push, far & !loop.is_strained());
}

SKERRY_KERNEL void begin(const DirectPass& pass, const LoopBatch& batch) {
  for (LoopCursor at(pass, batch); at; ++at) {
    Loop& loop = at.scratch();
    DirectJoint& joint = loop.joint;
    load_row([&](std::uint32_t lane) { return at.home(lane); }, joint.fields);
    joint.begin(*pass.step, at.gather(&PlannedSpring::tolerance));
    loop.linear_impedance = at.gather(&PlannedSpring::impedance);
    loop.angular_impedance = at.gather(&PlannedSpring::angular_impedance);
    loop.ends.aim(at);
    loop.ends.write_impulse(pass, joint.kept, joint.bodies.reach_a(), joint.bodies.arm_b);
    look_for_gaps(pass, at);
  }
}

SKERRY_KERNEL void prepare(const DirectPass& pass, const LoopBatch& batch) {
  for (LoopCursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::takes_part)) continue;
    Loop& loop = at.scratch();
    DirectJoint& joint = loop.joint;
    // A small gap is the spring's own stretch, which no push may take from it or give it.
    joint.prepare(pass, (loop.is_far > 0) & !loop.is_strained());
    joint.assumed_load = pass.goal == Goal::kMove ? length(joint.kept.linear) : 0;
    if (pass.goal == Goal::kPush)
      joint.assumed_load = loop.linear_impedance * pass.step->constants.max_push_speed;
  }
}

SKERRY_KERNEL void emit(const DirectPass& pass, const LoopBatch& batch) {
  const Float substep = pass.step->constants.substep;
  for (LoopCursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::active)) continue;
    Loop& loop = at.scratch();
    const DirectJoint& joint = loop.joint;
    SpatialInertia impedance = zero_inertia();
    Twist impulse = zero_twist();
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!loop.acts_along(i)) continue;
      const AxisGuess guess = joint.guess(i);
      Float memory = 0;
      if (pass.goal == Goal::kMove && joint.has_tuned(i)) {
        const simd::AxisFields<InRegisters>& axis = joint.fields.axes[i];
        // A brake or a motor keeps all its impulse, or it would creep. Its own limit bounds that.
        memory = select(
            joint.axes.is_tuned(i) & (axis.low < axis.high),
            select(joint.is_stopped(i), kSpringMemory, 1) * joint.axes.share(i, joint.kept), 0);
      }
      const ImpulseLine line = loop.lines[i] = {
          select(guess.held, memory + loop.impedance(i) * guess.change, guess.line.bias),
          select(guess.held, loop.impedance(i), guess.line.impedance)};
      const Vec3& row = joint.axes.row(i);
      Symmetric& part = i < kFirstRotation ? impedance.linear : impedance.angular;
      part = part + outer(line.impedance, row);
      (i < kFirstRotation ? impulse.linear : impulse.angular) += line.bias * row;
    }
    loop.ends.write(pass, impedance, impulse, joint.bodies.reach_a(), joint.bodies.arm_b,
                    joint.lever(joint.lever_arm_a(), substep),
                    joint.lever(joint.bodies.arm_b, substep));
  }
}

SKERRY_KERNEL void check(const DirectPass& pass, const LoopBatch& batch) {
  for (LoopCursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::active)) continue;
    Loop& loop = at.scratch();
    DirectJoint& joint = loop.joint;
    const Twist relative = joint.bodies.relative(correction_of(pass, joint.bodies.a),
                                                 correction_of(pass, joint.bodies.b));
    joint.impulse = zero_twist();
    loop.wanted_work = loop.done_work = 0;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!loop.acts_along(i)) continue;
      const ImpulseLine& line = loop.lines[i];
      const Float change = joint.axes.speed(i, relative);
      (i < kFirstRotation ? joint.impulse.linear : joint.impulse.angular) +=
          line.at(change) * joint.axes.row(i);
      joint.speeds[i] = joint.reference_speeds[i] + change;
      loop.wanted_work += line.bias * line.bias * inverse_or_zero(line.impedance);
      loop.done_work += line.bias * change;
    }
    at.set(&SystemStatus::unsolved, joint.revise(pass, joint.tolerance < 0));
    at.set(&SystemStatus::unsolved, joint.revise_load(pass));
  }
}

SKERRY_KERNEL void commit(const DirectPass& pass, const LoopBatch& batch) {
  for (LoopCursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::takes_part)) continue;
    Loop& loop = at.scratch();
    const Mask chosen = at.has(&SystemStatus::takes_part);
    loop.joint.commit(pass.goal, chosen & (dot(loop.joint.impulse, zero_twist()) <= 0));
    if (pass.goal == Goal::kMove)
      at.add(&SystemStatus::energy_debt, loop.joint.work(loop.joint.speeds));
    if (pass.goal != Goal::kPush) continue;
    const Mask stalls = chosen & at.is(&simd::PlannedSystem::has_loops) & (loop.is_far > 0) &
                        (loop.done_work < kLeastProgress * loop.wanted_work);
    loop.joint.fields.strained = one_if(loop.is_strained() | stalls);
  }
}

SKERRY_KERNEL void follow(const DirectPass& pass, const LoopBatch& batch) {
  for (LoopCursor at(pass, batch); at; ++at) {
    at.scratch().joint.follow(pass);
    if (!pass.is_last) look_for_gaps(pass, at);
  }
}

SKERRY_KERNEL void finish(const DirectPass& pass, const LoopBatch& batch) {
  for (LoopCursor at(pass, batch); at; ++at) {
    DirectJoint& joint = at.scratch().joint;
    joint.finish(*pass.step, at, joint.tolerance >= 0);
  }
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_loop_kernels(Kernels& kernels) {
  kernels.direct.loops = {sizeof(Loop), begin, prepare, emit, check, commit, follow, finish};
}

SKERRY_END_LANES

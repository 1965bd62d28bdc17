// Couplings. One row holds the coordinates of two joints in a ratio,
//   C = x_b - ratio · x_a - offset,
// and acts on the four bodies of those joints. It is a spring, like a joint that closes a loop.

#define SKERRY_KERNEL_SOURCE "simd/coupling_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/direct_joint-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using simd::CouplingBatch;
using simd::PlannedSpring;

constexpr std::size_t kEnds = 4;

// A hinge, whose coordinate is its last, or a slider or a distance joint, whose is its first.
struct CoupledJoint {
  JointRegisters fields;
  JointBodies bodies;
  JointAxes axes;
  Float first_turns;
  Twist reference_a, reference_b;

  [[nodiscard]] Mask turns() const { return axes.is_tuned(kJointAxes - 1); }
  // Less the whole turns with which the step began.
  [[nodiscard]] Float coordinate() const {
    return select(turns(), axes.position.back() + 2 * kPi * (axes.turns.back() - first_turns),
                  axes.position[0]);
  }
  // At b's anchor.
  [[nodiscard]] Twist row() const {
    return {select(turns(), zero_vector(), axes.row(0)),
            select(turns(), axes.row(kJointAxes - 1), zero_vector())};
  }
  void start_from(const Pass& pass, const Twist& a, const Twist& b) {
    reference_a = reference_velocity(pass, bodies.a, a, bodies.a.gravity_scale(pass));
    reference_b = reference_velocity(pass, bodies.b, b, bodies.b.gravity_scale(pass));
  }
};

struct Coupling {
  std::array<CoupledJoint, 2> joints;
  JointRegisters fields;
  std::array<TermTarget, kEnds> outputs;
  std::array<BlockTarget, 6> blocks;
  std::array<Float, kEnds> same_as;
  std::array<Twist, kEnds>
      rows;  // At each body's centre. A body that is two ends has both in the first.
  Closing closing;
  Float whole_error;  // The part of C that is whole turns and the offset.
  Float error, impedance;
  ImpulseLine line;
  Float kept;
  Twist total;

  [[nodiscard]] Mask is_far() const { return abs(error) > closing.tolerance; }
  [[nodiscard]] Mask is_strained() const { return fields.strained > 0; }
  [[nodiscard]] const ConstraintBody& body(std::size_t end) const {
    return end % 2 == 0 ? joints[end / 2].bodies.a : joints[end / 2].bodies.b;
  }
};

using CouplingCursor = PackCursor<CouplingBatch, Coupling>;

void measure(const CouplingCursor& at) {
  Coupling& coupling = at.scratch();
  const Float ratio = coupling.fields.ratio;
  coupling.error = coupling.joints[1].coordinate() - ratio * coupling.joints[0].coordinate() +
                   coupling.whole_error;
  for (std::size_t k = 0; k < 2; ++k) {
    const CoupledJoint& joint = coupling.joints[k];
    const Twist row = (k == 0 ? -ratio : Float(1)) * joint.row();
    coupling.rows[2 * k] = shift_momentum(-1 * row, -joint.bodies.reach_a());
    coupling.rows[2 * k + 1] = shift_momentum(row, -joint.bodies.arm_b);
  }
  for (std::size_t end = 2; end < kEnds; ++end) {
    for (std::size_t first = 0; first < 2; ++first) {
      const Mask same = abs(coupling.same_as[end] - static_cast<float>(first)) <= 0;
      coupling.rows[first] = coupling.rows[first] + select(same, coupling.rows[end], zero_twist());
      coupling.rows[end] = select(same, zero_twist(), coupling.rows[end]);
    }
  }
  coupling.fields.strained = one_if(coupling.is_far() & coupling.is_strained());
  at.set(&SystemStatus::needs_push, coupling.is_far() & !coupling.is_strained());
}

// In double precision, since gears may have turned a million times.
Float whole_error(const Coupling& coupling) {
  std::array<std::array<float, kWidth>, 4> values;
  const std::array parts{coupling.joints[0].first_turns, coupling.joints[1].first_turns,
                         coupling.fields.ratio, coupling.fields.offset};
  std::memcpy(static_cast<void*>(&values), static_cast<const void*>(&parts), sizeof values);
  return from_lanes([&](std::uint32_t lane) {
    const double turns = values[1][lane] - double{values[2][lane]} * values[0][lane];
    return static_cast<float>(2 * std::numbers::pi * turns - values[3][lane]);
  });
}

SKERRY_KERNEL void begin(const DirectPass& pass, const CouplingBatch& batch) {
  const Pass& step = *pass.step;
  for (CouplingCursor at(pass, batch); at; ++at) {
    Coupling& coupling = at.scratch();
    load_row([&](std::uint32_t lane) { return at.home(lane)[0]; }, coupling.fields);
    for (std::size_t k = 0; k < 2; ++k) {
      CoupledJoint& joint = coupling.joints[k];
      load_row([&](std::uint32_t lane) { return at.home(lane)[k + 1]; }, joint.fields);
      joint.axes.begin(joint.fields, joint.bodies, joint.bodies.begin(step, 0, joint.fields));
      joint.first_turns = select(joint.turns(), joint.axes.turns.back(), 0);
      joint.start_from(step, joint.bodies.a.motion(step), joint.bodies.b.motion(step));
    }
    for (std::size_t end = 0; end < kEnds; ++end) {
      coupling.outputs[end].aim([&](std::uint32_t lane) { return at.item(lane).outputs[end]; });
      coupling.same_as[end] = from_lanes(
          [&](std::uint32_t lane) { return static_cast<float>(at.item(lane).same_as[end]); });
    }
    for (std::size_t i = 0; i < coupling.blocks.size(); ++i) {
      coupling.blocks[i].aim([&](std::uint32_t lane) { return at.item(lane).blocks[i]; });
    }
    const Mask turns = coupling.joints[1].turns();
    coupling.closing = {select(turns, kAngularTolerance, at.gather(&PlannedSpring::tolerance)),
                        select(turns, kMaxPushSpin, step.constants.max_push_speed)};
    coupling.kept =
        step.constants.substep * dot(coupling.joints[1].row(), load(coupling.fields.force));
    coupling.impedance = select(turns, at.gather(&PlannedSpring::angular_impedance),
                                at.gather(&PlannedSpring::impedance));
    coupling.total = zero_twist();
    coupling.whole_error = whole_error(coupling);
    measure(at);
    for (std::size_t end = 0; end < kEnds; ++end) {
      coupling.outputs[end].write_impulse(pass, coupling.kept * coupling.rows[end]);
    }
  }
}

SKERRY_KERNEL void prepare(const DirectPass& pass, const CouplingBatch& batch) {
  const StepConstants& constants = pass.step->constants;
  for (CouplingCursor at(pass, batch); at; ++at) {
    Coupling& coupling = at.scratch();
    const Mask pushed = coupling.is_far() & !coupling.is_strained();
    Float change = 0;
    if (pass.goal == Goal::kPush) {
      change = select(pushed, coupling.closing.push(coupling.error, constants.substep), 0);
    } else if (pass.goal == Goal::kMove) {
      change = select(pushed, 0, coupling.closing.drift(constants, coupling.error));
      for (std::size_t k = 0; k < 2; ++k) {
        change -= dot(coupling.rows[2 * k], coupling.joints[k].reference_a) +
                  dot(coupling.rows[2 * k + 1], coupling.joints[k].reference_b);
      }
    }
    coupling.line = {coupling.impedance * change, coupling.impedance};
  }
}

SKERRY_KERNEL void emit(const DirectPass& pass, const CouplingBatch& batch) {
  for (CouplingCursor at(pass, batch); at && pass.round == 0; ++at) {
    const Coupling& coupling = at.scratch();
    for (std::size_t k = 0; k < kEnds; ++k) {
      const Twist& row = coupling.rows[k];
      coupling.outputs[k].write(
          pass, {coupling.line.bias * row, 0, 0, outer(coupling.impedance, row), zero_vector()});
      for (std::size_t j = 0; j < k; ++j) {
        const BlockTarget& target = coupling.blocks[k * (k - 1) / 2 + j];
        if (!target.is_used) continue;
        Block block = zero_block();
        block.add_outer(coupling.impedance * coupling.rows[j], row);
        target.write(pass, block);
      }
    }
  }
}

// It has no guess to revise.
SKERRY_KERNEL void commit(const DirectPass& pass, const CouplingBatch& batch) {
  for (CouplingCursor at(pass, batch); at; ++at) {
    Coupling& coupling = at.scratch();
    Float change = 0;
    for (std::size_t end = 0; end < kEnds; ++end) {
      change += dot(coupling.rows[end], correction_of(pass, coupling.body(end)));
    }
    const Float impulse = coupling.line.at(change);
    const Mask chosen = at.has(&SystemStatus::takes_part) & (0 * impulse <= 0);
    if (pass.goal == Goal::kPush) {
      const Float bias = coupling.line.bias;
      const Mask stalls =
          bias * change < kLeastProgress * bias * bias * inverse_or_zero(coupling.impedance);
      coupling.fields.strained =
          one_if(coupling.is_strained() | (chosen & coupling.is_far() & stalls));
      continue;
    }
    if (pass.goal == Goal::kMove) coupling.kept = select(chosen, impulse, 0);
    coupling.total = coupling.total + select(chosen, impulse, 0) * coupling.joints[1].row();
  }
}

SKERRY_KERNEL void follow(const DirectPass& pass, const CouplingBatch& batch) {
  const Pass& step = *pass.step;
  const Float substep = step.constants.substep;
  for (CouplingCursor at(pass, batch); at; ++at) {
    for (CoupledJoint& joint : at.scratch().joints) {
      const Twist a = joint.bodies.a.motion(step);
      const Twist b = joint.bodies.b.motion(step);
      const BodyRotations turns = joint.bodies.advance(substep, a, b);
      joint.axes.advance(joint.fields, joint.bodies, turns, substep * (b.angular - a.angular));
      joint.start_from(step, joint.bodies.a.velocity(step), joint.bodies.b.velocity(step));
    }
    measure(at);
  }
}

SKERRY_KERNEL void finish(const DirectPass& pass, const CouplingBatch& batch) {
  const StepConstants& constants = pass.step->constants;
  for (CouplingCursor at(pass, batch); at; ++at) {
    Coupling& coupling = at.scratch();
    JointRegisters& fields = coupling.fields;
    const Twist mean = (1 / constants.step) * coupling.total + zero_twist();
    blend(fields.force, constants.renewal,
          (coupling.kept / constants.substep) * coupling.joints[1].row());
    store(fields.force, load(fields.force) + zero_twist());
    store(fields.reaction, mean);
    store_part([&](std::uint32_t lane) { return at.home(lane)[0]; },
               offsetof(simd::JointRow, force), axis_offset(0), fields);
    at.report(breaks(fields, mean), pass.step->reports->broken);
  }
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_coupling_kernels(Kernels& kernels) {
  kernels.direct.couplings = {sizeof(Coupling), begin,  prepare, emit,
                              nullptr,          commit, follow,  finish};
}

SKERRY_END_LANES

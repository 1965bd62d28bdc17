// Eliminates bodies, and substitutes back. See elimination-inl.h for H, b and δ.
//
// Work at the joint's anchor. The child moves by δ = y + e + Σ s q, where y is the parent's
// correction, e is what the held coordinates ask for, and q is the change of speed along each of
// the other directions s. Putting in e takes H e from b. Then for each s, with the impulse f - z q
// from its law, and a block H_n to each column n:
//   U = H s,   d = s · U + z,   w = s · b + f,   G_n = H_nᵀ s,   q = (w - U · y - Σ G_n · δ_n) / d,
//   H -= U Uᵀ / d,   b -= U w / d,   H_n -= U G_nᵀ / d,   b_n -= G_n w / d,   H_nm -= G_n G_mᵀ / d.
// What is left goes to the parent, and the joint's impulse on the child is H y - b + Σ H_n δ_n.

#define SKERRY_KERNEL_SOURCE "simd/link_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/direct_joint-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using simd::LinkBatch;
using simd::PlannedColumn;

// No pivot is less than this fraction of what was summed to make it: about three roundings.
constexpr float kMinPivotOfScale = 2e-7f;
// A heavy load at the arm r adds M r² across that arm and nothing about it, but for rounding. That
// can outweigh a light link's own inertia, and a floor would not keep H positive definite. So each
// rotation gains the first fraction of M r², or the second of its geometric stiffness if that is
// less.
constexpr float kArmRounding = 8e-7f;
constexpr float kMostArmRounding = 0.02f;
// Along an axis that a body has locked, it weighs this many times its whole system. About one, it
// has that mass at so many of the system's radii. The slight motion that is left is then dropped.
constexpr float kLockedMassRatio = 100;
constexpr float kLockedRadii = 4;
// A push may meet the whole system's mass, and its loops' springs: about this many times that mass.
constexpr float kPushedMassRatio = 16;
// The word of a correction that is 1 if a guess has changed at or above that link.
constexpr std::size_t kChangedColumn = 3;

// Each lane's inputs, of which there may be any number.
struct InputList {
  std::array<std::int32_t, kWidth> first, count;
  std::int32_t most;

  template <class InputsOf>
  void aim(const InputsOf& inputs_of) {
    most = 0;
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      first[lane] = static_cast<std::int32_t>(inputs_of(lane).first);
      count[lane] = static_cast<std::int32_t>(inputs_of(lane).count);
      most = count[lane] > most ? count[lane] : most;
    }
  }
  template <class Value>
  [[nodiscard]] Value read(Record* records, std::int32_t size, std::int32_t k) const {
    RecordOffsets offsets;
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      offsets.set(lane,
                  size * (k < count[lane] ? first[lane] + k : std::int32_t{simd::kZeroInput}));
    }
    return load_whole<Value>(records, offsets);
  }
};

struct Pivot {
  Twist response;  // U.
  Float inverse;   // 1 / d, or 0 where the coordinate is held.
  Float drive;     // w.
};

struct LinkColumn {
  InputList inputs;
  RecordOffsets slots;
  TermTarget output;
  BlockTarget carried;
  Float is_parent;                          // 1 or 0.
  Block block;                              // H_n, once reduced.
  std::array<Twist, kJointAxes> responses;  // G_n.
};

struct Link {
  Float sign;  // 1 if the child is the joint's b, else -1.
  RecordOffsets slots, parent_slots;
  InputList inputs;
  TermTarget output;
  Float system_mass, system_radius;

  Vec3 arm, parent_arm;  // To b's anchor.
  Vec3 lever, parent_lever;
  Float damping;  // Of the inertia that those add.
  Vec3 inverse_mass, mass;
  Symmetric inverse_inertia, inertia;
  Twist reference, momentum;
  Twist unconstrained;  // Its velocity, had this solver never acted.
  Twist applied;        // What this solver added to that, which the warm start repeats.
  Twist push;

  SpatialInertia reduced;
  Twist reduced_momentum;
  Twist held_motion;  // e.
  Twist correction;
  std::uint32_t pivot_axes;  // The set of axes for which some lane has a pivot.
  std::array<Pivot, kJointAxes> pivots;
  DirectJoint joint;

  [[nodiscard]] Mask is_b() const { return sign > 0; }
  [[nodiscard]] bool has_pivot(std::size_t i) const { return (pivot_axes >> i & 1) != 0; }
  [[nodiscard]] Vec3 direction(std::size_t i) const { return sign * joint.axes.directions[i]; }
  [[nodiscard]] Twist read(Record* records) const {
    return to_twist(load_records(IndexedRecords{records, slots}));
  }
  void write(Record* records, const Twist& value, Float extra = 0) const {
    store_records(IndexedRecords{records, slots}, to_columns(value, extra));
  }
};

using LinkCursor = PackCursor<LinkBatch, Link>;

LinkColumn* columns_of(const DirectPass& pass, const Pack& pack) {
  return reinterpret_cast<LinkColumn*>(pass.column_scratch) + pack.columns.first;
}

Vec3& part(std::size_t axis, Twist& twist) {
  return axis < kFirstRotation ? twist.linear : twist.angular;
}
const Vec3& part(std::size_t axis, const Twist& twist) {
  return axis < kFirstRotation ? twist.linear : twist.angular;
}

void aim_columns(const DirectPass& pass, const LinkCursor& at) {
  static constexpr PlannedColumn kAbsent;
  for (std::uint32_t k = 0; k < at.pack().columns.count; ++k) {
    const auto planned = [&](std::uint32_t lane) -> const PlannedColumn& {
      const simd::Inputs columns = at.item(lane).columns;
      return k < columns.count ? pass.columns[columns.first + k] : kAbsent;
    };
    LinkColumn& column = columns_of(pass, at.pack())[k];
    column.inputs.aim([&](std::uint32_t lane) { return planned(lane).blocks; });
    column.output.aim([&](std::uint32_t lane) { return planned(lane).output; });
    column.carried.aim([&](std::uint32_t lane) { return planned(lane).carried; });
    column.is_parent =
        from_lanes([&](std::uint32_t lane) { return planned(lane).is_parent ? 1.0f : 0.0f; });
    column.output.write_impulse(pass, zero_twist());
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      column.slots.set(lane, pass.step->slots[planned(lane).body]);
    }
  }
}

void find_arms(Link& link) {
  const JointBodies& bodies = link.joint.bodies;
  link.arm = select(link.is_b(), bodies.arm_b, bodies.reach_a());
  link.parent_arm = select(link.is_b(), bodies.reach_a(), bodies.arm_b);
}

void look_for_gaps(const DirectPass& pass, const LinkCursor& at) {
  const StepConstants& constants = pass.step->constants;
  DirectJoint& joint = at.scratch().joint;
  at.add(&SystemStatus::bend_energy, joint.bend_energy(constants));
  at.set(&SystemStatus::needs_push, joint.is_far(constants, kRestingLimitTolerance) |
                                        joint.is_displaced(constants, 0, 0) |
                                        joint.is_jolted(constants.substep));
}

// A floating root hangs from the world by a joint that holds nothing.
SKERRY_KERNEL void begin(const DirectPass& pass, const LinkBatch& batch) {
  for (LinkCursor at(pass, batch); at; ++at) {
    Link& link = at.scratch();
    DirectJoint& joint = link.joint;
    at.prefetch_next_homes();
    load_row([&](std::uint32_t lane) { return at.home(lane); }, joint.fields);
    simd::Link<InRegisters>& ends = joint.fields.link;
    link.sign = from_lanes([&](std::uint32_t lane) {
      const auto body = static_cast<std::int32_t>(at.item(lane).body);
      const bool is_a = ends.body_a[lane] == body;
      if (!is_a) ends.body_b[lane] = body;
      link.slots.set(lane, pass.step->slots[body]);
      link.parent_slots.set(lane, pass.step->slots[is_a ? ends.body_b[lane] : ends.body_a[lane]]);
      return is_a ? -1.0f : 1.0f;
    });
    const auto system = [&](std::uint32_t lane) { return pass.systems[at.item(lane).system]; };
    link.system_mass = from_lanes([&](std::uint32_t lane) { return system(lane).mass; });
    link.system_radius = from_lanes([&](std::uint32_t lane) { return system(lane).radius; });
    link.inputs.aim([&](std::uint32_t lane) { return at.item(lane).terms; });
    link.output.aim([&](std::uint32_t lane) { return at.item(lane).output; });
    aim_columns(pass, at);
    for (std::uint32_t lane = 0; lane < at.pack().count; ++lane) {
      if (at.home(lane)->locked_axes + at.home(lane)->tuned_axes > 0)
        at.status(lane).energy_debt = at.home(lane)->energy_debt();
    }

    joint.begin(*pass.step, at.gather(&simd::PlannedLink::tolerance));
    find_arms(link);
    link.push = zero_twist();
    link.output.write_impulse(pass, shift_momentum(-link.sign * joint.kept, -link.parent_arm));
    look_for_gaps(pass, at);
  }
}

// The iterated solver runs first, and must find the loads of the last step already on the bodies.
SKERRY_KERNEL void warm_start(const DirectPass& pass, const LinkBatch& batch) {
  for (LinkCursor at(pass, batch); at; ++at) {
    Link& link = at.scratch();
    Twist impulse = shift_momentum(link.sign * link.joint.kept, -link.arm);
    for (std::int32_t k = 0; k < link.inputs.most; ++k) {
      impulse = impulse + link.inputs.read<Twist>(pass.terms, simd::kRecordsPerTerm, k);
    }
    const JointBodies& bodies = link.joint.bodies;
    link.applied = select(link.is_b(), bodies.b.velocity_delta(impulse.linear, impulse.angular),
                          bodies.a.velocity_delta(impulse.linear, impulse.angular)) +
                   zero_twist();
    link.write(pass.step->velocities, link.read(pass.step->velocities) + link.applied);
  }
}

// W⁻¹, by W = L D Lᵀ. A locked axis has a row of zeros in W, and is given `locked` instead.
Symmetric invert(Symmetric w, Float locked) {
  const Float least = kMinPivotOfScale * trace(w);
  const auto inverse = [&](Float own, Float pivot) {
    return select(own > 0, inverse_or_zero(max(pivot, least)), locked);
  };
  const Float x = inverse(w.xx, w.xx);
  const Float xy = w.xy * x;
  const Float xz = w.xz * x;
  const Float y = inverse(w.yy, w.yy - xy * w.xy);
  const Float shared = w.yz - xy * w.xz;
  const Float yz = shared * y;
  const Float z = inverse(w.zz, w.zz - xz * w.xz - yz * shared);
  const Float corner = xy * yz - xz;
  return {x + xy * xy * y + corner * corner * z, y + yz * yz * z, z,
          -(xy * y) - corner * yz * z,           corner * z,      -(yz * z)};
}

void find_masses(const Pass& step, Link& link) {
  const Columns c = load_records(IndexedRecords{step.responses, link.slots});
  link.inverse_inertia = {c[0], c[1], c[2], c[3], c[4], c[5]};
  link.inverse_mass = c[6] * axis_flags(c[7]);
  const Float own = inverse_or_zero(c[6]);
  const Float locked = kLockedMassRatio * link.system_mass;
  link.mass = {select(link.inverse_mass.x > 0, own, locked),
               select(link.inverse_mass.y > 0, own, locked),
               select(link.inverse_mass.z > 0, own, locked)};
  const Float reach = kLockedRadii * link.system_radius;
  link.inertia = invert(link.inverse_inertia, locked * reach * reach);
}

void find_levers(Link& link, Float substep) {
  const DirectJoint& joint = link.joint;
  const Vec3 lever_a = joint.lever(joint.lever_arm_a(), substep);
  const Vec3 lever_b = joint.lever(joint.bodies.arm_b, substep);
  link.lever = select(link.is_b(), lever_b, lever_a);
  link.parent_lever = select(link.is_b(), lever_a, lever_b);
}

SKERRY_KERNEL void prepare(const DirectPass& pass, const LinkBatch& batch) {
  const Pass& step = *pass.step;
  const Float substep = step.constants.substep;
  for (LinkCursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::takes_part)) continue;
    Link& link = at.scratch();
    DirectJoint& joint = link.joint;
    const Mask pushed = at.has(&SystemStatus::needs_push);
    joint.prepare(pass, pushed);
    link.damping = geometric_damping(pushed);
    find_masses(step, link);
    link.reference = DirectJoint::reference_for(
        pass.goal, select(link.is_b(), joint.reference_b, joint.reference_a));
    link.unconstrained = link.reference;
    joint.assumed_load = 0;
    if (pass.goal == Goal::kMove) {
      link.unconstrained = link.read(step.velocities) - link.applied;
      joint.assumed_load = length(joint.kept.linear);
    } else if (pass.goal == Goal::kPush) {
      joint.assumed_load = kPushedMassRatio * link.system_mass * step.constants.max_push_speed;
    }
    const Twist gain = link.unconstrained - link.reference;
    link.momentum = {scale(link.mass, gain.linear), link.inertia * gain.angular};
    find_levers(link, substep);
  }
}

// Geometric stiffness (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained
// Multibody Dynamics", 2017). Forces that pull on a body's arms line it up, with the stiffness
//   T / h²,   T = Σ (|lever|² - lever leverᵀ).
// A light link under a heavy load would ring faster than a substep can follow. So where T exceeds
// twice the inertia I, the body is given the extra inertia (½ - 1 / trace(I⁻¹ T)) T.
void add_geometric_stiffness(const Link& link, const Symmetric& levers, SpatialInertia& h,
                             Twist& b) {
  const Float sum = trace(levers);
  const Symmetric t{sum - levers.xx, sum - levers.yy, sum - levers.zz,
                    -levers.xy,      -levers.xz,      -levers.yz};
  const Symmetric& w = link.inverse_inertia;
  const Float ratio =
      w.xx * t.xx + w.yy * t.yy + w.zz * t.zz + 2 * (w.xy * t.xy + w.xz * t.xz + w.yz * t.yz);
  if (!any(ratio > 2)) return;
  const Symmetric added = select(ratio > 2, 0.5f - 1 / ratio, 0) * t;
  h.angular = h.angular + added;
  b.angular -= link.damping * (added * link.reference.angular);
}

// The body's own H and b with all its terms, at the anchor.
Term assemble(const DirectPass& pass, const Link& link) {
  Term sum{link.momentum,
           0,
           0,
           {diagonal(link.mass), {zero_vector(), zero_vector(), zero_vector()}, link.inertia},
           zero_vector()};
  Symmetric levers = outer(1, link.lever);
  for (std::int32_t k = 0; k < link.inputs.most; ++k) {
    const auto term = link.inputs.read<Term>(pass.terms, simd::kRecordsPerTerm, k);
    sum.momentum = sum.momentum + term.momentum;
    sum.inertia = sum.inertia + term.inertia;
    sum.linear_scale += term.linear_scale;
    sum.angular_scale += term.angular_scale;
    levers = levers + outer(1, term.lever);
  }
  add_geometric_stiffness(link, levers, sum.inertia, sum.momentum);
  sum.inertia = shift_inertia(sum.inertia, link.arm);
  sum.momentum = shift_momentum(sum.momentum, link.arm);
  return sum;
}

// Returns the scales of H before it was reduced, and `reduced` at the anchor.
Term reduce(const DirectPass& pass, Link& link) {
  const DirectJoint& joint = link.joint;
  Term own = assemble(pass, link);
  SpatialInertia& h = own.inertia;
  Twist& b = own.momentum;
  const Float linear_size = trace(h.linear);
  const Float angular_size = trace(h.angular);
  const Float arm_rounding = min(kArmRounding * linear_size * dot(link.arm, link.arm),
                                 kMostArmRounding * dot(link.lever, link.lever));

  std::array<AxisGuess, kJointAxes> guesses;
  Twist held = zero_twist();
  link.pivot_axes = 0;
  SKERRY_UNROLL(6)
  for (std::size_t i = 0; i < kJointAxes; ++i) {
    guesses[i] = joint.guess(i);
    if (any(guesses[i].held)) part(i, held) += guesses[i].change * link.direction(i);
    link.pivot_axes |= any(!guesses[i].held) ? 1U << i : 0;
  }
  link.held_motion = held;
  b = b - h * held;

  SKERRY_UNROLL(6)
  for (std::size_t done = 0; done < kJointAxes; ++done) {
    const std::size_t i = kJointAxes - 1 - done;
    if (!link.has_pivot(i)) continue;
    const Vec3 s = link.direction(i);
    const bool slides = i < kFirstRotation;
    const Twist response = slides ? from_linear(h, s) : from_angular(h, s);
    const Float least = kMinPivotOfScale * (slides ? linear_size + own.linear_scale
                                                   : angular_size + own.angular_scale);
    const Float inertia = dot(s, part(i, response));
    const Float pivot =
        max(inertia, least) + (slides ? 0 : arm_rounding) + guesses[i].line.impedance;
    const Float inverse = select(guesses[i].held, 0, inverse_or_zero(pivot));
    Float drive = dot(s, part(i, b)) + guesses[i].line.bias;
    // What the floor adds comes and goes with the guesses, and would pump in energy were it not
    // damped.
    if (const Mask is_raised = inertia < least; pass.goal == Goal::kMove && any(is_raised)) {
      const Float speed =
          joint.axes.speed(i, joint.bodies.relative(joint.reference_a, joint.reference_b));
      drive = select(is_raised, drive - link.damping * (least - inertia) * speed, drive);
    }
    link.pivots[i] = {response, inverse, drive};
    h = h + outer(-inverse, response);
    b = b - (inverse * drive) * response;
  }
  link.reduced = h;
  link.reduced_momentum = b;
  own.linear_scale = linear_size;
  own.angular_scale = angular_size + linear_size * dot(link.parent_arm, link.parent_arm);
  return own;
}

// Returns what goes to the parent's own H, from the lanes where the column is that parent.
void reduce_column(const DirectPass& pass, const Link& link, LinkColumn& column, Term& to_parent) {
  Block block = column.inputs.read<Block>(pass.blocks, simd::kRecordsPerBlock, 0);
  for (std::int32_t k = 1; k < column.inputs.most; ++k) {
    const auto more = column.inputs.read<Block>(pass.blocks, simd::kRecordsPerBlock, k);
    for (std::size_t j = 0; j < 6; ++j) block.columns[j] = block.columns[j] + more.columns[j];
  }
  block.shift_rows(link.arm);
  Term term{block.across([&](const Twist& c) { return -dot(c, link.held_motion); }), 0, 0,
            zero_inertia(), zero_vector()};
  for (std::size_t i = kJointAxes; i-- > 0;) {
    if (!link.has_pivot(i)) continue;
    const Pivot& pivot = link.pivots[i];
    const Vec3 s = link.direction(i);
    const Twist g = block.across([&](const Twist& c) { return dot(s, part(i, c)); });
    column.responses[i] = g;
    block.add_outer(-pivot.inverse * pivot.response, g);
    term.inertia = term.inertia + outer(-pivot.inverse, g);
    term.momentum = term.momentum - (pivot.inverse * pivot.drive) * g;
  }
  column.block = block;
  column.output.write(pass, term);
  block.shift_rows(-link.parent_arm);
  if (column.carried.is_used) column.carried.write(pass, block);
  if (!any(column.is_parent > 0)) return;
  for (Twist& c : block.columns) c = select(column.is_parent > 0, c, zero_twist());
  to_parent.inertia = to_parent.inertia + block.folded();
}

void write_crossings(const DirectPass& pass, const LinkCursor& at) {
  const Link& link = at.scratch();
  const LinkColumn* columns = columns_of(pass, at.pack());
  for (std::uint32_t k = 1; k < at.pack().columns.count; ++k) {
    for (std::uint32_t j = 0; j < k; ++j) {
      Block block = zero_block();
      for (std::size_t i = 0; i < kJointAxes; ++i) {
        if (!link.has_pivot(i)) continue;
        block.add_outer(-link.pivots[i].inverse * columns[j].responses[i], columns[k].responses[i]);
      }
      RecordOffsets offsets;
      for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
        const simd::PlannedLink& planned = at.item(lane);
        const std::uint32_t index =
            k < planned.columns.count ? pass.crossings[planned.first_crossing + k * (k - 1) / 2 + j]
                                      : simd::kSpareOutput;
        offsets.set(lane, static_cast<std::int32_t>(index * simd::kRecordsPerBlock));
      }
      store_whole(pass.blocks, offsets, block);
    }
  }
}

SKERRY_KERNEL void eliminate(const DirectPass& pass, const LinkBatch& batch) {
  for (LinkCursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::active)) continue;
    Link& link = at.scratch();
    Term term = reduce(pass, link);
    term.inertia = shift_inertia(term.inertia, -link.parent_arm);
    term.momentum = shift_momentum(term.momentum, -link.parent_arm);
    term.lever = link.parent_lever;
    for (std::uint32_t k = 0; k < at.pack().columns.count; ++k) {
      reduce_column(pass, link, columns_of(pass, at.pack())[k], term);
    }
    link.output.write(pass, term);
    write_crossings(pass, at);
  }
}

SKERRY_KERNEL void substitute(const DirectPass& pass, const LinkBatch& batch) {
  Record* const corrections = pass.step->corrections;
  for (LinkCursor at(pass, batch, batch.packs.size() - 1); at; --at) {
    if (!at.some_has(&SystemStatus::active)) continue;
    Link& link = at.scratch();
    DirectJoint& joint = link.joint;
    const Columns of_parent = load_records(IndexedRecords{corrections, link.parent_slots});
    Twist y = shift_velocity(to_twist(of_parent), link.parent_arm);
    Twist impulse = link.reduced * y - link.reduced_momentum;
    PerAxis drives;
    for (std::size_t i = 0; i < kJointAxes; ++i)
      drives[i] = link.has_pivot(i) ? link.pivots[i].drive : 0;
    Float changed = of_parent[kChangedColumn];
    for (std::uint32_t k = 0; k < at.pack().columns.count; ++k) {
      const LinkColumn& column = columns_of(pass, at.pack())[k];
      const Columns other = load_records(IndexedRecords{corrections, column.slots});
      changed = max(changed, other[kChangedColumn]);
      impulse = impulse + column.block * to_twist(other);
      for (std::size_t i = 0; i < kJointAxes; ++i) {
        if (link.has_pivot(i)) drives[i] -= dot(column.responses[i], to_twist(other));
      }
    }
    SKERRY_UNROLL(6)
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      Float change = 0;
      if (link.has_pivot(i)) {
        change = link.pivots[i].inverse * (drives[i] - dot(link.pivots[i].response, y));
        part(i, y) += change * link.direction(i);
      }
      if (!joint.has_tuned(i)) continue;
      joint.speeds[i] = select(joint.ranges[i].is_held(), joint.ranges[i].low,
                               joint.reference_speeds[i] + change);
    }
    joint.impulse = link.sign * impulse;
    link.correction = shift_velocity(y + link.held_motion, -link.arm);
    const Mask wrong = joint.revise(pass, changed > 0);
    link.write(corrections, link.correction, max(changed, one_if(wrong)));
    const Mask jumped = joint.revise_load(pass);
    if (any(jumped)) {
      find_levers(link, pass.step->constants.substep);
      link.damping = select(jumped, geometric_damping(jumped), link.damping);
    }
    at.set(&SystemStatus::unsolved, wrong | jumped);
  }
}

// Drops the motion along locked axes.
Twist permitted(const Link& link, const Twist& velocity) {
  const auto keep = [](Float inverse, Float speed) { return select(inverse > 0, speed + 0, 0); };
  const Vec3& m = link.inverse_mass;
  const Symmetric& w = link.inverse_inertia;
  const auto [v, spin] = velocity;
  return {{keep(m.x, v.x), keep(m.y, v.y), keep(m.z, v.z)},
          {keep(w.xx, spin.x), keep(w.yy, spin.y), keep(w.zz, spin.z)}};
}

SKERRY_KERNEL void commit(const DirectPass& pass, const LinkBatch& batch) {
  const Pass& step = *pass.step;
  for (LinkCursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::takes_part)) continue;
    Link& link = at.scratch();
    // A system whose numbers overflowed goes without its constraints for a substep.
    const Twist& impulse = link.joint.impulse;
    Mask chosen =
        dot(link.correction, link.correction) + dot(impulse, zero_twist()) < kNoSpeed * kNoSpeed;
    if (pass.goal != Goal::kMove) chosen = chosen & at.has(&SystemStatus::takes_part);
    link.joint.commit(pass.goal, chosen);
    if (pass.goal == Goal::kMove)
      at.add(&SystemStatus::energy_debt, link.joint.work(link.joint.locked_speeds));
    const Twist solved = permitted(link, link.reference + link.correction);
    if (pass.goal == Goal::kPush) {
      link.push = select(chosen, solved, zero_twist());
      continue;
    }
    Twist velocity = select(chosen, solved, link.unconstrained);
    link.applied = velocity - link.unconstrained;
    if (pass.goal == Goal::kMove && at.some_has(&SystemStatus::needs_push)) {
      const Mask pushed = at.has(&SystemStatus::needs_push);
      const Twist others = link.read(step.pushes);
      velocity.linear = select(pushed, velocity.linear + link.push.linear, velocity.linear);
      link.write(step.pushes, select(pushed, others + link.push, others));
    }
    link.write(step.velocities, velocity);
  }
}

SKERRY_KERNEL void follow(const DirectPass& pass, const LinkBatch& batch) {
  for (LinkCursor at(pass, batch); at; ++at) {
    Link& link = at.scratch();
    link.joint.follow(pass);
    find_arms(link);
    if (!pass.is_last) look_for_gaps(pass, at);
  }
}

SKERRY_KERNEL void finish(const DirectPass& pass, const LinkBatch& batch) {
  for (LinkCursor at(pass, batch); at; ++at) {
    DirectJoint& joint = at.scratch().joint;
    const Float debt = from_lanes([&](std::uint32_t lane) { return at.status(lane).energy_debt; });
    const Mask is_joint = joint.fields.locked_axes + joint.fields.tuned_axes > 0;
    joint.fields.energy_debt() = select(is_joint & (0 * debt <= 0), debt + 0, 0);
    joint.finish(*pass.step, at, is_joint);
  }
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_link_kernels(Kernels& kernels) {
  kernels.direct.links = {sizeof(Link), begin,  prepare, eliminate,
                          substitute,   commit, follow,  finish};
  kernels.direct.column_bytes = sizeof(LinkColumn);
  kernels.direct.warm_start = warm_start;
}

SKERRY_END_LANES

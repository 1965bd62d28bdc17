// The direct solver's equations, and the data that its kernels exchange.
//
// Each body's new velocity is a reference, which is nearly right, plus a correction δ. The
// corrections of a system make
//   ½ δᵀ H δ - bᵀ δ
// least, among those that the joints of its trees allow. To begin with, H is the bodies' inertia,
// and b is the momentum that they would gain over the reference if nothing held them.
//
// A joint of a tree leaves its child only a few coordinates. So the child's δ is eliminated in
// favour of its parent's, and the parent inherits what inertia and momentum those coordinates do
// not let go (Featherstone, "The Calculation of Robot Dynamics Using Articulated-Body Inertias",
// 1983). That is the block LDLᵀ of Baraff's "Linear-Time Dynamics using Lagrange Multipliers"
// (1996), with each body and its joint taken together. Heavy bodies are only ever added to light
// ones, so a float is enough at ratios of 10⁵, and a locked axis is exact.
//
// Whatever closes a loop is a very stiff spring instead. It adds to H, and between two bodies it
// makes a block, which eliminations carry along until it meets its other end (compare Sathya and
// Carpentier, "Constrained Articulated Body Algorithms for Closed-Loop Mechanisms", 2025). Springs
// cannot make H singular, so redundant joints are harmless, and contradictory ones bounded.
//
// Zeros of either sign may come out, according to which work a register could skip. So whatever
// leaves the solver has 0 added to it, which makes them all positive.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using simd::DirectPass;
using simd::Goal;
using simd::Pack;
using simd::SystemStatus;

// In tolerances a second. A guess is right if a speed misses its bound by no more.
inline constexpr float kSpeedNoise = 0.01f;
// A spring that holds a limit or a contact keeps this share of its last impulse.
// That makes it ten times as stiff to a steady load.
inline constexpr float kSpringMemory = 0.9f;

// Whatever passes a limit or a surface comes back at this rate, per second. It keeps that speed, so
// the rate is low. It is also at most 1 - kSpringMemory of the way in a substep, or it would ring.
inline Float return_rate(const StepConstants& constants) {
  constexpr float kReturnRate = 24;
  return min(kReturnRate, (1 - kSpringMemory) / constants.substep);
}

// Takes a velocity at some point to the momentum about that point.
struct SpatialInertia {
  Symmetric linear;
  Mat3 mixed;  // The linear momentum that a spin gives.
  Symmetric angular;
};

inline SpatialInertia zero_inertia() {
  return {diagonal(zero_vector()),
          {zero_vector(), zero_vector(), zero_vector()},
          diagonal(zero_vector())};
}

inline Twist from_linear(const SpatialInertia& h, const Vec3& v) {
  return {h.linear * v, along(h.mixed, v)};
}
inline Twist from_angular(const SpatialInertia& h, const Vec3& w) {
  return {h.mixed * w, h.angular * w};
}
inline Twist operator*(const SpatialInertia& h, const Twist& v) {
  return from_linear(h, v.linear) + from_angular(h, v.angular);
}
inline SpatialInertia operator+(const SpatialInertia& a, const SpatialInertia& b) {
  return {a.linear + b.linear,
          {a.mixed.x + b.mixed.x, a.mixed.y + b.mixed.y, a.mixed.z + b.mixed.z},
          a.angular + b.angular};
}

// weight · t tᵀ.
inline SpatialInertia outer(Float weight, const Twist& t) {
  const Vec3 w = weight * t.linear;
  return {outer(weight, t.linear),
          {t.angular.x * w, t.angular.y * w, t.angular.z * w},
          outer(weight, t.angular)};
}

// These three take a quantity at one point to the point that lies `r` from it.
inline Twist shift_velocity(const Twist& v, const Vec3& r) {
  return {velocity_at(v, r), v.angular};
}
inline Twist shift_momentum(const Twist& p, const Vec3& r) {
  return {p.linear, p.angular + cross(p.linear, r)};
}
// With A, B and C its parts and [r] the cross product: B' = B + A [r], C' = C + Bᵀ [r] + [r]ᵀ B'.
inline SpatialInertia shift_inertia(const SpatialInertia& h, const Vec3& r) {
  const Symmetric& a = h.linear;
  const Mat3& b = h.mixed;
  const Vec3 ax{a.xx, a.xy, a.xz};
  const Vec3 ay{a.xy, a.yy, a.yz};
  const Vec3 az{a.xz, a.yz, a.zz};
  const Mat3 moved{b.x + (r.z * ay - r.y * az), b.y + (r.x * az - r.z * ax),
                   b.z + (r.y * ax - r.x * ay)};
  const Mat3 p{cross(b.x, r), cross(b.y, r), cross(b.z, r)};
  const Mat3 q{cross(moved.x, r), cross(moved.y, r), cross(moved.z, r)};
  return {a, moved,
          h.angular + Symmetric{p.x.x + q.x.x, p.y.y + q.y.y, p.z.z + q.z.z, p.x.y + q.y.x,
                                p.x.z + q.z.x, p.y.z + q.z.y}};
}

// What is added to one body's H and b, at its centre of mass.
struct Term {
  Twist momentum;
  // The sizes of the masses and moments that went into it, and so of its rounding errors.
  Float linear_scale, angular_scale;
  SpatialInertia inertia;
  Vec3 lever;  // √(h |impulse| / |arm|) · arm, for geometric stiffness.
};
static_assert(sizeof(Term) == simd::kRecordsPerTerm * sizeof(Columns));

// A block of H. Column j is the momentum of one body for the other's jth unit velocity.
struct Block {
  std::array<Twist, 6> columns;

  [[nodiscard]] Twist operator*(const Twist& v) const {
    return v.linear.x * columns[0] + v.linear.y * columns[1] + v.linear.z * columns[2] +
           v.angular.x * columns[3] + v.angular.y * columns[4] + v.angular.z * columns[5];
  }
  // The transpose's product, where `times(column)` is a dot product.
  template <class Times>
  [[nodiscard]] Twist across(const Times& times) const {
    return {{times(columns[0]), times(columns[1]), times(columns[2])},
            {times(columns[3]), times(columns[4]), times(columns[5])}};
  }
  // Adds p qᵀ.
  void add_outer(const Twist& p, const Twist& q) {
    const std::array weights{q.linear.x,  q.linear.y,  q.linear.z,
                             q.angular.x, q.angular.y, q.angular.z};
    for (std::size_t j = 0; j < 6; ++j) columns[j] = columns[j] + weights[j] * p;
  }
  void shift_rows(const Vec3& r) {
    for (Twist& column : columns) column = shift_momentum(column, r);
  }
  [[nodiscard]] Block transposed() const {
    return {{across([](const Twist& c) { return c.linear.x; }),
             across([](const Twist& c) { return c.linear.y; }),
             across([](const Twist& c) { return c.linear.z; }),
             across([](const Twist& c) { return c.angular.x; }),
             across([](const Twist& c) { return c.angular.y; }),
             across([](const Twist& c) { return c.angular.z; })}};
  }
  // It plus its transpose.
  [[nodiscard]] SpatialInertia folded() const {
    const auto& [a, b, c, d, e, f] = columns;
    const auto fold = [](const Vec3& x, const Vec3& y, const Vec3& z) {
      return Symmetric{x.x + x.x, y.y + y.y, z.z + z.z, x.y + y.x, x.z + z.x, y.z + z.y};
    };
    return {fold(a.linear, b.linear, c.linear),
            {d.linear + Vec3{a.angular.x, b.angular.x, c.angular.x},
             e.linear + Vec3{a.angular.y, b.angular.y, c.angular.y},
             f.linear + Vec3{a.angular.z, b.angular.z, c.angular.z}},
            fold(d.angular, e.angular, f.angular)};
  }
};

inline Block zero_block() {
  return {{zero_twist(), zero_twist(), zero_twist(), zero_twist(), zero_twist(), zero_twist()}};
}

template <class Value>
inline constexpr std::size_t kRecordsOf = (sizeof(Value) + sizeof(Columns) - 1) / sizeof(Columns);

// A struct of Floats, from or to each lane's adjacent records.
template <class Value>
Value load_whole(Record* records, const RecordOffsets& offsets) {
  std::array<Columns, kRecordsOf<Value>> words;
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = load_records(IndexedRecords{records + i, offsets});
  }
  Value value;
  std::memcpy(static_cast<void*>(&value), static_cast<const void*>(&words), sizeof value);
  return value;
}

template <class Value>
void store_whole(Record* records, const RecordOffsets& offsets, const Value& value) {
  std::array<Columns, kRecordsOf<Value>> words;
  for (Float& word : words.back()) word = 0;
  std::memcpy(static_cast<void*>(&words), static_cast<const void*>(&value), sizeof value);
  for (std::size_t i = 0; i < words.size(); ++i) {
    store_records(IndexedRecords{records + i, offsets}, words[i]);
  }
}

template <class ValueOf>
Float from_lanes(const ValueOf& value_of) {
  alignas(sizeof(Float)) std::array<float, kWidth> values;
  for (std::uint32_t lane = 0; lane < kWidth; ++lane) values[lane] = value_of(lane);
  return load(values.data());
}

// Walks a batch one pack at a time. Lanes past a pack's end repeat its last item, so they compute
// and store the same values as it does.
template <class Batch, class Scratch>
class PackCursor {
 public:
  PackCursor(const DirectPass& pass, const Batch& batch, std::size_t index = 0)
      : pass_(pass), batch_(batch), index_(index) {}

  explicit operator bool() const { return index_ < batch_.packs.size(); }
  void operator++() { ++index_; }
  void operator--() { --index_; }

  [[nodiscard]] const Pack& pack() const { return batch_.packs[index_]; }
  [[nodiscard]] Scratch& scratch() const {
    return reinterpret_cast<Scratch*>(batch_.scratch)[index_];
  }
  [[nodiscard]] const auto& item(std::uint32_t lane) const { return batch_.items[place(lane)]; }
  [[nodiscard]] const auto& home(std::uint32_t lane) const { return batch_.homes[place(lane)]; }

  // The hardware cannot foresee where plain rows lie.
  void prefetch_next_homes() const {
    if (index_ + 1 >= batch_.packs.size()) return;
    const Pack& next = batch_.packs[index_ + 1];
    for (std::uint32_t lane = 0; lane < next.count; ++lane) {
      const auto* home = batch_.homes[next.first + lane];
      const auto* bytes = reinterpret_cast<const std::byte*>(home);
      for (std::size_t i = 0; i < sizeof *home; i += sizeof(simd::Line))
        internal::prefetch_line(bytes + i);
    }
  }

  template <class Item>
  [[nodiscard]] Float gather(float Item::* member) const {
    return from_lanes([&](std::uint32_t lane) { return item(lane).*member; });
  }
  [[nodiscard]] Mask has(bool SystemStatus::* flag) const {
    return from_lanes([&](std::uint32_t lane) { return status(lane).*flag ? 1.0f : 0.0f; }) > 0;
  }
  [[nodiscard]] Mask is(bool simd::PlannedSystem::* flag) const {
    return from_lanes([&](std::uint32_t lane) {
             return pass_.systems[item(lane).system].*flag ? 1.0f : 0.0f;
           }) > 0;
  }
  // If not, the pack can be skipped. Any of its systems that is solved would only repeat itself.
  [[nodiscard]] bool some_has(bool SystemStatus::* flag) const {
    for (std::uint32_t lane = 0; lane < pack().count; ++lane) {
      if (status(lane).*flag) return true;
    }
    return false;
  }
  void set(bool SystemStatus::* flag, Mask chosen) const {
    for (std::uint32_t bits = lane_bits(chosen); bits != 0; bits &= bits - 1) {
      status(std::countr_zero(bits)).*flag = true;
    }
  }
  // Lane by lane, so that each sum has the same order at every width.
  void add(float SystemStatus::* sum, Float values) const {
    alignas(sizeof(Float)) std::array<float, kWidth> each;
    store(each.data(), values);
    for (std::uint32_t lane = 0; lane < pack().count; ++lane) status(lane).*sum += each[lane];
  }
  [[nodiscard]] SystemStatus& status(std::uint32_t lane) const {
    return pass_.statuses[item(lane).system];
  }
  void report(Mask chosen, std::vector<std::uint32_t>& list) const {
    for (std::uint32_t bits = lane_bits(chosen); bits != 0; bits &= bits - 1) {
      const std::uint32_t lane = std::countr_zero(bits);
      if (lane < pack().count) list.push_back(item(lane).constraint);
    }
  }

 private:
  [[nodiscard]] std::uint32_t place(std::uint32_t lane) const {
    return pack().first + (lane < pack().count ? lane : pack().count - 1);
  }

  const DirectPass& pass_;
  const Batch& batch_;
  std::size_t index_;
};

// Where each lane's block goes.
struct BlockTarget {
  RecordOffsets offsets;
  Float transposed;  // 1 or 0.
  bool is_used;      // By any lane.

  template <class OutputOf>
  void aim(const OutputOf& output_of) {
    is_used = false;
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      const std::uint32_t index = output_of(lane).index;
      offsets.set(lane, static_cast<std::int32_t>(index * simd::kRecordsPerBlock));
      is_used |= index != simd::kSpareOutput;
    }
    transposed =
        from_lanes([&](std::uint32_t lane) { return output_of(lane).transposed ? 1.0f : 0.0f; });
  }

  void write(const DirectPass& pass, Block block) const {
    if (any(transposed > 0)) {
      const Block other = block.transposed();
      for (std::size_t j = 0; j < 6; ++j) {
        block.columns[j] = select(transposed > 0, other.columns[j], block.columns[j]);
      }
    }
    store_whole(pass.blocks, offsets, block);
  }
};

// The same for a term.
struct TermTarget {
  RecordOffsets offsets;
  bool is_used;

  template <class IndexOf>
  void aim(const IndexOf& index_of) {
    is_used = false;
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      offsets.set(lane, static_cast<std::int32_t>(index_of(lane) * simd::kRecordsPerTerm));
      is_used |= index_of(lane) != simd::kSpareOutput;
    }
  }

  void write(const DirectPass& pass, const Term& term) const {
    if (is_used) store_whole(pass.terms, offsets, term);
  }
  // Only the first part of a term, to warm-start a step.
  void write_impulse(const DirectPass& pass, const Twist& impulse) const {
    if (is_used) store_whole(pass.terms, offsets, impulse);
  }
};

// The velocity that a substep's solve starts from: the last one, with gravity added. Rounding
// errors in H are then errors of a mass that has its weight, and falls with the rest.
inline Twist reference_velocity(const Pass& pass, const ConstraintBody& body, Twist last,
                                Float gravity_scale) {
  const Vec3 fall = (pass.constants.substep * gravity_scale) * body.gravity(pass);
  last.linear +=
      {select(body.inverse_mass.x > 0, fall.x, 0), select(body.inverse_mass.y > 0, fall.y, 0),
       select(body.inverse_mass.z > 0, fall.z, 0)};
  return last;
}

inline Twist correction_of(const DirectPass& pass, const ConstraintBody& body) {
  return to_twist(body.read(pass.step->corrections));
}

// A spring between two bodies.
struct SpringEnds {
  TermTarget a, b;
  BlockTarget between;

  template <class Cursor>
  void aim(const Cursor& at) {
    a.aim([&](std::uint32_t lane) { return at.item(lane).outputs[0]; });
    b.aim([&](std::uint32_t lane) { return at.item(lane).outputs[1]; });
    between.aim([&](std::uint32_t lane) { return at.item(lane).blocks[0]; });
  }

  // These are for one point, at the given arms. There b takes the impulse, less `impedance` times
  // its correction relative to a.
  void write_impulse(const DirectPass& pass, const Twist& impulse, const Vec3& arm_a,
                     const Vec3& arm_b) const {
    a.write_impulse(pass, shift_momentum(-1 * impulse, -arm_a));
    b.write_impulse(pass, shift_momentum(impulse, -arm_b));
  }
  void write(const DirectPass& pass, const SpatialInertia& impedance, const Twist& impulse,
             const Vec3& arm_a, const Vec3& arm_b, const Vec3& lever_a, const Vec3& lever_b) const {
    if (a.is_used) {
      a.write(pass, {shift_momentum(-1 * impulse, -arm_a), 0, 0, shift_inertia(impedance, -arm_a),
                     lever_a});
    }
    if (b.is_used) {
      b.write(pass,
              {shift_momentum(impulse, -arm_b), 0, 0, shift_inertia(impedance, -arm_b), lever_b});
    }
    if (!between.is_used) return;
    const Mat3 unit{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    const auto of_spin = [&](const Vec3& w) { return impedance * Twist{cross(w, arm_b), w}; };
    Block block{{from_linear(impedance, unit.x), from_linear(impedance, unit.y),
                 from_linear(impedance, unit.z), of_spin(unit.x), of_spin(unit.y),
                 of_spin(unit.z)}};
    block.shift_rows(-arm_a);
    between.write(pass, block);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

// Moves data between memory and lanes: fields of blocks, and the records of bodies.

#include "simd/math-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using internal::InLanes;
using internal::Kernels;
using internal::Kind;
using internal::Lanes;
using internal::Pass;
using internal::Record;
using internal::StepConstants;

// Walks a run of lanes one register at a time. `home()` is the block as seen from the register's
// first lane, so only the first kWidth lanes of each field may be touched.
template <class Home, class Scratch>
class Cursor {
 public:
  explicit Cursor(const Lanes& lanes) : lanes_(lanes) {}

  explicit operator bool() const { return lane_ < lanes_.count; }
  void operator++() { lane_ += kWidth; }

  [[nodiscard]] std::uint32_t slot() const { return lanes_.first + lane_; }
  [[nodiscard]] Home& home() const {
    auto* block = reinterpret_cast<Home*>(lanes_.home) + lane_ / internal::kBlockLanes;
    return *reinterpret_cast<Home*>(reinterpret_cast<float*>(block) +
                                    lane_ % internal::kBlockLanes);
  }
  [[nodiscard]] Scratch& scratch() const {
    return reinterpret_cast<Scratch*>(lanes_.scratch)[lane_ / kWidth];
  }

  // Appends the ids of the lanes that are in use and chosen.
  void report(Mask chosen, const InLanes::Index& ids, std::vector<std::uint32_t>& list) const {
    for (std::uint32_t bits = lane_bits(chosen); bits != 0; bits &= bits - 1) {
      const std::uint32_t lane = std::countr_zero(bits);
      if (lane_ + lane < lanes_.count) list.push_back(ids[lane]);
    }
  }

 private:
  Lanes lanes_;
  std::uint32_t lane_ = 0;
};

template <class Scratch>
inline constexpr std::uint32_t kScratchWords =
    (sizeof(Scratch) + sizeof(Float) - 1) / sizeof(Float);

inline Float load(const InLanes::Real& field) { return load(field.data()); }
inline Vec3 load(const InLanes::Vector& f) { return {load(f.x), load(f.y), load(f.z)}; }
inline Quat load(const InLanes::Rotation& f) {
  return {{load(f.x), load(f.y), load(f.z)}, load(f.w)};
}
inline Twist load(const internal::BodyMotion<InLanes>& f) {
  return {load(f.linear), load(f.angular)};
}

inline void store(InLanes::Real& field, Float a) { store(field.data(), a); }
inline void store(InLanes::Vector& field, const Vec3& a) {
  store(field.x, a.x);
  store(field.y, a.y);
  store(field.z, a.z);
}
inline void store(internal::BodyMotion<InLanes>& field, const Twist& a) {
  store(field.linear, a.linear);
  store(field.angular, a.angular);
}

// Three ways to name one record for each lane.
struct Consecutive {
  Record* first;
  float* operator()(std::uint32_t lane) const { return first[lane].words.data(); }
};

struct Indexed {
  Record* records;
  const std::int32_t* indices;
  float* operator()(std::uint32_t lane) const { return records[indices[lane]].words.data(); }
};

// Records below `lowest` are shared between threads, and never written.
struct Writable {
  Indexed indexed;
  std::int32_t lowest;
  Record* discard;
  float* operator()(std::uint32_t lane) const {
    const std::ptrdiff_t index = indexed.indices[lane];
    // Arithmetic in place of a branch, which could not be predicted.
    const std::uintptr_t keep = index < lowest ? 0 : ~std::uintptr_t{0};
    const auto wanted = reinterpret_cast<std::uintptr_t>(indexed.records + index);
    const auto spare = reinterpret_cast<std::uintptr_t>(discard);
    return reinterpret_cast<float*>((wanted & keep) | (spare & ~keep));  // NOLINT(*-int-to-ptr)
  }
};

inline Twist to_twist(const Columns& c) { return {{c[0], c[1], c[2]}, {c[4], c[5], c[6]}}; }
inline Columns to_columns(const Twist& t, Float extra) {
  return {t.linear.x, t.linear.y, t.linear.z, extra, t.angular.x, t.angular.y, t.angular.z, 0};
}

struct Pose {
  Quat rotation;
  Vec3 center;
  Float turning_radius;
};

inline Indexed pose_records(const Pass& pass, const InLanes::Index& ids) {
  return {reinterpret_cast<Record*>(pass.poses), ids.data()};
}

inline Pose load_poses(const Pass& pass, const InLanes::Index& ids) {
  const Columns c = load_records(pose_records(pass, ids));
  return {{{c[0], c[1], c[2]}, c[3]}, {c[4], c[5], c[6]}, c[7]};
}

inline void store_poses(const Pass& pass, const InLanes::Index& ids, const Pose& p) {
  const Quat& q = p.rotation;
  store_records(Writable{pose_records(pass, ids), internal::kWorldBody + 1, pass.discard},
                {q.v.x, q.v.y, q.v.z, q.w, p.center.x, p.center.y, p.center.z, p.turning_radius});
}

// One for each axis in a set, and zero for the others.
inline Vec3 axis_flags(Float set) {
  const Float z = one_if(set >= 4);
  const Float y = one_if(set - 4 * z >= 2);
  return {set - 4 * z - 2 * y, y, z};
}

// The slots of one side of a register of constraints.
struct alignas(sizeof(Float)) Slots {
  std::array<std::int32_t, kWidth> of_lane;

  [[nodiscard]] Columns read(Record* records) const {
    return load_records(Indexed{records, of_lane.data()});
  }
};

// One side of a constraint: where its velocity is, and how an impulse changes that.
struct Side {
  Slots slots;
  Vec3 inverse_mass;  // Along each axis, since one may be locked.
  Symmetric inverse_inertia;

  void find(const Pass& pass, const InLanes::Index& ids) {
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) slots.of_lane[lane] = pass.slots[ids[lane]];
    const Columns c = slots.read(pass.responses);
    inverse_inertia = {c[0], c[1], c[2], c[3], c[4], c[5]};
    inverse_mass = c[6] * axis_flags(c[7]);
  }

  [[nodiscard]] Twist velocity(const Pass& pass) const {
    return to_twist(slots.read(pass.velocities));
  }
  [[nodiscard]] Twist motion(const Pass& pass) const { return to_twist(slots.read(pass.motions)); }
  void set_velocity(const Pass& pass, const Twist& velocity) const {
    store_records(Writable{{pass.velocities, slots.of_lane.data()}, 0, pass.discard},
                  to_columns(velocity, 0));
  }

  // The change of velocity from an impulse about the centre of mass.
  [[nodiscard]] Twist response(const Vec3& linear, const Vec3& angular) const {
    return {scale(inverse_mass, linear), inverse_inertia * angular};
  }
};

inline Columns response_columns(const Symmetric& m, Float inverse_mass, Float free_axes) {
  return {m.xx, m.yy, m.zz, m.xy, m.xz, m.yz, inverse_mass, free_axes};
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

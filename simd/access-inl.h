// Moves data between memory and lanes: fields of blocks, and the records of bodies.

// Highway's guard, which lets each target's pass read this once.
#if defined(SKERRY_ACCESS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SKERRY_ACCESS_INL
#undef SKERRY_ACCESS_INL
#else
#define SKERRY_ACCESS_INL
#endif

#include "simd/math-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using simd::InLanes;
using simd::Kernels;
using simd::Kind;
using simd::Lanes;
using simd::Pass;
using simd::Record;
using simd::StepConstants;

// Walks a run of lanes one register at a time. `block()` is the block as seen from the register's
// first lane, so only the first kWidth lanes of each field may be touched. Lanes may hold only the
// first `kWords` fields of a block.
template <class Block, class Scratch, std::size_t kWords = sizeof(Block) / sizeof(simd::Line)>
class LaneCursor {
 public:
  explicit LaneCursor(const Lanes& lanes) : lanes_(lanes) {}

  explicit operator bool() const { return lane_ < lanes_.count; }
  void operator++() { lane_ += kWidth; }

  // The hardware cannot predict the order in which a block's fields are read. So each register
  // prefetches kWidth / kBlockLanes of the next block, and together they fetch it all.
  void prefetch_next_block() const {
    if (lane_ + simd::kBlockLanes >= lanes_.count) return;
    constexpr std::size_t kPerLane = 4 * kWords;
    const std::byte* share =
        reinterpret_cast<const std::byte*>(lanes_.home) + kPerLane * (lane_ + simd::kBlockLanes);
    SKERRY_UNROLL(64)
    for (std::size_t i = 0; i < kPerLane * kWidth; i += sizeof(simd::Line))
      internal::prefetch_line(share + i);
  }

  // The same for the first bytes of the next register's scratch, if it has left the cache.
  template <std::size_t kBytes = sizeof(Scratch)>
  void prefetch_next_scratch() const {
    if (!lanes_.outgrow_cache || lane_ + kWidth >= lanes_.count) return;
    const auto* next = reinterpret_cast<const std::byte*>(&scratch() + 1);
    SKERRY_UNROLL(128)
    for (std::size_t i = 0; i < kBytes; i += sizeof(simd::Line)) internal::prefetch_line(next + i);
  }

  [[nodiscard]] std::uint32_t slot() const { return lanes_.first + lane_; }
  [[nodiscard]] Block& block() const {
    simd::Line* whole = lanes_.home + lane_ / simd::kBlockLanes * kWords;
    return *reinterpret_cast<Block*>(reinterpret_cast<float*>(whole) + lane_ % simd::kBlockLanes);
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

inline constexpr std::uint32_t kMaxScratchWords = 192;

template <class Scratch>
  requires(sizeof(Scratch) <= kMaxScratchWords * sizeof(Float))
inline constexpr std::uint32_t kScratchWords =
    (sizeof(Scratch) + sizeof(Float) - 1) / sizeof(Float);

// One register's worth of a row, copied out of its home. It is read and written as a block is.
struct InRegisters {
  struct alignas(sizeof(Float)) Index : std::array<std::int32_t, kWidth> {};
  static constexpr std::size_t kRowAlignment = 4;
  using Real = Float;
  using Vector = Vec3;
  using Rotation = Quat;
};

inline Float load(const Float& field) { return field; }
inline Vec3 load(const Vec3& field) { return field; }
inline Quat load(const Quat& field) { return field; }
inline void store(Float& field, Float a) { field = a; }
inline void store(Vec3& field, const Vec3& a) { field = a; }

inline Float load(const InLanes::Real& field) { return load(field.data()); }
inline Vec3 load(const InLanes::Vector& f) { return {load(f.x), load(f.y), load(f.z)}; }
inline Quat load(const InLanes::Rotation& f) {
  return {{load(f.x), load(f.y), load(f.z)}, load(f.w)};
}
template <class In>
Twist load(const simd::BodyMotion<In>& f) {
  return {load(f.linear), load(f.angular)};
}

inline void store(InLanes::Real& field, Float a) { store(field.data(), a); }
inline void store(InLanes::Vector& field, const Vec3& a) {
  store(field.x, a.x);
  store(field.y, a.y);
  store(field.z, a.z);
}
inline void store(InLanes::Rotation& field, const Quat& a) {
  store(field.x, a.v.x);
  store(field.y, a.v.y);
  store(field.z, a.v.z);
  store(field.w, a.w);
}
template <class In>
void store(simd::BodyMotion<In>& field, const Twist& a) {
  store(field.linear, a.linear);
  store(field.angular, a.angular);
}

// field ← (1 - weight) · field + weight · value.
template <class Field, class Value>
void blend(Field& field, Float weight, const Value& value) {
  store(field, (1 - weight) * load(field) + weight * value);
}

// `load_records` and `store_records` take a function from a lane to its record. Here lane i has
// first[i].
struct ConsecutiveRecords {
  Record* first;
  float* operator()(std::uint32_t lane) const { return first[lane].words.data(); }
};

// In units of eight bytes, which is the most that an x86 address can scale by for free.
struct alignas(sizeof(Float)) RecordOffsets {
  std::array<std::int32_t, kWidth> of_lane;

  void set(std::uint32_t lane, std::int32_t record) { of_lane[lane] = record * kPerRecord; }
  static constexpr std::int32_t kPerRecord = sizeof(Record) / 8;
};

// Lane i has the record at its offset.
template <class Stored>  // Record, which may be const.
struct IndexedRecords {
  IndexedRecords(Stored* first, const RecordOffsets& places) : records(first), offsets(places) {}

  Stored* records;
  const RecordOffsets& offsets;
  auto* operator()(std::uint32_t lane) const {
    using Word = std::conditional_t<std::is_const_v<Stored>, const float, float>;
    return reinterpret_cast<Word*>(records) + 2 * std::ptrdiff_t{offsets.of_lane[lane]};
  }
};

// Of `Pass::motions`: who must follow the body's inertia. It is 0 if that has not changed.
inline constexpr std::size_t kFollowersColumn = 7;
inline constexpr float kJointsFollow = 1;
inline constexpr float kContactsFollow = 2;  // As well.

inline Twist to_twist(const Columns& c) { return {{c[0], c[1], c[2]}, {c[4], c[5], c[6]}}; }
inline Columns to_columns(const Twist& t, Float extra) {
  return {t.linear.x, t.linear.y, t.linear.z, extra, t.angular.x, t.angular.y, t.angular.z, 0};
}

struct BodyPose {
  Quat rotation;
  Vec3 center;
  Float turning_radius;
};

// Gathers the PoseRecord of each id.
template <class Ids>
BodyPose load_poses(const Pass& pass, const Ids& ids) {
  RecordOffsets offsets;
  for (std::uint32_t lane = 0; lane < kWidth; ++lane) offsets.set(lane, ids[lane]);
  const Columns c = load_records(IndexedRecords{reinterpret_cast<Record*>(pass.poses), offsets});
  return {{{c[0], c[1], c[2]}, c[3]}, {c[4], c[5], c[6]}, c[7]};
}

// Unused lanes name the world, whose pose must stay as it is.
inline void store_poses(const Pass& pass, const InLanes::Index& ids, const BodyPose& p) {
  const Quat& q = p.rotation;
  std::array<Record, kWidth> records;
  store_records(ConsecutiveRecords{records.data()},
                {q.v.x, q.v.y, q.v.z, q.w, p.center.x, p.center.y, p.center.z, p.turning_radius});
  for (std::uint32_t lane = 0; lane < kWidth && ids[lane] != simd::kWorldBody; ++lane) {
    reinterpret_cast<Record*>(pass.poses)[ids[lane]] = records[lane];
  }
}

// Takes a set of axes, stored as x + 2 y + 4 z, to the flags (x, y, z), each 0 or 1.
inline Vec3 axis_flags(Float set) {
  const Float z = one_if(set >= 4);
  const Float y = one_if(set - 4 * z >= 2);
  return {set - 4 * z - 2 * y, y, z};
}

// One of a constraint's two bodies: where its velocity is kept, and its inverse mass matrix M⁻¹.
struct ConstraintBody {
  RecordOffsets read_from;
  // The same, except that a body which is not dynamic gets the spare slot. Threads share its
  // record, so none may write it.
  RecordOffsets write_to;
  Vec3 inverse_mass;  // Along each axis, since one may be locked.
  Symmetric inverse_inertia;

  template <class Ids>
  void gather(const Pass& pass, std::int32_t spare_slot, const Ids& ids) {
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      const std::int32_t slot = pass.slots[ids[lane]];
      read_from.set(lane, slot);
      write_to.set(lane, slot < 0 ? spare_slot : slot);
    }
    const Columns c = read(pass.responses);
    inverse_inertia = {c[0], c[1], c[2], c[3], c[4], c[5]};
    inverse_mass = c[6] * axis_flags(c[7]);
  }

  [[nodiscard]] Columns read(Record* records) const {
    return load_records(IndexedRecords{records, read_from});
  }
  [[nodiscard]] Twist velocity(const Pass& pass) const { return to_twist(read(pass.velocities)); }
  [[nodiscard]] Twist motion(const Pass& pass) const { return to_twist(read(pass.motions)); }
  [[nodiscard]] Float gravity_scale(const Pass& pass) const { return read(pass.motions)[3]; }
  // Of its world, if it is dynamic.
  [[nodiscard]] Vec3 gravity(const Pass& pass) const {
    if (pass.gravities == nullptr) return splat(pass.constants.gravity);
    return to_twist(read(pass.gravities)).linear;
  }
  void set_velocity(const Pass& pass, const Twist& velocity) const {
    store_records(IndexedRecords{pass.velocities, write_to}, to_columns(velocity, 0));
  }

  // Takes its inertia in its new pose, in the lanes that follow. Returns how much less spin the
  // angular impulse gives with that.
  Vec3 follow_inertia(const Pass& pass, Mask follows, const Vec3& impulse) {
    const Vec3 before = inverse_inertia * impulse;
    const Columns c = read(pass.responses);
    inverse_inertia = select(follows, {c[0], c[1], c[2], c[3], c[4], c[5]}, inverse_inertia);
    return before - inverse_inertia * impulse;
  }

  [[nodiscard]] Float most_inverse_mass() const {
    return max(inverse_mass.x, max(inverse_mass.y, inverse_mass.z));
  }
  // M⁻¹ P, for an impulse P about the centre of mass.
  [[nodiscard]] Twist velocity_delta(const Vec3& linear, const Vec3& angular) const {
    return {scale(inverse_mass, linear), inverse_inertia * angular};
  }
};

// A record of `Pass::responses`.
inline Columns response_columns(const Symmetric& m, Float inverse_mass, Float free_axes) {
  return {m.xx, m.yy, m.zz, m.xy, m.xz, m.yz, inverse_mass, free_axes};
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

#endif

// How bodies and constraints lie in memory. Each is described once, as a template: with `InRow` it
// is one plain record, and with `InLanes` it is a block that holds sixteen, field by field:
//
//   row     | id | x | y | ...
//   block   | id₀ id₁ ... id₁₅ | x₀ x₁ ... x₁₅ | y₀ y₁ ... y₁₅ | ...     one cache line each
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace skerry::internal::simd {

// Fixed whatever the register width, so that state is the same on every CPU.
inline constexpr std::uint32_t kBlockLanes = 16;

struct InRow {
  static constexpr std::size_t kRowAlignment = 64;  // A cache line.
  using Index = std::int32_t;
  using Real = float;
  using Vector = Vec3;
  using Rotation = Quat;
};

struct InLanes {
  static constexpr std::size_t kRowAlignment = 4;
  using Index = std::array<std::int32_t, kBlockLanes>;
  using Real = std::array<float, kBlockLanes>;
  struct Vector {
    Real x, y, z;
  };
  struct Rotation {
    Real x, y, z, w;
  };
};

// What constraints fetch for each body is not in lanes: eight floats are loaded whole and
// transposed, which is quicker than a hardware gather.
struct alignas(32) Record {
  std::array<float, 8> words;
};

// A sphere, a capsule or a box about its centre of mass: a box, which may have no width, grown by a
// radius. Contacts between such bodies are renewed in lanes. It is all zero for any other body.
struct alignas(32) Outline {
  Vec3 half_extents;
  float radius = 0;
  float repeats = 0;     // How many of the box's eight corners lie at each place.
  float seam_width = 0;  // How near to the border of a static body it may be caught in a seam.
};

// A contact's forces are dropped when its normal has turned further than this cosine allows.
inline constexpr float kSameNormal = 0.9f;
// The limits of its debt, in tolerances of depth. A little credit lets rounding cancel, which would
// else be a steady drag. An overlap past the limit comes from an impact or an edit, and not from
// curvature.
inline constexpr float kMaxCredit = 0.02f;
inline constexpr float kMaxDebt = 1;

// A body's pose, as a record. It is stored nowhere else.
struct alignas(32) PoseRecord {
  Quat rotation;
  Vec3 center;               // Of mass.
  float turning_radius = 0;  // A rotation by θ shifts the surface by at most this times θ.
};
static_assert(sizeof(PoseRecord) == sizeof(Record));

// Body 0 is the world itself: static, at the origin. Unused lanes hold zero ids, and so refer to
// it.
inline constexpr std::int32_t kWorldBody = 0;

// Sets of axes are stored as the sum of 1 for X, 2 for Y and 4 for Z.
inline constexpr float kAllAxes = 7;

template <class In>
struct BodyMotion {
  typename In::Vector linear{};
  typename In::Vector angular{};
};

template <class In>
struct BodyRest {
  typename In::Real timer{};  // Seconds for which the body has been slow enough to sleep.
  typename In::Real ready{};  // 1 once the timer has reached `sleep_time`, else 0.
  // While it is slow: the acceleration with which a steady spell began, and that spell's length.
  BodyMotion<In> acceleration{};
  typename In::Real steady_time{};
};

template <class In>
struct BodyFields {
  typename In::Index id{};
  BodyMotion<In> velocity{};
  BodyMotion<In> load{};  // Force and torque, for the next step.
  BodyRest<In> rest{};
  // The true centre of mass less the one in its pose: what was too small to add to that.
  typename In::Vector remainder{};
  typename In::Real inverse_mass{};
  typename In::Vector inverse_moments{};  // In falling order.
  typename In::Rotation principal_axes{};
  typename In::Real free_linear_axes{};
  typename In::Real free_angular_axes{};
  typename In::Real has_joints{};  // 1 or 0.
  typename In::Real linear_damping{};
  typename In::Real angular_damping{};
  typename In::Real gravity_scale{};
  typename In::Real sleep_linear_speed{};
  typename In::Real sleep_angular_speed{};
  typename In::Real sleep_time{};
  typename In::Real sleep_acceleration{};  // A steady one above this keeps it awake. Zero for none.
};

// A constraint, and the two bodies that it acts on.
template <class In>
struct Link {
  typename In::Index id{};
  typename In::Index body_a{};
  typename In::Index body_b{};
};

// What warm-starts the next step is kept as forces, which outlast a change of the time step.
template <class In>
struct PointFields {
  typename In::Vector arm{};  // From b's centre of mass.
  typename In::Real separation{};
  typename In::Index feature{};
  typename In::Real force{};
  typename In::Real impulse{};  // Over the last step.
};

// What only a contact on a conveyor, or one with rolling resistance, has.
template <class In>
struct SurfaceFields {
  typename In::Vector velocity{};   // Of b over a, at which friction is content.
  typename In::Real rolling_arm{};  // The torque against turning is at most this times the load.
  typename In::Vector rolling_torque{};
};

// A manifold, in the world frame as of its last collision. It is linearised about the poses then.
template <class In, std::size_t kPoints>
struct ContactFields {
  Link<In> link{};
  typename In::Real friction{};
  typename In::Real restitution{};
  // The relative motion after which it needs new points, and its slop: the gap that counts as
  // touch.
  typename In::Real tolerance{};
  typename In::Real debt{};      // Energy that it has given its bodies, and must take back.
  typename In::Real touching{};  // 1 or 0.
  typename In::Real approach_speed{};
  typename In::Vector friction_force{};
  typename In::Real twist_torque{};
  typename In::Vector friction_impulse{};  // Over the last step.
  typename In::Vector normal{};
  typename In::Vector offset{};  // From a's centre of mass to b's.
  typename In::Rotation rotation_a{};
  typename In::Rotation rotation_b{};
  typename In::Real point_count{};
  // Last, so that a manifold with fewer points is a prefix of one with more.
  std::array<PointFields<In>, kPoints> points{};
  SurfaceFields<In> surface{};  // Lanes hold it only for Kind::kSurface.
};

// How many 32-bit words a contact's lane takes.
template <std::size_t kPoints, bool kHasSurface = false>
inline constexpr std::uint32_t kContactWords =
    (sizeof(ContactFields<InRow, kPoints>) - (kHasSurface ? 0 : sizeof(SurfaceFields<InRow>))) / 4;

// A cast wheel of the body b, on the ground a. Vectors are in the world frame, and lengths along
// the normal, as of the last cast.
template <class In>
struct WheelFields {
  Link<In> link{};
  typename In::Vector arm_a{};  // From each centre of mass to where the tyre meets the ground.
  typename In::Vector arm_b{};
  typename In::Vector normal{};
  typename In::Vector heading{};
  typename In::Vector surface_velocity{};  // Of the ground.
  typename In::Real gap{};     // With the suspension at full extension. Negative if compressed.
  typename In::Real travel{};  // From there to the bump stop.
  typename In::Real stiffness{};
  typename In::Real damping{};
  typename In::Real preload{};  // From an anti-roll bar.
  typename In::Real radius{};
  typename In::Real inertia{};
  typename In::Real friction{};
  typename In::Real rolling_resistance{};
  typename In::Real longitudinal_stiffness{};
  typename In::Real cornering_stiffness{};
  typename In::Real drive_torque{};
  typename In::Real brake_torque{};

  // As the last step left them.
  typename In::Real spin{};
  typename In::Real spring_force{};
  typename In::Real stop_force{};
  typename In::Real longitudinal_force{};
  typename In::Real lateral_force{};
  typename In::Real longitudinal_slip{};
  typename In::Real lateral_slip{};
};

inline constexpr float kMaxWheelSpin = 1e4f;  // In radians a second.

template <class In>
struct JointFrame {
  typename In::Rotation rotation{};  // In the body's frame. Its Z is the joint's axis.
  typename In::Vector anchor{};      // From the centre of mass, along this frame's own axes.
};

// In radians or units of length. Finite, so that the mean of two absent limits is 0 and not NaN.
inline constexpr float kNoLimit = 1e15f;
// In place of a drive's damping, it makes the drive a motor: one that holds its speed exactly.
inline constexpr float kMotorDamping = 1e30f;

// What acts on one of a joint's coordinates.
template <class In>
struct AxisFields {
  typename In::Real low{};  // A limit that is absent is ±kNoLimit. Equal limits lock the axis.
  typename In::Real high{};
  // The drive's force is stiffness (target - x) + damping (speed - v) + force, within ±max_force.
  typename In::Real stiffness{};
  typename In::Real damping{};
  typename In::Real target{};
  typename In::Real speed{};
  typename In::Real force{};
  typename In::Real max_force{};
  typename In::Real friction{};
  typename In::Real armature{};
  typename In::Real spring_frequency{};
  typename In::Real spring_damping_ratio{};
  typename In::Real spring_target{};

  // As the last step left them. A rotation's coordinate is angle + 2π turns.
  typename In::Real angle{};
  typename In::Real turns{};
  typename In::Real last_speed{};
};

// Every joint has three translations, and then three rotations.
inline constexpr std::size_t kJointAxes = 6;
inline constexpr std::size_t kFirstRotation = 3;

// What a joint's coordinates are. See joint_axes-inl.h.
inline constexpr float kOrderedChart = 0;
inline constexpr float kSwingTwistChart = 1;
inline constexpr float kFreeChart = 2;
inline constexpr float kDistanceChart = 3;

// The least value of 1 + cos(swing), reached at 172°. Twist has no meaning at a swing of half a
// turn, where its row would divide by zero.
inline constexpr float kMinTwistDivisor = 0.01f;
// The same for the cosine of the middle Euler angle, at gimbal lock.
inline constexpr float kMinMiddleCosine = 1e-3f;
// In radians. Limits that leave this much of a turn out bound an orientation, whatever the count of
// turns.
inline constexpr float kLeastLimitGap = 0.0045f;

// It is a whole number of Records, so that the direct solver can transpose it into registers.
template <class In>
struct JointFields {
  alignas(In::kRowAlignment) alignas(Link<In>) Link<In> link{};
  JointFrame<In> frame_a{};
  JointFrame<In> frame_b{};
  typename In::Real break_force{};
  typename In::Real break_torque{};
  typename In::Real chart{};
  // On b at its anchor: what warm-starts the next step, and the mean over the last.
  BodyMotion<In> force{};
  BodyMotion<In> reaction{};

  // The lanes of a plain ball joint end here.
  typename In::Rotation order{};  // Turns both frames, so that rotations come in the order X, Y, Z.
  typename In::Rotation target_rotation{};  // Of b's frame in a's, for a swing and a twist.
  // Sets of axes, in which axis i counts 2^i. One that is in neither is free, and its fields
  // unread.
  typename In::Real locked_axes{};
  typename In::Real tuned_axes{};
  typename In::Real cone_damping{};
  typename In::Real cone_damping_in_contact{};  // Added while either body has a contact.
  typename In::Real ratio{};                    // Of a coupling, as is the next.
  typename In::Real offset{};
  typename In::Real knows_speeds{};  // 1 unless an edit has outdated the axes' `last_speed`.
  typename In::Real strained{};      // 1 if it closes a loop, and has a gap that cannot be closed.

  // Those of a distance joint end after the first.
  std::array<AxisFields<In>, kJointAxes> axes{};

  // Of its whole system, if it is in a tree: see SystemStatus. It shares a word that only a
  // coupling needs.
  typename In::Real& energy_debt() { return offset; }
  [[nodiscard]] const typename In::Real& energy_debt() const { return offset; }
};

using BodyRow = BodyFields<InRow>;
using ContactRow = ContactFields<InRow, 4>;
using JointRow = JointFields<InRow>;
using WheelRow = WheelFields<InRow>;

// Each kind of constraint has its own lanes and its own kernels.
enum class Kind : std::uint8_t {
  kOnePoint,
  kTwoPoints,
  kFourPoints,
  kBall,
  kDistance,
  kGeneral,
  kCoupling,  // It is always solved directly, and so has no lanes.
  kSurface,   // A contact of up to four points, with its SurfaceFields.
  kWheel,
  kCount,
};
inline constexpr auto kKindCount = static_cast<std::size_t>(Kind::kCount);

constexpr bool is_contact(Kind kind) { return kind <= Kind::kFourPoints || kind == Kind::kSurface; }
constexpr bool is_joint(Kind kind) { return kind >= Kind::kBall && kind <= Kind::kCoupling; }

// Whether it is a joint between just its own two bodies.
constexpr bool holds_bodies_together(Kind kind) {
  return is_joint(kind) && kind != Kind::kCoupling;
}

inline Kind contact_kind(const ContactRow& row) {
  if (row.surface.rolling_arm > 0 || row.surface.velocity != Vec3{}) return Kind::kSurface;
  if (row.point_count > 2) return Kind::kFourPoints;
  return row.point_count == 2 ? Kind::kTwoPoints : Kind::kOnePoint;
}

// How many 32-bit words one lane takes.
constexpr std::uint32_t words_of(Kind kind) {
  if (kind == Kind::kOnePoint) return kContactWords<1>;
  if (kind == Kind::kTwoPoints) return kContactWords<2>;
  if (kind == Kind::kFourPoints) return kContactWords<4>;
  if (kind == Kind::kSurface) return kContactWords<4, true>;
  if (kind == Kind::kWheel) return sizeof(WheelRow) / 4;
  if (kind == Kind::kBall) return offsetof(JointRow, order) / 4;
  if (kind == Kind::kDistance) return (offsetof(JointRow, axes) + sizeof(AxisFields<InRow>)) / 4;
  return sizeof(JointRow) / 4;
}

}  // namespace skerry::internal::simd

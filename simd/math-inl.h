// Vectors, rotations and small matrices, one for each lane.

#ifdef SKERRY_XSIMD_LANES
#include "simd/xsimd_lanes-inl.h"
#else
#include "simd/highway_lanes-inl.h"
#endif

SKERRY_BEGIN_LANES

using internal::kPi;

// In the divisor's unit. The reciprocal of anything larger is finite, with a factor of 3,000 to
// spare.
inline constexpr float kMinDivisor = 1e-35f;
// In the vector's unit. Its square is far above the denormals, in which a direction loses digits.
inline constexpr float kMinDirectionLength = 1e-12f;
// The highest power in the series for atan. The next term, tan¹⁷(π/8) / 17, is below 2e-8.
inline constexpr int kAtanDegree = 15;
// In rad². Past 4 rad the series for the half tangent stops growing, so that it cannot overflow.
inline constexpr float kMaxSeriesAngleSquared = 16;

inline Mask operator>(Float a, Float b) { return b < a; }
inline Mask operator>=(Float a, Float b) { return b <= a; }
inline void operator+=(Float& a, Float b) { a = a + b; }
inline void operator-=(Float& a, Float b) { a = a - b; }
inline bool any(Mask m) { return lane_bits(m) != 0; }
inline Float abs(Float a) { return max(a, -a); }
inline Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
inline Float one_if(Mask m) { return select(m, 1, 0); }

// 1 / a, or 0 if a is not positive. An inverse mass of zero, as along a locked axis or in an unused
// lane, thus gives a mass of zero, and its row applies no impulse.
inline Float inverse_or_zero(Float a) { return select(a > kMinDivisor, 1 / a, 0); }

// The angle a of (|x|, y) is within π/2. Halving it twice, by tan(a/2) = y / (r + x), gives
// t = tan(a/4), and Gregory's series gives a = 4 (t - t³/3 + t⁵/5 - ...).
inline Float atan2(Float y, Float x) {
  const Float run = abs(x) + sqrt(x * x + y * y);
  const Float t = y * inverse_or_zero(run + sqrt(run * run + y * y));
  Float series = 0;
  for (int power = kAtanDegree; power > 0; power -= 2) {
    series = 1.0f / static_cast<float>(power) - t * t * series;
  }
  const Float angle = 4 * t * series;
  return select(x < 0, select(y < 0, -kPi, kPi) - angle, angle);
}

// The nearest whole number, for |a| < 2²². A float as large as the offset has no fraction.
inline Float round(Float a) {
  constexpr float kOffset = 0x1.8p23f;
  return (a + kOffset) - kOffset;
}

// Takes an angle to [-π, π].
inline Float wrap_angle(Float a) { return a - 2 * kPi * round(a * (0.5f / kPi)); }

struct Vec3 {
  Float x, y, z;
};

inline Vec3 zero_vector() { return {0, 0, 0}; }
inline Vec3 splat(const skerry::Vec3& a) { return {a.x, a.y, a.z}; }
inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(Float s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
inline void operator+=(Vec3& a, const Vec3& b) { a = a + b; }
inline void operator-=(Vec3& a, const Vec3& b) { a = a - b; }
inline Vec3 scale(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec3 abs(const Vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
inline Float dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Float length(const Vec3& a) { return sqrt(dot(a, a)); }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Vec3 select(Mask m, const Vec3& a, const Vec3& b) {
  return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)};
}

// A vector's length, and its direction, or `otherwise` if it has none.
struct Polar {
  Float length;
  Vec3 direction;
};

inline Polar polar(const Vec3& a, const Vec3& otherwise) {
  const Float size = length(a);
  return {size, select(size > kMinDirectionLength, (1 / size) * a, otherwise)};
}

// The columns are the images of the three axes.
struct Mat3 {
  Vec3 x, y, z;
};

inline Vec3 operator*(const Mat3& m, const Vec3& v) { return v.x * m.x + v.y * m.y + v.z * m.z; }

inline Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }
// A vector's coordinates along three axes.
inline Vec3 along(const Mat3& axes, const Vec3& v) {
  return {dot(axes.x, v), dot(axes.y, v), dot(axes.z, v)};
}
inline Mat3 select(Mask m, const Mat3& a, const Mat3& b) {
  return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)};
}

// Right-handed axes whose Z is `unit` (Duff et al., "Building an Orthonormal Basis, Revisited").
inline Mat3 basis_around(const Vec3& unit) {
  const Float sign = select(unit.z < 0, -1, 1);
  const Float a = -1 / (sign + unit.z);
  const Float b = unit.x * unit.y * a;
  return {{1 + sign * unit.x * unit.x * a, sign * b, -sign * unit.x},
          {b, sign + unit.y * unit.y * a, -unit.y},
          unit};
}

struct Symmetric {
  Float xx, yy, zz, xy, xz, yz;
};

inline Vec3 operator*(const Symmetric& m, const Vec3& v) {
  return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
          m.xz * v.x + m.yz * v.y + m.zz * v.z};
}
inline Symmetric operator+(const Symmetric& a, const Symmetric& b) {
  return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

inline Symmetric operator*(Float s, const Symmetric& m) {
  return {s * m.xx, s * m.yy, s * m.zz, s * m.xy, s * m.xz, s * m.yz};
}
inline Symmetric diagonal(const Vec3& d) { return {d.x, d.y, d.z, 0, 0, 0}; }
inline Float trace(const Symmetric& m) { return m.xx + m.yy + m.zz; }

inline Symmetric select(Mask m, const Symmetric& a, const Symmetric& b) {
  return {select(m, a.xx, b.xx), select(m, a.yy, b.yy), select(m, a.zz, b.zz),
          select(m, a.xy, b.xy), select(m, a.xz, b.xz), select(m, a.yz, b.yz)};
}

// weight · v vᵀ.
inline Symmetric outer(Float weight, const Vec3& v) {
  const Vec3 w = weight * v;
  return {w.x * v.x, w.y * v.y, w.z * v.z, w.x * v.y, w.x * v.z, w.y * v.z};
}

struct Quat {
  Vec3 v;
  Float w;
};

inline Quat conjugate(const Quat& q) { return {-q.v, q.w}; }
inline Quat operator*(const Quat& a, const Quat& b) {
  return {a.w * b.v + b.w * a.v + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}
inline Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 t = 2 * cross(q.v, v);
  return v + q.w * t + cross(q.v, t);
}

// The same for a quaternion of any length.
inline Vec3 rotate_by_any(const Quat& q, const Vec3& v) {
  return v + (2 / (q.w * q.w + dot(q.v, q.v))) * cross(q.v, q.w * v + cross(q.v, v));
}

inline Mat3 to_matrix(const Quat& q) {
  const Vec3 twice = q.v + q.v;
  const Vec3 squares = scale(twice, q.v);
  const Vec3 mixed{twice.y * q.v.z, twice.z * q.v.x, twice.x * q.v.y};
  const Vec3 turn = q.w * twice;
  return {{1 - squares.y - squares.z, mixed.z + turn.z, mixed.y - turn.y},
          {mixed.z - turn.z, 1 - squares.x - squares.z, mixed.x + turn.x},
          {mixed.y + turn.y, mixed.x - turn.x, 1 - squares.x - squares.y}};
}

// The rotation vector, in the world frame, that takes `from` to `to` the short way round. It is
// 2 sin(a/2) · axis, which is a · axis for a small angle a.
inline Vec3 turn_between(const Quat& from, const Quat& to) {
  const Quat turn = to * conjugate(from);
  return select(turn.w < 0, -2, 2) * turn.v;
}

inline Quat normalized(const Quat& q) {
  const Float norm = 1 / sqrt(dot(q.v, q.v) + q.w * q.w);
  return {norm * q.v, norm * q.w};
}

// Numbers in the ratio of sin(a/2) / a to cos(a/2), for an angle a. They are the two halves of the
// [5/4] Padé approximant of the tangent, which is exact in a float up to 2 radians, and within 1%
// up to 5.
struct HalfAngle {
  Float sine_per_angle, cosine;
};

inline HalfAngle half_angle(Float squared) {
  return {0.5f + squared * (-1.0f / 72 + squared * (1.0f / 30240)),
          1 + squared * (-1.0f / 9 + squared * (1.0f / 1008))};
}

// In radians. A longer rotation in one substep is cut short of half a turn.
inline constexpr float kMaxTurn = 3;

// The quaternion of a rotation vector, of any length.
inline Quat turn_of(const Vec3& angle) {
  const HalfAngle half = half_angle(min(dot(angle, angle), kMaxTurn * kMaxTurn));
  return {half.sine_per_angle * angle, half.cosine};
}

// The rotation vector, of at most half a turn, of a quaternion of any length.
inline Vec3 angle_of(const Quat& q) {
  const Polar sine = polar(q.v, zero_vector());
  return (select(q.w < 0, -2, 2) * atan2(sine.length, abs(q.w))) * sine.direction;
}

// These turn by a rotation vector.
inline Vec3 turned(const Vec3& v, const Vec3& angle) { return rotate_by_any(turn_of(angle), v); }
inline Quat turned(const Quat& q, const Vec3& angle) { return normalized(turn_of(angle) * q); }

inline Quat select(Mask m, const Quat& a, const Quat& b) {
  return {select(m, a.v, b.v), select(m, a.w, b.w)};
}

// A linear and an angular part: a velocity, a small displacement or an impulse.
struct Twist {
  Vec3 linear, angular;
};

inline Twist zero_twist() { return {zero_vector(), zero_vector()}; }
inline Twist operator+(const Twist& a, const Twist& b) {
  return {a.linear + b.linear, a.angular + b.angular};
}
inline Twist operator-(const Twist& a, const Twist& b) {
  return {a.linear - b.linear, a.angular - b.angular};
}
inline Twist operator*(Float s, const Twist& a) { return {s * a.linear, s * a.angular}; }
inline Twist select(Mask m, const Twist& a, const Twist& b) {
  return {select(m, a.linear, b.linear), select(m, a.angular, b.angular)};
}
inline Float dot(const Twist& a, const Twist& b) {
  return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}
inline Vec3 velocity_at(const Twist& body, const Vec3& arm) {
  return body.linear + cross(body.angular, arm);
}

SKERRY_END_LANES

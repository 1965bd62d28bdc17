// Gives a stale contact its new points where it lies, in lanes across pairs. That works while
// spheres, capsules and boxes go on touching as they did: at one closest point, or with the same
// corners on one face. Every other contact is left to the narrow phase.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// One of a contact's bodies, with its simd::Outline.
struct RoundedBox {
  Vec3 half;
  Float radius;
  Float repeats;
  Float seam_width;
  Quat rotation;
  Quat old_rotation;  // When its points were found.

  [[nodiscard]] Mask is_box() const { return radius <= 0; }
};

inline RoundedBox select(Mask m, const RoundedBox& a, const RoundedBox& b) {
  return {select(m, a.half, b.half),         select(m, a.radius, b.radius),
          select(m, a.repeats, b.repeats),   select(m, a.seam_width, b.seam_width),
          select(m, a.rotation, b.rotation), select(m, a.old_rotation, b.old_rotation)};
}

// A kinematic body that moves has no outline here, since its pose is not yet that of the step's
// end.
inline RoundedBox load_outlines(const Pass& pass, const InLanes::Index& ids) {
  RecordOffsets offsets;
  for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
    offsets.set(lane, pass.slots[ids[lane]] < simd::kStillSlot ? simd::kWorldBody : ids[lane]);
  }
  const Columns c =
      load_records(IndexedRecords{reinterpret_cast<const Record*>(pass.outlines), offsets});
  return {{c[0], c[1], c[2]}, c[3], c[4], c[5], {}, {}};
}

inline Float largest_of(const Vec3& a) { return max(max(a.x, a.y), a.z); }
inline Float middle_of(const Vec3& a) { return max(min(a.x, a.y), min(max(a.x, a.y), a.z)); }
inline Vec3 with_signs_of(const Vec3& signs, const Vec3& a) {
  return {select(signs.x < 0, -a.x, a.x), select(signs.y < 0, -a.y, a.y),
          select(signs.z < 0, -a.z, a.z)};
}

// A normal within 0.8° of a box's axis was that of its face.
inline constexpr float kFaceCosine = 0.9999f;

// A pair in the frame of its reference body: the one whose face is touched, or else the one with
// more corners. The other is the incident body.
struct RenewedPair {
  RoundedBox reference, incident;
  Vec3 position;  // The incident body's.
  Mat3 axes;
  Float inset;  // How far within a face its points must be.
  Mask needs_face;
  Float tolerance;
  Float margin;       // A point that is farther apart is dropped,
  Float most_margin;  // and one that is nearer may be added.
};

// New points, in the reference body's frame, from the incident body's centre.
template <std::size_t kPoints>
struct Renewal {
  Vec3 normal;  // Towards the incident body.
  std::array<Vec3, kPoints> arms;
  std::array<Float, kPoints> separations;
  Mask holds;
};

// The incident body is a sphere or a capsule. Its squared distance from the reference core is
// convex along its axis, and quadratic while the same faces are passed, so Newton's method is exact
// once it is among the right ones.
inline Renewal<1> renew_closest_point(const RenewedPair& pair, const Vec3& old_core) {
  // Of the normal along the axis, at a closest point that is not at an end.
  constexpr float kSettledSine = 1e-3f;
  // As a share of the radii. A core that is nearer gives a poor normal.
  constexpr float kLeastDistance = 0.25f;
  // As the narrow phase has them: the tilt that a capsule may gain before it is collided again, and
  // the angle within which it lies along another.
  constexpr float kRockingSine = 0.05f;
  constexpr float kAlongsideCosine = 0.9f;
  // A capsule across an edge is 18° or more from lying on either face.
  constexpr float kOffFaceCosine = 0.95f;

  const Vec3& half = pair.reference.half;
  const Vec3& axis = pair.axes.y;
  const Float end = pair.incident.half.y;
  const auto outside_at = [&](Float place) {
    const Vec3 p = pair.position + place * axis;
    return Vec3{p.x - clamp(p.x, -half.x, half.x), p.y - clamp(p.y, -half.y, half.y),
                p.z - clamp(p.z, -half.z, half.z)};
  };
  const auto passed_part = [&](const Vec3& away) {
    return select(abs(away.x) > 0, axis.x * axis.x, 0) +
           select(abs(away.y) > 0, axis.y * axis.y, 0) +
           select(abs(away.z) > 0, axis.z * axis.z, 0);
  };
  Float place = clamp(old_core.y, -end, end);
  Vec3 away = outside_at(place);
  for (int step = 0; step < 2; ++step) {
    place = clamp(place - dot(away, axis) * inverse_or_zero(passed_part(away)), -end, end);
    away = outside_at(place);
  }
  const Float distance = length(away);
  const Float radii = pair.reference.radius + pair.incident.radius;
  const Float separation = distance - radii;
  const Vec3 normal = inverse_or_zero(distance) * away;
  const Float slope = dot(normal, axis);
  const Mask is_closest =
      ((slope <= kSettledSine) | (place <= -end)) & ((slope >= -kSettledSine) | (place >= end));

  const Mask is_steep = (abs(slope) - kRockingSine) * 2 * end >= pair.most_margin - separation;
  const Mask crosses = (!pair.reference.is_box() & (abs(axis.y) <= kAlongsideCosine)) |
                       (pair.reference.is_box() & (largest_of(abs(normal)) < kOffFaceCosine) &
                        (passed_part(away) > 1 - kAlongsideCosine * kAlongsideCosine));
  const Mask is_within_face = middle_of(abs(pair.position + place * axis) - half) <= -pair.inset;
  return {normal,
          {place * axis - (pair.incident.radius + 0.5f * separation) * normal},
          {separation},
          is_closest & ((end <= 0) | is_steep | crosses) & (!pair.needs_face | is_within_face) &
              (distance > kLeastDistance * radii) & (separation <= pair.margin)};
}

// The incident body's corners, or a capsule's ends, lie on a face of the reference box. They must
// be the very ones that are within the margin of its plane now.
template <std::size_t kPoints>
Renewal<kPoints> renew_corners(const RenewedPair& pair, const Vec3& old_normal,
                               const std::array<Vec3, kPoints>& old_cores, Float count) {
  // In tolerances: how far from a corner an old point may be, and how deep a new one.
  constexpr float kCornerError = 0.2f;
  constexpr float kMostDepth = 2;

  const Vec3 size = abs(old_normal);
  const Vec3 chosen{one_if(size.x > kFaceCosine), one_if(size.y > kFaceCosine),
                    one_if(size.z > kFaceCosine)};
  Renewal<kPoints> renewal{with_signs_of(old_normal, chosen), {}, {}, {}};
  const Vec3& normal = renewal.normal;
  const Vec3& half = pair.incident.half;
  const Float height =
      dot(normal, pair.position) - dot(chosen, pair.reference.half) - pair.incident.radius;
  const Vec3 rises = scale(along(pair.axes, normal), half);
  const Float room = pair.most_margin - height;
  Float low_corners = 0;
  for (const Float side : {rises.x + rises.y, rises.x - rises.y}) {
    for (const Float rise : {side + rises.z, side - rises.z}) {
      low_corners += one_if(rise <= room) + one_if(-rise <= room);
    }
  }
  Mask holds = pair.reference.is_box() & (largest_of(size) > kFaceCosine) &
               (abs(low_corners - count * pair.incident.repeats) < 0.5f);
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Vec3 corner = with_signs_of(old_cores[i], half);
    const Vec3 arm = pair.axes * corner;
    const Float separation = height + dot(normal, arm);
    const Vec3 place = pair.position + arm;
    const Vec3 beyond = abs(place - scale(chosen, place)) - pair.reference.half;
    const Mask fits = (largest_of(abs(old_cores[i] - corner)) < kCornerError * pair.tolerance) &
                      (largest_of(beyond - pair.inset * chosen) <= -pair.inset) &
                      (separation <= pair.margin) & (separation >= -kMostDepth * pair.tolerance);
    holds = holds & (fits | (count <= static_cast<float>(i)));
    renewal.arms[i] = arm - (pair.incident.radius + 0.5f * separation) * normal;
    renewal.separations[i] = separation;
  }
  renewal.holds = holds;
  return renewal;
}

// The debt that core/dynamics/contacts.cc explains, for new points whose least separation is
// `found`.
template <std::size_t kPoints>
Float debt_after(const simd::ContactFields<InLanes, kPoints>& block, const BodyPose& a,
                 const BodyPose& b, Float found) {
  const Vec3 normal = load(block.normal);
  const Vec3 offset = load(block.offset);
  const Vec3 turn_a = turn_between(load(block.rotation_a), a.rotation);
  const Vec3 turn_b = turn_between(load(block.rotation_b), b.rotation);
  const Float rise = dot(normal, b.center - a.center - offset - cross(turn_a, offset));
  const Vec3 slope = cross(normal, turn_b - turn_a);
  Float force = 0;
  Float foretold = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const simd::PointFields<InLanes>& point = block.points[i];
    force += load(point.force);
    foretold = min(select(load(block.point_count) > static_cast<float>(i),
                          load(point.separation) + rise + dot(slope, load(point.arm)), 0),
                   foretold);
  }
  const Float unit = load(block.tolerance) * force;
  return select((force > 0) & (found < 0),
                clamp(load(block.debt) + force * (foretold - found), -simd::kMaxCredit * unit,
                      simd::kMaxDebt * unit),
                0);
}

// `a_is_fixed` marks the lanes whose body a is not dynamic. Returns the stale lanes that it has
// renewed.
template <std::size_t kPoints>
Mask renew(const Pass& pass, simd::ContactFields<InLanes, kPoints>& block, Mask stale,
           Mask a_is_fixed) {
  RoundedBox of_a = load_outlines(pass, block.link.body_a);
  RoundedBox of_b = load_outlines(pass, block.link.body_b);
  Mask renewed = stale & (min(of_a.repeats, of_b.repeats) > 0);
  if (!any(renewed)) return renewed;
  const BodyPose a = load_poses(pass, block.link.body_a);
  const BodyPose b = load_poses(pass, block.link.body_b);
  of_a.rotation = a.rotation;
  of_b.rotation = b.rotation;
  of_a.old_rotation = load(block.rotation_a);
  of_b.old_rotation = load(block.rotation_b);
  const Vec3 old_normal = load(block.normal);
  const Vec3 offset = b.center - a.center;
  const Mask on_face_of_a =
      largest_of(abs(rotate(conjugate(of_a.old_rotation), old_normal))) > kFaceCosine;
  const Mask swapped =
      (of_b.repeats < of_a.repeats) | (of_a.is_box() & of_b.is_box() & !on_face_of_a);
  const Float sign = select(swapped, -1, 1);

  RenewedPair pair;
  pair.reference = select(swapped, of_b, of_a);
  pair.incident = select(swapped, of_a, of_b);
  const Mat3 frame = to_matrix(pair.reference.rotation);
  pair.position = along(frame, sign * offset);
  pair.axes = to_matrix(conjugate(pair.reference.rotation) * pair.incident.rotation);
  pair.tolerance = load(block.tolerance);
  // Near the border of a static body, another may abut it.
  pair.needs_face = a_is_fixed;
  pair.inset = select(a_is_fixed, pair.incident.seam_width, pair.tolerance);
  pair.margin = internal::margin_for(1) * pair.tolerance;
  pair.most_margin = pass.constants.margin;

  const Vec3 towards_incident = sign * old_normal;
  const Vec3 old_origin = select(swapped, load(block.offset), zero_vector());
  std::array<Vec3, kPoints> old_cores;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float to_core = pair.incident.radius + 0.5f * load(block.points[i].separation);
    old_cores[i] = rotate(conjugate(pair.incident.old_rotation),
                          old_origin + load(block.points[i].arm) + to_core * towards_incident);
  }
  const Float count = load(block.point_count);
  Renewal<kPoints> renewal = renew_corners(
      pair, rotate(conjugate(pair.reference.old_rotation), towards_incident), old_cores, count);
  if constexpr (kPoints == 1) {
    const Renewal<1> closest = renew_closest_point(pair, old_cores[0]);
    const Mask is_box = pair.incident.is_box();
    renewal = {select(is_box, renewal.normal, closest.normal),
               {select(is_box, renewal.arms[0], closest.arms[0])},
               {select(is_box, renewal.separations[0], closest.separations[0])},
               (is_box & renewal.holds) | (!is_box & closest.holds)};
  }
  const Vec3 normal = sign * (frame * renewal.normal);
  renewed = renewed & renewal.holds & !(a_is_fixed & swapped) &
            (dot(normal, old_normal) > simd::kSameNormal);
  if (!any(renewed)) return renewed;

  const auto replace = [](auto& field, Mask lanes, const auto& value) {
    store(field, select(lanes, value, load(field)));
  };
  Float found = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    found = min(select(count > static_cast<float>(i), renewal.separations[i], 0), found);
  }
  replace(block.debt, renewed, debt_after(block, a, b, found));
  const Vec3 origin = select(swapped, offset, zero_vector());
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Mask lanes = renewed & (count > static_cast<float>(i));
    replace(block.points[i].arm, lanes, frame * renewal.arms[i] - origin);
    replace(block.points[i].separation, lanes, renewal.separations[i]);
  }
  replace(block.normal, renewed, normal);
  replace(block.offset, renewed, offset);
  replace(block.rotation_a, renewed, a.rotation);
  replace(block.rotation_b, renewed, b.rotation);
  return renewed;
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

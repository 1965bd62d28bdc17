// Each corner of the overlap is an end of what is left of an incident edge (Cyrus and Beck, 1978),
// or a reference corner inside the incident polygon. Both are found four at a time, without the
// branches that clipping by one plane after another would take.
#include "core/collision/convex/clip.h"

#include <bit>

#include "core/base/platform.h"
#include "core/collision/convex/feature.h"

namespace skerry::internal::collision {
namespace {

// A cosine (87°). A height on a plane is found by dividing by its normal's z, so on a steeper one
// the rounding grows more than twentyfold.
constexpr float kSteepest = 0.05f;

// Lines in the contact plane. A point is outside one if x * px + y * py > offset.
struct SidePlanes {
  std::array<Float4, kMaxHullVertices / 4> x;
  std::array<Float4, kMaxHullVertices / 4> y;
  std::array<Float4, kMaxHullVertices / 4> offset;

  [[nodiscard]] Float4 outside(std::uint32_t side, const Vec3x4& p) const {
    const std::uint32_t block = side / 4;
    const std::uint32_t lane = side % 4;
    return p.x * x[block][lane] + p.y * y[block][lane] - offset[block][lane];
  }
};

std::uint32_t block_count(const Polygon& polygon) { return (polygon.count + 3) / 4; }

unsigned used_lanes(const Polygon& polygon, std::uint32_t block) {
  const std::uint32_t left = polygon.count - 4 * block;
  return left >= 4 ? 15 : (1U << left) - 1;
}

// The corners that follow those of a block.
Vec3x4 next_corners(const Polygon& polygon, std::uint32_t block) {
  const Vec3x4& own = polygon.blocks[block];
  const Vec3x4& next = polygon.blocks[block + 1 < block_count(polygon) ? block + 1 : 0];
  return {pick_lanes<1, 2, 3, 4>(own.x, next.x), pick_lanes<1, 2, 3, 4>(own.y, next.y),
          pick_lanes<1, 2, 3, 4>(own.z, next.z)};
}

// `winding` is 1 for counter-clockwise and -1 for clockwise. Each side is moved out by `growth`, or
// less if that would add more than `most_area` along it.
void find_sides(const Polygon& polygon, float winding, float growth, float most_area,
                SidePlanes& sides) {
  for (std::uint32_t block = 0; block < block_count(polygon); ++block) {
    const Vec3x4& from = polygon.blocks[block];
    const Vec3x4 to = next_corners(polygon, block);
    const Float4 x = (to.y - from.y) * winding;
    const Float4 y = (from.x - to.x) * winding;
    sides.x[block] = x;
    sides.y[block] = y;
    sides.offset[block] =
        x * from.x + y * from.y + min((abs(x) + abs(y)) * growth, splat4(most_area));
  }
}

// In tolerances. With twice the area A and the perimeter P, the inradius is about 2A / P, so this
// keeps a side's growth in proportion to its distance from the middle.
constexpr float kSliverGrowth = 4;

// Moving both sides of a corner of angle a out by g moves the corner by g / sin(a / 2), which is
// huge for a sliver. So growth times length is limited, for each side, to what this returns. The
// polygon then grows roughly in proportion, and its corners move by a few tolerances.
float most_growth(const Polygon& polygon, float tolerance) {
  const Vec3x4 origin = Vec3x4::all(polygon.blocks[0].lane(0));
  Float4 area{};
  Float4 perimeter{};
  for (std::uint32_t block = 0; block < block_count(polygon); ++block) {
    const Vec3x4 step = next_corners(polygon, block) - polygon.blocks[block];
    area += cross(polygon.blocks[block] - origin, step).z;
    perimeter += abs(step.x) + abs(step.y);
  }
  const auto sum = [](Float4 v) { return (v[0] + v[2]) + (v[1] + v[3]); };
  return kSliverGrowth * tolerance * sum(area) / sum(perimeter);
}

// Solves dot(normal, p) = offset for z.
Float4 height_of(const HullPlane& plane, const Vec3x4& p) {
  return (plane.offset - p.x * plane.normal.x - p.y * plane.normal.y) * (1 / plane.normal.z);
}

std::uint32_t edge_at(const Polygon& polygon, std::uint32_t corner) {
  return edge_feature(polygon.ids[corner], polygon.ids[corner + 1]);
}

// In tolerances: how far a quadrilateral's corner must be inside the incident polygon. Equal faces
// in a stack would otherwise give each corner twice.
constexpr float kCornerInset = 0.25f;

struct Clipper {
  const Polygon& reference;
  const Polygon& incident;
  const ClipSettings& settings;
  CandidatePatch& patch;

  // Adds the chosen lanes' points of the incident polygon. `name` gives a lane's two features.
  template <typename Name>
  void add(const Vec3x4& p, unsigned lanes, Name name) const {
    const Float4 top = p.z - settings.radius;
    const Float4 separation = max(top - height_of(reference.plane, p), splat4(settings.lowest));
    const Vec3x4 offset = rotate(settings.axes, Vec3x4{p.x, p.y, top - 0.5f * separation});
    const int turn = settings.reference_is_a ? 0 : 16;
    for (lanes &= lane_bits(separation <= settings.margin); lanes != 0; lanes &= lanes - 1) {
      const int i = std::countr_zero(lanes);
      patch.add({offset.lane(i), separation[i], std::rotl(name(i), turn)});
    }
  }

  // Clips four edges p(t) = from + t (to - from). A side with signed distances `start` and `end` at
  // the two ends is crossed at t = start / (start - end). What is left runs from the last entry to
  // the first exit. Returns whether any of the edges leaves the reference polygon.
  bool add_edge_ends(const SidePlanes& sides, std::uint32_t block) const {
    const Vec3x4& from = incident.blocks[block];
    const Vec3x4 to = next_corners(incident, block);
    Float4 enter = splat4(0);
    Float4 leave = splat4(1);
    Int4 enter_side{-1, -1, -1, -1};
    Int4 leave_side = enter_side;
    Int4 missed{};
    Int4 side{};
    for (std::uint32_t i = 0; i < reference.count; ++i, side += 1) {
      const Float4 start = sides.outside(i, from);
      const Float4 end = sides.outside(i, to);
      const Float4 t = start / (start - end);
      const Int4 enters = (start > 0) & (t >= enter);
      const Int4 leaves = (end > 0) & (t <= leave);
      missed |= (start > 0) & (end > 0);
      enter = enters ? t : enter;
      leave = leaves ? t : leave;
      enter_side = enters ? side : enter_side;
      leave_side = leaves ? side : leave_side;
    }
    const unsigned used = used_lanes(incident, block);
    const unsigned kept = used & lane_bits(~missed & (enter <= leave));
    const std::uint32_t first = 4 * block;
    add(lerp(from, to, enter), kept, [&](int i) {
      return enter_side[i] < 0
                 ? pair_feature(kFaceFeature, vertex_feature(incident.ids[first + i]))
                 : pair_feature(edge_at(reference, enter_side[i]), edge_at(incident, first + i));
    });
    // A segment's two edges are each other's reverse, so their starts say everything.
    const unsigned cut = kept & lane_bits(leave_side >= 0);
    if (cut != 0 && incident.count > 2) {
      add(lerp(from, to, leave), cut, [&](int i) {
        return pair_feature(edge_at(reference, leave_side[i]), edge_at(incident, first + i));
      });
    }
    return kept != used || cut != 0;
  }

  void add_vertices(const SidePlanes& sides, std::uint32_t block) const {
    const Vec3x4& p = incident.blocks[block];
    Int4 outside{};
    for (std::uint32_t i = 0; i < reference.count; ++i) outside |= sides.outside(i, p) > 0;
    add(p, used_lanes(incident, block) & ~lane_bits(outside), [&](int i) {
      return pair_feature(kFaceFeature, vertex_feature(incident.ids[4 * block + i]));
    });
  }

  // Adds the reference corners that are inside the incident polygon. One that is barely inside is
  // left out, because the end of a clipped edge lies next to it.
  void add_reference_corners() const {
    SidePlanes sides;
    find_sides(incident, -1, reference.count == 4 ? -kCornerInset * settings.tolerance : 0, 0,
               sides);
    for (std::uint32_t block = 0; block < block_count(reference); ++block) {
      const Vec3x4& p = reference.blocks[block];
      Float4 outside = sides.outside(0, p);
      for (std::uint32_t i = 1; i < incident.count; ++i)
        outside = max(outside, sides.outside(i, p));
      const unsigned inside = used_lanes(reference, block) & lane_bits(outside < 0);
      if (inside == 0) continue;
      add({p.x, p.y, height_of(incident.plane, p)}, inside, [&](int i) {
        return pair_feature(vertex_feature(reference.ids[4 * block + i]), kFaceFeature);
      });
    }
  }
};

}  // namespace

void clip(const Polygon& reference, const Polygon& incident, const ClipSettings& settings,
          CandidatePatch& patch) {
  const Clipper clipper{reference, incident, settings, patch};
  SidePlanes sides;
  find_sides(reference, 1, settings.tolerance, most_growth(reference, settings.tolerance), sides);
  bool sticks_out = false;
  for (std::uint32_t block = 0; block < block_count(incident); ++block) {
    sticks_out |= clipper.add_edge_ends(sides, block);
  }
  const Vec3 normal = incident.plane.normal;
  if (sticks_out & (incident.count > 2) &
      (normal.z * std::abs(normal.z) < -square(kSteepest) * length_squared(normal))) {
    clipper.add_reference_corners();
  }
}

void clip_vertices(const Polygon& reference, const Polygon& points, const ClipSettings& settings,
                   CandidatePatch& patch) {
  const Clipper clipper{reference, points, settings, patch};
  SidePlanes sides;
  find_sides(reference, 1, settings.tolerance, most_growth(reference, settings.tolerance), sides);
  for (std::uint32_t block = 0; block < block_count(points); ++block)
    clipper.add_vertices(sides, block);
}

}  // namespace skerry::internal::collision

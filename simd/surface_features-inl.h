// The faces, ridges and peaks of a surface that are near a convex body, each kind in full lanes.
//
// The distance between the two has a local minimum only where a point of the body is over a face,
// where an edge of the body crosses a ridge, or where a peak is under a face of the body. Only
// those places are tested, and a normal is always one that the surface has there. So a flat edge or
// a valley never makes a contact of its own. All vectors here are in the body's frame.

#include "simd/triangles-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using internal::collision::kOpenBend;
using internal::collision::kSharpBend;
using simd::kRockingSine;
using simd::SurfaceQuery;
using simd::SurfaceResult;
using simd::Touched;

// In slops: how far features overlap for the sake of rounding.
inline constexpr float kOverlapSlops = 0.02f;
// Lines within 1 mrad of parallel do not cross. Their ends make the contacts.
inline constexpr float kParallelSineSquared = 1e-6f;
// A side of the body that falls away from an edge by more than this sine makes the contacts
// instead.
inline constexpr float kFallingSine = 0.15f;

// Which feature of which triangle each lane holds.
struct Places {
  std::array<std::uint32_t, kWidth> slots;
  std::array<std::uint8_t, kWidth> corners;
  LaneBits used;
};

struct Faces {
  Triangles triangles;
  std::array<Vec3, 3> outward;
  std::array<Float, 3> borders;  // Each edge's place along its outward vector.
  Vec3 low, high;                // Their bounds.
  std::uint32_t first;           // The first lane's slot.
  LaneBits near;
  LaneBits facing;  // Near, and with the body's centre in front.

  [[nodiscard]] Float height_of(const Vec3& point) const {
    return dot(triangles.normal, point) - triangles.height;
  }
  [[nodiscard]] Float beyond(std::uint32_t edge, const Vec3& point) const {
    return dot(outward[edge], point) - borders[edge];
  }
  [[nodiscard]] Float farthest_beyond(const Vec3& point) const {
    return max(max(beyond(0, point), beyond(1, point)), beyond(2, point));
  }
  // A sliver's tip would grow without bound if its edges alone were moved out.
  [[nodiscard]] Mask is_in_bounds(const Vec3& point, Float height, Float growth) const {
    const Vec3 foot = point - height * triangles.normal;
    return largest(max(low - foot, foot - high)) <= growth;
  }
};

// A normal, brought into the range that a ridge has.
struct Leaned {
  Vec3 normal;
  Mask fits;
};

struct Ridges {
  Vec3 tail, along;
  Vec3 normal, outward;  // Of the face that owns it.
  Float bend;
  Vec3 other_normal, other_outward;
  Float size, per_size;
  Places places;

  // The ridge's normals fill the wedge that is outside both faces. One that misses it by no more
  // than the lenience, a sine, becomes the nearer face's.
  [[nodiscard]] Leaned lean(const Vec3& direction, Float lenience) const {
    constexpr float kLeastAlignment = 0.9f;
    const Float past_own = dot(direction, outward);
    const Float past_other = dot(direction, other_outward);
    const Vec3 leaned =
        select(past_own < 0, normal, select(past_other < 0, other_normal, direction));
    // On a ridge that is nearly flat, the opposite direction passes the first test too.
    const Mask is_outside = (past_own + past_other > kRockingSine) | (dot(direction, normal) > 0);
    return {leaned, (min(past_own, past_other) >= -lenience) & is_outside &
                        (dot(leaned, direction) > kLeastAlignment)};
  }
};

struct Peaks {
  Vec3 point;
  std::array<Vec3, 2> slopes;  // Unit vectors along two of the edges that leave it.
  Places places;

  [[nodiscard]] Mask may_touch_along(const Vec3& normal) const {
    return max(dot(slopes[0], normal), dot(slopes[1], normal)) <= kRockingSine;
  }
};

// Where a line of the body, start + share · step, comes closest to each ridge's line.
struct Crossing {
  Vec3 normal;  // Across both, either way round.
  Float share;
  Float ridge_share;
  Mask crosses;
};

inline Crossing cross_ridges(const Ridges& ridges, const Vec3& start, const Vec3& step) {
  const Vec3 across = cross(step, ridges.along);
  const Float area = dot(across, across);
  const Float per_area = 1 / area;
  const Vec3 between = ridges.tail - start;
  return {sqrt(per_area) * across, per_area * dot(cross(between, ridges.along), across),
          per_area * dot(cross(between, step), across),
          area * ridges.per_size * ridges.per_size > kParallelSineSquared * dot(step, step)};
}

// How far a share of a length lies outside it.
inline Float overshoot(Float share, Float size) { return (abs(share - 0.5f) - 0.5f) * size; }

// A list of registers in scratch memory.
template <class Pack>
class PackList {
 public:
  PackList(std::vector<simd::Line>& memory, std::size_t most_lanes) {
    const std::size_t lines = (most_lanes / kWidth + 1) * sizeof(Pack) / sizeof(simd::Line) + 1;
    if (memory.size() < lines) memory.resize(std::bit_ceil(lines));
    packs_ = reinterpret_cast<Pack*>(memory.data());
  }

  [[nodiscard]] Pack* begin() const { return packs_; }
  [[nodiscard]] Pack* end() const { return packs_ + (lanes_ + kWidth - 1) / kWidth; }
  [[nodiscard]] bool empty() const { return lanes_ == 0; }

  // The pack that the next lane is in, and its place there.
  [[nodiscard]] Pack& open_pack() const { return packs_[lanes_ / kWidth]; }
  [[nodiscard]] std::uint32_t open_lane() const { return lanes_ % kWidth; }
  void keep_pack() { lanes_ += kWidth; }
  void keep_lane(std::uint32_t slot, std::uint32_t corner) {
    Places& places = open_pack().places;
    places.slots[open_lane()] = slot;
    places.corners[open_lane()] = static_cast<std::uint8_t>(corner);
    places.used = (2U << open_lane()) - 1;
    ++lanes_;
  }

 private:
  Pack* packs_;
  std::uint32_t lanes_ = 0;
};

// Calls visit(lane, corner) for each set bit of the three, lane by lane.
template <class Visit>
void visit_by_lane(const std::array<LaneBits, 3>& bits, const Visit& visit) {
  // Moves bit i to bit 4 i.
  const auto spread = [](std::uint64_t x) {
    x = (x | x << 24) & 0x000000ff000000ff;
    x = (x | x << 12) & 0x000f000f000f000f;
    x = (x | x << 6) & 0x0303030303030303;
    return (x | x << 3) & 0x1111111111111111;
  };
  for (std::uint64_t all = spread(bits[0]) | spread(bits[1]) << 1 | spread(bits[2]) << 2; all != 0;
       all &= all - 1) {
    const auto bit = static_cast<std::uint32_t>(std::countr_zero(all));
    visit(bit / 4, bit % 4);
  }
}

template <class Reach>
class Surroundings {
 public:
  Surroundings(const SurfaceQuery& asked, SurfaceResult& result)
      : query(asked),
        shape(*asked.shape),
        overlap(kOverlapSlops * asked.slop),
        faces(result.scratch[0], asked.triangles.size()),
        ridges(result.scratch[1], 3 * asked.triangles.size()),
        peaks(result.scratch[2], 3 * asked.triangles.size()),
        result_(result) {
    result.contacts.clear();
    result.pierced.clear();
    result.is_near_sharp_edge = false;
    Float gap = query.reach;
    for (std::uint32_t first = 0; first < query.triangles.size(); first += kWidth) {
      gap = min(take_triangles(first), gap);
    }
    float least = query.reach;
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      least = scalar::min(lane_of(gap, lane), least);
    }
    result.gap = least > 0 ? least : 0;
    for (Ridges& pack : ridges) complete(pack);
    for (Peaks& pack : peaks) {
      for (Vec3& slope : pack.slopes) slope = (1 / length(slope)) * slope;
    }
  }

  [[nodiscard]] Vec3 center() const { return splat(shape.mass.center); }

  // Unless the two just touch, they may be nearest, or deepest, between two features. So a contact
  // goes on a little past the end of its own, and its separation grows there.
  [[nodiscard]] Mask reaches(Float separation, Float past) const {
    return past <= overlap + max(min(separation, query.slop), min(-separation, 2 * query.slop));
  }
  [[nodiscard]] Float faded(Float separation, Float past) const {
    return separation + max(past - overlap, 0);
  }

  // Adds the contacts of a sharp point of the body with the faces that it is over.
  void touch_faces(const Faces& pack, LaneBits lanes, const Vec3& point, Float height,
                   std::uint32_t feature) {
    if (const LaneBits deep = lanes & lane_bits(height < -query.margin); deep != 0) {
      look_for_piercing(pack, deep, point, height);
    }
    lanes &= lane_bits((height <= query.margin) &
                       (pack.farthest_beyond(point) <= overlap + query.slop + abs(height)));
    if (lanes == 0) return;
    // A point in a valley needs both sides, or it would be pushed from one to the other. And below
    // the valley lies a wedge that is behind neither.
    const Float above = clamp(height, 0, query.slop);
    const Float below = max(-height, 0);
    Float growth = 0;
    Mask is_over = height <= query.margin;
    for (std::uint32_t edge = 0; edge < 3; ++edge) {
      const Float bend = pack.triangles.bends[edge];
      const Float wedge = min(2 * abs(bend), 1);
      const Float past = overlap + select(bend < -kValleyBend, query.slop + below * wedge,
                                          select(bend < 0, below, above) * wedge);
      is_over = is_over & (pack.beyond(edge, point) <= past);
      growth = max(past, growth);
    }
    lanes &= lane_bits(is_over & pack.is_in_bounds(point, height, growth));
    if (lanes != 0) add_on_faces(pack, lanes, point, height, feature);
  }

  void add_on_faces(const Faces& pack, LaneBits lanes, const Vec3& on_body, Float separation,
                    std::uint32_t feature) {
    const Vec3 offset = to_surface(on_body - (0.5f * separation) * pack.triangles.normal);
    for (; lanes != 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
      result_.contacts.push_back({query.triangles[pack.first + lane]->normal,
                                  lane_of(separation, lane), lane_of(offset, lane),
                                  pack.first + lane, static_cast<std::uint16_t>(feature)});
    }
  }

  // Adds the chosen lanes' contacts with ridges or peaks.
  void add(const Places& places, Mask chosen, Touched touched, const Vec3& normal,
           const Vec3& on_body, Float separation, std::uint32_t feature) {
    // The surface is one-sided, so it ignores a body whose centre is behind the contact.
    LaneBits lanes = places.used & lane_bits(chosen & (separation <= query.margin) &
                                             (dot(normal, center() - on_body) + separation > 0));
    if (lanes == 0) return;
    const Vec3 turned = to_surface(normal);
    const Vec3 offset = to_surface(on_body - (0.5f * separation) * normal);
    for (; lanes != 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
      result_.contacts.push_back(
          {lane_of(turned, lane), lane_of(separation, lane), lane_of(offset, lane),
           places.slots[lane], static_cast<std::uint16_t>(feature), touched, places.corners[lane]});
    }
  }

  void add_pierced(const Faces& pack, LaneBits lanes) {
    for (; lanes != 0; lanes &= lanes - 1) {
      result_.pierced.push_back(pack.first + std::countr_zero(lanes));
    }
  }

  const SurfaceQuery& query;
  const ShapeData& shape;
  float overlap;
  PackList<Faces> faces;
  PackList<Ridges> ridges;
  PackList<Peaks> peaks;

 private:
  // 1 mrad. Both sides of a gentler valley are as good as one.
  static constexpr float kValleyBend = 5e-4f;

  [[nodiscard]] Vec3 to_surface(const Vec3& vector) const {
    return Reach::kTurns ? splat(query.placement.rotation) * vector : vector;
  }
  [[nodiscard]] Vec3 to_body(const Vec3& vector) const {
    return Reach::kTurns ? along(splat(query.placement.rotation), vector) : vector;
  }

  // A thin body that has gone in at a slant has its tip under triangles that are nowhere near it.
  void look_for_piercing(const Faces& pack, LaneBits lanes, const Vec3& point, Float height) {
    const Vec3 foot = point - height * pack.triangles.normal;
    const Float above = pack.height_of(center());
    const Vec3 entry = center() + (above / (above - height)) * (point - center());
    add_pierced(pack, lanes & lane_bits((outside_bounds(foot, foot) > query.margin) &
                                        (pack.farthest_beyond(entry) <= overlap)));
  }

  // Keeps the features of one register's triangles that are near. Returns the gap to each.
  Float take_triangles(std::uint32_t first) {
    const Reach reach{shape};
    Faces& pack = faces.open_pack();
    Triangles& triangles = pack.triangles;
    triangles = load_triangles(query.triangles, first, splat(query.placement.position));
    triangles.normal = to_body(triangles.normal);
    Float apart = reach.lowest(triangles.normal) - triangles.height;
    const LaneBits used = lanes_in_use(first, query.triangles.size());
    // The gap is then the whole reach, whatever else is measured.
    if (!any(apart <= query.reach)) return apart;

    for (Vec3& corner : triangles.corners) corner = to_body(corner);
    const auto& [a, b, c] = triangles.corners;
    pack.low = min(min(a, b), c);
    pack.high = max(max(a, b), c);
    apart = max(max(outside_bounds(pack.low, pack.high), apart),
                triangles.height - reach.span(triangles.normal).high);
    std::array<Mask, 3> reaches_edge;
    for (std::uint32_t edge = 0; edge < 3; ++edge) {
      pack.outward[edge] = triangles.outward(edge);
      pack.borders[edge] = dot(pack.outward[edge], triangles.corners[edge]);
      const Interval span = reach.span(pack.outward[edge]);
      apart = max(span.low - pack.borders[edge], apart);
      reaches_edge[edge] = pack.borders[edge] - span.high <= query.margin;
    }
    const Float behind = -pack.height_of(center());
    pack.first = first;
    pack.near = used & lane_bits(apart <= query.margin);
    if (pack.near != 0) {
      pack.facing = pack.near & lane_bits(behind < 0);
      if (pack.facing != pack.near) {
        add_pierced(pack, pack.near & ~pack.facing &
                              lane_bits((behind <= query.sinking_limit) &
                                        (pack.farthest_beyond(center()) <= 0)));
      }
      take_ridges_and_peaks(pack, reaches_edge);
      faces.keep_pack();
    }
    return max(behind - query.sinking_limit, apart);
  }

  [[nodiscard]] Float outside_bounds(const Vec3& low, const Vec3& high) const {
    return largest(max(low - splat(shape.bounds.max), splat(shape.bounds.min) - high));
  }

  void take_ridges_and_peaks(const Faces& pack, const std::array<Mask, 3>& reaches_edge) {
    const Triangles& triangles = pack.triangles;
    std::array<LaneBits, 6> owned{};
    Float rest = triangles.owned;
    for (std::uint32_t bit = 6; bit-- > 0;) {
      const auto value = static_cast<float>(1U << bit);
      owned[bit] = pack.near & lane_bits(rest >= value);
      rest = select(rest >= value, rest - value, rest);
    }
    std::array<LaneBits, 3> near_ridges{};
    std::array<LaneBits, 3> near_peaks{};
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec3& tail = triangles.corners[i];
      const Vec3& head = triangles.corners[next_corner(i)];
      const Mask is_near =
          reaches_edge[i] & (outside_bounds(min(tail, head), max(tail, head)) <= query.margin);
      near_ridges[i] = owned[i] & lane_bits(is_near);
      near_peaks[i] = owned[3 + i] & lane_bits(outside_bounds(tail, tail) <= query.margin);
      // Faces that are folded together are the inner walls of blocks that abut.
      const Mask is_sharp = (triangles.bends[i] > kSharpBend) | (triangles.bends[i] <= -kOpenBend);
      result_.is_near_sharp_edge |= (pack.near & lane_bits(is_near & is_sharp)) != 0;
    }
    visit_by_lane(near_ridges, [&](std::uint32_t lane, std::uint32_t edge) {
      Ridges& to = ridges.open_pack();
      const std::uint32_t place = ridges.open_lane();
      set_lane(to.tail, place, lane_of(triangles.corners[edge], lane));
      set_lane(to.along, place, lane_of(triangles.corners[next_corner(edge)], lane));
      set_lane(to.normal, place, lane_of(triangles.normal, lane));
      lane_of(to.bend, place) = lane_of(triangles.bends[edge], lane);
      ridges.keep_lane(pack.first + lane, edge);
    });
    visit_by_lane(near_peaks, [&](std::uint32_t lane, std::uint32_t corner) {
      Peaks& to = peaks.open_pack();
      const std::uint32_t place = peaks.open_lane();
      const skerry::Vec3 point = lane_of(triangles.corners[corner], lane);
      set_lane(to.point, place, point);
      set_lane(to.slopes[0], place, lane_of(triangles.corners[next_corner(corner)], lane) - point);
      set_lane(to.slopes[1], place,
               lane_of(triangles.corners[previous_corner(corner)], lane) - point);
      peaks.keep_lane(pack.first + lane, corner);
    });
  }

  // `along` holds the ridge's head until now. The other face is the owner's, turned by θ.
  void complete(Ridges& pack) const {
    pack.along -= pack.tail;
    pack.size = length(pack.along);
    pack.per_size = 1 / pack.size;
    pack.outward = pack.per_size * cross(pack.along, pack.normal);
    const Float scale = 1 / (1 + pack.bend * pack.bend);
    const Float cosine = (1 - pack.bend * pack.bend) * scale;
    const Float sine = 2 * pack.bend * scale;
    pack.other_normal = cosine * pack.normal + sine * pack.outward;
    pack.other_outward = sine * pack.normal - cosine * pack.outward;
    const Vec3 to_center = center() - pack.tail;
    pack.places.used &=
        lane_bits((dot(to_center, pack.normal) > 0) |
                  ((dot(to_center, pack.other_normal) > 0) & (pack.bend < kOpenBend)));
  }

  SurfaceResult& result_;
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

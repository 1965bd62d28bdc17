// Finds a height field's triangles in a box, along a path, or near a point.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/base/platform.h"
#include "core/collision/shapes/height_field.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {
namespace {

constexpr int kCells = HeightTile::kCells;
constexpr int kStride = HeightTile::kStride;
constexpr Float4 kLaneNumbers{0, 1, 2, 3};

// The ranges of height of the triangles A and B in four cells.
struct CellRanges {
  explicit CellRanges(const float* heights) {
    const Float4 aside = load4(heights + 1);
    const Float4 ahead = load4(heights + kStride);
    for (const int half : {0, 1}) {
      const Float4 own = load4(heights + half * (kStride + 1));
      low[half] = min(min(aside, ahead), own);
      high[half] = max(max(aside, ahead), own);
    }
  }

  std::array<Float4, 2> low, high;
};

// A box, in cells from the grid's first point.
struct GridBox {
  float low_x, high_x, low_z, high_z;
  float low_y, high_y;  // As they were.
};

// Calls visit(run) until it returns false. Returns whether none did.
template <class Visit>
bool visit_tile(const HeightTile& tile, const GridRect& cells, const GridBox& box,
                const Visit& visit) {
  // Each row lies in a cache line of its own. Those on either side are wanted for the bends.
  for (int x = cells.first_x % kCells - 1; x <= cells.last_x % kCells + 2; ++x)
    prefetch_line(tile.at(x, cells.first_z % kCells));
  for (int x = cells.first_x; x <= cells.last_x; ++x) {
    for (int z = cells.first_z; z <= cells.last_z; z += 4) {
      CellRun run{&tile, x, z, 0, 0};
      const CellRanges ranges(run.heights());
      // With (u, v) measured from a cell's first corner, A has u + v ≤ 1 and B has u + v ≥ 1.
      const auto index_x = static_cast<float>(x);
      const Float4 index_z = static_cast<float>(z) + kLaneNumbers;
      const Float4 least = max(box.low_x - index_x, 0) + max(box.low_z - index_z, Float4{});
      const Float4 most = min(box.high_x - index_x, 1) + min(box.high_z - index_z, splat4(1));
      const unsigned solid =
          tile.solid_from(x % kCells, z % kCells) & ((2U << std::min(cells.last_z - z, 3)) - 1);
      run.first = solid & lane_bits((ranges.low[0] <= box.high_y) & (ranges.high[0] >= box.low_y) &
                                    (least <= 1));
      run.second = solid & lane_bits((ranges.low[1] <= box.high_y) & (ranges.high[1] >= box.low_y) &
                                     (most >= 1));
      if ((run.first | run.second) != 0 && !visit(run)) return false;
    }
  }
  return true;
}

// `cells` lie within the part, which is a tile at level 0.
template <class Visit>
bool descend(const void* part, int level, const GridRect& cells, const GridBox& box,
             const Visit& visit) {
  if (level == 0) return visit_tile(*static_cast<const HeightTile*>(part), cells, box, visit);
  const HeightNode& node = *static_cast<const HeightNode*>(part);
  const int shift = 2 * level + 2;
  for (int i = cells.first_x >> shift; i <= cells.last_x >> shift; ++i) {
    for (int k = cells.first_z >> shift; k <= cells.last_z >> shift; ++k) {
      const int place = 4 * (i & 3) + (k & 3);
      if (node.ranges.low[place] > box.high_y || node.ranges.high[place] < box.low_y) continue;
      const GridRect own{i << shift, ((i + 1) << shift) - 1, k << shift, ((k + 1) << shift) - 1};
      if (!descend(node.children[place].get(), level - 1, cells.within(own), box, visit))
        return false;
    }
  }
  return true;
}

}  // namespace

template <class Visit>
bool HeightField::visit_runs(const Bounds& box, const Visit& visit) const {
  // Of an index: its own rounding, and that of the coordinate which it stands for.
  constexpr float kRounding = 8e-7f;
  const Float4 middles{middle_x_, middle_x_, middle_z_, middle_z_};
  const Float4 spare = Float4{-kRounding, kRounding, -kRounding, kRounding} * (middles + 1);
  const Float4 sides = Float4{box.min.x, box.max.x, box.min.z, box.max.z} / cell_ + middles + spare;
  // Truncation rounds down only what is not negative.
  const Int4 places = convert_lanes<Int4>(min(max(sides, splat4(-1)), 2 * middles + 1) + 1) - 1;
  const GridRect cells = all_cells().within({places[0], places[1], places[2], places[3]});
  if (cells.empty()) return true;
  return descend(root_.get(), levels_, cells,
                 {sides[0], sides[1], sides[2], sides[3], box.min.y, box.max.y}, visit);
}

void HeightField::find_runs(const Bounds& box, std::vector<CellRun>& runs) const {
  visit_runs(box, [&](const CellRun& run) {
    runs.push_back(run);
    return true;
  });
}

void HeightField::visit_overlaps(const Bounds& box, TriangleVisitor visit) const {
  visit_runs(box, [&](const CellRun& run) {
    for (unsigned rest = run.first | run.second << 4; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest) % 4;
      const int half = std::countr_zero(rest) / 4;
      if (visit(first_triangle(run.x, run.z + lane) + half,
                corners(run.heights() + lane, run.x, run.z + lane, half != 0)) < 0)
        return false;
    }
    return true;
  });
}

// Each level is 4 by 4 parts. Taking their rows and columns the way that the box goes puts the
// nearer of any two on its path first.
class HeightField::Sweeper {
 public:
  Sweeper(const HeightField& field, const Bounds& box, Vec3 translation, float max_fraction,
          TriangleVisitor visit)
      : field_(field),
        sweep_(box, translation),
        visit_(visit),
        limit_(max_fraction),
        flip_x_(translation.x < 0 ? 3 : 0),
        flip_z_(translation.z < 0 ? 3 : 0) {}

  void enter(const void* part, int level, int x, int z) {
    const int span = span_of(level) / 4;
    const HeightRanges& ranges = ranges_of(part, level);
    visit_rows(x, z, span, [&](int row, const Times& times) {
      visit_lanes(
          hits(times, load4(&ranges.low[4 * row]), load4(&ranges.high[4 * row])), [&](int lane) {
            if (level > 0)
              return enter(child_of(part, 4 * row + lane), level - 1, x + row * span,
                           z + lane * span);
            enter_block(*static_cast<const HeightTile*>(part), x + row * span, z + lane * span);
          });
    });
  }

 private:
  // The fractions between which the box is within each of four parts.
  struct Times {
    Float4 entry, exit;
  };
  struct Hits {
    unsigned lanes;
    Float4 entry;
  };

  [[nodiscard]] Hits hits(Times times, Float4 low, Float4 high) const {
    sweep_.clip(1, low, high, times.entry, times.exit);
    return {lane_bits((times.entry <= times.exit) & (low <= high)), times.entry};
  }

  template <class Visit>
  void visit_rows(int x, int z, int span, const Visit& visit) const {
    const auto size = static_cast<float>(span);
    const Float4 xs = static_cast<float>(x) + size * kLaneNumbers;
    const Float4 zs = static_cast<float>(z) + size * kLaneNumbers;
    Times rows{{}, splat4(limit_)};
    Times columns = rows;
    sweep_.clip(0, field_.x_at(xs), field_.x_at(xs + size), rows.entry, rows.exit);
    sweep_.clip(2, field_.z_at(zs), field_.z_at(zs + size), columns.entry, columns.exit);
    for (unsigned rest = lane_bits(rows.entry <= rows.exit); rest != 0;) {
      const int row = take_lane(rest, flip_x_);
      if (rows.entry[row] > limit_) return;
      visit(row, Times{max(columns.entry, splat4(rows.entry[row])),
                       min(columns.exit, splat4(rows.exit[row]))});
    }
  }

  static int take_lane(unsigned& lanes, int flip) {
    const int lane = flip == 0 ? std::countr_zero(lanes) : std::bit_width(lanes) - 1;
    lanes ^= 1U << lane;
    return lane;
  }

  template <class Visit>
  void visit_lanes(Hits found, const Visit& visit) const {
    while (found.lanes != 0) {
      const int lane = take_lane(found.lanes, flip_z_);
      if (found.entry[lane] <= limit_) visit(lane);
    }
  }

  void enter_block(const HeightTile& tile, int x, int z) {
    visit_rows(x, z, 1, [&](int row, const Times& times) {
      const int i = x % kCells + row;
      const float* const heights = tile.at(i, z % kCells);
      const CellRanges ranges(heights);
      const std::array halves{hits(times, ranges.low[0], ranges.high[0]),
                              hits(times, ranges.low[1], ranges.high[1])};
      const unsigned solid = tile.solid_from(i, z % kCells);
      visit_lanes({(halves[0].lanes | halves[1].lanes) & solid, times.entry}, [&](int lane) {
        for (const int half : {0, 1}) {
          if ((halves[half].lanes >> lane & 1) == 0 || halves[half].entry[lane] > limit_) continue;
          limit_ = min(visit_(field_.first_triangle(x + row, z + lane) + half,
                              field_.corners(heights + lane, x + row, z + lane, half != 0)),
                       limit_);
        }
      });
    });
  }

  const HeightField& field_;
  BvhSweep sweep_;
  TriangleVisitor visit_;
  float limit_;
  int flip_x_;  // Not zero if it goes backwards.
  int flip_z_;
};

void HeightField::visit_along(const Bounds& box, Vec3 translation, float max_fraction,
                              TriangleVisitor visit) const {
  Sweeper(*this, box, translation, max_fraction, visit).enter(root_.get(), levels_, 0, 0);
}

class HeightField::NearSearch {
 public:
  NearSearch(const HeightField& field, Vec3 point, float range, TriangleVisitor visit)
      : field_(field), point_(point), range_(range), visit_(visit) {}

  void enter(const void* part, int level, int x, int z) {
    const int span = span_of(level) / 4;
    visit_nearest_first(ranges_of(part, level), x, z, span, [&](int place, int own_x, int own_z) {
      if (level > 0) return enter(child_of(part, place), level - 1, own_x, own_z);
      enter_block(*static_cast<const HeightTile*>(part), own_x, own_z);
    });
  }

 private:
  template <class Visit>
  void visit_nearest_first(const HeightRanges& ranges, int x, int z, int span,
                           const Visit& visit) const {
    const auto size = static_cast<float>(span);
    const auto outside = [](Float4 low, Float4 high, float at) {
      return max(max(low - at, at - high), Float4{});
    };
    const Float4 xs = static_cast<float>(x) + size * kLaneNumbers;
    const Float4 zs = static_cast<float>(z) + size * kLaneNumbers;
    const Float4 gap_x = outside(field_.x_at(xs), field_.x_at(xs + size), point_.x);
    const Float4 gap_z = outside(field_.z_at(zs), field_.z_at(zs + size), point_.z);
    // An empty range, like a part that has been visited, is infinitely far.
    std::array<Float4, 4> squares;
    for (int row = 0; row < 4; ++row) {
      const Float4 gap_y =
          outside(load4(&ranges.low[4 * row]), load4(&ranges.high[4 * row]), point_.y);
      squares[row] = gap_x[row] * gap_x[row] + gap_y * gap_y + gap_z * gap_z;
    }
    for (;;) {
      const float least = least_lane(min(min(squares[0], squares[1]), min(squares[2], squares[3])));
      if (std::sqrt(least) > max(range_, 0)) return;
      unsigned nearest = 0;
      for (int row = 0; row < 4; ++row) nearest |= lane_bits(squares[row] == least) << 4 * row;
      const int place = std::countr_zero(nearest);
      squares[place / 4][place % 4] = std::numeric_limits<float>::infinity();
      visit(place, x + place / 4 * span, z + place % 4 * span);
    }
  }

  void enter_block(const HeightTile& tile, int x, int z) {
    std::array<Float4, 4> low;
    std::array<Float4, 4> high;
    for (int row = 0; row < 4; ++row) {
      const CellRanges ranges(tile.at(x % kCells + row, z % kCells));
      const Int4 is_solid =
          (Int4{1, 2, 4, 8} & static_cast<int>(tile.solid_from(x % kCells + row, z % kCells))) != 0;
      low[row] = is_solid ? min(ranges.low[0], ranges.low[1]) : splat4(kEmptyBounds.min.y);
      high[row] = max(ranges.high[0], ranges.high[1]);
    }
    visit_nearest_first(std::bit_cast<HeightRanges>(std::array{low, high}), x, z, 1,
                        [&](int /*place*/, int i, int k) {
                          for (const int half : {0, 1}) {
                            const std::array<Vec3, 3> corners =
                                field_.corners(tile.at(i % kCells, k % kCells), i, k, half != 0);
                            range_ = visit_(field_.first_triangle(i, k) + half, corners);
                          }
                        });
  }

  const HeightField& field_;
  Vec3 point_;
  float range_;
  TriangleVisitor visit_;
};

void HeightField::visit_near(Vec3 point, float range, TriangleVisitor visit) const {
  NearSearch(*this, point, range, visit).enter(root_.get(), levels_, 0, 0);
}

}  // namespace skerry::internal::collision

// Builds a height field's tiles, edits them, and compares them.
#include "core/collision/shapes/height_field.h"

#include <algorithm>
#include <bit>

#include "core/math/bounds.h"

namespace skerry::internal::collision {
namespace {

constexpr int kCells = HeightTile::kCells;

GridRect rect_of(const GridRegion& region) {
  const auto x = static_cast<int>(region.first_x);
  const auto z = static_cast<int>(region.first_z);
  return {x, x + static_cast<int>(region.count_x) - 1, z, z + static_cast<int>(region.count_z) - 1};
}

// Of the tile whose first cell is (x, z), with its rim.
GridRect points_of_tile(int x, int z) { return {x - 1, x + kCells + 1, z - 1, z + kCells + 1}; }
GridRect cells_of_tile(int x, int z) { return {x - 1, x + kCells, z - 1, z + kCells}; }

void write_heights(const GridRect& points, std::span<const float> heights, HeightTile& tile, int x,
                   int z) {
  const GridRect shared = points.within(points_of_tile(x, z));
  const std::size_t stride = points.last_z - points.first_z + 1;
  for (int i = shared.first_x; i <= shared.last_x && !shared.empty(); ++i) {
    std::copy_n(&heights[(i - points.first_x) * stride + (shared.first_z - points.first_z)],
                shared.last_z - shared.first_z + 1,
                &tile.heights[HeightTile::place_of(i - x, shared.first_z - z)]);
  }
}

HeightRanges empty_ranges() {
  HeightRanges ranges;
  ranges.low.fill(kEmptyBounds.min.y);
  ranges.high.fill(kEmptyBounds.max.y);
  return ranges;
}

}  // namespace

HeightField::HeightField(std::span<const float> heights, std::uint32_t count_x,
                         std::uint32_t count_z, float cell)
    : count_x_(static_cast<int>(count_x)),
      count_z_(static_cast<int>(count_z)),
      cell_(cell),
      middle_x_(0.5f * static_cast<float>(count_x - 1)),
      middle_z_(0.5f * static_cast<float>(count_z - 1)) {
  while (span_of(levels_) < std::max(count_x_, count_z_) - 1) ++levels_;
  root_ = rebuild(nullptr, levels_, 0, 0, all_cells(), [&](HeightTile& tile, int x, int z) {
    write_heights({0, count_x_ - 1, 0, count_z_ - 1}, heights, tile, x, z);
    const GridRect cells = all_cells().within(cells_of_tile(x, z));
    for (int i = cells.first_x; i <= cells.last_x; ++i) {
      tile.solid[i - x + 1] = (2U << (cells.last_z - z + 1)) - (1U << (cells.first_z - z + 1));
    }
  });
}

// Point i is a corner of cells i - 1 and i. The tiles of their neighbours hold it too, in a rim.
HeightField HeightField::with_heights(const GridRegion& points,
                                      std::span<const float> heights) const {
  const GridRect rect = rect_of(points);
  return edited({rect.first_x - 2, rect.last_x + 1, rect.first_z - 2, rect.last_z + 1},
                [&](HeightTile& tile, int x, int z) { write_heights(rect, heights, tile, x, z); });
}

HeightField HeightField::with_holes(const GridRegion& cells,
                                    FunctionRef<bool(int, int)> is_hole) const {
  const GridRect rect = rect_of(cells);
  return edited({rect.first_x - 1, rect.last_x + 1, rect.first_z - 1, rect.last_z + 1},
                [&](HeightTile& tile, int x, int z) {
                  const GridRect shared = rect.within(cells_of_tile(x, z));
                  for (int i = shared.first_x; i <= shared.last_x; ++i) {
                    std::uint32_t& row = tile.solid[i - x + 1];
                    for (int k = shared.first_z; k <= shared.last_z; ++k) {
                      const std::uint32_t bit = 1U << (k - z + 1);
                      row = is_hole(i, k) ? row & ~bit : row | bit;
                    }
                  }
                });
}

HeightField HeightField::edited(const GridRect& cells, EditTile edit) const {
  HeightField copy = *this;
  copy.root_ = rebuild(root_.get(), levels_, 0, 0, cells.within(all_cells()), edit);
  return copy;
}

// Makes anew the part whose first cell is (x, z), and those of its children that hold any of the
// cells.
std::shared_ptr<const void> HeightField::rebuild(const void* old, int level, int x, int z,
                                                 const GridRect& cells, EditTile edit) const {
  if (level == 0) {
    const auto tile = old != nullptr
                          ? std::make_shared<HeightTile>(*static_cast<const HeightTile*>(old))
                          : std::make_shared<HeightTile>();
    edit(*tile, x, z);
    find_ranges(*tile, x, z);
    return tile;
  }
  const auto node = std::make_shared<HeightNode>(
      old != nullptr ? *static_cast<const HeightNode*>(old) : HeightNode{empty_ranges()});
  const int span = span_of(level - 1);
  for (int place = 0; place < 16; ++place) {
    const int child_x = x + place / 4 * span;
    const int child_z = z + place % 4 * span;
    if (cells.within({child_x, child_x + span - 1, child_z, child_z + span - 1}).empty()) continue;
    std::shared_ptr<const void>& child = node->children[place];
    child = rebuild(child.get(), level - 1, child_x, child_z, cells, edit);
    node->ranges.low[place] = std::ranges::min(ranges_of(child.get(), level - 1).low);
    node->ranges.high[place] = std::ranges::max(ranges_of(child.get(), level - 1).high);
  }
  return node;
}

void HeightField::find_ranges(HeightTile& tile, int x, int z) const {
  tile.ranges = empty_ranges();
  for (int place = 0; place < 16; ++place) {
    const int first_x = x + place / 4 * 4;
    const int first_z = z + place % 4 * 4;
    const GridRect cells = all_cells().within({first_x, first_x + 3, first_z, first_z + 3});
    if (cells.empty()) continue;
    float low = kEmptyBounds.min.y;
    float high = kEmptyBounds.max.y;
    for (int i = cells.first_x; i <= cells.last_x + 1; ++i) {
      for (int k = cells.first_z; k <= cells.last_z + 1; ++k) {
        low = min(*tile.at(i - x, k - z), low);
        high = max(*tile.at(i - x, k - z), high);
      }
    }
    tile.ranges.low[place] = low;
    tile.ranges.high[place] = high;
  }
}

Bounds HeightField::bounds() const {
  const HeightRanges& ranges = ranges_of(root_.get(), levels_);
  return {{x_at(0.0f), std::ranges::min(ranges.low), z_at(0.0f)},
          {-x_at(0.0f), std::ranges::max(ranges.high), -z_at(0.0f)}};
}

void HeightField::read_heights(const GridRegion& points, std::span<float> heights) const {
  const GridRect rect = rect_of(points);
  float* next = heights.data();
  for (int i = rect.first_x; i <= rect.last_x; ++i) {
    const int x = std::min(i, count_x_ - 2) / kCells * kCells;
    for (int k = rect.first_z; k <= rect.last_z;) {
      const int z = std::min(k, count_z_ - 2) / kCells * kCells;
      const int count = std::min(rect.last_z, z + kCells) - k + 1;
      next = std::copy_n(tile_of(x, z).at(i - x, k - z), count, next);
      k += count;
    }
  }
}

std::vector<std::uint32_t> HeightField::holes() const {
  std::vector<std::uint32_t> holes;
  for (int x = 0; x < count_x_ - 1; ++x) {
    for (int z = 0; z < count_z_ - 1; z += kCells) {
      const unsigned in_grid = (1U << std::min(kCells, count_z_ - 1 - z)) - 1;
      for (unsigned rest = in_grid & ~tile_of(x, z).solid_from(x % kCells, 0); rest != 0;
           rest &= rest - 1) {
        holes.push_back(first_triangle(x, z + std::countr_zero(rest)) / 2);
      }
    }
  }
  return holes;
}

void HeightField::visit_changes(const HeightField& old,
                                FunctionRef<void(const Bounds&, float)> visit) const {
  compare(root_.get(), old.root_.get(), levels_, 0, 0, visit);
}

void HeightField::compare(const void* ours, const void* old, int level, int x, int z,
                          FunctionRef<void(const Bounds&, float)> visit) const {
  if (ours == old) return;
  if (level > 0) {
    const int span = span_of(level - 1);
    for (int place = 0; place < 16; ++place) {
      compare(child_of(ours, place), child_of(old, place), level - 1, x + place / 4 * span,
              z + place % 4 * span, visit);
    }
    return;
  }
  const HeightTile& now = *static_cast<const HeightTile*>(ours);
  const HeightTile& before = *static_cast<const HeightTile*>(old);
  if (now.heights == before.heights && now.solid == before.solid) return;
  const auto corners_of = [](const float* first) {
    return Float4{first[0], first[1], first[HeightTile::kStride], first[HeightTile::kStride + 1]};
  };
  Bounds box = kEmptyBounds;
  float rise = 0;
  for (int i = 0; i < std::min(kCells, count_x_ - 1 - x); ++i) {
    for (int k = 0; k < std::min(kCells, count_z_ - 1 - z); ++k) {
      const Float4 to = corners_of(now.at(i, k));
      const Float4 from = corners_of(before.at(i, k));
      if (lane_bits(to != from) == 0 && ((now.solid_from(i, k) ^ before.solid_from(i, k)) & 1) == 0)
        continue;
      const auto index_x = static_cast<float>(x + i);
      const auto index_z = static_cast<float>(z + k);
      box =
          merge(box, Bounds{{x_at(index_x), least_lane(min(to, from)), z_at(index_z)},
                            {x_at(index_x + 1), greatest_lane(max(to, from)), z_at(index_z + 1)}});
      rise = max(greatest_lane(to - from), rise);
    }
  }
  if (box != kEmptyBounds) visit(box, rise);
}

}  // namespace skerry::internal::collision

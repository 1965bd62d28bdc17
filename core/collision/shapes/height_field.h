// A height field, kept as heights. Its triangles are made when they are asked for.
//
//   (i, k+1) +-----+ (i+1, k+1)    Cell (i, k) is number c = i (count_z - 1) + k. Its triangles are
//            | \ B |                 A = 2c:     (i, k), (i, k+1), (i+1, k)
//            | A \ |                 B = 2c + 1: (i+1, k), (i, k+1), (i+1, k+1)
//     (i, k) +-----+ (i+1, k)
//
// Cells lie in tiles of 16 by 16, under a tree whose nodes have 4 by 4 children. Tiles and nodes
// are immutable, so an edited copy shares all that the edit does not touch.
#pragma once

#include <skerry/shape.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/collision/shapes/mesh.h"
#include "core/math/float4.h"

namespace skerry::internal::collision {

// The least and the greatest height in each of 4 by 4 parts, by X and then by Z.
struct HeightRanges {
  std::array<float, 16> low, high;
};

// It has a rim of one cell from its neighbours, so that its triangles' bends need no other tile.
struct HeightTile {
  static constexpr int kCells = 16;
  static constexpr int kStride = kCells + 3;

  HeightRanges ranges;
  // Bit k + 1 of row i + 1 is set if cell (i, k) is in the grid and is no hole.
  std::array<std::uint32_t, kCells + 2> solid;
  // Zero outside the grid. The last few are there so that any four can be loaded together.
  std::array<float, kStride * kStride + 3> heights;

  // These count from its first cell, and may be -1.
  static constexpr int place_of(int i, int k) { return (i + 1) * kStride + k + 1; }
  [[nodiscard]] const float* at(int i, int k) const { return &heights[place_of(i, k)]; }
  // Bit j is for cell (i, k + j).
  [[nodiscard]] unsigned solid_from(int i, int k) const { return solid[i + 1] >> (k + 1); }
};

struct HeightNode {
  HeightRanges ranges;
  std::array<std::shared_ptr<const void>, 16> children;  // Nodes or tiles. Null outside the grid.
};

// Points or cells from the first to the last of each axis, both included.
struct GridRect {
  int first_x, last_x, first_z, last_z;

  [[nodiscard]] bool empty() const { return first_x > last_x || first_z > last_z; }
  [[nodiscard]] GridRect within(const GridRect& other) const {
    return {std::max(first_x, other.first_x), std::min(last_x, other.last_x),
            std::max(first_z, other.first_z), std::min(last_z, other.last_z)};
  }
};

// Up to four cells in a row along Z, of one tile.
struct CellRun {
  const HeightTile* tile;
  int x, z;         // The first one's place in the grid.
  unsigned first;   // Bit j is set if triangle A of the jth is wanted,
  unsigned second;  // and here for B.

  [[nodiscard]] const float* heights() const {
    return tile->at(x % HeightTile::kCells, z % HeightTile::kCells);
  }
};

using TriangleVisitor =
    FunctionRef<float(std::uint32_t triangle, const std::array<Vec3, 3>& corners)>;

class HeightField {
 public:
  // All calls trust their input.
  HeightField(std::span<const float> heights, std::uint32_t count_x, std::uint32_t count_z,
              float cell);
  [[nodiscard]] HeightField with_heights(const GridRegion& points,
                                         std::span<const float> heights) const;
  [[nodiscard]] HeightField with_holes(const GridRegion& cells,
                                       FunctionRef<bool(int x, int z)> is_hole) const;

  [[nodiscard]] std::uint32_t count_x() const { return count_x_; }
  [[nodiscard]] std::uint32_t count_z() const { return count_z_; }
  [[nodiscard]] float cell() const { return cell_; }
  [[nodiscard]] std::size_t cell_count() const {
    return std::size_t{count_x() - 1} * (count_z() - 1);
  }
  // Holes count too.
  [[nodiscard]] Bounds bounds() const;
  void read_heights(const GridRegion& points, std::span<float> heights) const;
  // The numbers of their cells, in rising order.
  [[nodiscard]] std::vector<std::uint32_t> holes() const;

  [[nodiscard]] bool has_grid_of(const HeightField& other) const {
    return count_x_ == other.count_x_ && count_z_ == other.count_z_ && cell_ == other.cell_;
  }
  // For an older field with the same grid. For each tile that differs, it gives a box around the
  // old and the new surface of the cells that do, and the most that a point has risen.
  void visit_changes(const HeightField& old,
                     FunctionRef<void(const Bounds&, float rise)> visit) const;

  // ---- Triangles: height_field_records.cc ----

  [[nodiscard]] Vec3 vertex(std::uint32_t index) const;
  [[nodiscard]] Triangle vertices_of(std::uint32_t triangle) const;
  [[nodiscard]] std::array<Vec3, 3> corners(std::uint32_t triangle) const;
  static Vec3 normal_of(std::uint32_t triangle, const std::array<Vec3, 3>& corners);
  // It must not be of a hole.
  [[nodiscard]] MeshTriangle triangle(std::uint32_t index) const;
  // The six edges that leave a corner of a triangle. Returns false if the corner is on a rim.
  bool find_spokes(std::uint32_t triangle, int corner, std::array<Vec3, 6>& spokes) const;
  // Writes the wanted triangles, at most eight, and returns their count. It needs room for one
  // more.
  std::uint32_t make_records(const CellRun& run, TriangleRecord* records,
                             std::uint32_t* indices) const;

  // ---- Searches: height_field_search.cc. Their order depends on the content alone. ----

  // Appends the triangles that may overlap the box.
  void find_runs(const Bounds& box, std::vector<CellRun>& runs) const;
  // The same, until `visit` returns a negative number.
  void visit_overlaps(const Bounds& box, TriangleVisitor visit) const;
  // As for a Bvh.
  void visit_along(const Bounds& box, Vec3 translation, float max_fraction,
                   TriangleVisitor visit) const;
  // Nearer parts first. `visit` returns the distance beyond which nothing is wanted.
  void visit_near(Vec3 point, float range, TriangleVisitor visit) const;

 private:
  class Sweeper;
  class NearSearch;
  using EditTile = FunctionRef<void(HeightTile& tile, int x, int z)>;

  // How many cells a node of this level has along each side. Tiles are level 0.
  static int span_of(int level) { return HeightTile::kCells << 2 * level; }
  static const HeightRanges& ranges_of(const void* part, int level) {
    return level == 0 ? static_cast<const HeightTile*>(part)->ranges
                      : static_cast<const HeightNode*>(part)->ranges;
  }
  static const void* child_of(const void* node, int place) {
    return static_cast<const HeightNode*>(node)->children[place].get();
  }

  [[nodiscard]] GridRect all_cells() const { return {0, count_x_ - 2, 0, count_z_ - 2}; }
  // `index` is a float or a Float4. Both give the same bits.
  [[nodiscard]] auto x_at(auto index) const { return (index - middle_x_) * cell_; }
  [[nodiscard]] auto z_at(auto index) const { return (index - middle_z_) * cell_; }
  [[nodiscard]] const HeightTile& tile_of(int x, int z) const {
    const void* part = root_.get();
    for (int shift = 2 * levels_ + 2; shift >= 4; shift -= 2) {
      part = child_of(part, 4 * (x >> shift & 3) + (z >> shift & 3));
    }
    return *static_cast<const HeightTile*>(part);
  }
  [[nodiscard]] CellRun run_of(std::uint32_t triangle) const;
  [[nodiscard]] std::uint32_t first_triangle(int x, int z) const {
    return 2 * (x * (count_z() - 1) + z);
  }
  // `heights` points at that of the cell's first corner.
  [[nodiscard]] std::array<Vec3, 3> corners(const float* heights, int x, int z,
                                            bool is_second) const {
    const Vec3 ahead{x_at(static_cast<float>(x + 1)), heights[HeightTile::kStride],
                     z_at(static_cast<float>(z))};
    const Vec3 aside{x_at(static_cast<float>(x)), heights[1], z_at(static_cast<float>(z + 1))};
    if (is_second) return {ahead, aside, {ahead.x, heights[HeightTile::kStride + 1], aside.z}};
    return {Vec3{aside.x, heights[0], ahead.z}, aside, ahead};
  }

  [[nodiscard]] HeightField edited(const GridRect& cells, EditTile edit) const;
  std::shared_ptr<const void> rebuild(const void* old, int level, int x, int z,
                                      const GridRect& cells, EditTile edit) const;
  void find_ranges(HeightTile& tile, int x, int z) const;
  void compare(const void* ours, const void* old, int level, int x, int z,
               FunctionRef<void(const Bounds&, float)> visit) const;
  template <class Visit>
  bool visit_runs(const Bounds& box, const Visit& visit) const;

  int count_x_;
  int count_z_;
  float cell_;
  float middle_x_;  // The index that lies at zero.
  float middle_z_;
  int levels_ = 0;  // That of the root.
  std::shared_ptr<const void> root_;
};

}  // namespace skerry::internal::collision

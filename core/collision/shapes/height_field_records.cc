// Makes a height field's triangles.
//
// A triangle with slopes (p, q) along X and Z has the normal N / L, where N = (-p, 1, -q) and
// L = |N|. Two that share an edge bend there by
//   tan(θ/2) = sin θ / (1 + cos θ) = ±|N₁ × N₂| / (L₁ L₂ + N₁ · N₂).
// Across an edge along Z they share q, so |N₁ × N₂| = |p₁ - p₂| √(1 + q²), and likewise along X.
// Across the diagonal d of a cell of area a, it is |h₀₁ + h₁₀ - h₀₀ - h₁₁| |d| / a.
#include "core/collision/shapes/height_field.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/collision/shapes/mesh_edges.h"

namespace skerry::internal::collision {
namespace {

constexpr int kCells = HeightTile::kCells;
constexpr int kStride = HeightTile::kStride;
constexpr Float4 kLaneNumbers{0, 1, 2, 3};

// Four triangles.
struct Slopes {
  Slopes(Float4 along_x, Float4 along_z)
      : p(along_x), q(along_z), length(sqrt(1 + p * p + q * q)) {}

  Float4 p, q, length;
};

// `sine` is ±|N₁ × N₂|, positive at a ridge.
Float4 bend_between(const Slopes& a, const Slopes& b, Float4 sine, Int4 is_closed) {
  const Float4 lengths = a.length * b.length;
  const Float4 cosine = 1 + a.p * b.p + a.q * b.q;
  const Float4 folded = sine > 0 ? splat4(kOpenBend) : splat4(-kOpenBend);
  const Int4 is_folded = cosine < kFoldedCosine * lengths;
  const Float4 bend = is_folded ? folded : sine / (is_folded ? lengths : lengths + cosine);
  return is_closed ? bend : splat4(kOpenBend);
}

Int4 lanes_in(unsigned bits) { return (Int4{1, 2, 4, 8} & static_cast<int>(bits)) != 0; }
Float4 worth(Int4 mask, float value) { return mask ? splat4(value) : Float4{}; }

// Turns the columns of four lanes into a row for each.
std::array<Float4, 4> rows_of(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 ab_low{a[0], b[0], a[1], b[1]};
  const Float4 ab_high{a[2], b[2], a[3], b[3]};
  const Float4 cd_low{c[0], d[0], c[1], d[1]};
  const Float4 cd_high{c[2], d[2], c[3], d[3]};
  return {Float4{ab_low[0], ab_low[1], cd_low[0], cd_low[1]},
          Float4{ab_low[2], ab_low[3], cd_low[2], cd_low[3]},
          Float4{ab_high[0], ab_high[1], cd_high[0], cd_high[1]},
          Float4{ab_high[2], ab_high[3], cd_high[2], cd_high[3]}};
}

}  // namespace

std::uint32_t HeightField::make_records(const CellRun& run, TriangleRecord* records,
                                        std::uint32_t* indices) const {
  const float* const first = run.heights();
  const auto height = [&](int i, int k) { return load4(first + i * kStride + k); };
  const auto has = [&](int i, int k) {
    return lanes_in(run.tile->solid_from(run.x % kCells + i, run.z % kCells + k));
  };
  const Float4 h00 = height(0, 0);
  const Float4 h01 = height(0, 1);
  const Float4 h10 = height(1, 0);
  const Float4 h11 = height(1, 1);
  const Float4 h02 = height(0, 2);
  const Float4 h20 = height(2, 0);

  // Rounding makes cells differ a little in width.
  const Float4 along_x = static_cast<float>(run.x) + kLaneNumbers;
  const Float4 along_z = static_cast<float>(run.z) + kLaneNumbers;
  const Float4 x0 = splat4(x_at(along_x)[0]);
  const Float4 x1 = splat4(x_at(along_x)[1]);
  const Float4 z0 = z_at(along_z);
  const Float4 z1 = z_at(along_z + 1);
  const Float4 per_widths = 1 / (x_at(along_x) - x_at(along_x - 1));
  const Float4 per_x = splat4(per_widths[1]);
  const Float4 per_z = 1 / (z1 - z0);
  const Float4 per_later_z = 1 / (z_at(along_z + 2) - z1);

  const Slopes a((h10 - h00) * per_x, (h01 - h00) * per_z);
  const Slopes b((h11 - h01) * per_x, (h11 - h10) * per_z);
  const Slopes before_x((h01 - height(-1, 1)) * per_widths[0], a.q);
  const Slopes before_z(a.p, (h10 - height(1, -1)) / (z0 - z_at(along_z - 1)));
  const Slopes after_x((h20 - h10) * per_widths[2], b.q);
  const Slopes after_z(b.p, (h02 - h01) * per_later_z);

  const Float4 diagonal =
      sqrt((x1 - x0) * (x1 - x0) + (h10 - h01) * (h10 - h01) + (z1 - z0) * (z1 - z0));
  const Float4 across =
      bend_between(a, b, ((h01 - h00) + (h10 - h11)) * per_x * (diagonal * per_z), Int4{} == 0);
  const Float4 a0 = bend_between(a, before_x, (before_x.p - a.p) * sqrt(1 + a.q * a.q), has(-1, 0));
  const Float4 a2 = bend_between(a, before_z, (before_z.q - a.q) * sqrt(1 + a.p * a.p), has(0, -1));
  const Float4 b1 = bend_between(b, after_z, (b.q - after_z.q) * sqrt(1 + b.p * b.p), has(0, 1));
  const Float4 b2 = bend_between(b, after_x, (b.p - after_x.p) * sqrt(1 + b.q * b.q), has(1, 0));

  // As in a mesh, an edge or a corner belongs to the first triangle that has it. For B's last
  // corner to count, one of its six edges must be a ridge. Four are judged by a drop of slope
  // alone, which is at least √2 times the bend.
  const Float4 h12 = height(1, 2);
  const Float4 h21 = height(2, 1);
  const Float4 drop = max(max((h02 - h01) + (h11 - h12), (h11 - h10) + (h20 - h21)),
                          max((h12 - h02) - (h21 - h11), (h21 - h20) - (h12 - h11)));
  const Int4 ends_ridge = (max(b1, b2) > kLeastBend) | (drop > kLeastBend * cell_) | ~has(1, 1);
  const Int4 open_0 = ~has(-1, 0);
  const Int4 open_2 = ~has(0, -1);
  const Float4 owned_a = worth(a0 >= kOpenBend, 1) + worth(across > kLeastBend, 2) +
                         worth(a2 >= kOpenBend, 4) + worth(open_0 & open_2, 8) + worth(open_0, 16) +
                         worth(open_2, 32);
  const Float4 owned_b = worth(across >= kOpenBend, 1) + worth(b1 > kLeastBend, 2) +
                         worth(b2 > kLeastBend, 4) + worth(ends_ridge, 32);

  const Float4 up_a = 1 / a.length;
  const Float4 up_b = 1 / b.length;
  using Rows = std::array<std::array<Float4, 4>, 4>;
  const Rows of_a{rows_of(x0, h00, z0, x0), rows_of(h01, z1, x1, h10),
                  rows_of(z0, 0 - a.p * up_a, up_a, 0 - a.q * up_a),
                  rows_of(a0, across, a2, owned_a)};
  const Rows of_b{rows_of(x1, h10, z0, x0), rows_of(h01, z1, x1, h11),
                  rows_of(z1, 0 - b.p * up_b, up_b, 0 - b.q * up_b),
                  rows_of(across, b1, b2, owned_b)};
  std::uint32_t count = 0;
  const std::uint32_t number = first_triangle(run.x, run.z);
  // With no branch: one that is not wanted is overwritten by the next.
  const auto put = [&](const Rows& rows, std::uint32_t lane, std::uint32_t half, unsigned wanted) {
    records[count] = std::bit_cast<TriangleRecord>(
        std::array{rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]});
    indices[count] = number + 2 * lane + half;
    count += wanted >> lane & 1;
  };
  for (std::uint32_t lane = 0; lane < 4; ++lane) {
    put(of_a, lane, 0, run.first);
    put(of_b, lane, 1, run.second);
  }
  return count;
}

Vec3 HeightField::normal_of(std::uint32_t triangle, const std::array<Vec3, 3>& corners) {
  const bool is_second = triangle % 2 != 0;
  const Vec3 along_x = corners[2] - corners[is_second ? 1 : 0];
  const Vec3 along_z = corners[is_second ? 2 : 1] - corners[0];
  const float p = along_x.y * (1 / along_x.x);
  const float q = along_z.y * (1 / along_z.z);
  const float up = 1 / std::sqrt(1 + p * p + q * q);
  return {0 - p * up, up, 0 - q * up};
}

CellRun HeightField::run_of(std::uint32_t triangle) const {
  const auto x = static_cast<int>(triangle / 2 / (count_z() - 1));
  const auto z = static_cast<int>(triangle / 2 % (count_z() - 1));
  return {&tile_of(x, z), x, z, 1 - triangle % 2, triangle % 2};
}

Vec3 HeightField::vertex(std::uint32_t index) const {
  const auto i = static_cast<int>(index / count_z());
  const auto k = static_cast<int>(index % count_z());
  const int x = std::min(i, count_x_ - 2) / kCells * kCells;
  const int z = std::min(k, count_z_ - 2) / kCells * kCells;
  return {x_at(static_cast<float>(i)), *tile_of(x, z).at(i - x, k - z),
          z_at(static_cast<float>(k))};
}

Triangle HeightField::vertices_of(std::uint32_t triangle) const {
  const std::uint32_t here = triangle / 2 + triangle / 2 / (count_z() - 1);
  const std::uint32_t next = here + count_z();
  return triangle % 2 == 0 ? Triangle{here, here + 1, next} : Triangle{next, here + 1, next + 1};
}

std::array<Vec3, 3> HeightField::corners(std::uint32_t triangle) const {
  const CellRun run = run_of(triangle);
  return corners(run.heights(), run.x, run.z, run.second != 0);
}

MeshTriangle HeightField::triangle(std::uint32_t index) const {
  const CellRun run = run_of(index);
  std::array<TriangleRecord, 2> records;
  std::array<std::uint32_t, 2> indices;
  make_records(run, records.data(), indices.data());
  const TriangleRecord& record = records[0];
  MeshTriangle triangle{.vertices = vertices_of(index), .normal = record.normal};

  struct Beyond {
    int x, z;  // From this cell to the neighbour's.
    std::uint8_t edge;
  };
  static constexpr std::array<std::array<Beyond, 3>, 2> kBeyond{
      {{{{-1, 0, 2}, {0, 0, 0}, {0, -1, 1}}}, {{{0, 0, 1}, {0, 1, 2}, {1, 0, 0}}}}};
  // An edge is flat, too, if the rounding of its corners could have bent it so.
  const auto& [a, b, c] = record.corners;
  const float rounding =
      kVertexRounding * dot(abs(record.normal), max(max(abs(a), abs(b)), abs(c)));
  const float flat = 0.5f * max(kFlatEdgeSine, min(rounding / cell_, 1));
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const Beyond beyond = kBeyond[run.second][edge];
    if ((run.tile->solid_from(run.x % kCells + beyond.x, run.z % kCells + beyond.z) & 1) == 0)
      continue;
    const float bend = record.bends[edge];
    triangle.neighbors[edge] = first_triangle(run.x + beyond.x, run.z + beyond.z) + run.first;
    triangle.neighbor_edges[edge] = beyond.edge;
    triangle.edge_kinds[edge] = bend > flat    ? EdgeKind::kConvex
                                : bend < -flat ? EdgeKind::kConcave
                                               : EdgeKind::kFlat;
  }
  return triangle;
}

bool HeightField::find_spokes(std::uint32_t triangle, int corner,
                              std::array<Vec3, 6>& spokes) const {
  const CellRun run = run_of(triangle);
  const int ahead = corner == 2 || (corner == 0 && run.second != 0) ? 1 : 0;
  const int aside = corner == 1 || (corner == 2 && run.second != 0) ? 1 : 0;
  const int i = run.x % kCells + ahead;
  const int k = run.z % kCells + aside;
  if ((run.tile->solid_from(i - 1, k - 1) & run.tile->solid_from(i, k - 1) & 3) != 3) return false;
  const float* const hub = run.tile->at(i, k);
  const Float4 xs = x_at(static_cast<float>(run.x + ahead - 1) + kLaneNumbers);
  const Float4 zs = z_at(static_cast<float>(run.z + aside - 1) + kLaneNumbers);
  const auto to = [&](int x, int z) {
    return Vec3{xs[1 + x] - xs[1], hub[x * kStride + z] - hub[0], zs[1 + z] - zs[1]};
  };
  spokes = {to(1, 0), to(1, -1), to(0, -1), to(-1, 0), to(-1, 1), to(0, 1)};
  return true;
}

}  // namespace skerry::internal::collision

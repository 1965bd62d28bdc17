// Where a file's node puts its mesh.
#pragma once

#include <array>
#include <cstddef>

namespace skerry::model {

// In doubles, so that a vertex is rounded once, after all of its nodes have placed it.
using Point = std::array<double, 3>;

// The top three rows of a 4 × 4 matrix.
struct AffineMap {
  std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

  // Scales, then turns by the quaternion [x, y, z, w] of any length but zero, and then moves.
  static AffineMap from_parts(const Point& translation, const std::array<double, 4>& rotation,
                              const Point& scale) {
    const auto [x, y, z, w] = rotation;
    const double s = 2 / (x * x + y * y + z * z + w * w);
    AffineMap map{{{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                    {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                    {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}}};
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t k = 0; k < 3; ++k) map.rows[i][k] *= scale[k];
      map.rows[i][3] = translation[i];
    }
    return map;
  }

  // Of any matrix whose entries are `entry(row, column)`.
  static AffineMap from_matrix(const auto& entry) {
    AffineMap map;
    for (unsigned i = 0; i < 3; ++i) {
      for (unsigned k = 0; k < 4; ++k) map.rows[i][k] = entry(i, k);
    }
    return map;
  }

  [[nodiscard]] Point operator()(const Point& p) const {
    const auto along = [&](const std::array<double, 4>& row) {
      return row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3];
    };
    return {along(rows[0]), along(rows[1]), along(rows[2])};
  }

  // `inner` acts first.
  [[nodiscard]] AffineMap operator*(const AffineMap& inner) const {
    return from_matrix([&](unsigned i, unsigned k) {
      return rows[i][0] * inner.rows[0][k] + rows[i][1] * inner.rows[1][k] +
             rows[i][2] * inner.rows[2][k] + (k == 3 ? rows[i][3] : 0);
    });
  }

  // Whether the determinant is negative, which turns triangles inside out.
  [[nodiscard]] bool mirrors() const {
    const auto& [a, b, c] = rows;
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
  }
};

}  // namespace skerry::model

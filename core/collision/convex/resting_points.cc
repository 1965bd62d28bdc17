#include "core/collision/convex/resting_points.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <utility>

#include "core/collision/convex/patch.h"
#include "core/math/vec3x4.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {
namespace {

// The points that do not touch, four to a block. The last block is padded with the last point.
class RaisedPoints {
 public:
  RaisedPoints(std::span<const ManifoldPoint> points, float level, float tolerance)
      : count_((points.size() + 3) / 4) {
    for (std::size_t i = 0; i < count_; ++i) {
      const auto at = [&](std::size_t lane) -> const ManifoldPoint& {
        return points[std::min(4 * i + lane, points.size() - 1)];
      };
      const Float4 rise =
          Float4{at(0).separation, at(1).separation, at(2).separation, at(3).separation} - level +
          tolerance;
      blocks_[i] = {Vec3x4::of(at(0).offset, at(1).offset, at(2).offset, at(3).offset), rise * rise,
                    splat4(std::numeric_limits<float>::infinity())};
    }
  }

  void measure_from(Vec3 chosen) {
    for (Block& block : std::span(blocks_).first(count_)) {
      const Vec3x4 run = block.offsets - Vec3x4::all(chosen);
      block.run_squared = min(dot(run, run), block.run_squared);
    }
  }

  // The first with the greatest run over rise. One that has been chosen has no run.
  [[nodiscard]] std::size_t gentlest() const {
    Int4 index{0, 1, 2, 3};
    Int4 best_index{};
    Float4 best{};
    for (const Block& block : std::span(blocks_).first(count_)) {
      const Float4 score = block.run_squared / block.rise_squared;
      best_index = score > best ? index : best_index;
      best = max(score, best);
      index += 4;
    }
    const Int4 tied = best < greatest_lane(best) ? index : best_index;
    return std::min({tied[0], tied[1], tied[2], tied[3]});
  }

 private:
  struct Block {
    Vec3x4 offsets;
    Float4 rise_squared;
    Float4 run_squared;  // To the nearest point that has been chosen.
  };

  std::array<Block, CandidatePatch::kCapacity / 4> blocks_;
  std::size_t count_;
};

}  // namespace

std::span<ManifoldPoint> select_resting_points(std::span<ManifoldPoint> points, float tolerance) {
  if (points.size() <= kMaxManifoldPoints) return points;
  float least = points[0].separation;
  for (const ManifoldPoint& point : points) least = min(point.separation, least);
  const float level = max(least, 0);
  std::size_t count = 0;
  for (ManifoldPoint& point : points) {
    if (point.separation <= level + tolerance) std::swap(points[count++], point);
  }
  if (count >= kMaxManifoldPoints) return points.first(count);

  std::array<ManifoldPoint, kMaxManifoldPoints> chosen;
  std::ranges::copy(points.first(count), chosen.begin());
  const std::span<const ManifoldPoint> rest = points.subspan(count);
  RaisedPoints raised(rest, level, tolerance);
  for (std::size_t measured = 0; count < chosen.size(); ++count) {
    for (; measured < count; ++measured) raised.measure_from(chosen[measured].offset);
    chosen[count] = rest[raised.gentlest()];
  }
  std::ranges::copy(chosen, points.begin());
  return points.first(count);
}

}  // namespace skerry::internal::collision

// Reduces degenerate sets of contact points with both strategies, and checks what reduce promises.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "core/contact/reduce.h"
#include "core/math/vector.h"
#include "core/testing/patch_area.h"
#include "core/testing/require.h"

namespace skerry::internal {
namespace {

using Points = std::vector<ManifoldPoint>;
using Limits = std::numeric_limits<float>;

// From -1 to 1, in steps coarse enough for ties to be common.
float coarse(FuzzedDataProvider& input) { return input.ConsumeIntegral<std::int8_t>() / 128.0f; }

float any_bits(FuzzedDataProvider& input) {
  return std::bit_cast<float>(input.ConsumeIntegral<std::uint32_t>());
}

enum class Layout { kScattered, kCoincident, kCollinear, kPolygon, kAnyBits, kMaxValue = kAnyBits };

// Across the contact plane in x and y, and along the normal in z.
Vec3 place(FuzzedDataProvider& input, Layout layout, int index, int count) {
  const float angle = 2 * kPi * index / count;
  switch (layout) {
    case Layout::kScattered:
      return {coarse(input), coarse(input), coarse(input)};
    case Layout::kCoincident:
      return {0.5f, 0.25f, 0};
    case Layout::kCollinear:
      return coarse(input) * Vec3{1, 0.5f, 0};
    case Layout::kPolygon:
      return {std::cos(angle), std::sin(angle), 0};
    case Layout::kAnyBits:
      break;
  }
  return {any_bits(input), any_bits(input), any_bits(input)};
}

Points make_points(FuzzedDataProvider& input, Vec3 normal) {
  const auto layout = input.ConsumeEnum<Layout>();
  const int count = input.ConsumeIntegralInRange(0, 64);
  const float size = input.PickValueInArray({1.0f, 1e-3f, 1e4f, 1e-20f, 1e-42f, 1e20f, 3e38f});
  const float shift = input.PickValueInArray({0.0f, 1.0f, 1e4f, 1e8f, 1e30f});
  const float noise = input.PickValueInArray({0.0f, 1e-7f, 1e-5f, 1e-2f});
  const float depth_range = input.PickValueInArray({0.0f, 1e-42f, 1e-6f, 0.02f, 3e38f});
  const Vec3 u = perpendicular(normal);
  const Vec3 v = cross(normal, u);
  Points points;
  for (int i = 0; i < count; ++i) {
    Vec3 p = place(input, layout, i, count);
    if (noise > 0) p += noise * Vec3{coarse(input), coarse(input), 0};
    points.push_back({splat(shift) + size * (p.x * u + p.y * v + p.z * normal),
                      depth_range > 0 ? depth_range * coarse(input) : -0.001f,
                      static_cast<std::uint32_t>(i)});
  }
  for (int spoilt = input.ConsumeIntegralInRange(0, 4); spoilt > 0 && count > 0; --spoilt) {
    ManifoldPoint& point = points[input.ConsumeIntegralInRange(0, count - 1)];
    float* const field = input.PickValueInArray(
        {&point.offset.x, &point.offset.y, &point.offset.z, &point.separation});
    *field = input.PickValueInArray({Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(),
                                     Limits::denorm_min(), Limits::max(), -0.0f});
  }
  return points;
}

bool same_bits(const ManifoldPoint& a, const ManifoldPoint& b) {
  using Words = std::array<std::uint32_t, sizeof(ManifoldPoint) / 4>;
  return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

bool is_usable(const ManifoldPoint& point) {
  return is_finite(point.offset) && std::isfinite(point.separation);
}

void check_subset(const Points& points, const Manifold& manifold) {
  require(manifold.point_count <= 4, "at most four points");
  std::vector<bool> seen(points.size());
  for (const ManifoldPoint& point : points_of(manifold)) {
    require(point.feature < points.size() && same_bits(point, points[point.feature]), "a subset");
    require(!seen[point.feature], "no repeats");
    require(is_usable(point), "only finite points");
    seen[point.feature] = true;
  }
}

// The diagonal of the points' bounds.
double diameter(const Points& points) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = [&](const ManifoldPoint& point) { return component(point.offset, axis); };
    const auto [low, high] = std::ranges::minmax(points, {}, along);
    const double extent = double{along(high)} - along(low);
    sum += extent * extent;
  }
  return std::sqrt(sum);
}

void check_depth(const Points& finite, const Manifold& manifold, Reduction strategy) {
  require(manifold.point_count > 0, "some point is kept");
  const ManifoldPoint deepest = std::ranges::min(finite, {}, &ManifoldPoint::separation);
  const double kept =
      std::ranges::min(points_of(manifold), {}, &ManifoldPoint::separation).separation;
  const double rounding = 1e-15 * (double{largest(abs(deepest.offset))} + std::abs(kept));
  const double bonus = kExtremityBonus * (1 + 1e-6) * diameter(finite) + rounding;
  require(kept - deepest.separation <= (strategy == Reduction::kScored ? bonus : 0),
          "the deepest is kept");
}

void check_area(const Points& finite, const Manifold& manifold) {
  double reach = 0;
  for (const auto& [u, v] : flatten(finite, manifold.normal)) {
    reach = std::max(reach, std::hypot(u, v));
  }
  // Floats place points to about a ten-millionth of the set's size.
  const double rounding = 4e-6 * reach * reach + 1e-14 * reach * diameter(finite);
  require(patch_area(points_of(manifold), manifold.normal) >=
              patch_area(finite, manifold.normal) / 4 - rounding,
          "a quarter of the area is kept");
}

void check(const Points& points, Vec3 normal, Reduction strategy) {
  const Manifold manifold = reduce(points, normal, strategy);
  check_subset(points, manifold);
  const Manifold again = reduce(Points(points), normal, strategy);
  require(std::ranges::equal(points_of(manifold), points_of(again), same_bits), "repeatable");

  Points finite = points;
  std::erase_if(finite, [](const ManifoldPoint& point) { return !is_usable(point); });
  if (finite.size() <= 4) {
    require(std::ranges::equal(points_of(manifold), finite, same_bits), "small sets pass through");
    return;
  }
  check_depth(finite, manifold, strategy);
  if (strategy == Reduction::kSimple) check_area(finite, manifold);
}

void fuzz(FuzzedDataProvider& input) {
  const Vec3 direction{coarse(input), coarse(input), coarse(input)};
  const Vec3 normal = direction == Vec3{} ? Vec3{0, 1, 0} : normalized(direction);
  const Points points = make_points(input, normal);
  check(points, normal, Reduction::kSimple);
  check(points, normal, Reduction::kScored);
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  skerry::internal::fuzz(input);
  return 0;
}

// Closed forms. core/testing/convex_case.h compares these functions with the oracle on every pair.
#include "core/collision/distance/distance.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "core/math/vector.h"
#include "core/testing/distance_oracle.h"

namespace skerry::internal::collision {
namespace {

constexpr Convex kCube{Core::kBox, 0, {1, 1, 1}};
constexpr Convex kDrum{Core::kCylinder, 0, {1, 2, 1}};
constexpr Convex kPill{Core::kSegment, 0.5f, {0, 1, 0}};

// The oracle has to give the same.
void expect_distance(const Convex& a, const Convex& b, Vec3 position, float expected, Vec3 normal) {
  DistanceCache cache;
  for (int call = 0; call < 2; ++call) {
    const Separation found = signed_distance(a, b, {position}, cache);
    EXPECT_NEAR(found.distance, expected, 1e-5f);
    EXPECT_GT(dot(found.normal, normal), 0.99999f);
  }
  EXPECT_NEAR(oracle_distance(OracleSet(a, {}), OracleSet(b, {position})), expected, 1e-5);
}

TEST(Distance, ReachesFacesEdgesCornersAndRims) {
  expect_distance(kCube, {}, {3, 0.5f, 0}, 2, {1, 0, 0});
  expect_distance(kCube, kPill, {4, 0, 5}, 4.5f, {0.6f, 0, 0.8f});
  expect_distance(kCube, kCube, {3, 4, 4}, 3, Vec3{1, 2, 2} / 3);
  expect_distance(kDrum, {}, {2.4f, 6, 3.2f}, 5, {0.36f, 0.8f, 0.48f});
  const TriangleCorners corners{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}};
  expect_distance(convex_of(corners), kPill, {0.2f, -3, 0.2f}, 1.5f, {0, -1, 0});
}

TEST(Distance, IsMinusTheDepthInOverlap) {
  expect_distance(kCube, kCube, {0.5f, -1.5f, 0}, -0.5f, {0, -1, 0});
  expect_distance(kCube, kPill, {0.2f, 0, 0}, -1.3f, {1, 0, 0});
  expect_distance(kDrum, kDrum, {0.9f, 0, 1.2f}, -0.5f, {0.6f, 0, 0.8f});
}

TEST(Distance, StopsAtTheRadiiOnceTheCoresOverlap) {
  DistanceCache cache;
  EXPECT_EQ(distance(kCube, kPill, {{0.2f, 0, 0}}, cache).distance, -0.5f);
}

TEST(Distance, GivesPointsOnTheRoundedSurfaces) {
  DistanceCache cache;
  const Separation found = distance(kPill, kPill, {{3, 6, 0}}, cache);
  EXPECT_LT(length(found.point_a - Vec3{0.3f, 1.4f, 0}), 1e-5f);
  EXPECT_LT(length(found.point_b - Vec3{2.7f, 4.6f, 0}), 1e-5f);
}

TEST(Distance, PartsCoincidentSegmentsSideways) {
  DistanceCache cache;
  const Separation found = signed_distance(kPill, kPill, {}, cache);
  EXPECT_EQ(found.distance, -1);
  EXPECT_EQ(found.normal.y, 0);
}

TEST(Distance, ResolvesAMicrometreOverAHugeFloor) {
  DistanceCache cache;
  const Convex floor{Core::kBox, 0, {50'000, 1, 50'000}};
  EXPECT_NEAR(distance(floor, kCube, {{3000, 2.001f, 70}}, cache).distance, 0.001f, 1e-6f);
}

TEST(Distance, StaleTriangleInTheCacheDoesNotFakeAnOverlap) {
  // In some of these, the first support lies behind the cached triangle, as seen from the point.
  for (const float side : {-1.0f, 1.0f}) {
    for (std::uint8_t first = 0; first < 8; ++first) {
      const auto flip = [&](int bits) { return static_cast<std::uint8_t>(first ^ bits); };
      DistanceCache cache{{side, 0, 0}, {first, flip(2), flip(4)}, {}, 3};
      EXPECT_NEAR(distance(kCube, {}, {{1.1f, -0.9f, -0.9f}}, cache).distance, 0.1f, 1e-6f);
    }
  }
}

TEST(Distance, IgnoresNonsenseInTheCache) {
  for (const float x : {-1.0f, 1e30f, std::numeric_limits<float>::quiet_NaN()}) {
    for (const std::uint16_t count : {1, 2, 3, 4, 0xffff}) {
      DistanceCache cache{{x, 0, 0}, {255, 255, 7}, {200, 200, 200}, count};
      EXPECT_NEAR(signed_distance(kCube, kDrum, {{5, 0, 0}}, cache).distance, 3, 1e-5f);
    }
  }
}

}  // namespace
}  // namespace skerry::internal::collision

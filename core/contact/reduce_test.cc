#include "core/contact/reduce.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include "core/testing/patch_area.h"

namespace skerry::internal::inline contact {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

constexpr Vec3 kUp{0, 1, 0};
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Each entry is x, z and the separation. A point's feature is its index.
std::vector<ManifoldPoint> on_floor(const std::vector<Vec3>& entries) {
  std::vector<ManifoldPoint> points;
  points.reserve(entries.size());
  for (const Vec3& entry : entries) {
    points.push_back({{entry.x, 0, entry.y}, entry.z, static_cast<std::uint32_t>(points.size())});
  }
  return points;
}

std::vector<std::uint32_t> kept(const std::vector<ManifoldPoint>& points, Reduction strategy) {
  const Manifold manifold = reduce(points, kUp, strategy);
  std::vector<std::uint32_t> features;
  for (const ManifoldPoint& point : points_of(manifold)) features.push_back(point.feature);
  return features;
}

class EitherStrategy : public ::testing::TestWithParam<Reduction> {};
INSTANTIATE_TEST_SUITE_P(Reduce, EitherStrategy,
                         ::testing::Values(Reduction::kSimple, Reduction::kScored));

TEST_P(EitherStrategy, SmallSetsPassThroughInOrder) {
  EXPECT_THAT(kept({}, GetParam()), IsEmpty());
  EXPECT_THAT(kept(on_floor({{0, 0, 0}, {0, 0, -1}, {1, 0, 0}, {2, 0, -2}}), GetParam()),
              ElementsAre(0, 1, 2, 3));
}

TEST_P(EitherStrategy, KeepsTheCornersOfASquare) {
  const auto points =
      on_floor({{0, 0, 0}, {1, 1, -0.1f}, {1, 0, 0}, {-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}});
  EXPECT_THAT(kept(points, GetParam()), UnorderedElementsAre(1, 3, 4, 5));
}

TEST_P(EitherStrategy, MeasuresInTheContactPlane) {
  auto points = on_floor({{0, 0, -1}, {0.1f, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, -1, 0}});
  points[1].offset.y = 10;
  EXPECT_THAT(kept(points, GetParam()), UnorderedElementsAre(0, 2, 3, 4));
}

TEST_P(EitherStrategy, RowWithADeepMiddleKeepsBothEnds) {
  const auto points = on_floor({{-2, 0, 0}, {-1, 0, 0}, {0, 0, -0.1f}, {1, 0, 0}, {3, 0, 0}});
  EXPECT_THAT(kept(points, GetParam()), ElementsAre(2, 4, 0));
}

TEST_P(EitherStrategy, CoincidentPointsBecomeTheDeepest) {
  const auto points = on_floor({{1, 2, 0}, {1, 2, 0}, {1, 2, -1}, {1, 2, 0}, {1, 2, 0}});
  EXPECT_THAT(kept(points, GetParam()), ElementsAre(2));
}

TEST_P(EitherStrategy, NeverChoosesPointsThatAreNotFinite) {
  auto points = on_floor({{kNan, 0, -9}, {1, 1, -1}, {9, 9, -kInfinity}, {kInfinity, 0, 0}});
  EXPECT_THAT(kept(points, GetParam()), ElementsAre(1));
  points.insert(points.end(),
                {{{-1, 0, 1}, 0, 4}, {{-1, 0, -1}, 0, 5}, {{1, 0, -1}, 0, 6}, {{0, 0, 0}, 0, 7}});
  EXPECT_THAT(kept(points, GetParam()), UnorderedElementsAre(1, 4, 5, 6));
}

TEST(Reduce, KeepsTheWholeSquareAtAnyScale) {
  for (const float s : {1e-42f, 1.0f, 3e38f}) {
    const auto points = on_floor({{0, 0, 0}, {s, s, -1}, {-s, s, 0}, {-s, -s, 0}, {s, -s, 0}});
    const double area = patch_area(points_of(reduce(points, kUp, Reduction::kSimple)), kUp);
    EXPECT_DOUBLE_EQ(area, 4.0 * s * s);
  }
}

TEST(Reduce, ScoredIgnoresNoiseAmongEqualDepths) {
  for (std::uint32_t deepest = 0; deepest < 5; ++deepest) {
    auto points = on_floor({{1, 1, 0}, {-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {0, 0, 0}});
    points[deepest].separation = -1e-5f;
    EXPECT_EQ(kept(points, Reduction::kSimple)[0], deepest);
    EXPECT_EQ(kept(points, Reduction::kScored)[0], 0U);
  }
}

TEST(Reduce, ScoredCountsSpeculativePointsAtAQuarter) {
  for (const float reach : {3.9f, 4.1f}) {
    const auto points =
        on_floor({{0, 0, -1}, {10, 0, 0}, {5, 1, 0}, {5, reach, 0.01f}, {5, -1, 0}});
    EXPECT_THAT(kept(points, Reduction::kSimple), UnorderedElementsAre(0, 1, 3, 4));
    EXPECT_THAT(kept(points, Reduction::kScored), UnorderedElementsAre(0, 1, reach < 4 ? 2 : 3, 4));
  }
}

}  // namespace
}  // namespace skerry::internal::inline contact

// A height field beside the mesh of the same triangles, which is built by other means.
#include "core/collision/shapes/height_field.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "core/collision/shapes/recipe.h"
#include "core/collision/shapes/triangle_search.h"
#include "core/collision/shapes/triangle_source.h"
#include "core/math/bounds.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"

namespace skerry::internal::collision {
namespace {

// Plain lists, from which a field can be built in one go.
struct Land {
  explicit Land(RandomSource& random)
      : count_x(2 + random.below(random.one_in(2) ? 80 : 18)),
        count_z(2 + random.below(random.one_in(2) ? 80 : 18)),
        cell(random.between(0.1f, 2)),
        heights(count_x * count_z),
        holes((count_x - 1) * (count_z - 1)) {
    const float relief = cell * (random.one_in(3) ? 3 : 0.3f);
    const bool is_terraced = random.one_in(3);
    for (float& height : heights)
      height = is_terraced ? (random.one_in(8) ? relief : 0) : random.within(relief);
    for (std::size_t i = 1; i < holes.size(); ++i) holes[i] = random.one_in(12) ? 1 : 0;
  }

  [[nodiscard]] Shape build() const {
    return Shape::height_field(heights, count_x, count_z, cell)
        .value()
        .with_holes({0, 0, count_x - 1, count_z - 1}, holes)
        .value();
  }

  std::uint32_t count_x, count_z;
  float cell;
  std::vector<float> heights;
  std::vector<std::uint8_t> holes;
};

std::vector<TriangleRecord> all_records(const Shape& shape) {
  TriangleSearch search;
  search.add(ShapeAccess::data(shape), shape.bounds());
  search.run();
  std::vector<TriangleRecord> records(shape.geometry().triangles.size());
  for (std::size_t i = 0; i < search.found(0).indices.size(); ++i)
    records[search.found(0).indices[i]] = *search.found(0).records[i];
  return records;
}

Bounds random_box(RandomSource& random, const Shape& shape, float size) {
  const Vec3 middle =
      center(shape.bounds()) + 1.1f * scale(random.vector(), half_extents(shape.bounds()));
  const Vec3 half = random.vector(0, size);
  return {middle - half, middle + half};
}

void expect_same_record(const TriangleRecord& made, const TriangleRecord& expected) {
  ASSERT_EQ(made.corners, expected.corners);
  ASSERT_LT(length(made.normal - expected.normal), 1e-5f);
  for (int edge = 0; edge < 3; ++edge) {
    // The angles are compared, since the tangent of half of one has no bound.
    ASSERT_NEAR(std::atan(made.bends[edge]), std::atan(expected.bends[edge]),
                std::abs(expected.bends[edge]) > 14 ? 0.08f : 1e-4f);
  }
  const auto ours = static_cast<unsigned>(made.owned);
  const auto theirs = static_cast<unsigned>(expected.owned);
  if (std::ranges::any_of(expected.bends, [](float bend) { return bend > 1e-6f && bend < 1e-4f; }))
    return;
  ASSERT_EQ(ours & 7, theirs & 7);
  ASSERT_EQ(ours & theirs, theirs) << "a corner that ends a ridge has no owner";
}

TEST(HeightField, ItsTrianglesAreThoseOfTheMesh) {
  RandomSource random;
  for (int i = 0; i < 40; ++i) {
    const Shape field = Land(random).build();
    const Shape twin = as_mesh(field);
    const Mesh& mesh = *ShapeAccess::data(twin).mesh;
    const TriangleSource source(ShapeAccess::data(field));
    const std::vector<TriangleRecord> records = all_records(field);
    for (std::uint32_t index = 0; index < records.size(); ++index) {
      SCOPED_TRACE(index);
      ASSERT_NO_FATAL_FAILURE(expect_same_record(records[index], mesh.records[index]));
      if (records[index].normal == Vec3{}) continue;
      const MeshTriangle triangle = source.triangle(index);
      ASSERT_EQ(source.corners(index), records[index].corners);
      ASSERT_EQ(source.normal(index), records[index].normal);
      ASSERT_EQ(triangle.vertices, mesh.triangles[index].vertices);
      ASSERT_EQ(triangle.neighbors, mesh.triangles[index].neighbors);
      ASSERT_EQ(triangle.neighbor_edges, mesh.triangles[index].neighbor_edges);
      for (int edge = 0; edge < 3; ++edge) {
        if (std::abs(std::abs(records[index].bends[edge]) - 0.5f * kFlatEdgeSine) < 1e-5f) continue;
        ASSERT_EQ(triangle.edge_kinds[edge], mesh.triangles[index].edge_kinds[edge]);
      }
    }
  }
}

TEST(HeightField, ACornersSpokesLeadToTheVerticesAroundIt) {
  RandomSource random;
  const Shape field = terrain(20, 0.5f, [&](float, float) { return random.within(1); });
  const ShapeGeometry geometry = field.geometry();
  for (std::uint32_t index = 0; index < geometry.triangles.size(); ++index) {
    const int corner = random.below(3);
    const std::uint32_t hub = geometry.triangles[index][corner];
    std::set<std::uint32_t> around;
    for (const Triangle& other : geometry.triangles) {
      if (std::ranges::count(other, hub) > 0) around.insert(other.begin(), other.end());
    }
    around.erase(hub);
    std::array<Vec3, 6> spokes;
    ASSERT_EQ(ShapeAccess::data(field).height_field->find_spokes(index, corner, spokes),
              around.size() == 6);
    if (around.size() < 6) continue;
    for (const std::uint32_t end : around)
      ASSERT_EQ(std::ranges::count(spokes, geometry.vertices[end] - geometry.vertices[hub]), 1);
  }
}

// Points of a triangle, its corners and edges among them.
std::vector<Vec3> samples_of(const std::array<Vec3, 3>& corners) {
  std::vector<Vec3> points;
  for (const float u : {0.0f, 0.25f, 0.5f, 0.75f, 1.0f}) {
    for (const float v : {0.0f, 0.5f, 1.0f})
      points.push_back(lerp(lerp(corners[0], corners[1], v), corners[2], u));
  }
  return points;
}

TEST(HeightField, SearchesMissNothingAndFindNoHole) {
  RandomSource random;
  int hits = 0;
  for (int i = 0; i < 30; ++i) {
    const Land land(random);
    const Shape field = land.build();
    const Shape twin = as_mesh(field);
    const TriangleSource source(ShapeAccess::data(field));
    const TriangleSource mesh(ShapeAccess::data(twin));
    for (int k = 0; k < 40; ++k) {
      const Bounds box = random_box(random, field, 3 * land.cell);
      const Vec3 way =
          scale(random.vector(20), {k % 4 == 0 ? 0.0f : 1, 0.2f, k % 3 == 0 ? 0.0f : 1});
      const auto collect = [&](const auto& search) {
        std::multiset<std::uint32_t> found;
        search([&](std::uint32_t triangle, const auto& /*corners*/) {
          EXPECT_EQ(land.holes[triangle / 2], 0);
          found.insert(triangle);
          return 1.0f;
        });
        return found;
      };
      const auto in_box =
          collect([&](const auto& visit) { source.field()->visit_overlaps(box, visit); });
      const auto near =
          collect([&](const auto& visit) { source.field()->visit_near(center(box), 1, visit); });
      mesh.visit_overlaps(inflate(box, 1), [&](std::uint32_t triangle, const auto& corners) {
        for (const Vec3 point : samples_of(corners)) {
          if (clearance(box, {point, point}) > 1e-4f) EXPECT_EQ(in_box.count(triangle), 1);
          if (length(point - center(box)) < 0.999f) EXPECT_EQ(near.count(triangle), 1);
        }
        return true;
      });
      EXPECT_EQ(collect([&](const auto& visit) { source.visit_along(box, way, 1, visit); }),
                collect([&](const auto& visit) { mesh.visit_along(box, way, 1, visit); }));
      hits += static_cast<int>(in_box.size());
    }
  }
  EXPECT_GT(hits, 5000);
}

template <class Item>
GridRegion overwrite(RandomSource& random, std::uint32_t count_x, std::uint32_t count_z,
                     std::vector<Item>& all, std::vector<Item>& part, const auto& make) {
  const auto below = [&](std::uint32_t count) {
    return static_cast<std::uint32_t>(random.below(static_cast<int>(count)));
  };
  GridRegion region{below(count_x), below(count_z)};
  region.count_x = 1 + below(std::min(count_x - region.first_x, 20U));
  region.count_z = 1 + below(std::min(count_z - region.first_z, 20U));
  for (std::uint32_t i = 0; i < region.count_x; ++i) {
    for (std::uint32_t k = 0; k < region.count_z; ++k) {
      part.push_back(all[(region.first_x + i) * count_z + region.first_z + k] = make());
    }
  }
  return region;
}

TEST(HeightField, AnEditedCopyIsTheFieldThatWouldHaveBeenBuiltAndTheOriginalStays) {
  RandomSource random;
  for (int i = 0; i < 40; ++i) {
    Land land(random);
    const Shape original = land.build();
    const std::vector<TriangleRecord> before = all_records(original);
    Shape edited = original;
    for (int k = 0; k < 4; ++k) {
      std::vector<float> heights;
      const GridRegion points = overwrite(random, land.count_x, land.count_z, land.heights, heights,
                                          [&] { return random.within(9); });
      std::vector<std::uint8_t> holes;
      const GridRegion cells = overwrite(random, land.count_x - 1, land.count_z - 1, land.holes,
                                         holes, [&] { return random.one_in(3); });
      edited = edited.with_heights(points, heights).value().with_holes(cells, holes).value();
      std::vector<float> read(heights.size());
      edited.read_heights(points, read).value();
      ASSERT_EQ(read, heights);
    }
    const Shape built = land.build();
    EXPECT_EQ(edited.bounds(), built.bounds());
    EXPECT_TRUE(all_records(edited) == all_records(built));
    EXPECT_TRUE(same_geometry(edited, built));
    EXPECT_TRUE(same_geometry(build(recipe_of(edited)).value(), edited));
    EXPECT_FALSE(same_geometry(edited, original));
    EXPECT_TRUE(all_records(original) == before);
  }
}

TEST(HeightField, RefusesBadEditsByName) {
  const Shape field = sheet(4, 1);
  const std::array<float, 2> two{1, NAN};
  EXPECT_EQ(field.with_heights({0, 0, 1, 2}, two).error().field, "heights[1]");
  EXPECT_EQ(field.with_heights({0, 0, 1, 3}, two).error().field, "heights");
  EXPECT_EQ(field.with_heights({0, 4, 1, 2}, two).error().field, "region");
  EXPECT_EQ(field.with_heights({0xffffffff, 0, 2, 1}, two).error().field, "region");
  EXPECT_EQ(field.with_holes({4, 0, 1, 1}, std::array<std::uint8_t, 1>{}).error().field, "region");
  EXPECT_EQ(box().with_heights({}, {}).error().field, "shape");
  EXPECT_EQ(Shape().read_heights({}, {}).error().field, "shape");
}

}  // namespace
}  // namespace skerry::internal::collision

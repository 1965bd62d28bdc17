// Meshes, height fields and their tree.
#include "core/collision/shapes/mesh.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/collision/shapes/shape_data.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/sample_shapes.h"

namespace skerry::internal::collision {
namespace {

Mesh mesh_of(const std::vector<Vec3>& vertices, const std::vector<Triangle>& triangles) {
  return *ShapeAccess::data(Shape::mesh(vertices, triangles).value()).mesh;
}

int count_edges(const Mesh& mesh, EdgeKind kind) {
  int count = 0;
  for (const MeshTriangle& triangle : mesh.triangles) {
    count += std::ranges::count(triangle.edge_kinds, kind);
  }
  return count;
}

std::vector<std::uint32_t> overlapping(const Bvh& bvh, const Bounds& box) {
  std::vector<std::uint32_t> items;
  visit_overlaps(bvh, box, [&](std::uint32_t item) { items.push_back(item); });
  std::ranges::sort(items);
  return items;
}

int depth_of(const Bvh& bvh, int node = 0) {
  int depth = 0;
  for (const std::int32_t child : bvh.nodes[node].children) {
    if (child > 0) depth = std::max(depth, depth_of(bvh, child));
  }
  return depth + 1;
}

Bounds random_box(RandomSource& random, float size) {
  const Vec3 low = 5 * random.vector();
  return {low, low + size * abs(random.vector())};
}

// When a moving box first touches another, or infinity.
double first_touch(const Bounds& box, Vec3 translation, const Bounds& other) {
  double entry = 0;
  double exit = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = component(translation, axis);
    const double a = component(other.min - box.max, axis) / step;
    const double b = component(other.max - box.min, axis) / step;
    entry = std::max(entry, std::min(a, b));
    exit = std::min(exit, std::max(a, b));
  }
  return entry <= exit ? entry : INFINITY;
}

TEST(Bvh, QueriesMatchBruteForce) {
  RandomSource random;
  for (const std::size_t count : {0, 1, 4, 5, 17, 1500}) {
    std::vector<Bounds> items(count);
    for (Bounds& item : items) item = random_box(random, 1);
    const Bvh bvh = build_bvh(items);
    for (int round = 0; round < 100; ++round) {
      const Bounds box = random_box(random, round % 3);
      const Vec3 translation = scale(random.vector(), {10, round % 2 ? 10.0f : 0, 10});
      std::vector<std::uint32_t> expected;
      double first = 1;
      int on_the_way = 0;
      for (std::uint32_t i = 0; i < count; ++i) {
        if (overlaps(items[i], box)) expected.push_back(i);
        first = std::min(first, first_touch(box, translation, items[i]));
        on_the_way += first_touch(box, translation, items[i]) <= 1;
      }
      EXPECT_EQ(overlapping(bvh, box), expected);

      double nearest = 1;
      visit_along(bvh, box, translation, 1, [&](std::uint32_t item) {
        nearest = std::min(nearest, first_touch(box, translation, items[item]));
        return static_cast<float>(nearest);
      });
      EXPECT_EQ(nearest, first);
      visit_along(bvh, box, translation, 1, [&](std::uint32_t item) {
        on_the_way -= first_touch(box, translation, items[item]) <= 1;
        return 1.0f;
      });
      EXPECT_EQ(on_the_way, 0);
    }
  }
}

TEST(Bvh, SearchesCanBeEnded) {
  const Bounds unit{{}, {1, 1, 1}};
  const Bvh bvh = build_bvh(std::vector(100, unit));
  int visits = 0;
  visit_overlaps(bvh, unit, [&](std::uint32_t) { return ++visits < 3; });
  EXPECT_EQ(visits, 3);
  visit_along(bvh, unit, {1, 0, 0}, 1, [&](std::uint32_t) { return ++visits < 5 ? 1.0f : -1.0f; });
  EXPECT_EQ(visits, 5);
}

TEST(Bvh, RayAlongAnEdgeOfFlatBoundsHitsThem) {
  const Bvh bvh = build_bvh(std::vector<Bounds>{{{-1, 0, -1}, {}}, {{}, {1, 0, 1}}});
  int visits = 0;
  visit_along(bvh, {{0, 1, 0}, {0, 1, 0}}, {0, -1, 0}, 1, [&](std::uint32_t) {
    ++visits;
    return 1.0f;
  });
  EXPECT_EQ(visits, 2);
}

TEST(Bvh, LopsidedItemsFitTheStack) {
  std::vector<Bounds> items(4000);
  Vec3 point = splat(1e6f);
  for (Bounds& item : items) {
    item = {point, point};
    point = 0.98f * point;
  }
  const Bvh bvh = build_bvh(items);
  EXPECT_LE(depth_of(bvh), kMaxBvhDepth);
  EXPECT_EQ(overlapping(bvh, {splat(-INFINITY), splat(INFINITY)}).size(), items.size());
}

TEST(Mesh, UnweldedCubeIsClosedFromEitherSide) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                  {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
  ShapeGeometry cube = unwelded(Shape::hull(corners).value().geometry());
  for (const EdgeKind kind : {EdgeKind::kConvex, EdgeKind::kConcave}) {
    const Mesh mesh = mesh_of(cube.vertices, cube.triangles);
    EXPECT_EQ(count_edges(mesh, kind), 24);
    EXPECT_EQ(count_edges(mesh, EdgeKind::kFlat), 12);
    for (Triangle& triangle : cube.triangles) std::swap(triangle[0], triangle[1]);
  }
}

TEST(Mesh, EdgeKindsFollowTheOppositeVertex) {
  const Shape ground = as_mesh(rough_ground(12));
  const Mesh& mesh = *ShapeAccess::data(ground).mesh;
  EXPECT_EQ(count_edges(mesh, EdgeKind::kOpen), 4 * 11);
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const MeshTriangle& triangle = mesh.triangles[i];
    EXPECT_GT(triangle.normal.y, 0);
    for (int edge = 0; edge < 3; ++edge) {
      if (triangle.edge_kinds[edge] == EdgeKind::kOpen) continue;
      const MeshTriangle& neighbor = mesh.triangles[triangle.neighbors[edge]];
      EXPECT_EQ(neighbor.neighbors[triangle.neighbor_edges[edge]], i);
      const float rise =
          dot(triangle.normal, mesh.opposite_vertex(triangle, edge) - mesh.corners(i)[edge]);
      if (std::abs(rise) < 0.01f) continue;
      EXPECT_EQ(triangle.edge_kinds[edge], rise > 0 ? EdgeKind::kConcave : EdgeKind::kConvex);
    }
  }
}

TEST(Mesh, DegenerateAndDuplicateTrianglesKeepTheirNumbersAndAreNeverVisited) {
  const Mesh mesh = mesh_of({{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}, {2, 0, 0}, {-0.0f, 0, 1}},
                            {{0, 0, 1}, {0, 1, 2}, {0, 2, 4}, {5, 2, 0}, {2, 5, 3}});
  EXPECT_EQ(overlapping(mesh.bvh, {splat(-9), splat(9)}), (std::vector<std::uint32_t>{1, 4}));
  EXPECT_EQ(mesh.triangles[1].neighbors[1], 4u);
  EXPECT_EQ(mesh.triangles[4].neighbors[0], 1u);
  EXPECT_EQ(count_edges(mesh, EdgeKind::kOpen), 3 * 5 - 2);
}

TEST(Mesh, TwoSidedWallOnAFloorMakesTwoValleys) {
  const std::vector<Vec3> points{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}};
  const Mesh mesh = mesh_of(points, {{0, 1, 2}, {1, 0, 3}, {1, 0, 4}, {0, 1, 4}});
  for (std::uint32_t i = 0; i < 4; ++i) {
    EXPECT_EQ(mesh.triangles[i].neighbors[0], (i + 2) % 4);
    EXPECT_EQ(mesh.triangles[i].edge_kinds[0], EdgeKind::kConcave);
  }
  EXPECT_EQ(mesh.triangles[2].edge_kinds[1], EdgeKind::kConvex);
}

// A long edge on the Z axis, and two short ones beside it.
Mesh t_junction(Vec3 shift, float second_end, const Pose& pose) {
  std::vector<Vec3> points{{0, 0, 0}, {0, 0, 2}, {1, 0, 1}};
  for (const Vec3 point : {Vec3{}, Vec3{0, 0, 0.7f}, Vec3{0, 0, second_end}, Vec3{-1, 0, 1}}) {
    points.push_back(point + shift);
  }
  for (Vec3& point : points) point = to_world(pose, point);
  return mesh_of(points, {{0, 1, 2}, {4, 3, 6}, {5, 4, 6}, {3, 4, 5}});
}

TEST(Mesh, TJunctionsAndHairlineCracksAreFlat) {
  for (const Pose& pose : {Pose{}, Pose{{300, 20, -100}, RandomSource().rotation()}}) {
    for (const Vec3 shift : {Vec3{}, Vec3{-1e-5f, 1e-5f, 1e-5f}}) {
      const Mesh mesh = t_junction(shift, 2, pose);
      for (int i = 0; i < 3; ++i) EXPECT_EQ(mesh.triangles[i].edge_kinds[0], EdgeKind::kFlat);
    }
  }
}

TEST(Mesh, StepsAndPartlyCoveredEdgesStayOpen) {
  EXPECT_EQ(t_junction({0, 0.01f, 0}, 2, {}).triangles[0].edge_kinds[0], EdgeKind::kOpen);
  const Mesh partly = t_junction({}, 1.5f, {});
  EXPECT_EQ(partly.triangles[0].edge_kinds[0], EdgeKind::kOpen);
  EXPECT_EQ(partly.triangles[2].edge_kinds[0], EdgeKind::kFlat);
}

// A coarse lattice gives repeats, zero areas, overlaps and edges shared by many triangles.
TEST(Mesh, NeighborsInATangleAreLiveAndRunBackAlongTheEdge) {
  RandomSource random;
  for (const std::uint32_t count : {30, 300, 3000}) {
    std::vector<Vec3> points(3 * count);
    for (Vec3& point : points) {
      const Vec3 at = 1.49f * random.vector();
      point = {std::round(at.x), std::round(at.y), std::round(at.z)};
    }
    std::vector<Triangle> triangles(count);
    for (std::uint32_t i = 0; i < count; ++i) triangles[i] = {3 * i, 3 * i + 1, 3 * i + 2};
    const Mesh mesh = mesh_of(points, triangles);
    const std::vector<std::uint32_t> live = overlapping(mesh.bvh, {splat(-2), splat(2)});
    EXPECT_LT(count_edges(mesh, EdgeKind::kOpen), 3 * static_cast<int>(count));
    for (const std::uint32_t i : live) {
      const MeshTriangle& triangle = mesh.triangles[i];
      EXPECT_NEAR(length(triangle.normal), 1, 1e-6);
      for (int edge = 0; edge < 3; ++edge) {
        if (triangle.edge_kinds[edge] == EdgeKind::kOpen) continue;
        ASSERT_TRUE(std::ranges::binary_search(live, triangle.neighbors[edge]));
        const auto own = mesh.corners(i);
        const auto other = mesh.corners(triangle.neighbors[edge]);
        const int back = triangle.neighbor_edges[edge];
        const Vec3 along = own[(edge + 1) % 3] - own[edge];
        EXPECT_EQ(cross(along, other[back] - own[edge]), Vec3{});
        EXPECT_EQ(cross(along, other[(back + 1) % 3] - own[edge]), Vec3{});
        EXPECT_LT(dot(along, other[(back + 1) % 3] - other[back]), 0);
      }
    }
  }
}

TEST(Mesh, BadInputIsNamed) {
  const std::vector<Vec3> line{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
  const auto refusal = [&](const std::vector<Triangle>& triangles) {
    return Shape::mesh(line, triangles).error().message();
  };
  EXPECT_EQ(refusal({}), "triangles: must not be empty");
  EXPECT_EQ(refusal({{0, 1, 2}}), "triangles: make no surface: every triangle is degenerate");
  EXPECT_EQ(refusal({{0, 1, 2}, {0, 3, 1}}),
            "triangles[1]: refers to vertex 3, but the vertex count is 3");
  EXPECT_EQ(Shape::mesh(std::vector<Vec3>{splat(NAN)}, {}).error().field, "vertices[0]");
}

TEST(HeightField, IsCentredWithRowsAlongX) {
  const Shape shape = Shape::height_field(std::vector<float>{1, 2, 3, 4, 5, 6}, 2, 3, 2).value();
  EXPECT_EQ(shape.bounds(), (Bounds{{-1, 1, -2}, {1, 6, 2}}));
  EXPECT_EQ(shape.geometry().vertices[3], (Vec3{1, 4, -2}));
  EXPECT_EQ(shape.geometry().triangles.size(), 4u);
  EXPECT_EQ(shape.mass_properties().mass, 0);
}

TEST(HeightField, BadInputIsNamed) {
  const std::vector<float> heights{0, 0, NAN, 0};
  EXPECT_EQ(Shape::height_field(heights, 1, 4, 1).error().field, "count_x");
  EXPECT_EQ(Shape::height_field(heights, 4, 1, 1).error().field, "count_z");
  EXPECT_EQ(Shape::height_field(heights, 2, 0x80000002, 1).error().field, "heights");
  EXPECT_EQ(Shape::height_field(heights, 2, 2, 0).error().field, "cell");
  EXPECT_EQ(Shape::height_field(heights, 2, 2, 1).error().field, "heights[2]");
}

}  // namespace
}  // namespace skerry::internal::collision

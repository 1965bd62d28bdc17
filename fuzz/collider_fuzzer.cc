// Collides convex shapes and compounds with meshes and compounds, and compares the outcome with the
// distances between all pairs of pieces. Ground that is cut into static neighbours must act as one.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/tolerances.h"
#include "core/collision/distance/distance.h"
#include "core/collision/narrowphase/collide.h"
#include "core/collision/narrowphase/pieces.h"
#include "core/collision/shapes/part_materials.h"
#include "core/collision/shapes/triangle_source.h"
#include "core/testing/grounds.h"
#include "core/testing/require.h"

namespace skerry::internal {
namespace {

using namespace collision;

constexpr CollideSettings kSettings{kContactMargin, kSlop};
constexpr float kRounding = 5e-4f;
constexpr float kLastDigits = 1e-5f;

// From -1 to 1, in steps coarse enough for flush faces to be common.
float coarse(FuzzedDataProvider& input) { return input.ConsumeIntegral<std::int8_t>() / 128.0f; }
Vec3 coarse_vector(FuzzedDataProvider& input) {
  return {coarse(input), coarse(input), coarse(input)};
}
float make_size(FuzzedDataProvider& input) { return input.ConsumeIntegralInRange(2, 40) / 64.0f; }

Quat make_rotation(FuzzedDataProvider& input) {
  const Vec3 part = coarse_vector(input);
  return normalized(Quat{part.x, part.y, part.z, input.PickValueInArray({1.0f, 0.1f, 100.0f})});
}

Shape make_convex(FuzzedDataProvider& input) {
  const Vec3 size{make_size(input), make_size(input), make_size(input)};
  switch (input.ConsumeIntegralInRange(0, 4)) {
    case 0:
      return Shape::box(size).value();
    case 1:
      return Shape::sphere(size.x).value();
    case 2:
      return Shape::capsule(size.x, size.y).value();
    case 3:
      return Shape::cylinder(size.x, size.y).value();
    default:
      return prism(input.ConsumeIntegralInRange(3, 9), size.x, size.y);
  }
}

Shape make_compound(FuzzedDataProvider& input) {
  std::vector<ChildShape> children(input.ConsumeIntegralInRange(1, 6));
  for (ChildShape& child : children) {
    child = {make_convex(input), coarse_vector(input), make_rotation(input)};
  }
  return Shape::compound(children).value();
}

Shape make_terrain(FuzzedDataProvider& input) {
  const float cell = input.PickValueInArray({0.25f, 0.5f, 1.0f});
  const float relief = cell * input.PickValueInArray({0.002f, 0.1f, 1.0f});
  const Shape field = terrain(6, cell, [&](float, float) { return relief * coarse(input); });
  return input.remaining_bytes() % 2 == 0 ? field : as_mesh(field);
}

Shape make_soup(FuzzedDataProvider& input) {
  std::vector<Vec3> vertices{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};
  std::vector<Triangle> triangles{{0, 1, 2}};
  for (int i = 0; i < 5; ++i) vertices.push_back(coarse_vector(input));
  const auto index = [&] { return input.ConsumeIntegralInRange<std::uint32_t>(0, 7); };
  for (int i = 0; i < 10; ++i) triangles.push_back({index(), index(), index()});
  return Shape::mesh(vertices, triangles).value();
}

std::vector<PlacedShape> all_pieces(const PlacedShape& placed) {
  if (is_convex(placed.shape->type)) return {placed};
  std::vector<PlacedShape> pieces;
  for (const CompoundChild& child : placed.shape->compound->children) {
    pieces.push_back(place_child(placed.pose, child));
  }
  return pieces;
}

// The manual's rule, with room only for the last digits: boxes that are square to within 0.8°, and
// overlap by less than a tenth of the slop along two axes, slide past each other.
bool only_graze(const PlacedShape& a, const PlacedShape& b) {
  if (a.shape->type != ShapeType::kBox || b.shape->type != ShapeType::kBox) return false;
  const Pose relative = to_local(a.pose, b.pose);
  const Mat3 turn = to_matrix(relative.rotation);
  if (min(min(largest(abs(turn.x)), largest(abs(turn.y))), largest(abs(turn.z))) <
      0.9999f - kLastDigits) {
    return false;
  }
  const Vec3 half = b.shape->half_extents;
  const Vec3 gaps = abs(relative.position) - a.shape->half_extents -
                    (half.x * abs(turn.x) + half.y * abs(turn.y) + half.z * abs(turn.z));
  const auto is_clear = [](float gap) { return gap > -0.1f * kSlop - kLastDigits; };
  return std::ranges::count_if(std::array{gaps.x, gaps.y, gaps.z}, is_clear) >= 2;
}

struct Nearest {
  float distance = 1e9f;
  float to_contact = 1e9f;    // The same, among pieces that do more than graze.
  bool is_at_border = false;  // Whether an open edge is as near as the margin.
};

Nearest brute_force(const PlacedShape& a, const PlacedShape& b) {
  Nearest nearest;
  for (const PlacedShape& piece : all_pieces(b)) {
    const auto measure = [&](const Convex& convex, const Pose& frame) {
      DistanceCache cache;
      const float found =
          signed_distance(convex, convex_of(*piece.shape), to_local(frame, piece.pose), cache)
              .distance;
      nearest.distance = min(found, nearest.distance);
      return found;
    };
    if (!is_surface(a.shape->type)) {
      for (const PlacedShape& other : all_pieces(a)) {
        const float found = measure(convex_of(*other.shape), other.pose);
        if (only_graze(other, piece) || only_graze(piece, other)) continue;
        nearest.to_contact = min(found, nearest.to_contact);
      }
      continue;
    }
    const TriangleSource mesh(*a.shape);
    for (std::uint32_t i = 0; i < part_count(*a.shape); ++i) {
      if (mesh.normal(i) == Vec3{}) continue;
      const TriangleCorners corners = mesh.corners(i);
      const float found = measure(convex_of(corners), a.pose);
      nearest.to_contact = min(found, nearest.to_contact);
      const bool is_near = found < 2 * kContactMargin;
      nearest.is_at_border |=
          is_near && std::ranges::count(mesh.triangle(i).edge_kinds, EdgeKind::kOpen) > 0;
    }
  }
  return nearest;
}

// Lowers b along a's -Y from clear above, until it is at the given distance or has fallen past.
void lower(const PlacedShape& a, PlacedShape& b, float target) {
  const Vec3 up = rotate(a.pose.rotation, {0, 1, 0});
  b.pose.position += 4 * up;
  for (int step = 0; step < 8; ++step) {
    const float excess = brute_force(a, b).distance - target;
    if (excess < 1e-4f || excess > 6) return;
    b.pose.position -= excess * up;
  }
}

// Returns the least separation.
float check_form(const std::vector<Manifold>& manifolds) {
  float deepest = 1e9f;
  for (const Manifold& manifold : manifolds) {
    require(std::abs(length(manifold.normal) - 1) < 1e-4f, "unit normals");
    require(manifold.point_count >= 1 && manifold.point_count <= 4, "one to four points");
    require(std::ranges::count(manifolds, manifold.id, &Manifold::id) == 1, "unique ids");
    for (const ManifoldPoint& point : std::span(manifold.points.data(), manifold.point_count)) {
      require(is_finite(point.offset), "finite points");
      require(point.separation <= kContactMargin + kRounding, "points within the margin");
      deepest = min(point.separation, deepest);
    }
  }
  return deepest;
}

// Every true normal of a terrain is a blend of its triangles' normals.
void check_no_ghosts(const PlacedShape& terrain, const std::vector<Manifold>& manifolds) {
  float steepest = 1;
  for (std::uint32_t i = 0; i < part_count(*terrain.shape); ++i) {
    steepest = min(TriangleSource(*terrain.shape).normal(i).y, steepest);
  }
  for (const Manifold& manifold : manifolds) {
    const float upward = unrotate(terrain.pose.rotation, manifold.normal).y;
    require(upward >= steepest - 0.002f, "no ghosts", upward, steepest);
  }
}

void check_overlap(const PlacedShape& a, const PlacedShape& b, float distance) {
  PairCache cache;
  Gap gap;
  if (NarrowPhase::overlap(a, b, cache, gap)) {
    require(distance < kRounding, "no false overlap", 0, distance);
  } else {
    require(gap.distance <= distance + kRounding, "a true gap for sensors", gap.distance, distance);
  }
}

// The body's manifolds with all the statics, each of which has the others as its neighbours.
// Returns their least separation.
float collide_with_neighbours(const std::vector<ChildShape>& statics, const Pose& frame,
                              const PlacedShape& body, std::vector<Manifold>& all) {
  const auto place = [&](const ChildShape& ground) {
    return PlacedShape{&ShapeAccess::data(ground.shape),
                       to_world(frame, Pose{ground.position, ground.rotation})};
  };
  NarrowPhase collider;
  float deepest = 1e9f;
  all.clear();
  for (const ChildShape& ground : statics) {
    const auto neighbours = [&](const Bounds&, FunctionRef<void(const PlacedShape&)> visit) {
      for (const ChildShape& other : statics) {
        if (&other != &ground) visit(place(other));
      }
    };
    PairCache cache;
    std::vector<Manifold> manifolds;
    collider.collide(place(ground), body, kSettings, neighbours, cache, manifolds);
    deepest = min(check_form(manifolds), deepest);
    all.insert(all.end(), manifolds.begin(), manifolds.end());
  }
  return deepest;
}

// A quarter of a floor at y = 0, six metres square.
ChildShape make_tile(FuzzedDataProvider& input, float x, float z) {
  const Shape block = Shape::box({3, 0.5f, 3}).value();
  switch (input.ConsumeIntegralInRange(0, 4)) {
    case 0:
      return {block, {x, -0.5f, z}};
    case 1:
      return {Shape::compound(std::array{ChildShape{block}}).value(), {x, -0.5f, z}};
    case 2:
      return {merged_mesh({{block}}), {x, -0.5f, z}};
    case 3:
      return {as_mesh(sheet(1, 6)), {x, 0, z}};
    default:
      return {sheet(8, 0.75f), {x, 0, z}};
  }
}

// Four flush tiles meet under the body.
void check_tiles(FuzzedDataProvider& input, const Pose& frame, PlacedShape body) {
  const float height = 0.002f + 0.006f * coarse(input);
  std::vector<ChildShape> tiles;
  for (const float x : {-3.0f, 3.0f}) {
    for (const float z : {-3.0f, 3.0f}) tiles.push_back(make_tile(input, x, z));
  }
  body.pose = to_local(frame, body.pose);
  float lowest = 1e9f;
  for (const PlacedShape& piece : all_pieces(body)) lowest = min(world_bounds(piece).min.y, lowest);
  body.pose.position.y += height - lowest;
  body.pose = to_world(frame, body.pose);
  std::vector<Manifold> manifolds;
  const float deepest = collide_with_neighbours(tiles, frame, body, manifolds);
  for (const Manifold& manifold : manifolds) {
    const float upward = unrotate(frame.rotation, manifold.normal).y;
    require(upward >= 0.998f, "no ghosts between tiles", upward, 1);
  }
  require(std::abs(deepest - height) <= 0.5f * kSlop, "the depth in tiles", deepest, height);
}

void fuzz(FuzzedDataProvider& input) {
  enum Kind { kTerrain, kCompound, kConvex, kSoup };
  const int kind = input.ConsumeIntegralInRange<int>(kTerrain, kSoup);
  const bool is_lowered = input.ConsumeIntegralInRange(0, 3) < 3;
  const float target = 0.002f + 0.015f * coarse(input);
  const Shape body =
      kind == kConvex || input.ConsumeBool() ? make_compound(input) : make_convex(input);
  const Pose frame{8 * coarse_vector(input), make_rotation(input)};
  PlacedShape b{&ShapeAccess::data(body),
                to_world(frame, Pose{0.5f * coarse_vector(input), make_rotation(input)})};
  const Shape ground = std::array{make_terrain, make_compound, make_convex, make_soup}[kind](input);
  const PlacedShape a{&ShapeAccess::data(ground), frame};
  if (is_lowered) lower(a, b, target);

  NarrowPhase collider;
  PairCache cache;
  for (std::uint32_t& word : cache.words) word = input.ConsumeIntegral<std::uint32_t>();
  std::vector<Manifold> manifolds;
  CollideSettings settings = kSettings;
  if (input.ConsumeBool()) settings.reduction = Reduction::kScored;
  const Gap gap = collider.collide(a, b, settings, {}, cache, manifolds);
  const float deepest = check_form(manifolds);
  const auto [distance, to_contact, is_at_border] = brute_force(a, b);
  check_overlap(a, b, distance);
  if (input.ConsumeBool()) check_tiles(input, frame, b);
  if (kind == kSoup || (kind == kTerrain && (!is_lowered || is_at_border))) return;

  // The back of a surface, which these bodies do not face, is all that a collision may ignore.
  if (kind == kTerrain) check_no_ghosts(a, manifolds);
  if (distance > -kSlop) {
    require(deepest >= min(distance, 0) - kSlop, "no phantom depth", deepest, distance);
  }
  if (to_contact < 0.5f * kSlop) {
    require(deepest <= max(to_contact, -kSlop) + kSlop, "no contact is lost", deepest, to_contact);
  }
  if (manifolds.empty() && kind != kTerrain) {
    require(gap.distance <= distance + kRounding, "a true gap", gap.distance, distance);
  }
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  skerry::internal::fuzz(input);
  return 0;
}

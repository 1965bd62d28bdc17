// Rays, casts, overlaps and times of impact between two shapes, against implicit_shapes.h.
#include "core/collision/cast/cast.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/base/tolerances.h"
#include "core/collision/cast/time_of_impact.h"
#include "core/testing/implicit_shapes.h"

namespace skerry::internal {
namespace {

using namespace collision;

constexpr int kCases = 8;  // For each seed.

bool is_triangle(const ImplicitPiece& piece) { return piece.front() != Vec3{}; }
bool shows_back(const ImplicitPiece& piece, Vec3 translation) {
  return is_triangle(piece) && dot(piece.front(), normalized(translation)) > -0.01f;
}

bool any_meet(const std::vector<ImplicitPiece>& movers, const std::vector<ImplicitPiece>& targets,
              double margin) {
  return std::ranges::any_of(movers, [&](const ImplicitPiece& mover) {
    return std::ranges::any_of(
        targets, [&](const ImplicitPiece& target) { return ever_meet(mover, {}, target, margin); });
  });
}

// Nothing of a convex piece is beyond a plane that supports it.
void check_supports(const ImplicitPiece& piece, Vec3 point, Vec3 normal, double tolerance) {
  RC_ASSERT(std::abs(length(normal) - 1) < 1e-5f);
  RC_ASSERT(std::abs(piece.value(point)) < tolerance);
  const Vec3 across = 0.05f * perpendicular(normal);
  for (const Vec3 way : {across, cross(across, normal)}) {
    RC_ASSERT(least_value(piece, point - way, 2 * way) > -tolerance);
  }
  RC_ASSERT(piece.value(point + 0.05f * normal) > piece.value(point));
}

RC_GTEST_PROP(Cast, RayFindsTheFirstSurface, (unsigned seed)) {
  RandomShapes random(seed);
  for (int test_case = 0; test_case < kCases; ++test_case) {
    const Shape shape = random.any();
    const Pose pose = random.pose(0.5f);
    const std::vector<ImplicitPiece> pieces = pieces_of(shape, pose);
    Ray ray{random.vector(2.5f)};
    ray.translation = random.between(0.5f, 2) * (random.vector(1) - ray.origin);
    if (random.below(4) == 0) ray = {{0.3f * ray.origin.x, 3, 0.3f * ray.origin.z}, {0, -6, 0}};

    const auto hit = cast_ray(ray, place(shape, pose));
    if (hit && hit->fraction == 0) {
      RC_ASSERT(pieces.at(hit->part).value(ray.origin) < 1e-5);
      continue;
    }
    const Vec3 clear = (hit ? hit->fraction - 1e-4f : 1) * ray.translation;
    for (const ImplicitPiece& piece : pieces) {
      if (shows_back(piece, ray.translation)) continue;
      RC_ASSERT(least_value(piece, ray.origin, clear) > (is_triangle(piece) ? 1e-9 : -1e-5));
    }
    if (!hit) continue;
    RC_ASSERT(length(ray.origin + hit->fraction * ray.translation - hit->point) < 1e-5f);
    RC_ASSERT(dot(hit->normal, ray.translation) < 1e-4f);
    check_supports(pieces.at(hit->part), hit->point, hit->normal, 2e-5);
    RC_ASSERT(cast_ray(ray, place(shape, pose), hit->fraction).value().point == hit->point);
    RC_ASSERT(!cast_ray(ray, place(shape, pose), 0.999f * hit->fraction));
  }
}

RC_GTEST_PROP(Cast, RayFromFarAwayLandsOnTheSurface, (unsigned seed)) {
  RandomShapes random(seed);
  const Shape shape = random.convex();
  const Pose pose = random.pose(0.5f);
  const Vec3 middle = to_world(pose, shape.mass_properties().center);
  const Vec3 origin = middle + 1e5f * normalized(random.vector(1));
  const auto hit = cast_ray({origin, 2 * (middle - origin)}, place(shape, pose));
  RC_ASSERT(hit.has_value());
  check_supports(pieces_of(shape, pose)[0], hit->point, hit->normal, 2e-5);
}

RC_GTEST_PROP(Cast, NoRaySlipsThroughAnEdgeOrAVertex, (unsigned seed)) {
  RandomShapes random(seed);
  std::array<float, 36> heights{};
  for (float& height : heights) height = random.between(0, 0.1f);
  const Shape ground = Shape::height_field(heights, 6, 6, 0.7f).value();
  const ShapeGeometry geometry = ground.geometry();
  const Pose pose = random.pose(3);
  for (const auto [a, b, c] : geometry.triangles) {
    for (const float along : {0.0f, random.between(0, 1)}) {
      const Vec3 aim = lerp(geometry.vertices[a], geometry.vertices[b], along);
      if (largest(abs(aim)) > 1.7f) continue;  // The rim.
      const Vec3 offset = Vec3{0, 2, 0} + random.vector(static_cast<float>(random.below(2)));
      const Ray ray{to_world(pose, aim + offset), rotate(pose.rotation, -2 * offset)};
      RC_ASSERT(cast_ray(ray, place(ground, pose)).has_value());
      RC_ASSERT(!cast_ray({ray.origin + ray.translation, -ray.translation}, place(ground, pose)));
    }
  }
}

RC_GTEST_PROP(Cast, OverlapAgreesWithTheOracle, (unsigned seed)) {
  RandomShapes random(seed);
  for (int test_case = 0; test_case < kCases; ++test_case) {
    const Shape a = random.solid();
    const Shape b = random.any();
    const Pose at_a = random.pose(1.3f);
    const Pose at_b = random.pose(0.5f);
    const bool found = overlaps(place(a, at_a), place(b, at_b));
    RC_ASSERT(any_meet(pieces_of(a, at_a), pieces_of(b, at_b), found ? 1e-3 : -1e-3) == found);
  }
}

RC_GTEST_PROP(Cast, ShapeStopsAtItsFirstTouch, (unsigned seed)) {
  RandomShapes random(seed);
  for (int test_case = 0; test_case < kCases; ++test_case) {
    const Shape a = random.solid();
    const Shape b = random.any();
    const Pose start = random.pose(4);
    const Pose at_b = random.pose(0.5f);
    const Vec3 translation = random.between(0.4f, 2) * (random.vector(1.5f) - start.position);
    const std::vector<ImplicitPiece> targets = pieces_of(b, at_b);

    const auto hit = cast_shape(place(a, start), translation, place(b, at_b));
    const Vec3 way = (hit ? hit->fraction : 1) * translation;
    if (hit) {
      const std::vector<ImplicitPiece> there = pieces_of(a, {start.position + way, start.rotation});
      RC_ASSERT(any_meet(there, {targets.at(hit->part)}, 1e-3));
      if (hit->fraction == 0) continue;
      RC_ASSERT(dot(hit->normal, translation) < 0);
      check_supports(targets[hit->part], hit->point, hit->normal, 1e-3);
      RC_ASSERT(std::ranges::any_of(
          there, [&](const ImplicitPiece& p) { return p.value(hit->point) < 1e-3; }));
    }
    for (const ImplicitPiece& mover : pieces_of(a, start)) {
      for (const ImplicitPiece& target : targets) {
        RC_ASSERT(shows_back(target, translation) || !ever_meet(mover, way, target, -1e-3));
      }
    }
  }
}

RC_GTEST_PROP(Cast, ShapeThatWasStoppedCanSlideAndLeave, (unsigned seed)) {
  RandomShapes random(seed);
  const std::array<float, 100> level{};
  const Shape floor = random.below(2) == 0 ? Shape::height_field(level, 10, 10, 2).value()
                                           : Shape::box({9, 0.001f, 9}).value();
  const Shape shape = random.solid();
  Pose pose{{0, 4, 0}, random.orientation()};
  const Vec3 down{0.3f, -8, 0.1f};
  pose.position += cast_shape(place(shape, pose), down, place(floor)).value().fraction * down;
  RC_ASSERT(!overlaps(place(shape, pose), place(floor)));
  RC_ASSERT(!cast_shape(place(shape, pose), {4, 0, 1}, place(floor)));
  RC_ASSERT(!cast_shape(place(shape, pose), {0, 1, 0}, place(floor)));
  RC_ASSERT(cast_shape(place(shape, pose), down, place(floor)).value().fraction < 1e-4f);
}

RC_GTEST_PROP(TimeOfImpact, StopsAtATouchBeforeAnyDeepOverlap, (unsigned seed)) {
  RandomShapes random(seed);
  for (int test_case = 0; test_case < kCases / 2; ++test_case) {
    const Shape a = random.solid();
    const Shape b = random.solid();
    const Sweep mover(*place(a).shape, random.pose(3), random.pose(3));
    const Pose at_b = random.pose(0.5f);
    const Sweep target(*place(b).shape, at_b, random.below(2) == 0 ? at_b : random.pose(1));
    const auto meet_at = [&](float time, double margin) {
      return any_meet(pieces_of(a, mover.at(time)), pieces_of(b, target.at(time)), margin);
    };
    if (meet_at(0, 0.001)) continue;

    const std::optional<float> time = time_of_impact(mover, target, 1);
    if (time) {
      RC_ASSERT(meet_at(*time, kSlop));
      RC_ASSERT(time_of_impact(mover, target, 1, *time) == time);
    }
    // No child is thicker than this.
    double thickest = place(a).shape->inner_radius;
    for (const ChildShape& child : a.geometry().children) {
      thickest = std::max<double>(thickest, place(child.shape).shape->inner_radius);
    }
    for (int i = 1; i <= 16; ++i) {
      const float earlier = time.value_or(1) * static_cast<float>(i) / 16;
      RC_ASSERT(!meet_at(earlier, -0.7 * std::max<double>(thickest, 2 * kContactMargin)));
    }
  }
}

RC_GTEST_PROP(TimeOfImpact, SlidingAndRollingAreNoImpact, (unsigned seed)) {
  RandomShapes random(seed);
  const std::array<float, 400> level{};
  const std::array floors{std::pair{Shape::height_field(level, 20, 20, 0.4f).value(), Pose{}},
                          std::pair{Shape::box({5e4f, 1, 5e4f}).value(), Pose{{3e3f, -1, 0}}},
                          std::pair{Shape::box({0.5f, 0.5f, 9}).value(), Pose{{0, -0.5f, 0}}}};
  const bool rolls = random.below(2) == 0;
  const Shape shape =
      rolls ? Shape::cylinder(random.between(0.05f, 1), 0.2f).value() : random.convex();
  const Quat start = rolls ? Quat{std::sqrt(0.5f), 0, 0, std::sqrt(0.5f)} : random.orientation();
  const float spin = random.between(-2, 2);
  const Quat end = normalized(rolls ? Quat{0, 0, spin, 1} : Quat{0, spin, 0, 1}) * start;
  const float sunk = min(random.between(-kSlop, kSlop), 0.2f * place(shape).shape->inner_radius);
  const float height = -world_bounds(place(shape, {{}, start})).min.y - sunk;
  const Sweep mover(*place(shape).shape, {{-2, height, 0.1f}, start}, {{2, height, 0.3f}, end});
  for (const auto& [floor, pose] : floors) {
    RC_ASSERT(!time_of_impact(mover, {*place(floor).shape, pose, pose}, 1));
  }
}

RC_GTEST_PROP(TimeOfImpact, OnlyTheFrontOfAMeshStops, (unsigned seed)) {
  RandomShapes random(seed);
  std::array<float, 400> heights{};
  for (float& height : heights) height = random.between(0, 0.02f);
  const Shape ground = Shape::height_field(heights, 20, 20, random.between(0.4f, 5)).value();
  const Shape shape = random.solid();
  const Pose above{random.vector(1) + Vec3{0, 5, 0}, random.orientation()};
  const Pose below{random.vector(1) - Vec3{0, 500, 0}, random.orientation()};
  const Sweep still(*place(ground).shape, {}, {});
  RC_ASSERT(!time_of_impact({*place(shape).shape, below, above}, still, 1));

  const Sweep fall(*place(shape).shape, above, below);
  Pose stop = fall.at(time_of_impact(fall, still, 1).value());
  RC_ASSERT(!overlaps(place(shape, stop), place(ground)));
  stop.position.y -= 1.1f * kSlop;
  RC_ASSERT(overlaps(place(shape, stop), place(ground)));
}

TEST(TimeOfImpact, SpinningRodMeetsAPostThatBothEndPosesMiss) {
  const Shape rod = Shape::box({2, 0.005f, 0.005f}).value();
  const Shape post = Shape::capsule(0.005f, 1).value();
  const Quat quarter_turn{0, std::sqrt(0.5f), 0, std::sqrt(0.5f)};
  for (const float reach : {0.05f, 0.3f, 1.4f}) {
    const Pose at_post{{reach, 0, -reach}};
    const Sweep mover(*place(rod).shape, {}, {{}, quarter_turn});
    const auto time = time_of_impact(mover, {*place(post).shape, at_post, at_post}, 1);
    ASSERT_TRUE(time) << reach;
    const float gap = -to_local(mover.at(*time), at_post.position).z - 0.01f;
    EXPECT_GT(gap, 0) << reach;
    EXPECT_LT(gap, kSlop) << reach;
  }
}

}  // namespace
}  // namespace skerry::internal

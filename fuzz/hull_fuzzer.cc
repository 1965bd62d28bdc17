// Builds hulls of clouds that are flat, repeated, noisy, tiny or far away. Each must be refused for
// a true reason, or be closed and convex, hold its cloud, and come back from its recipe.
#include <skerry/shape.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/check.h"
#include "core/collision/shapes/hull_shape.h"
#include "core/collision/shapes/recipe.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/double3.h"
#include "core/testing/fuzz_input.h"
#include "core/testing/random_source.h"
#include "core/testing/require.h"
#include "core/testing/sample_shapes.h"
#include "core/testing/shape_validator.h"

namespace skerry::internal {
namespace {

using namespace collision;

class CloudInput : public FuzzInput {
 public:
  using FuzzInput::FuzzInput;

  float shrinkage() { return std::ldexp(1.0f, -(byte() % 32)); }
  float any_float() {
    std::uint32_t bits = 0;
    for (int i = 0; i < 4; ++i) bits = bits << 8 | byte();
    return std::bit_cast<float>(bits);
  }
};

void add_ring(CloudInput& input, std::vector<Vec3>& cloud) {
  const int sides = 3 + input.byte() % 96;
  const Vec3 size = input.vector();
  for (int i = 0; i < sides; ++i) {
    const float angle = 2 * kPi * i / sides;
    cloud.push_back(scale(size, {std::cos(angle), 1, std::sin(angle)}));
  }
}

void add_points(CloudInput& input, RandomSource& random, std::vector<Vec3>& cloud) {
  const auto earlier = [&] { return cloud.empty() ? Vec3{} : cloud[input.byte() % cloud.size()]; };
  switch (input.byte() % 8) {
    case 0:
      return add_ring(input, cloud);
    case 1:
      for (const Vec3 point : random.on_sphere(input.byte())) cloud.push_back(point);
      return;
    case 2: {
      const Vec3 from = earlier();
      const Vec3 to = earlier();
      return cloud.push_back(lerp(from, to, 2 * input.signed_unit()));
    }
    case 3: {
      const Vec3 from = earlier();
      const float distance = input.shrinkage();
      return cloud.push_back(from + distance * input.vector());
    }
    case 4:
      return cloud.push_back({input.any_float(), input.any_float(), input.any_float()});
    case 5:
      for (const Vec3 corner : box_hull(input.vector()).vertices) cloud.push_back(corner);
      return;
    default:
      return cloud.push_back(input.vector());
  }
}

std::vector<Vec3> read_cloud(CloudInput input) {
  const int options = input.byte();
  const auto chosen = [options](int bit) { return (options >> bit & 1) != 0; };
  const float noise = chosen(0) ? input.shrinkage() : 0;
  const Vec3 squash{1, chosen(1) ? input.shrinkage() : 1, chosen(2) ? input.shrinkage() : 1};
  const float size = chosen(3) ? std::ldexp(1.0f, input.byte() % 42 - 21) : 1;
  Pose pose;
  if (chosen(4)) pose.position = splat(1 / input.shrinkage());
  if (chosen(5)) {
    const Vec3 axis = input.vector();
    pose.rotation = normalized(Quat{axis.x, axis.y, axis.z, 0.5f});
  }
  RandomSource random;
  std::vector<Vec3> cloud;
  while (!input.empty() && cloud.size() < 2 * kHullCandidates) add_points(input, random, cloud);
  for (Vec3& point : cloud) {
    point = to_world(pose, size * (scale(squash, point) + noise * random.vector()));
  }
  return cloud;
}

// The least height of a large tetrahedron of the cloud's points. No slab thinner than half of that
// holds them.
double thickness_shown(std::span<const Vec3> cloud) {
  const Double3 origin = widen(cloud[0]);
  const auto best = [&](const auto& score) {
    const auto scored = [&](Vec3 point) { return score(widen(point) - origin); };
    return widen(std::ranges::max(cloud, {}, scored)) - origin;
  };
  const Double3 a = best([](Double3 p) { return length(p); });
  const Double3 b = best([&](Double3 p) { return length(cross(a, p)); });
  const Double3 c = best([&](Double3 p) { return std::abs(dot(cross(a, b), p)); });
  const double area = std::max(
      {length(cross(a, b)), length(cross(b, c)), length(cross(c, a)), length(cross(b - a, c - a))});
  if (area == 0) return 0;
  // For points on a line the first ratio is all rounding, and the second bounds it.
  return std::min(std::abs(dot(cross(a, b), c)) / area, length(cross(a, b)) / length(a));
}

void check_refusal(std::span<const Vec3> cloud, const Error& error) {
  require(error.field.starts_with("points"), "the error blames another field");
  double reach = 0;
  for (const Vec3 point : cloud) {
    if (!is_finite(point) || largest(abs(point)) > kMaxSize) return;
    reach = std::max(reach, length(widen(point)));
  }
  require(cloud.size() < 4 || thickness_shown(cloud) < 1e-5 * reach + 3 * kMinSize,
          "a cloud with volume was refused");
}

void check_hull(std::span<const Vec3> cloud, const Shape& shape) {
  const std::string_view fault = hull_fault(shape);
  require(fault.empty(), fault);
  const Result<Shape> rebuilt = build(recipe_of(shape));
  require(rebuilt.ok() && same_data(shape, rebuilt.value()), "the recipe made another hull");

  const ShapeData& data = ShapeAccess::data(shape);
  for (const Vec3 vertex : data.hull->vertices) {
    require(std::ranges::find(cloud, vertex) != cloud.end(), "a vertex is not of the cloud");
  }
  // Simplifying may use the tolerance once, and merging faces once more.
  double allowed = 2 * stated_tolerance(*data.hull);
  if (cloud.size() > kMaxHullVertices) allowed += 0.05 * data.outer_radius;
  require(worst_escape(*data.hull, cloud) <= allowed, "a point is outside");
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace skerry;
  using namespace skerry::internal;
  const std::vector<Vec3> cloud = read_cloud(CloudInput({data, size}));
  if (const Result<Shape> shape = Shape::hull(cloud); shape.ok()) {
    check_hull(cloud, shape.value());
  } else {
    check_refusal(cloud, shape.error());
  }
  return 0;
}

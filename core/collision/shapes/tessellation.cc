#include "core/collision/shapes/tessellation.h"

#include <array>
#include <span>

#include "core/collision/shapes/hull.h"
#include "core/math/trigonometry.h"

namespace skerry::internal::collision {
namespace {

constexpr int kSides = 24;
constexpr int kQuarter = kSides / 4;

constexpr auto kCircle = [] {
  std::array<SineAndCosine, kSides> circle;
  for (int i = 0; i < kSides; ++i)
    circle[i] = sine_and_cosine(2 * kPi * static_cast<float>(i) / kSides);
  return circle;
}();

struct Ring {
  float radius = 0;
  float height = 0;

  [[nodiscard]] Vec3 at(int side) const {
    const auto [sine, cosine] = kCircle[side % kSides];
    return {radius * sine, height, radius * cosine};
  }
};

// A round shape as rings about Y, from its lowest point to its highest.
class Profile {
 public:
  explicit Profile(const ShapeData& shape) {
    const float half = shape.half_height;
    const float radius = shape.radius;
    if (shape.type == ShapeType::kCylinder) {
      for (const Ring ring :
           {Ring{0, -half}, Ring{radius, -half}, Ring{radius, half}, Ring{0, half}}) {
        rings_[count_++] = ring;
      }
      return;
    }
    for (int i = 0; i <= kQuarter; ++i) {
      rings_[count_++] = {radius * kCircle[i].sine, -half - radius * kCircle[i].cosine};
    }
    for (int i = half > 0 ? kQuarter : kQuarter - 1; i >= 0; --i) {
      rings_[count_++] = {radius * kCircle[i].sine, half + radius * kCircle[i].cosine};
    }
  }

  [[nodiscard]] std::span<const Ring> rings() const { return {rings_.data(), count_}; }

 private:
  std::array<Ring, 2 * kQuarter + 2> rings_;
  std::size_t count_ = 0;
};

}  // namespace

void visit_facets(const ShapeData& convex, FunctionRef<void(Vec3, Vec3, Vec3)> visit) {
  if (is_polyhedron(convex.type)) {
    const Hull& hull = *convex.hull;
    for (std::size_t face = 0; face < hull.planes.size(); ++face) {
      const auto loop = hull.face_vertices(face);
      for (std::size_t i = 2; i < loop.size(); ++i) {
        visit(hull.vertices[loop[0]], hull.vertices[loop[i - 1]], hull.vertices[loop[i]]);
      }
    }
    return;
  }
  const Profile profile(convex);
  for (std::size_t i = 1; i < profile.rings().size(); ++i) {
    const Ring low = profile.rings()[i - 1];
    const Ring high = profile.rings()[i];
    for (int side = 0; side < kSides; ++side) {
      if (low.radius > 0) visit(low.at(side), low.at(side + 1), high.at(side + 1));
      if (high.radius > 0) visit(low.at(side), high.at(side + 1), high.at(side));
    }
  }
}

void visit_outline(const ShapeData& convex, FunctionRef<void(Vec3, Vec3)> visit) {
  if (is_polyhedron(convex.type)) {
    const Hull& hull = *convex.hull;
    for (const HullEdge& edge : hull.edges)
      visit(hull.vertices[edge.tail], hull.vertices[edge.head]);
    return;
  }
  const Profile profile(convex);
  for (std::size_t i = 1; i < profile.rings().size(); ++i) {
    const Ring ring = profile.rings()[i];
    for (int side = 0; side < kSides; ++side) {
      if (side % kQuarter == 0) visit(profile.rings()[i - 1].at(side), ring.at(side));
      if (ring.radius == convex.radius) visit(ring.at(side), ring.at(side + 1));
    }
  }
}

}  // namespace skerry::internal::collision

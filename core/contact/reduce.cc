#include "core/contact/reduce.h"

#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/math/vector.h"

namespace skerry::internal::inline contact {
namespace {

using Points = std::span<const ManifoldPoint>;

constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();
// Of unit length, and askew so that no usual edge is at right angles to it.
constexpr Vec3 kExtremityDirection{0.8f, 0.36f, 0.48f};
// Reduction::kScored counts a point that does not touch yet at this share of its area.
constexpr double kSpeculativeWeight = 0.25;
// A point nearer to the first edge's line than this share of its length is on it, but for rounding.
constexpr double kOnLine = 1e-6;

// Scores are doubles, in which no product of finite floats overflows or vanishes.
struct Wide {
  double x, y, z;
};

Wide widen(Vec3 a) { return {a.x, a.y, a.z}; }
Wide operator-(Wide a, Wide b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
double dot(Wide a, Wide b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Wide cross(Wide a, Wide b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Zero for a finite point, and NaN otherwise.
float flaw(const ManifoldPoint& point) {
  return (0 * point.offset.x + 0 * point.offset.y) + (0 * point.offset.z + 0 * point.separation);
}

// The first point with the highest score, if any beats the score that this starts with.
struct Best {
  double score = 0;
  std::size_t index = kNone;

  void offer(double offered, std::size_t offered_index) {
    index = offered > score ? offered_index : index;
    score = offered > score ? offered : score;
  }
};

// Chooses among more than four finite points: the deepest, the farthest from it, and then the one
// that adds the most area on each side of the line through those two.
template <Reduction kStrategy, bool kAllFinite>
class Chooser {
 public:
  Chooser(Points points, Vec3 normal) : points_(points), normal_(widen(normal)) {}

  void choose(Manifold& manifold) const {
    const auto keep = [&](std::size_t index) {
      if (index != kNone) manifold.points[manifold.point_count++] = points_[index];
    };
    const std::size_t first = deepest();
    keep(first);
    const Wide origin = widen(points_[first].offset);
    const Best second = farthest(origin);
    if (second.index == kNone) return;
    keep(second.index);

    const Wide edge = in_plane(points_[second.index], origin);
    const Wide across = cross(normal_, edge);
    Best left{kOnLine * second.score};
    Best right = left;
    for_each([&](const ManifoldPoint& point, std::size_t i) {
      // Twice the signed area of the triangle that the point makes with the first two.
      double area = dot(in_plane(point, origin), across);
      if (kStrategy == Reduction::kScored) area *= point.separation > 0 ? kSpeculativeWeight : 1;
      // Rounding could lift the second point off its own line.
      area = i == second.index ? 0 : area;
      left.offer(area, i);
      right.offer(-area, i);
    });
    keep(left.index);
    keep(right.index);
    // A row of points whose deepest is in the middle would otherwise lose one of its ends.
    if (manifold.point_count == 2) {
      const std::size_t other_end = hindmost(origin, edge, second.score);
      if (other_end != second.index) keep(other_end);
    }
  }

 private:
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < points_.size(); ++i) {
      if (kAllFinite || flaw(points_[i]) == 0) visit(points_[i], i);
    }
  }

  // From the origin to the point in the contact plane, turned a quarter. Taking the height out
  // first keeps its rounding from swamping a narrow set.
  Wide in_plane(const ManifoldPoint& point, Wide origin) const {
    return cross(normal_, widen(point.offset) - origin);
  }

  std::size_t deepest() const {
    Best best{-std::numeric_limits<double>::infinity()};
    for_each([&](const ManifoldPoint& point, std::size_t i) {
      double score = -point.separation;
      if (kStrategy == Reduction::kScored) {
        score += double{kExtremityBonus} * dot(widen(point.offset), widen(kExtremityDirection));
      }
      best.offer(score, i);
    });
    return best.index;
  }

  // The score is the squared distance in the contact plane.
  Best farthest(Wide origin) const {
    Best best;
    for_each([&](const ManifoldPoint& point, std::size_t i) {
      const Wide turned = in_plane(point, origin);
      best.offer(dot(turned, turned), i);
    });
    return best;
  }

  std::size_t hindmost(Wide origin, Wide edge, double edge_squared) const {
    Best best{kOnLine * edge_squared};
    for_each([&](const ManifoldPoint& point, std::size_t i) {
      best.offer(-dot(in_plane(point, origin), edge), i);
    });
    return best.index;
  }

  Points points_;
  Wide normal_;
};

template <bool kAllFinite>
void choose(Points points, Reduction strategy, Manifold& manifold) {
  if (strategy == Reduction::kScored) {
    Chooser<Reduction::kScored, kAllFinite>(points, manifold.normal).choose(manifold);
  } else {
    Chooser<Reduction::kSimple, kAllFinite>(points, manifold.normal).choose(manifold);
  }
}

}  // namespace

Manifold reduce(Points points, Vec3 normal, Reduction strategy) {
  Manifold manifold;
  manifold.normal = normal;
  std::size_t finite_count = 0;
  for (const ManifoldPoint& point : points) finite_count += flaw(point) == 0 ? 1 : 0;

  if (finite_count <= kMaxManifoldPoints) {
    for (const ManifoldPoint& point : points) {
      if (finite_count == points.size() || flaw(point) == 0) {
        manifold.points[manifold.point_count++] = point;
      }
    }
  } else if (finite_count == points.size()) {
    choose<true>(points, strategy, manifold);
  } else {
    choose<false>(points, strategy, manifold);
  }
  return manifold;
}

}  // namespace skerry::internal::inline contact

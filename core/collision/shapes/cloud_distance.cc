// The method of Gilbert, Johnson and Keerthi (1988), with the query point as the origin.
#include "core/collision/shapes/cloud_distance.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace skerry::internal::collision {
namespace {

struct Corner {
  Double3 at;
  std::uint32_t index = 0;
};

struct CloudSimplex {
  std::array<Corner, 4> corners;
  std::size_t count = 0;
  Double3 nearest;
};

// Takes the blend of these corners, if it lies between them and is nearer than the best so far.
void offer(CloudSimplex& best, std::initializer_list<Corner> corners,
           std::initializer_list<double> weights) {
  double total = 0;
  for (const double weight : weights) total += weight;
  if (total == 0) return;
  Double3 blend;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const double share = weights.begin()[i] / total;
    if (share < 0) return;
    blend += share * corners.begin()[i].at;
  }
  if (length_squared(blend) >= length_squared(best.nearest)) return;
  std::copy(corners.begin(), corners.end(), best.corners.begin());
  best.count = corners.size();
  best.nearest = blend;
}

void offer_segment(CloudSimplex& best, const Corner& a, const Corner& b) {
  const Double3 along = b.at - a.at;
  offer(best, {a, b}, {dot(b.at, along), -dot(a.at, along)});
}

void offer_triangle(CloudSimplex& best, const Corner& a, const Corner& b, const Corner& c) {
  const Double3 normal = cross(b.at - a.at, c.at - a.at);
  const auto area = [&](Double3 from, Double3 to) { return dot(normal, cross(from, to - from)); };
  offer(best, {a, b, c}, {area(b.at, c.at), area(c.at, a.at), area(a.at, b.at)});
}

void offer_tetrahedron(CloudSimplex& best, const Corner& a, const Corner& b, const Corner& c,
                       const Corner& d) {
  const auto volume = [](Double3 u, Double3 v, Double3 w) { return dot(u, cross(v - u, w - u)); };
  offer(best, {a, b, c, d},
        {volume(b.at, c.at, d.at), volume(c.at, a.at, d.at), volume(a.at, b.at, d.at),
         volume(b.at, a.at, c.at)});
}

CloudSimplex extend(const CloudSimplex& old, const Corner& added) {
  CloudSimplex best = old;
  offer(best, {added}, {1});
  for (std::size_t i = 0; i < old.count; ++i) {
    offer_segment(best, added, old.corners[i]);
    for (std::size_t k = 0; k < i; ++k) offer_triangle(best, added, old.corners[i], old.corners[k]);
  }
  if (old.count == 3) {
    offer_tetrahedron(best, added, old.corners[0], old.corners[1], old.corners[2]);
  }
  return best;
}

template <class Score>
Corner lowest(Double3 point, std::span<const Double3> cloud, const Score& score) {
  std::uint32_t best = 0;
  double best_score = score(cloud[0] - point);
  for (std::uint32_t i = 1; i < cloud.size(); ++i) {
    if (const double value = score(cloud[i] - point); value < best_score) {
      best = i;
      best_score = value;
    }
  }
  return {cloud[best] - point, best};
}

}  // namespace

// The search ends when its lower and upper bounds on the distance differ by this share.
constexpr double kConvergence = 1e-6;

CloudDistance distance_to_cloud(Double3 point, std::span<const Double3> cloud) {
  constexpr int kMaxSteps = 48;
  const Corner start = lowest(point, cloud, [](Double3 at) { return length_squared(at); });
  CloudSimplex simplex{{start}, 1, start.at};
  for (int step = 0; step < kMaxSteps && simplex.count < 4; ++step) {
    const Double3 nearest = simplex.nearest;
    const Corner added = lowest(point, cloud, [&](Double3 at) { return dot(at, nearest); });
    if (dot(added.at, nearest) >= (1 - kConvergence) * length_squared(nearest)) break;
    simplex = extend(simplex, added);
    if (length_squared(simplex.nearest) >= length_squared(nearest)) break;
  }
  CloudDistance result{length(simplex.nearest)};
  for (std::size_t i = 0; i < 4; ++i) {
    result.witnesses[i] = simplex.corners[i < simplex.count ? i : 0].index;
  }
  return result;
}

}  // namespace skerry::internal::collision

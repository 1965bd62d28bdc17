#include "core/collision/narrowphase/clusters.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "core/contact/reduce.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {
namespace {

// The line between their deepest points, less the margin in height, must be within 2.6° of the
// plane too.
constexpr float kClusterSine = 0.045f;
// Points closer than this share of the slop, in place or in depth, are alike.
constexpr float kAlike = 0.2f;
// In slops (0.1 mm by default). Depths that differ by less are tied.
constexpr float kDepthTieSlops = 0.02f;

// Reduction starts from the deepest point. Where a flat face lies on many triangles all depths tie,
// and a start in the middle would keep only half of the face. So of the tied points, the one
// farthest from the deepest, which is on the boundary, is made the deepest for the call.
Manifold reduce_from_boundary(std::span<ManifoldPoint> points, Vec3 normal,
                              const CollideSettings& settings) {
  if (points.size() <= kMaxManifoldPoints) return reduce(points, normal, settings.reduction);
  const ManifoldPoint deepest = std::ranges::min(points, {}, &ManifoldPoint::separation);
  ManifoldPoint* start = points.data();
  float farthest = -1;
  for (ManifoldPoint& point : points) {
    const float distance = length_squared(point.offset - deepest.offset);
    if (point.separation <= deepest.separation + kDepthTieSlops * settings.slop &&
        distance > farthest) {
      farthest = distance;
      start = &point;
    }
  }
  const ManifoldPoint original = *start;
  start->separation = deepest.separation - kDepthTieSlops * settings.slop;
  Manifold manifold = reduce(points, normal, settings.reduction);
  for (ManifoldPoint& point : manifold.points) {
    if (point.offset == original.offset && point.separation == start->separation) point = original;
  }
  *start = original;
  return manifold;
}

// Pieces that share an edge each report the points on it.
void append_without_repeats(const Manifold& manifold, const CollideSettings& settings,
                            std::vector<Manifold>& manifolds) {
  Manifold& result = manifolds.emplace_back();
  result.normal = manifold.normal;
  for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
    const ManifoldPoint& point = manifold.points[i];
    std::uint32_t twin = 0;
    while (twin < result.point_count && result.points[twin].feature != point.feature &&
           length_squared(result.points[twin].offset - point.offset) >
               square(kAlike * settings.slop)) {
      ++twin;
    }
    if (twin == result.point_count) {
      result.points[result.point_count++] = point;
    } else if (point.separation < result.points[twin].separation) {
      result.points[twin] = point;
    }
  }
  if (result.point_count == 0) manifolds.pop_back();
}

// A plane in four signed bytes: the normal, then the height as a share of the pair's size.
std::uint32_t pack_plane(const Manifold& manifold, float size) {
  const auto byte = [](float value) {
    return static_cast<std::uint32_t>(static_cast<int>(127 * clamp(value, -1, 1))) & 0xff;
  };
  const Vec3 normal = manifold.normal;
  return byte(normal.x) | byte(normal.y) << 8 | byte(normal.z) << 16 |
         byte(dot(normal, manifold.points[0].offset) / size) << 24;
}

int plane_distance_squared(std::uint32_t a, std::uint32_t b) {
  int sum = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const int step = static_cast<std::int8_t>(a >> shift) - static_cast<std::int8_t>(b >> shift);
    sum += step * step;
  }
  return sum;
}

constexpr std::uint32_t kSlotCount = std::tuple_size_v<decltype(PairCache::words)>;

// In 127ths, as in a packed plane: normals about 20° apart.
constexpr int kMatchDistance = 45;

// The slot whose old plane is nearest, within kMatchDistance, among those not yet taken.
std::uint32_t matching_slot(std::uint32_t plane, const PairCache& old, const PairCache& taken) {
  int nearest = kMatchDistance * kMatchDistance;
  std::uint32_t match = kSlotCount;
  for (std::uint32_t slot = 0; slot < kSlotCount; ++slot) {
    if (old.words[slot] == 0 || taken.words[slot] != 0) continue;
    const int distance = plane_distance_squared(plane, old.words[slot]);
    if (distance < nearest) {
      nearest = distance;
      match = slot;
    }
  }
  return match;
}

// An idle slot comes first, so that a new manifold inherits no impulses from one that has ended.
std::uint32_t free_slot(const PairCache& old, const PairCache& taken) {
  std::uint32_t found = kSlotCount;
  for (std::uint32_t slot = 0; slot < kSlotCount; ++slot) {
    if (taken.words[slot] != 0) continue;
    if (old.words[slot] == 0) return slot;
    found = slot;
  }
  return found;
}

// Manifolds past the slots are known by the least of their features.
std::uint32_t id_from_features(const Manifold& manifold, std::span<const Manifold> all) {
  std::uint32_t id = std::numeric_limits<std::uint32_t>::max();
  for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
    id = std::min(manifold.points[i].feature, id);
  }
  id = kSlotCount + 1 + id / 2;
  while (std::ranges::find(all, id, &Manifold::id) != all.end()) ++id;
  return id;
}

}  // namespace

void Clusters::make_manifolds(const CollideSettings& settings, MayShare may_share,
                              std::vector<Manifold>& manifolds) {
  while (!contacts_.empty()) {
    const PieceContact seed = std::ranges::min(
        contacts_, {}, [](const PieceContact& contact) { return contact.deepest.separation; });
    cluster_.clear();
    std::erase_if(contacts_, [&](const PieceContact& contact) {
      const Vec3 apart = contact.deepest.offset - seed.deepest.offset;
      const float step = max(std::abs(dot(apart, seed.normal)) - settings.margin, 0);
      const bool joins = dot(contact.normal, seed.normal) >= kClusterCosine &&
                         square(step) <= square(kClusterSine) * length_squared(apart) &&
                         (!may_share || may_share(seed.parts, contact.parts));
      if (!joins && contact.begin != seed.begin) return false;
      for (std::uint32_t i = contact.begin; i < contact.end; ++i) cluster_.push_back(points_[i]);
      return true;
    });
    const std::size_t first = manifolds.size();
    reduce_cluster(seed.normal, settings, manifolds);
    for (Manifold& manifold : std::span(manifolds).subspan(first)) manifold.parts = seed.parts;
  }
}

// Reduction maximises area, so it may keep speculative points at the cost of ones that touch. If it
// has, the cluster becomes two manifolds: the points that are as deep as max(deepest, 0), to within
// kAlike, and the rest.
void Clusters::reduce_cluster(Vec3 normal, const CollideSettings& settings,
                              std::vector<Manifold>& manifolds) {
  const Manifold whole = reduce_from_boundary(cluster_, normal, settings);
  if (cluster_.size() > kMaxManifoldPoints) {
    const float limit = max(whole.points[0].separation, 0) + kAlike * settings.slop;
    const auto is_distant = [&](const ManifoldPoint& point) { return point.separation > limit; };
    const auto kept = std::span(whole.points.data(), whole.point_count);
    const auto kept_near = std::ssize(kept) - std::ranges::count_if(kept, is_distant);
    const auto all_near = std::ssize(cluster_) - std::ranges::count_if(cluster_, is_distant);
    if (kept_near < std::ssize(kept) && kept_near < all_near) {
      distant_.clear();
      std::ranges::copy_if(cluster_, std::back_inserter(distant_), is_distant);
      std::erase_if(cluster_, is_distant);
      append_without_repeats(reduce_from_boundary(cluster_, normal, settings), settings, manifolds);
      append_without_repeats(reduce_from_boundary(distant_, normal, settings), settings, manifolds);
      return;
    }
  }
  append_without_repeats(whole, settings, manifolds);
}

void assign_ids(std::span<Manifold> manifolds, float size, PairCache& cache) {
  const PairCache old = cache;
  cache = {};
  for (Manifold& manifold : manifolds) {
    const std::uint32_t plane = pack_plane(manifold, size);
    manifold.id = matching_slot(plane, old, cache);
    if (manifold.id < kSlotCount) cache.words[manifold.id] = plane;
  }
  for (Manifold& manifold : manifolds) {
    if (manifold.id < kSlotCount) continue;
    const std::uint32_t slot = free_slot(old, cache);
    if (slot < kSlotCount) cache.words[slot] = pack_plane(manifold, size);
    manifold.id = slot < kSlotCount ? slot : id_from_features(manifold, manifolds);
  }
}

}  // namespace skerry::internal::collision

// Gathers the contacts of a pair with many pieces into manifolds, each of them one flat patch.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/collision/convex/pair.h"
#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// A feature id for a feature of one piece among many. It is never zero. This is not
// core/base/hash.h on purpose: the ids decide which impulses are carried over, and are saved with
// the world, so other values would change results.
constexpr std::uint32_t piece_feature(std::uint32_t piece, std::uint32_t feature) {
  const std::uint32_t mixed = (piece + 1) * 0x9e3779b1U + feature * 0x85ebca6bU;
  return mixed == 0 ? 1 : mixed;
}

// Contacts may share a manifold if their normals are within 2.6°.
inline constexpr float kClusterCosine = 0.999f;

class Clusters {
 public:
  void clear() {
    contacts_.clear();
    points_.clear();
  }

  // The points added next share this normal. Both are as in a manifold.
  void begin_contact(Vec3 normal, Parts parts) {
    normal_ = normal;
    parts_ = parts;
    is_new_ = true;
  }
  void add(const ManifoldPoint& point) {
    const auto index = static_cast<std::uint32_t>(points_.size());
    if (is_new_) contacts_.push_back({normal_, parts_, point, index, index});
    is_new_ = false;
    PieceContact& contact = contacts_.back();
    if (point.separation < contact.deepest.separation) contact.deepest = point;
    contact.end = index + 1;
    points_.push_back(point);
  }

  // Whether the contacts of two pairs of parts may be in one manifold. An empty one allows all.
  using MayShare = FunctionRef<bool(Parts, Parts)>;
  // Appends the manifolds, deepest first, with no ids yet.
  void make_manifolds(const CollideSettings& settings, MayShare may_share,
                      std::vector<Manifold>& manifolds);

 private:
  struct PieceContact {
    Vec3 normal;
    Parts parts;
    ManifoldPoint deepest;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  void reduce_cluster(Vec3 normal, const CollideSettings& settings,
                      std::vector<Manifold>& manifolds);

  Vec3 normal_;
  Parts parts_;
  bool is_new_ = false;
  std::vector<PieceContact> contacts_;
  std::vector<ManifoldPoint> points_;
  std::vector<ManifoldPoint> cluster_;
  std::vector<ManifoldPoint> distant_;
};

// Gives each manifold the id of the one in the cache whose plane is nearest to its own, or a new
// one, and notes the planes in the cache. No offset is much longer than `size`. The cache is all
// zero afterwards if, and only if, there are no manifolds.
void assign_ids(std::span<Manifold> manifolds, float size, PairCache& cache);

}  // namespace skerry::internal::collision

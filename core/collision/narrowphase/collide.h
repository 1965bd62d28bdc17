// Finds the manifolds between two shapes. The results depend on the arguments alone.
#pragma once

#include <skerry/math.h>

#include <vector>

#include "core/base/function_ref.h"
#include "core/collision/convex/pair.h"
#include "core/collision/narrowphase/clusters.h"
#include "core/collision/narrowphase/ghost_contact.h"
#include "core/collision/narrowphase/mesh_contact.h"
#include "core/collision/narrowphase/pieces.h"
#include "core/collision/narrowphase/surface_contact.h"
#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/triangle_search.h"
#include "core/contact/manifold.h"
#include "simd/kernels.h"

namespace skerry::internal::collision {

// In margins (20 cm by default): the most gap that is proved beyond the margin. A wider one lets
// the pair be skipped for longer, but visits more pieces.
inline constexpr float kLookAheadMargins = 10;

// Visits, in no fixed order, the solid static bodies other than a that may overlap the bounds.
using NeighbourSearch = FunctionRef<void(const Bounds&, FunctionRef<void(const PlacedShape&)>)>;

// One for each thread. It holds only scratch memory.
//
// It works on a list of pairs: `begin`, `collect` for each pair, `search`, then `collide` for each.
// A pair's result does not depend on the others.
class NarrowPhase {
 public:
  struct Collected {
    PlacedShape a, b;
    CollideSettings settings;
    float reach = 0;  // Pieces are looked for this far away.
    // If a is a surface, these are the pieces of b that may be near it.
    std::uint32_t first_piece = 0;
    std::uint32_t end_piece = 0;
  };

  void begin(const simd::Kernels& kernels);
  // Returns the pair's number in the list. `b` is convex or a compound.
  std::uint32_t collect(const PlacedShape& a, const PlacedShape& b, const CollideSettings& settings,
                        const PairCache& cache);
  [[nodiscard]] const Collected& collected(std::uint32_t number) const {
    return collected_[number];
  }
  void search();
  // Replaces `manifolds`. If `a` is static, `neighbours` lets features that other statics occlude
  // be left out; otherwise pass an empty one.
  Gap collide(std::uint32_t number, NeighbourSearch neighbours, PairCache& cache,
              std::vector<Manifold>& manifolds);

  // All of that for a list of one.
  Gap collide(const PlacedShape& a, const PlacedShape& b, const CollideSettings& settings,
              NeighbourSearch neighbours, PairCache& cache, std::vector<Manifold>& manifolds);

  // Whether the shapes touch or overlap. If not, it sets `gap`. `b` is convex or a compound. A
  // surface has no inside, and counts from both sides.
  static bool overlap(const PlacedShape& a, const PlacedShape& b, PairCache& cache, Gap& gap);

 private:
  struct Pair;
  struct Piece {
    PlacedShape placed;
    std::uint32_t child = kWhole;
  };
  // Its place in their list is the number of its search for triangles.
  struct SurfacePiece {
    Piece piece;
    Pose on_surface;  // In the surface's frame.
  };
  // Convex pieces that touch, or nearly.
  struct NearPieces {
    Piece a, b;
    Manifold manifold;
  };

  Gap collide_pieces(const Pair& pair, PairCache& cache, std::vector<Manifold>& manifolds);
  // These add to the near pieces or the clusters, and return a lower bound of the distance.
  float collide_convex_pieces(const Pair& pair, const Piece& a, const Piece& b);
  float collide_with_surface(const Pair& pair, std::uint32_t piece);
  float settle_ghosts(const Pair& pair, const Piece& b, std::span<const std::uint32_t> triangles,
                      PlaneSearch search);

  void add_corrected(const Pair& pair, const NearPieces& pieces);
  void correct_against_surroundings(const Pair& pair, const Piece& a, const PlacedShape& b,
                                    Manifold& manifold);
  void correct_against_siblings_of_b(const Pair& pair, const Piece& a, const Piece& b,
                                     Manifold& manifold);
  // Visits the contacts of a convex body with the pieces of `owner` in the bounds, but for one.
  void visit_contact_planes(const PlacedShape& owner, std::uint32_t except, const PlacedShape& body,
                            const Bounds& bounds, const CollideSettings& settings,
                            PlaneVisitor visit);

  const simd::Kernels* kernels_ = nullptr;
  std::vector<Collected> collected_;
  std::vector<SurfacePiece> surface_pieces_;
  TriangleSearch triangle_search_;
  TriangleSearch neighbour_search_;
  std::vector<NearPieces> near_pieces_;
  Clusters clusters_;
  SurfaceContact surface_contact_;
  MeshContact mesh_contact_;
  SurfaceContact neighbour_surface_contact_;
};

}  // namespace skerry::internal::collision

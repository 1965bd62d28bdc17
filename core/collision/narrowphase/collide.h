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
#include "core/collision/narrowphase/rounded_contact.h"
#include "core/collision/shapes/shape_data.h"
#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// Visits, in no fixed order, the solid static bodies other than a that may overlap the bounds.
using NeighbourSearch = FunctionRef<void(const Bounds&, FunctionRef<void(const PlacedShape&)>)>;

// One for each thread. It holds only scratch memory.
class NarrowPhase {
 public:
  // Replaces `manifolds`. `b` is convex or a compound. If `a` is static, `neighbours` lets features
  // that other statics occlude be left out; otherwise pass an empty one.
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
  // Convex pieces that touch, or nearly.
  struct NearPieces {
    Piece a, b;
    Manifold manifold;
  };

  Gap collide_pieces(const Pair& pair, PairCache& cache, std::vector<Manifold>& manifolds);
  // These add to the near pieces or the clusters, and return a lower bound of the distance.
  float collide_with_piece(const Pair& pair, const Piece& b);
  float collide_convex_pieces(const Pair& pair, const Piece& a, const Piece& b);
  float collide_with_surface(const Pair& pair, const Piece& b);

  void add_corrected(const Pair& pair, const NearPieces& pieces);
  void correct_against_surroundings(const Pair& pair, const Piece& a, const PlacedShape& b,
                                    Manifold& manifold);
  void correct_against_siblings_of_b(const Pair& pair, const Piece& a, const Piece& b,
                                     Manifold& manifold);
  // Visits the contacts of a convex body with the pieces of `owner` in the bounds, but for one.
  void visit_contact_planes(const PlacedShape& owner, std::uint32_t except, const PlacedShape& body,
                            const Bounds& bounds, const CollideSettings& settings,
                            PlaneVisitor visit);

  std::vector<NearPieces> near_pieces_;
  Clusters clusters_;
  RoundedContact rounded_contact_;
  MeshContact mesh_contact_;
  MeshContact neighbour_contact_;
};

}  // namespace skerry::internal::collision

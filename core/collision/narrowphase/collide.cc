#include "core/collision/narrowphase/collide.h"

#include <algorithm>

#include "core/collision/convex/collide_convex.h"
#include "core/collision/narrowphase/internal_edges.h"
#include "core/collision/narrowphase/pieces.h"
#include "core/collision/shapes/part_materials.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {
namespace {

// The same contact as the other shape sees it. `shift` leads from the new b to the old.
Manifold flipped(Manifold manifold, Vec3 shift) {
  manifold.normal = -manifold.normal;
  for (std::uint32_t i = 0; i < manifold.point_count; ++i) manifold.points[i].offset += shift;
  return manifold;
}

// Ground that occludes a feature may be a little farther from the body than the feature is.
CollideSettings widened(CollideSettings settings) {
  settings.margin += settings.slop;
  return settings;
}

std::uint32_t part_of(std::uint32_t child) { return child == kWhole ? 0 : child; }

// Whether any piece or triangle of a shape may overlap bounds given in the world's frame.
bool is_in_bounds(const PlacedShape& placed, const Bounds& bounds) {
  return overlaps(world_bounds(placed), bounds) &&
         (is_convex(placed.shape->type) ||
          has_piece_in(*placed.shape, to_world(to_local(placed.pose, Pose{}), bounds)));
}

// Tells the box axis that runs along the normal from the two that run across it.
constexpr float kNormalAxisCosine = 0.5f;
// A normal that leans along a face by more than 0.1 mrad comes from an edge.
constexpr float kSquareSine = 1e-4f;
// Within 2.6° of a box axis. It rejects a normal that is halfway between two.
constexpr float kFaceCosine = 0.999f;

// Whether a manifold lies square on a face of a box, and well within that face. It then meets no
// edge of the box, and only an edge could catch in a seam. Its points are measured from `origin`.
bool is_within_face(const PlacedShape& box, const Manifold& manifold, Vec3 origin, float border) {
  if (box.shape->type != ShapeType::kBox) return false;
  const Mat3 turn = to_matrix(box.pose.rotation);
  const Vec3 facing = abs(unrotate(turn, manifold.normal));
  Vec3 farthest;
  for (const ManifoldPoint& point : std::span(manifold.points.data(), manifold.point_count)) {
    farthest = max(abs(unrotate(turn, origin - box.pose.position + point.offset)), farthest);
  }
  const Vec3 room = box.shape->half_extents - farthest;
  for (int axis = 0; axis < 3; ++axis) {
    const float along = component(facing, axis);
    if (along > kNormalAxisCosine) continue;
    if (along > kSquareSine || component(room, axis) < border) return false;
  }
  return largest(facing) > kFaceCosine;
}

}  // namespace

struct NarrowPhase::Pair : Collected {
  NeighbourSearch neighbours;
};

// A compound with no more children than this has each looked for on a surface, with no culling.
constexpr std::size_t kFewChildren = 16;

void NarrowPhase::begin(const simd::Kernels& kernels) {
  kernels_ = &kernels;
  collected_.clear();
  surface_pieces_.clear();
  triangle_search_.clear();
}

std::uint32_t NarrowPhase::collect(const PlacedShape& a, const PlacedShape& b,
                                   const CollideSettings& settings, const PairCache& cache) {
  Collected& pair = collected_.emplace_back(Collected{a, b, settings});
  if (!is_convex(a.shape->type) || !is_convex(b.shape->type)) {
    // A pair that touched last time is unlikely to have a gap, so it looks no farther than it must.
    const bool touched = cache.words != PairCache{}.words;
    const float size = min(a.shape->outer_radius, b.shape->outer_radius);
    const float least = is_surface(a.shape->type) ? 0 : settings.slop;  // As in `widened`.
    pair.reach =
        settings.margin + max(touched ? 0 : min(size, kLookAheadMargins * settings.margin), least);
  }
  if (is_surface(a.shape->type)) {
    pair.first_piece = static_cast<std::uint32_t>(surface_pieces_.size());
    const auto add = [&](const PlacedShape& piece, std::uint32_t child) {
      const Pose pose = to_local(a.pose, piece.pose);
      surface_pieces_.push_back({{piece, child}, pose});
      triangle_search_.add(*a.shape, inflate(world_bounds({piece.shape, pose}), pair.reach));
    };
    const Compound* const compound = b.shape->compound.get();
    if (compound != nullptr && compound->children.size() <= kFewChildren) {
      for (std::uint32_t child = 0; child < compound->children.size(); ++child) {
        if (is_shown(*b.shape, child)) add(place_child(b.pose, compound->children[child]), child);
      }
    } else {
      visit_pieces_near(b, a, pair.reach, add);
    }
    pair.end_piece = static_cast<std::uint32_t>(surface_pieces_.size());
  }
  return static_cast<std::uint32_t>(collected_.size() - 1);
}

void NarrowPhase::search() {
  if (!surface_pieces_.empty()) triangle_search_.run();
}

Gap NarrowPhase::collide(std::uint32_t number, NeighbourSearch neighbours, PairCache& cache,
                         std::vector<Manifold>& manifolds) {
  const Collected& pair = collected_[number];
  if (!is_convex(pair.a.shape->type) || !is_convex(pair.b.shape->type)) {
    return collide_pieces({pair, neighbours}, cache, manifolds);
  }
  manifolds.resize(1);
  Manifold& manifold = manifolds[0];
  Gap gap = collide_convex(pair.a, pair.b, pair.settings, cache, manifold);
  if (neighbours && manifold.point_count > 0) {
    correct_against_surroundings({pair, neighbours}, {pair.a}, pair.b, manifold);
    gap = {};
  }
  manifold.parts = {};
  if (manifold.point_count == 0) manifolds.clear();
  return gap;
}

Gap NarrowPhase::collide(const PlacedShape& a, const PlacedShape& b,
                         const CollideSettings& settings, NeighbourSearch neighbours,
                         PairCache& cache, std::vector<Manifold>& manifolds) {
  begin(simd::usable_kernels());
  const std::uint32_t number = collect(a, b, settings, cache);
  search();
  return collide(number, neighbours, cache, manifolds);
}

Gap NarrowPhase::collide_pieces(const Pair& pair, PairCache& cache,
                                std::vector<Manifold>& manifolds) {
  float gap = pair.reach;
  clusters_.clear();
  near_pieces_.clear();
  for (std::uint32_t piece = pair.first_piece; piece < pair.end_piece; ++piece) {
    gap = min(collide_with_surface(pair, piece), gap);
  }
  if (!is_surface(pair.a.shape->type)) {
    visit_pieces_near(pair.b, pair.a, pair.reach, [&](const PlacedShape& b, std::uint32_t of_b) {
      visit_pieces_near(pair.a, b, pair.reach, [&](const PlacedShape& a, std::uint32_t of_a) {
        gap = min(collide_convex_pieces(pair, {a, of_a}, {b, of_b}), gap);
      });
    });
  }
  for (const NearPieces& pieces : near_pieces_) {
    if (pieces.manifold.point_count > 0) add_corrected(pair, pieces);
  }
  manifolds.clear();
  const auto may_share = [&](Parts first, Parts second) {
    if (pair.settings.keeps_parts_apart) return first == second;
    return are_alike(*pair.a.shape, first.a, second.a) &&
           are_alike(*pair.b.shape, first.b, second.b);
  };
  const bool is_plain =
      !pair.settings.keeps_parts_apart && !pair.a.shape->is_mixed && !pair.b.shape->is_mixed;
  clusters_.make_manifolds(pair.settings, is_plain ? Clusters::MayShare() : may_share, manifolds);
  assign_ids(manifolds, pair.b.shape->outer_radius + length(pair.b.shape->mass.center), cache);
  return {{}, manifolds.empty() ? gap : 0};
}

float NarrowPhase::collide_convex_pieces(const Pair& pair, const Piece& a, const Piece& b) {
  PairCache cache;
  Manifold manifold;
  const Gap gap = collide_convex(a.placed, b.placed, pair.settings, cache, manifold);
  if (manifold.point_count > 0 || gap.distance <= widened(pair.settings).margin) {
    near_pieces_.push_back({a, b, manifold});
  }
  return manifold.point_count > 0 ? 0 : gap.distance;
}

void NarrowPhase::add_corrected(const Pair& pair, const NearPieces& pieces) {
  const Piece& a = pieces.a;
  const Piece& b = pieces.b;
  Manifold manifold = pieces.manifold;
  // A contact can lie in a seam only if a sibling of one piece is near the other piece too.
  const auto another = [&](const auto& test) {
    // Counting is quadratic in the pieces, so past this many a sibling is assumed.
    constexpr std::size_t kMostToCompare = 32;
    return near_pieces_.size() > kMostToCompare || std::ranges::count_if(near_pieces_, test) > 1;
  };
  const auto meets_a = [&](const NearPieces& other) { return other.a.child == a.child; };
  const auto meets_b = [&](const NearPieces& other) { return other.b.child == b.child; };
  if (b.child != kWhole && another(meets_a)) correct_against_siblings_of_b(pair, a, b, manifold);
  // The ground has the last word, since a sibling's own contact may be a ghost at its border.
  if (manifold.point_count > 0 && (pair.neighbours || (a.child != kWhole && another(meets_b)))) {
    correct_against_surroundings(pair, a, b.placed, manifold);
  }
  const Vec3 shift = b.placed.pose.position - pair.b.pose.position;
  clusters_.begin_contact(manifold.normal, {part_of(a.child), part_of(b.child)});
  for (const ManifoldPoint& point : std::span(manifold.points.data(), manifold.point_count)) {
    clusters_.add({point.offset + shift, point.separation,
                   piece_feature(piece_feature(a.child, b.child), point.feature)});
  }
}

float NarrowPhase::collide_with_surface(const Pair& pair, std::uint32_t piece) {
  const Piece& b = surface_pieces_[piece].piece;
  const BodyOnSurface place{
      TriangleSource(*pair.a.shape),
      {b.placed.shape, surface_pieces_[piece].on_surface},
      triangle_search_.found(piece),
      pair.reach,
      flush_tolerance(pair.settings, pair.a.pose.position, b.placed.pose.position)};
  if (place.triangles.indices.empty()) return pair.reach;
  const Mat3 turn = to_matrix(pair.a.pose.rotation);
  const auto visit_neighbours = [&](const Bounds& bounds, PlaneVisitor visit) {
    pair.neighbours(bounds, [&](const PlacedShape& neighbour) {
      visit_contact_planes(neighbour, kWhole, b.placed, bounds, pair.settings, visit);
    });
  };
  const PlaneSearch search = pair.neighbours ? PlaneSearch(visit_neighbours) : PlaneSearch();
  if (!surface_contact_.find(*kernels_, place, pair.settings)) {
    return min(settle_ghosts(pair, b, surface_contact_.triangles_that_matter(place), search),
               surface_contact_.gap());
  }
  if (search && surface_contact_.is_near_sharp_edge() && !surface_contact_.points().empty()) {
    surface_contact_.correct_against(place, turn, b.placed, search);
  }
  const Vec3 shift = b.placed.pose.position - pair.b.pose.position;
  for (const auto& [normal, point, triangle] : surface_contact_.points()) {
    if (b.child != kWhole && surface_contact_.is_near_sharp_edge() &&
        point.separation > -pair.settings.slop &&
        faces_sibling(pair.b, b.child, {&point, 1}, normal, turn, pair.settings)) {
      continue;
    }
    clusters_.begin_contact(rotate(turn, normal), {triangle, part_of(b.child)});
    clusters_.add({rotate(turn, point.offset) + shift, point.separation,
                   piece_feature(b.child, point.feature)});
  }
  return surface_contact_.gap();
}

float NarrowPhase::settle_ghosts(const Pair& pair, const Piece& b,
                                 std::span<const std::uint32_t> triangles, PlaneSearch search) {
  mesh_contact_.find(pair.a, b.placed, triangles, pair.settings, pair.reach, search);
  const Mat3 turn = to_matrix(pair.a.pose.rotation);
  const Vec3 shift = b.placed.pose.position - pair.b.pose.position;
  for (const Facet& facet : mesh_contact_.facets()) {
    if (facet.is_dropped) continue;
    if (b.child != kWhole && facet.is_at_boundary && facet.separation > -pair.settings.slop &&
        faces_sibling(pair.b, b.child, facet.points, facet.normal, turn, pair.settings)) {
      continue;
    }
    clusters_.begin_contact(rotate(turn, facet.normal),
                            {mesh_contact_.first_triangle(facet), part_of(b.child)});
    for (const ManifoldPoint& point : facet.points) {
      clusters_.add({rotate(turn, point.offset) + shift, point.separation,
                     piece_feature(b.child, point.feature)});
    }
  }
  return mesh_contact_.gap();
}

void NarrowPhase::correct_against_surroundings(const Pair& pair, const Piece& a,
                                               const PlacedShape& b, Manifold& manifold) {
  const auto search = [&](const Bounds& bounds, PlaneVisitor visit) {
    if (a.child != kWhole) visit_contact_planes(pair.a, a.child, b, bounds, pair.settings, visit);
    if (!pair.neighbours) return;
    pair.neighbours(bounds, [&](const PlacedShape& neighbour) {
      visit_contact_planes(neighbour, kWhole, b, bounds, pair.settings, visit);
    });
  };
  correct_internal_edge(a.placed, b, pair.settings, search, manifold);
}

// In border widths: how far from a child its siblings are looked for, under a polyhedron.
constexpr float kSiblingBorders = 2;

// A moving compound has seams too, for whatever slides over it.
void NarrowPhase::correct_against_siblings_of_b(const Pair& pair, const Piece& a, const Piece& b,
                                                Manifold& manifold) {
  if (is_within_face(a.placed, manifold, b.placed.pose.position, pair.settings.slop)) return;
  const auto search = [&](Bounds bounds, PlaneVisitor visit) {
    // A ball of radius r is near a plane over a disc of radius sqrt(2 r margin), so the sibling
    // that it stands on may be far from this piece. A polyhedron's is next to it.
    if (is_polyhedron(a.placed.shape->type)) {
      const Bounds near =
          inflate(world_bounds(b.placed), kSiblingBorders * border_width(pair.settings));
      bounds = {max(bounds.min, near.min), min(bounds.max, near.max)};
    }
    visit_contact_planes(pair.b, b.child, a.placed, bounds, pair.settings, visit);
  };
  const Vec3 shift = b.placed.pose.position - a.placed.pose.position;
  Manifold seen_from_a = flipped(manifold, shift);
  correct_internal_edge(b.placed, a.placed, pair.settings, search, seen_from_a);
  // Points lose precision on the way to a huge piece and back, so they go only if they must.
  if (seen_from_a.normal != -manifold.normal) manifold = flipped(seen_from_a, -shift);
}

void NarrowPhase::visit_contact_planes(const PlacedShape& owner, std::uint32_t except,
                                       const PlacedShape& body, const Bounds& bounds,
                                       const CollideSettings& settings, PlaneVisitor visit) {
  const CollideSettings wide = widened(settings);
  // The search is free to offer more than was asked for, which must not change the result.
  if (!is_in_bounds(owner, bounds)) return;
  if (is_convex(owner.shape->type)) return visit_convex_plane(owner, body, wide, visit);
  if (is_surface(owner.shape->type)) {
    const PlacedShape on_surface{body.shape, to_local(owner.pose, body.pose)};
    neighbour_search_.clear();
    neighbour_search_.add(*owner.shape, inflate(world_bounds(on_surface), wide.margin));
    neighbour_search_.run();
    const BodyOnSurface place{TriangleSource(*owner.shape), on_surface, neighbour_search_.found(0),
                              wide.margin,
                              flush_tolerance(wide, owner.pose.position, body.pose.position)};
    return neighbour_surface_contact_.visit_contact_planes(*kernels_, place, wide,
                                                           to_matrix(owner.pose.rotation), visit);
  }
  const Bounds local = to_world(to_local(owner.pose, Pose{}), bounds);
  const Compound& compound = *owner.shape->compound;
  visit_overlaps(compound.bvh, local, [&](std::uint32_t child) {
    if (child == except || !is_shown(*owner.shape, child)) return;
    visit_convex_plane(place_child(owner.pose, compound.children[child]), body, wide, visit);
  });
}

}  // namespace skerry::internal::collision

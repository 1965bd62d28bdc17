// A seam is where triangles meet without sharing vertices: a T-junction, a hairline crack, or the
// two sides of a degenerate triangle. Left open, its edges would catch whatever slides across.
#include <algorithm>
#include <optional>

#include "core/collision/shapes/mesh_edges.h"
#include "core/math/double3.h"

namespace skerry::internal::collision {
namespace {

// The widest crack that is closed, as a share of the edge's length.
constexpr double kGapOfLength = 1e-4;
// Edges run along each other if they are within 2.6° of opposite.
constexpr double kLeastCosine = 0.999;
// These bound the work on a heap of overlapping triangles. Past them, an edge stays open.
constexpr int kMaxPieces = 256;
constexpr int kMaxVisits = 64;

struct Segment {
  Double3 tail;
  Double3 direction;
  double length = 0;

  [[nodiscard]] Double3 at(double distance) const { return tail + distance * direction; }
  [[nodiscard]] bool passes_within(double gap, Double3 point) const {
    return length_squared(point - at(std::clamp(dot(point - tail, direction), 0.0, length))) <=
           gap * gap;
  }
};

Segment segment_between(Vec3 tail, Vec3 head) {
  const Double3 along = widen(head) - widen(tail);
  return {widen(tail), normalized(along), length(along)};
}

// Another triangle's edge that runs back along ours, and how far along ours it ends.
struct SeamPiece {
  TriangleEdge edge;
  double end = 0;
};

class Seam {
 public:
  Seam(const Mesh& mesh, TriangleEdge own) : mesh_(mesh), own_(own) {
    const std::array<Vec3, 3> corners = mesh.corners(own.triangle);
    segment_ = segment_between(corners[own.edge], corners[(own.edge + 1) % 3]);
    gap_ = kGapOfLength * segment_.length + 2 * kVertexRounding * reach_of(corners);
  }

  // Of the pieces that cover the whole edge, the one that leaves it most exposed.
  [[nodiscard]] std::optional<TriangleEdge> neighbor() const {
    std::optional<TriangleEdge> most_exposed;
    double covered = 0;
    for (int count = 0; count < kMaxPieces; ++count) {
      // Two gaps on is clear of the last piece's end, which is uncertain by one.
      const SeamPiece piece =
          piece_at(std::min(covered + 2 * gap_, (covered + segment_.length) / 2));
      if (piece.edge.triangle == kNoTriangle) break;
      if (!most_exposed || kind_with(piece.edge) > kind_with(*most_exposed)) {
        most_exposed = piece.edge;
      }
      covered = piece.end;
      if (covered >= segment_.length - 2 * gap_) return most_exposed;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] EdgeKind kind_with(TriangleEdge other) const {
    return classify_edge(mesh_, own_, other);
  }

  // Of the pieces that pass this far along the edge, the one that makes it most concave.
  [[nodiscard]] SeamPiece piece_at(double distance) const {
    const Vec3 probe = narrow(segment_.at(distance));
    SeamPiece best;
    int visits = 0;
    visit_overlaps(mesh_.bvh, inflate({probe, probe}, gap_), [&](std::uint32_t triangle) {
      for (int edge = 0; edge < 3 && triangle != own_.triangle; ++edge) {
        const std::optional<double> end = covers({triangle, edge}, distance);
        if (!end) continue;
        if (best.edge.triangle == kNoTriangle ||
            kind_with({triangle, edge}) < kind_with(best.edge)) {
          best = {{triangle, edge}, *end};
        }
      }
      return ++visits < kMaxVisits;
    });
    return best;
  }

  // How far along ours the other edge stays beside it, if it is beside it at `distance`.
  [[nodiscard]] std::optional<double> covers(TriangleEdge other, double distance) const {
    const Triangle& vertices = mesh_.triangles[other.triangle].vertices;
    const Vec3 tail = mesh_.vertices[vertices[other.edge]];
    const Vec3 head = mesh_.vertices[vertices[(other.edge + 1) % 3]];
    const Double3 back = widen(tail) - widen(head);
    const double overlap = dot(back, segment_.direction);
    if (overlap <= 0 || overlap * overlap < kLeastCosine * kLeastCosine * length_squared(back)) {
      return std::nullopt;
    }
    const Segment beside = segment_between(tail, head);
    const double end =
        std::min(dot(beside.tail - segment_.tail, segment_.direction), segment_.length);
    if (end > distance && beside.passes_within(gap_, segment_.at(distance)) &&
        beside.passes_within(gap_, segment_.at(end))) {
      return end;
    }
    return std::nullopt;
  }

  const Mesh& mesh_;
  TriangleEdge own_;
  Segment segment_;
  double gap_;
};

}  // namespace

void link_seams(Mesh& mesh) {
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (is_ignored(mesh.triangles[triangle])) continue;
    for (int edge = 0; edge < 3; ++edge) {
      if (mesh.triangles[triangle].edge_kinds[edge] != EdgeKind::kOpen) continue;
      const TriangleEdge own{triangle, edge};
      if (const std::optional<TriangleEdge> other = Seam(mesh, own).neighbor()) {
        set_neighbor(mesh, own, *other, classify_edge(mesh, own, *other));
      }
    }
  }
}

}  // namespace skerry::internal::collision

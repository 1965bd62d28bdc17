#include "core/collision/distance/epa.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace skerry::internal::collision {
namespace {

constexpr std::uint32_t kMaxVertices = 128;
constexpr std::uint32_t kMaxFaces = 2 * kMaxVertices;

struct EpaFace {
  Double3 normal;
  double offset;
  std::array<std::uint8_t, 3> corners;
};

using Edge = std::array<std::uint8_t, 2>;

// Lies inside the difference. It need not hold the origin at first.
class Polytope {
 public:
  explicit Polytope(const Simplex& tetrahedron) : vertex_count_(4) {
    std::copy_n(tetrahedron.vertices.begin(), 4, vertices_.begin());
    const Double3 base = cross(point(1) - point(0), point(2) - point(0));
    if (dot(base, point(3) - point(0)) > 0) std::swap(vertices_[1], vertices_[2]);
    sound_ = add_face(0, 1, 2) && add_face(1, 0, 3) && add_face(2, 1, 3) && add_face(0, 2, 3);
  }

  [[nodiscard]] bool can_grow() const { return sound_ && vertex_count_ < kMaxVertices; }

  [[nodiscard]] const EpaFace& nearest_face() const {
    return *std::min_element(
        faces_.begin(), faces_.begin() + face_count_,
        [](const EpaFace& a, const EpaFace& b) { return a.offset < b.offset; });
  }

  // Replaces the faces that the vertex is in front of with a cone from their horizon.
  void grow(const MinkowskiVertex& vertex) {
    const auto apex = static_cast<std::uint8_t>(vertex_count_++);
    vertices_[apex] = vertex;
    horizon_count_ = 0;
    const double error = rounding_error(vertex);
    for (std::uint32_t i = 0; i < face_count_;) {
      if (dot(faces_[i].normal, vertex.point) <= faces_[i].offset + error) {
        ++i;
        continue;
      }
      const auto corners = faces_[i].corners;
      for (int k = 0; k < 3; ++k) toggle({corners[k], corners[(k + 1) % 3]});
      faces_[i] = faces_[--face_count_];
    }
    sound_ = horizon_count_ >= 3;
    for (std::uint32_t i = 0; i < horizon_count_ && sound_; ++i) {
      sound_ = add_face(horizon_[i][0], horizon_[i][1], apex);
    }
  }

  // Several faces may share the nearest plane, so the point decides between them.
  void find_simplex_at(const Double3& target, Simplex& nearest) const {
    double least = length_squared(reduce_simplex(nearest, target));
    for (std::uint32_t i = 0; i < face_count_; ++i) {
      const double height = dot(faces_[i].normal, target) - faces_[i].offset;
      if (height * height >= least) continue;
      Simplex simplex;
      for (const std::uint8_t corner : faces_[i].corners) {
        simplex.vertices[simplex.count++] = vertices_[corner];
      }
      const double distance_squared = length_squared(reduce_simplex(simplex, target));
      if (distance_squared < least) {
        least = distance_squared;
        std::copy_n(simplex.vertices.begin(), simplex.count, nearest.vertices.begin());
        nearest.weights = simplex.weights;
        nearest.count = simplex.count;
      }
    }
  }

 private:
  [[nodiscard]] const Double3& point(std::uint32_t i) const { return vertices_[i].point; }

  bool add_face(std::uint8_t a, std::uint8_t b, std::uint8_t c) {
    const Double3 area = cross(point(b) - point(a), point(c) - point(a));
    if (face_count_ == kMaxFaces || !(length_squared(area) > 0)) return false;
    const Double3 normal = normalized(area);
    faces_[face_count_++] = {normal, dot(normal, point(a)), {a, b, c}};
    return true;
  }

  // An edge between two removed faces comes once each way, and cancels.
  void toggle(Edge edge) {
    for (std::uint32_t i = 0; i < horizon_count_; ++i) {
      if (horizon_[i][0] == edge[1] && horizon_[i][1] == edge[0]) {
        horizon_[i] = horizon_[--horizon_count_];
        return;
      }
    }
    horizon_[horizon_count_++] = edge;
  }

  std::array<MinkowskiVertex, kMaxVertices> vertices_;
  std::array<EpaFace, kMaxFaces> faces_;
  std::array<Edge, 3 * kMaxFaces> horizon_;
  std::uint32_t vertex_count_;
  std::uint32_t face_count_ = 0;
  std::uint32_t horizon_count_ = 0;
  bool sound_;
};

// Asks for supports, and remembers the direction of least reach.
struct SupportProbe {
  const ConvexPair& pair;
  Double3& best_direction;
  double& least_reach;

  MinkowskiVertex operator()(const Double3& direction) const {
    const MinkowskiVertex vertex = minkowski_support(pair, direction);
    if (const double reach = dot(direction, vertex.point); reach < least_reach) {
      least_reach = reach;
      best_direction = direction;
    }
    return vertex;
  }
};

Double3 direction_across(const Simplex& simplex) {
  if (simplex.count == 1) return {0, 1, 0};
  const auto& v = simplex.vertices;
  const Double3 edge = v[1].point - v[0].point;
  if (simplex.count == 3) return normalized(cross(edge, v[2].point - v[0].point));
  return normalized(std::abs(edge.x) > std::abs(edge.z) ? Double3{edge.y, -edge.x, 0}
                                                        : Double3{0, edge.z, -edge.y});
}

// A length must be this many times its rounding error to count.
constexpr double kRoundingErrors = 10;

// Fails if the difference has no volume, in which case the prober has seen its thin direction.
bool complete_tetrahedron(const SupportProbe& probe, Simplex& simplex) {
  while (simplex.count < 4) {
    const Double3 direction = direction_across(simplex);
    const MinkowskiVertex front = probe(direction);
    const MinkowskiVertex back = probe(-direction);
    const double ahead = dot(direction, front.point - simplex.vertices[0].point);
    const double behind = dot(direction, simplex.vertices[0].point - back.point);
    if (!(std::max(ahead, behind) >
          kRoundingErrors * (rounding_error(front) + rounding_error(back)))) {
      return false;
    }
    simplex.vertices[simplex.count++] = ahead > behind ? front : back;
  }
  return true;
}

}  // namespace

void epa_penetration(const ConvexPair& pair, double precision, Simplex& simplex, Double3& direction,
                     double& reach) {
  const SupportProbe probe{pair, direction, reach};
  if (!complete_tetrahedron(probe, simplex)) {
    reduce_simplex(simplex, reach * direction);
    return;
  }
  Polytope polytope(simplex);
  precision += curve_tolerance(pair);
  while (polytope.can_grow()) {
    const EpaFace& face = polytope.nearest_face();
    const MinkowskiVertex vertex = probe(face.normal);
    if (reach - face.offset <= precision + kRoundingErrors * rounding_error(vertex)) break;
    polytope.grow(vertex);
  }
  simplex.count = 3;
  polytope.find_simplex_at(reach * direction, simplex);
}

}  // namespace skerry::internal::collision

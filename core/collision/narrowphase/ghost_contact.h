// Tells a real contact from a ghost: a contact with an internal edge or face, which the ground
// around it occludes.
//
// A contact i has a plane dot(n_i, x) = height_i, with its piece of ground behind and the body in
// front. Let h_i(d) be that piece's support distance along d. Contact 1 is occluded by contact 2
// if, to within a tolerance,
//
//   dot(n_2, p) <= height_2 for each point p of 1    (the body cannot reach p without crossing 2)
//   h_2(n_1) > height_1                              (piece 2 stands out in front of plane 1).
//
//        body -->                     body -->  +------
//   ----------+----------         --------------+ kerb
//     tile 2  |  tile 1               road 2    |  1
//
// Tile 1's side is occluded. The kerb's top edge is above the road's plane, so it never is.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/function_ref.h"
#include "core/collision/convex/pair.h"
#include "core/collision/shapes/shape_data.h"
#include "core/contact/manifold.h"
#include "core/math/rotation.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

// A convex body's contact with a piece of ground. Places are measured from the body's position.
struct ContactPlane {
  Vec3 normal;       // From the piece to the body.
  float height = 0;  // Of the plane, along the normal.
  float separation = 0;
  std::span<const ManifoldPoint> points;
  FunctionRef<float(Vec3)> reach;  // The piece's support distance along a direction.
  // If the body reaches far behind the plane, past the piece's border, it occludes nothing. It then
  // only shows that the piece is near.
  bool bounds_body = true;
  bool is_face = false;  // The normal is that of a flat face of the piece.

  // The same plane along other axes, without its points.
  [[nodiscard]] ContactPlane along(Vec3 turned_normal,
                                   FunctionRef<float(Vec3)> turned_reach) const {
    return {turned_normal, height, separation, {}, turned_reach, bounds_body, is_face};
  }
};

using PlaneVisitor = FunctionRef<void(const ContactPlane&)>;
// Visits, in no fixed order and along the world's axes, the body's contacts with other ground.
using PlaneSearch = FunctionRef<void(const Bounds&, PlaneVisitor)>;

// Ordered from least to most occluded.
enum class Occlusion : std::uint8_t {
  kExposed,
  kInCorner,  // Each piece stands out from the other's plane, as at the foot of a ramp.
  kFlush,     // The whole piece is behind the occluder's plane.
};

// In rad². A normal this close (0.3 mrad) deflects a body at 30 m/s by a centimetre a second.
inline constexpr float kSameDirectionSquared = 1e-7f;

inline bool is_same_direction(Vec3 a, Vec3 b) {
  return length_squared(a - b) < kSameDirectionSquared;
}

// In slops (0.5 mm by default): a step that is too low to be meant.
inline constexpr float kFlushSlops = 0.1f;
// The rounding of a position as a share of its largest coordinate: about three float epsilons.
inline constexpr float kPositionRounding = 4e-7f;

// Surfaces that differ by less than this are flush. It allows for the rounding of positions.
inline float flush_tolerance(const CollideSettings& settings, Vec3 ground, Vec3 body) {
  return kFlushSlops * settings.slop +
         kPositionRounding * (largest(abs(body)) + largest(abs(body - ground)));
}

// In margins. A body that slides may have sunk this far, and so meet a neighbour's side this far
// below its top.
inline constexpr float kBorderMargins = 2;

// Only contacts this near the border of a face can be ghosts.
inline float border_width(const CollideSettings& settings) {
  return kBorderMargins * settings.margin;
}

// The same for a given body. One that lands at a glancing angle can sink by half its inner radius
// before a sweep stops it.
inline float seam_width(const ShapeData& body, float margin) {
  return max(kBorderMargins * margin, 0.5f * body.inner_radius + margin);
}

// A corrected normal is tilted from the old one, so the same overlap may be this many times as deep
// along it.
inline constexpr float kCredibleDepthFactor = 1.75f;

// The least separation that a corrected contact may have. A plane that the body is deeper behind is
// not the one that it slides on, and would throw it out.
inline float least_credible_separation(float separation, float tolerance) {
  return kCredibleDepthFactor * (min(separation, 0) - tolerance);
}

// A manifold's point is midway between the surfaces. This is its place on the ground's.
inline Vec3 on_ground(const ManifoldPoint& point, Vec3 normal) {
  return point.offset - (0.5f * point.separation) * normal;
}

// Whether dot(plane_normal, p) <= height for the ground's side p of each point. `normal` is the
// points' own.
inline bool lie_behind(std::span<const ManifoldPoint> points, Vec3 normal, Vec3 plane_normal,
                       float height) {
  for (const ManifoldPoint& point : points) {
    if (dot(plane_normal, on_ground(point, normal)) > height) return false;
  }
  return true;
}

Occlusion occlusion(const ContactPlane& contact, const ContactPlane& occluder, float tolerance);

// In slops: a difference in depth that is more than rounding.
inline constexpr float kDeeperSlops = 0.01f;

// The best occluder among those offered, whatever their order: the most occluding, then a face,
// since an edge may be a ghost itself, and then the deepest.
struct Occluder {
  Occlusion occlusion = Occlusion::kExposed;
  Vec3 normal;
  float separation = 0;
  bool is_continued = false;  // Whether any of them is in the contact's own plane.
  bool is_face = false;

  void offer(const ContactPlane& contact, const ContactPlane& occluder, float tolerance);
  // Of two contacts that occlude each other, this is true of one at most, so both are never
  // dropped.
  [[nodiscard]] bool is_deeper_than(float other, const CollideSettings& settings) const {
    return separation < other - kDeeperSlops * settings.slop;
  }
};

// Where several pieces meet, the contact that occludes a ghost may be a ghost too. So it is
// corrected once for each direction in which pieces can abut at a corner.
inline constexpr int kMaxCorrections = 3;

// A corner that has sunk into a seam meets both pieces at their edges, so neither contact has the
// surface's normal. This finds the face of a contact's own piece that other pieces go on from,
// whatever their order.
class SharedFaces {
 public:
  SharedFaces(const CollideSettings& settings, const ShapeData& body, float tolerance)
      : settings_(settings),
        seam_width_(seam_width(body, settings.margin)),
        tolerance_(tolerance) {}

  // `separation` is the body's, from the face's plane. Only the first few are kept.
  void add(Vec3 normal, float height, float separation);
  void offer(const ContactPlane& contact, const ContactPlane& other);
  // Whether the normal is that of a face which nothing stands out from. Such a contact is real.
  [[nodiscard]] bool is_open(Vec3 normal) const;
  // The normal that the contact should have, if any: a shared face's, or a flush occluder's. A face
  // that nothing stands out from, as the top of a floor, comes before all else, and then the
  // shorter way out.
  [[nodiscard]] std::optional<Vec3> flush_normal(const Occluder& occluder) const;

 private:
  struct Face {
    Vec3 normal;
    float height = 0;
    float separation = 0;
    bool is_shared = false;
    bool is_covered = false;
  };

  CollideSettings settings_;
  float seam_width_;
  float tolerance_;
  std::array<Face, 8> faces_;
  std::size_t count_ = 0;
};

// Where to look for ground that occludes points, whose axes `to_world` turns to the world's.
Bounds occluder_bounds(std::span<const ManifoldPoint> points, const Mat3& to_world,
                       const PlacedShape& body, const CollideSettings& settings);

// Re-expresses a point as a contact with the plane dot(new_normal, x) = new_height. A polytope's
// point stays where it is on the body. On a curved surface it moves round to face the plane: any
// other point of a rolling body has a velocity along the normal, and would make it hop.
ManifoldPoint redirect(const ManifoldPoint& point, Vec3 normal, const ShapeData& body,
                       Quat rotation, Vec3 new_normal, float new_height);

// A cylinder that lies just short of a piece may touch its edge along the face's normal. Where the
// ground goes on in the same plane, this moves such points to the cylinder's lowest line.
void roll_to_lowest_line(std::span<ManifoldPoint> points, Vec3 normal, float height,
                         const ShapeData& body, Quat rotation, float tolerance);

}  // namespace skerry::internal::collision

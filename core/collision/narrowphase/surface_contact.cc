#include "core/collision/narrowphase/surface_contact.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/collision/distance/convex.h"
#include "core/collision/distance/distance.h"
#include "core/collision/narrowphase/active_edges.h"
#include "core/collision/narrowphase/clusters.h"

namespace skerry::internal::collision {
namespace {

using simd::Touched;

// A body's first few manifolds, and more points in those that it has, cost little. They are kept
// for a motion so many times as long, which a thin body makes as it topples.
constexpr std::size_t kCheapNormals = 3;
constexpr float kCheapMotions = 16;
// In slops: how deep a contact that is left out may get, by that motion.
constexpr float kSparedDepthSlops = 0.3f;
// MeshContact compares each facet with every other, so it is given no more triangles than this.
constexpr std::size_t kMostGeneralTriangles = 128;

bool is_peak(const simd::FeatureContact& contact) {
  return contact.touched >= Touched::kPeakUnderFace;
}

// The support distance of a contact's own feature of the surface, from the body's position.
float feature_reach(const BodyOnSurface& place, const simd::FeatureContact& contact,
                    Vec3 direction) {
  const TriangleCorners& corners = place.triangles.records[contact.slot]->corners;
  const auto reach_of = [&](int corner) {
    return dot(corners[corner % 3] - place.body.pose.position, direction);
  };
  float reach = reach_of(contact.corner);
  if (!is_peak(contact)) reach = max(reach_of(contact.corner + 1), reach);
  if (contact.touched == Touched::kFace) reach = max(reach_of(contact.corner + 2), reach);
  return reach;
}

// Whether the way between two points, measured from the body's position, goes in through the front
// of a triangle, or within the tolerance of that.
bool enters(const TriangleRecord& triangle, const BodyOnSurface& place, Vec3 from, Vec3 to) {
  const auto corner = [&](int i) { return triangle.corners[i % 3] - place.body.pose.position; };
  const float above = dot(triangle.normal, from - corner(0));
  const float below = dot(triangle.normal, corner(0) - to);
  if (above <= 0 || below < 0) return false;
  const Vec3 entry = lerp(from, to, above / (above + below));
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 outward = cross(corner(edge + 1) - corner(edge), triangle.normal);
    const float beyond = dot(outward, entry - corner(edge));
    if (beyond > 0 && square(beyond) > square(place.tolerance) * length_squared(outward))
      return false;
  }
  return true;
}

// Whether an edge that is deep behind a ridge's line crosses it past its end, and misses it.
bool passes_ridge(const BodyOnSurface& place, const simd::FeatureContact& contact, float slop) {
  const TriangleCorners& corners = place.triangles.records[contact.slot]->corners;
  const Vec3 point = place.body.pose.position + contact.offset;
  const Vec3 tail = corners[contact.corner];
  const Vec3 head = corners[(contact.corner + 1) % 3];
  const Vec3 along = normalized(head - tail);
  if (min(dot(point - tail, along), dot(head - point, along)) > slop) return false;
  DistanceCache cache;
  return distance(convex_of(corners), convex_of(*place.body.shape), place.body.pose, cache)
             .distance > place.tolerance;
}

// A point of the body keeps its id from one face to the next.
std::uint32_t feature_of(const BodyOnSurface& place, const simd::FeatureContact& contact) {
  if (contact.touched == Touched::kFace) return contact.body_feature + 1;
  const std::uint32_t triangle = place.triangles.indices[contact.slot];
  if (is_peak(contact)) {
    return piece_feature(place.mesh.vertex_at(triangle, contact.corner), 0);
  }
  return piece_feature(3 * triangle + contact.corner, contact.body_feature + 1);
}

}  // namespace

bool SurfaceContact::find(const simd::Kernels& kernels, const BodyOnSurface& place,
                          const CollideSettings& settings) {
  const ShapeData& shape = *place.body.shape;
  settings_ = settings;
  rotation_ = to_matrix(place.body.pose.rotation);
  const simd::SurfaceKernels& surface = kernels.fitted_to(place.triangles.records.size()).surface;
  simd::SurfaceKernels::Collide collide = nullptr;
  if (is_polyhedron(shape.type)) collide = surface.collide_polyhedron;
  if (is_swept_sphere(shape.type)) collide = surface.collide_swept_sphere;
  if (shape.type == ShapeType::kCylinder) collide = surface.collide_cylinder;
  collide({.triangles = place.triangles.records,
           .shape = &shape,
           .placement = {place.body.pose.position, rotation_},
           .margin = settings.margin,
           .slop = settings.slop,
           .reach = place.reach,
           .sinking_limit = sinking_limit(shape, settings.margin)},
          result_);

  points_.clear();
  long_ways_.clear();
  check_peaks(place);
  if (!result_.pierced.empty()) return false;
  if (!is_swept_sphere(shape.type)) {
    if (!drop_points_in_the_open(place)) return false;
    drop_long_ways_out(place);
    const auto is_too_deep = [&](const Contact& contact) {
      return contact.separation < -kMostDepth * shape.inner_radius;
    };
    if (result_.is_near_sharp_edge && std::ranges::any_of(result_.contacts, is_too_deep))
      return false;
  }
  choose(place, kMostNormals, kMostMotionMargins * settings.margin);
  if (result_.is_near_sharp_edge && !drop_ghosts(place)) return false;
  list_points(place);
  return true;
}

void SurfaceContact::list_points(const BodyOnSurface& place) {
  points_.clear();
  for (const std::uint32_t index : chosen_) {
    const Contact& contact = result_.contacts[index];
    points_.push_back({contact.normal,
                       {contact.offset, contact.separation, feature_of(place, contact)},
                       place.triangles.indices[contact.slot]});
  }
}

std::span<const std::uint32_t> SurfaceContact::triangles_that_matter(const BodyOnSurface& place) {
  const std::span<const std::uint32_t> all = place.triangles.indices;
  if (all.size() <= kMostGeneralTriangles) return all;
  choose(place, 2 * kMostNormals, std::numeric_limits<float>::infinity());
  triangles_.clear();
  // A ghost is told by the faces beside it.
  for (const std::uint32_t contact : chosen_) {
    const std::uint32_t index = all[result_.contacts[contact].slot];
    triangles_.push_back(index);
    for (const std::uint32_t neighbor : place.mesh.triangle(index).neighbors) {
      if (neighbor != kNoTriangle) triangles_.push_back(neighbor);
    }
  }
  for (const std::uint32_t slot : result_.pierced) triangles_.push_back(all[slot]);
  std::ranges::sort(triangles_);
  triangles_.erase(std::ranges::unique(triangles_).begin(), triangles_.end());
  return triangles_;
}

void SurfaceContact::check_peaks(const BodyOnSurface& place) {
  std::size_t kept = 0;
  for (Contact& contact : result_.contacts) {
    if (is_peak(contact)) {
      const Fan fan(place.mesh, place.triangles.indices[contact.slot], contact.corner);
      const Vec3 center =
          place.body.pose.position + rotate(rotation_, place.body.shape->mass.center);
      const Vec3 sway =
          contact.touched == Touched::kPeakUnderLine ? simd::kRockingSine * rotation_.y : Vec3{};
      const bool is_real = contact.touched == Touched::kPeakUnderFace
                               ? fan.lean(contact.normal, simd::kRockingSine)
                               : fan.is_active(contact.normal, sway);
      if (is_real && contact.touched == Touched::kPeakUnderLine) {
        // Its point stays under the axis.
        const Vec3 before = contact.normal;
        fan.lean(contact.normal, 1);
        contact.offset +=
            (place.body.shape->radius + 0.5f * contact.separation) * (before - contact.normal);
      }
      // A gentle peak has the opposite of its normals too, for a body that is behind it.
      const bool may_be_behind =
          result_.is_near_sharp_edge ||
          dot(contact.normal, place.triangles.records[contact.slot]->normal) <= 0;
      if (!is_real || (may_be_behind && !fan.faces(center))) continue;
    }
    result_.contacts[kept++] = contact;
  }
  result_.contacts.resize(kept);
}

// A point that is deep behind a face may lie in the open beyond a ridge. It is in the ground only
// if the way to it from the body's centre goes in through some triangle. Returns false if one is
// so near the ridge that the body may cut through that.
bool SurfaceContact::drop_points_in_the_open(const BodyOnSurface& place) {
  const Vec3 center = rotate(rotation_, place.body.shape->mass.center);
  bool is_sure = true;
  std::erase_if(result_.contacts, [&](const Contact& contact) {
    if (is_peak(contact) || contact.separation > -0.5f * settings_.slop) return false;
    if (contact.touched == Touched::kRidge) return passes_ridge(place, contact, settings_.slop);
    const Vec3 point = contact.offset + (0.5f * contact.separation) * contact.normal;
    const auto is_entered = [&](const TriangleRecord* triangle) {
      return enters(*triangle, place, center, point);
    };
    if (is_entered(place.triangles.records[contact.slot]) ||
        std::ranges::any_of(place.triangles.records, is_entered)) {
      return false;
    }
    if (contact.separation >= -settings_.margin) {
      is_sure = false;
      long_ways_.push_back(contact);
    }
    return true;
  });
  return is_sure;
}

// Normals within 26° of each other are of one surface, on which depths are comparable.
constexpr float kSameWayCosine = 0.9f;
constexpr std::size_t kMostWaysOut = 24;

// A body that presses a little into one face of a ridge may reach far behind the other's plane. A
// contact is dropped if its feature would leave the body sooner along another contact's normal.
//
//   +-------+
//   |     +-|-------   the top is deep in the body
//   |     | |
//   +-----|-+  kerb    the side is shallow
void SurfaceContact::drop_long_ways_out(const BodyOnSurface& place) {
  std::vector<Contact>& contacts = result_.contacts;
  const auto is_deep = [&](const Contact& contact) {
    return contact.separation < -2 * place.tolerance;
  };
  // No two normals are far apart if all are within half that angle of one.
  const auto turns_away = [&](const Contact& contact) {
    return 2 * square(max(dot(contact.normal, contacts[0].normal), 0)) - 1 < kSameWayCosine;
  };
  if (std::ranges::none_of(contacts, turns_away) || std::ranges::none_of(contacts, is_deep)) return;

  struct WayOut {
    Vec3 normal;
    float lowest;  // The body's least height along it.
  };
  std::array<WayOut, kMostWaysOut> ways;
  std::size_t count = 0;
  for (const Contact& contact : contacts) {
    const auto is_same = [&](const WayOut& way) {
      return contacts.size() > kMostWaysOut ? dot(way.normal, contact.normal) > kClusterCosine
                                            : is_same_direction(way.normal, contact.normal);
    };
    if (count == ways.size() || std::any_of(ways.begin(), ways.begin() + count, is_same)) continue;
    if (result_.is_near_sharp_edge && cover_of(place, contact) != nullptr) continue;
    ways[count++] = {contact.normal, lowest_along(place, contact.normal)};
  }
  std::erase_if(contacts, [&](const Contact& contact) {
    const bool is_long =
        is_deep(contact) && std::any_of(ways.begin(), ways.begin() + count, [&](const WayOut& way) {
          return dot(way.normal, contact.normal) < kSameWayCosine &&
                 way.lowest - feature_reach(place, contact, way.normal) >
                     contact.separation + place.tolerance;
        });
    if (is_long) long_ways_.push_back(contact);
    return is_long;
  });
}

// A small motion δ changes a contact's separation s by J · δ, where J is its normal and its moment.
// If contact j holds, then for i to get a depth c the motion must be at least
//   (s_i - s_j + c) / |J_i - J_j|,
// and at least s_i. This takes the deepest contact, and then always the one that the least motion
// would need.
void SurfaceContact::choose(const BodyOnSurface& place, std::size_t most_normals,
                            float most_motion) {
  chosen_.clear();
  if (result_.contacts.size() <= 2) {
    for (std::uint32_t i = 0; i < result_.contacts.size(); ++i) chosen_.push_back(i);
    return;
  }
  const ShapeData& shape = *place.body.shape;
  const Vec3 center = rotate(rotation_, shape.mass.center);
  // A turn about a principal axis moves the surface about as far as it moves a point at √3 radii of
  // gyration. For a box that is exact.
  const Mat3 axes = to_matrix(place.body.pose.rotation * shape.mass.principal_axes);
  const Vec3 squares = (3 / shape.mass.mass) * shape.mass.moments;
  const Vec3 per_radius{1 / std::sqrt(squares.x), 1 / std::sqrt(squares.y),
                        1 / std::sqrt(squares.z)};
  const float spared_depth = kSparedDepthSlops * settings_.slop;
  candidates_.clear();
  std::size_t next = 0;
  for (const Contact& contact : result_.contacts) {
    if (contact.separation < result_.contacts[next].separation) next = candidates_.size();
    candidates_.push_back({.normal = contact.normal,
                           .separation = contact.separation,
                           .moment = scale(per_radius, unrotate(axes, cross(contact.offset - center,
                                                                            contact.normal))),
                           .index = static_cast<std::uint32_t>(candidates_.size())});
  }
  const float floor = max(result_.contacts[next].separation, 0);
  for (std::size_t normals = 0; next < candidates_.size();) {
    const Candidate taken = candidates_[next];
    if (taken.alike == 0) ++normals;
    chosen_.push_back(taken.index);
    std::size_t kept = 0;
    float least = kCheapMotions * most_motion;
    next = candidates_.size();
    for (Candidate& other : candidates_) {
      const float difference = std::sqrt(length_squared(other.normal - taken.normal) +
                                         length_squared(other.moment - taken.moment));
      const float rise = max(other.separation - taken.separation, 0) + spared_depth;
      other.motion = max(max(rise / difference, other.separation - floor), other.motion);
      other.alike += dot(other.normal, taken.normal) >= kClusterCosine ? 1 : 0;
      const bool has_room =
          other.alike == 0 ? normals < most_normals : other.alike < kMostPointsOnANormal;
      const bool is_cheap = other.alike > 0 || normals < kCheapNormals;
      if (!has_room || !(other.motion < (is_cheap ? kCheapMotions : 1) * most_motion)) continue;
      if (other.motion < least) {
        least = other.motion;
        next = kept;
      }
      candidates_[kept++] = other;
    }
    candidates_.resize(kept);
  }
}

float SurfaceContact::lowest_along(const BodyOnSurface& place, Vec3 direction) const {
  const Convex convex = convex_of(*place.body.shape);
  const Vec3 local = unrotate(rotation_, direction);
  return dot(local, support(convex, -local)) - convex.radius;
}

}  // namespace skerry::internal::collision

// Tells which of a body's contacts at the sharp edges of a surface are ghosts.
#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "core/collision/narrowphase/mesh_contact.h"
#include "core/collision/narrowphase/mesh_piece.h"
#include "core/collision/narrowphase/surface_contact.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {
namespace {

using simd::Touched;

// A contact's plane, with its triangle for a piece.
class FeaturePlane {
 public:
  FeaturePlane(const BodyOnSurface& place, const simd::FeatureContact& contact)
      : corners_(place.triangles.records[contact.slot]->corners),
        normal_(contact.normal),
        point_{contact.offset, contact.separation} {
    for (Vec3& corner : corners_) corner -= place.body.pose.position;
  }

  float operator()(Vec3 direction) const { return triangle_reach(corners_, direction); }
  [[nodiscard]] float height() const { return dot(normal_, on_ground(point_, normal_)); }
  [[nodiscard]] ContactPlane plane() const {
    return {normal_, height(), point_.separation, {&point_, 1}, *this};
  }

 private:
  TriangleCorners corners_;
  Vec3 normal_;
  ManifoldPoint point_;
};

// A face in a corner is real: both faces of the corner hold the body.
bool hides(Occlusion occlusion, const simd::FeatureContact& contact) {
  return occlusion == Occlusion::kFlush ||
         (occlusion == Occlusion::kInCorner && contact.touched != Touched::kFace);
}

// Each round may choose other contacts, in place of the ghosts.
constexpr int kMaxRounds = 4;

}  // namespace

// If the body reaches far behind a contact's plane, as it may past the end of a face, then being
// behind that plane puts nothing out of its reach.
bool SurfaceContact::bounds_body(const BodyOnSurface& place, const Contact& contact) const {
  return lowest_along(place, contact.normal) - FeaturePlane(place, contact).height() >=
         min(contact.separation, 0) - settings_.slop;
}

// Returns whether the contacts that are then chosen are all real.
bool SurfaceContact::drop_ghosts(const BodyOnSurface& place) {
  for (int round = 0; round < kMaxRounds; ++round) {
    ghosts_.clear();
    // From the shallowest, so that of two which hide each other, one stays.
    std::ranges::sort(chosen_, {}, [&](std::uint32_t index) {
      return std::pair(result_.contacts[index].separation, index);
    });
    bool is_unsure = false;
    for (std::size_t i = chosen_.size(); i-- > 0;) {
      const Verdict verdict = judge(place, result_.contacts[chosen_[i]]);
      is_unsure |= verdict == Verdict::kUnsure;
      if (verdict != Verdict::kGhost) continue;
      ghosts_.push_back(chosen_[i]);
      chosen_.erase(chosen_.begin() + static_cast<std::ptrdiff_t>(i));
    }
    if (ghosts_.empty()) return !is_unsure;
    std::ranges::sort(ghosts_, std::greater());
    for (const std::uint32_t ghost : ghosts_) {
      result_.contacts.erase(result_.contacts.begin() + ghost);
    }
    choose(place, kMostNormals, kMostMotionMargins * settings_.margin);
  }
  return false;
}

SurfaceContact::Verdict SurfaceContact::judge(const BodyOnSurface& place,
                                              const Contact& contact) const {
  const TriangleRecord* const cover = cover_of(place, contact);
  Verdict verdict = cover == nullptr ? Verdict::kReal : Verdict::kUnsure;
  const FeaturePlane own(place, contact);
  for (const std::uint32_t index : chosen_) {
    const Contact& other = result_.contacts[index];
    if (is_same_direction(other.normal, contact.normal)) continue;
    const bool is_hidden =
        (cover != nullptr && is_same_direction(other.normal, cover->normal)) ||
        hides(occlusion(own.plane(), FeaturePlane(place, other).plane(), place.tolerance), contact);
    if (!is_hidden || !bounds_body(place, other)) continue;
    if (other.separation <= max(contact.separation, 0) + place.tolerance) return Verdict::kGhost;
    verdict = Verdict::kUnsure;
  }
  return verdict;
}

// In flush tolerances: how far in front of a contact the ground is probed.
constexpr float kProbeTolerances = 4;
// A face within 2.6° of a contact's own plane goes on from it, and does not cover it.
constexpr float kCoveringSine = 0.045f;

// A triangle that goes on in front of a contact, at its level or just above it, as where two blocks
// of one mesh abut. A floor does not cover the foot of a wall that rises from it.
const TriangleRecord* SurfaceContact::cover_of(const BodyOnSurface& place,
                                               const Contact& contact) const {
  const Vec3 point =
      place.body.pose.position + on_ground({contact.offset, contact.separation}, contact.normal);
  const TriangleCorners& own = place.triangles.records[contact.slot]->corners;
  const float highest = place.tolerance + clamp(contact.separation, 0, settings_.slop);
  const float deepest = seam_width(*place.body.shape, settings_.margin);
  for (const TriangleRecord* cover : place.triangles.records) {
    const Vec3 up = cover->normal;
    const float level = dot(up, cover->corners[0]);
    const float height = dot(up, point - cover->corners[0]);
    if (height > highest || height < -deepest) continue;
    const Vec3 ahead = contact.normal - dot(contact.normal, up) * up;
    if (length_squared(ahead) < square(kCoveringSine) ||
        (contact.touched == Touched::kFace && triangle_reach(own, up) > level + place.tolerance)) {
      continue;
    }
    // The far side of a ridge is wholly behind the near side.
    if (triangle_reach(cover->corners, contact.normal) <=
        dot(contact.normal, point) + place.tolerance)
      continue;
    const Vec3 probe = point + (kProbeTolerances * place.tolerance) * normalized(ahead);
    if (lies_over({cover->corners, up}, probe)) return cover;
  }
  return nullptr;
}

// The same point of the body, against the plane that bounds its triangle along another normal.
SurfaceContact::Contact SurfaceContact::turn(const BodyOnSurface& place, Contact contact,
                                             Vec3 normal) const {
  const float height = FeaturePlane(place, contact)(normal);
  const ManifoldPoint point = redirect({contact.offset, contact.separation}, contact.normal,
                                       *place.body.shape, place.body.pose.rotation, normal, height);
  contact.normal = normal;
  contact.offset = point.offset;
  // A contact past the end of its feature has its point a little outside the body.
  contact.separation = max(point.separation, lowest_along(place, normal) - height);
  return contact;
}

// The shorter way out, for which these were dropped, has proved to be a ghost.
void SurfaceContact::restore_along(Vec3 normal) {
  std::erase_if(long_ways_, [&](const Contact& contact) {
    if (!is_same_direction(contact.normal, normal)) return false;
    result_.contacts.push_back(contact);
    return true;
  });
}

// A contact that it has turned is unsure.
SurfaceContact::Verdict SurfaceContact::correct(const BodyOnSurface& place,
                                                const Occluders& occluders, bool may_restore,
                                                std::uint32_t index) {
  const Contact contact = result_.contacts[index];
  const Occluder& touched = occluders.touched;
  if (occluders.faces.is_open(contact.normal)) return Verdict::kReal;
  const std::optional<Vec3> flush = occluders.faces.flush_normal(touched);
  if (!flush && !hides(touched.occlusion, contact)) return Verdict::kReal;
  if (flush && may_restore) restore_along(*flush);
  if (touched.occlusion != Occlusion::kExposed &&
      is_same_direction(flush.value_or(touched.normal), touched.normal) &&
      touched.is_deeper_than(contact.separation, settings_)) {
    return Verdict::kGhost;
  }
  // In a corner, its own face may be nearer to the ground that the body slides on.
  const Vec3 normal = flush.value_or(place.triangles.records[contact.slot]->normal);
  const Contact turned = turn(place, contact, normal);
  const bool is_credible =
      turned.separation >=
      min(least_credible_separation(min(touched.separation, contact.separation), place.tolerance),
          flush ? -settings_.slop : 0);
  if (flush ? !is_credible && *flush == touched.normal
            : !is_credible || dot(normal - contact.normal, touched.normal) <= 0) {
    return Verdict::kReal;
  }
  result_.contacts[index] = turned;
  return turned.separation > settings_.margin ? Verdict::kGhost : Verdict::kUnsure;
}

void SurfaceContact::correct_against(const BodyOnSurface& place, const Mat3& to_world,
                                     const PlacedShape& in_world, PlaneSearch search) {
  for (int round = 0; round < kMaxCorrections && !chosen_.empty(); ++round) {
    find_occluders(place, to_world, in_world, search);
    if (occluders_.empty()) break;
    const std::size_t found = result_.contacts.size();
    bool has_turned = false;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      const Verdict verdict =
          correct(place, occluders_[i], round + 1 < kMaxCorrections, chosen_[i]);
      has_turned |= verdict == Verdict::kUnsure;
      if (verdict != Verdict::kGhost) chosen_[kept++] = chosen_[i];
    }
    chosen_.resize(kept);
    for (std::size_t i = found; i < result_.contacts.size(); ++i) {
      chosen_.push_back(static_cast<std::uint32_t>(i));
      has_turned = true;
    }
    if (!has_turned) break;
  }
  list_points(place);
}

// Leaves the list empty if no other body is near.
void SurfaceContact::find_occluders(const BodyOnSurface& place, const Mat3& to_world,
                                    const PlacedShape& in_world, PlaneSearch search) {
  Bounds around = kEmptyBounds;
  for (const std::uint32_t index : chosen_) {
    const ManifoldPoint point{result_.contacts[index].offset};
    around = merge(around, occluder_bounds({&point, 1}, to_world, in_world, settings_));
  }
  occluders_.clear();
  search(around, [&](const ContactPlane& other) {
    const auto reach = [&](Vec3 direction) { return other.reach(rotate(to_world, direction)); };
    const ContactPlane turned = other.along(unrotate(to_world, other.normal), reach);
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      const Contact& contact = result_.contacts[chosen_[i]];
      if (i == occluders_.size()) {
        occluders_.push_back({{},
                              faces_around(place.mesh, place.triangles.indices[contact.slot],
                                           place.body, settings_, place.tolerance)});
      }
      const FeaturePlane own(place, contact);
      occluders_[i].touched.offer(own.plane(), turned, place.tolerance);
      occluders_[i].faces.offer(own.plane(), turned);
    }
  });
}

void SurfaceContact::visit_contact_planes(const simd::Kernels& kernels, const BodyOnSurface& place,
                                          const CollideSettings& settings, const Mat3& to_world,
                                          PlaneVisitor visit) {
  if (!find(kernels, place, settings))
    choose(place, kMostNormals, kMostMotionMargins * settings.margin);
  // The shorter way out, for which a face was dropped, may lead into the ground that is asking.
  for (const Contact& contact : long_ways_) {
    if (contact.touched != Touched::kFace || contact.separation < -settings.margin) continue;
    chosen_.push_back(static_cast<std::uint32_t>(result_.contacts.size()));
    result_.contacts.push_back(contact);
  }
  for (const std::uint32_t index : chosen_) {
    const Contact& contact = result_.contacts[index];
    const FeaturePlane plane(place, contact);
    const auto reach = [&](Vec3 in_world) {
      const Vec3 direction = unrotate(to_world, in_world);
      float farthest = plane(direction);
      visit_piece(place.mesh, place.triangles.indices[contact.slot], [&](std::uint32_t triangle) {
        for (const Vec3 corner : place.mesh.corners(triangle)) {
          farthest = max(dot(corner - place.body.pose.position, direction), farthest);
        }
      });
      return farthest;
    };
    bool is_face = false;
    visit_piece(place.mesh, place.triangles.indices[contact.slot], [&](std::uint32_t triangle) {
      is_face |= is_same_direction(place.mesh.normal(triangle), contact.normal);
    });
    visit({rotate(to_world, contact.normal),
           plane.height(),
           contact.separation,
           {},
           reach,
           bounds_body(place, contact),
           is_face});
  }
}

}  // namespace skerry::internal::collision

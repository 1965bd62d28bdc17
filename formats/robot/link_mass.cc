#include "formats/robot/link_mass.h"

#include <utility>

#include "core/base/check.h"
#include "core/collision/shapes/mass.h"
#include "core/math/rotation.h"

namespace skerry::robot {

using namespace internal;

namespace {

// A flat plate's greatest moment is the sum of the other two. A file's rounding may pass that by
// this share, which is mended without a note.
constexpr float kPlateAllowance = 1e-4f;
// A rod's least moment, as a share of its greatest, when it is 400 times as long as its radius.
constexpr float kLeastMomentShare = 4e-5f;
// In radii of its shape. A centre of mass this near to the shape's own is that one, rounded.
constexpr float kSameCenter = 1e-6f;

// Adds the inertia of a moment about an axis: moment · axis axisᵀ.
void add_outer(float moment, Vec3 axis, Inertia& sum) {
  sum.xx += moment * axis.x * axis.x;
  sum.yy += moment * axis.y * axis.y;
  sum.zz += moment * axis.z * axis.z;
  sum.xy += moment * axis.x * axis.y;
  sum.xz += moment * axis.x * axis.z;
  sum.yz += moment * axis.y * axis.z;
}

void add_tensor(const MassProperties& mass, Inertia& sum) {
  const Mat3 axes = to_matrix(mass.principal_axes);
  add_outer(mass.moments.x, axes.x, sum);
  add_outer(mass.moments.y, axes.y, sum);
  add_outer(mass.moments.z, axes.z, sum);
}

// None is negative. The two lesser are raised alike, until the greatest is no more than their sum.
Vec3 possible_moments(Vec3 moments) {
  moments = max(moments, Vec3{});
  const float greatest = largest(moments);
  const float lack = max(2 * greatest - (moments.x + moments.y + moments.z), 0);
  return min(moments + splat(lack / 2), splat(greatest));
}

}  // namespace

MassProperties repaired_mass(const Link& link, std::vector<Note>& notes) {
  MassProperties mass{.mass = max(link.mass, 0), .moments = {}};
  if (link.mass < 0) notes.push_back({link.name, "its mass is negative, and counts as zero"});
  if (mass.mass == 0) {
    if (link.inertia != Inertia{})
      notes.push_back({link.name, "it has an inertia but no mass, so the inertia is left out"});
    return mass;
  }
  collision::set_inertia(link.inertia, mass);
  const Vec3 given = std::exchange(mass.moments, possible_moments(mass.moments));
  if (largest(abs(mass.moments - given)) > kPlateAllowance * largest(abs(given))) {
    notes.push_back({link.name, "no real body has the principal moments " + to_text(given) +
                                    ", so they are raised to " + to_text(mass.moments)});
  }
  return placed(mass, link.inertial_frame);
}

MassProperties placed(MassProperties mass, const Pose& frame) {
  mass.center = to_world(frame, mass.center);
  mass.principal_axes = normalized(frame.rotation * mass.principal_axes);
  return mass;
}

MassProperties combined(std::span<const MassProperties> parts) {
  MassProperties whole{.mass = 0, .moments = {}};
  for (const MassProperties& part : parts) whole.mass += part.mass;
  if (whole.mass == 0) return whole;
  for (const MassProperties& part : parts) whole.center += (part.mass / whole.mass) * part.center;
  Inertia sum;
  for (const MassProperties& part : parts) {
    add_tensor(part, sum);
    // m (|r|² 1 - r rᵀ), as a sum of terms that cannot cancel.
    const Vec3 arm = part.center - whole.center;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
      add_outer(part.mass, cross(axis, arm), sum);
  }
  collision::set_inertia(sum, whole);
  return whole;
}

void set_mass(MassProperties mass, const std::string& name, BodyDef& def,
              std::vector<Note>& notes) {
  const MassProperties filled = def.shape.mass_properties();
  const Bounds bounds = def.shape.bounds();
  def.mass = mass.mass;
  if (length(mass.center - filled.center) > kSameCenter * length(bounds.max - bounds.min))
    def.center_of_mass = mass.center;
  const float floor = kLeastMomentShare * largest(mass.moments);
  if (largest(mass.moments) < mass.mass * square(kMinSize)) {
    notes.push_back({name, "it moves but has no inertia, so it is given that of its shape"});
    return;
  }
  if (smallest(mass.moments) < floor) {
    notes.push_back({name, "it has next to no inertia about one axis, so it is given " +
                               to_text(floor) + " kg m²"});
  }
  mass.moments = max(possible_moments(mass.moments), splat(floor));
  add_tensor(mass, def.inertia.emplace());
}

}  // namespace skerry::robot

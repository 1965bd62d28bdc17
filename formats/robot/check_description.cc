#include "formats/robot/check_description.h"

#include <set>
#include <string_view>

#include "core/base/check.h"
#include "core/math/vector.h"
#include "core/schema/joint_fields.h"
#include "formats/scene/text.h"

namespace skerry::robot {

using namespace internal;

namespace {

// So that a setpoint stays within the engine's range, for any control up to the same size.
constexpr float kMaxScale = 1e9f;

Result<void> within(std::string_view noun, const std::string& name, const Result<void>& result) {
  if (result) return {};
  return inside(std::string(noun) + " " + scene::quote(name), result.error());
}

Result<void> settle(Pose& pose) {
  SKERRY_TRY(check_coordinates("position", pose.position, kMaxSize));
  SKERRY_TRY(check_rotation("rotation", pose.rotation));
  pose.rotation = unit_rotation(pose.rotation);
  return {};
}

Result<void> check_limits(std::string_view field, const std::optional<Limits>& limits) {
  if (!limits) return {};
  SKERRY_TRY(check_finite(field, limits->low));
  SKERRY_TRY(check_finite(field, limits->high));
  if (limits->low <= limits->high) return {};
  return invalid(field,
                 "must rise, not go from " + to_text(limits->low) + " to " + to_text(limits->high));
}

Result<void> check_gains(float stiffness, float damping) {
  SKERRY_TRY(check_range("stiffness", stiffness, 0, schema::kGains.high));
  return check_range("damping", damping, 0, schema::kGains.high);
}

Result<void> settle(LinkJoint& joint, std::size_t count) {
  if (joint.type == Freedom::kFree && count > 1)
    return invalid("type", "is free, but is not its link's only joint");
  SKERRY_TRY(check_coordinates("anchor", joint.anchor, kMaxSize));
  SKERRY_TRY(check_direction("axis", joint.axis));
  joint.axis = normalized(joint.axis);
  SKERRY_TRY(check_limits("limits", joint.limits));
  SKERRY_TRY(check_range("reference", joint.reference, -kMaxSize, kMaxSize));
  SKERRY_TRY(check_range("rest", joint.rest, -kMaxSize, kMaxSize));
  return check_gains(joint.stiffness, joint.damping);
}

// Files write a huge limit for none, as in ±1e16.
void narrow_limits(LinkJoint& joint, std::vector<Note>& notes) {
  const float most = joint.type == Freedom::kSlider ? kMaxSize : schema::kManyTurns.high / 2;
  if (!joint.limits || max(-joint.limits->low, joint.limits->high) <= most) return;
  const Limits kept{max(joint.limits->low, -most), min(joint.limits->high, most)};
  const bool is_free = kept == Limits{-most, most};
  joint.limits = is_free ? std::nullopt : std::optional(kept);
  notes.push_back({joint.name, is_free ? "its limits are so wide that it is given none"
                                       : "a limit is brought in to " + to_text(most)});
}

Result<void> settle(Link& link, std::size_t index) {
  if (link.parent && *link.parent >= index) return invalid("parent", "must be an earlier link");
  SKERRY_TRY(settle(link.pose));
  SKERRY_TRY(settle(link.inertial_frame));
  SKERRY_TRY(check_range("mass", link.mass, -kMaxMass, kMaxMass));
  const Inertia& inertia = link.inertia;
  SKERRY_TRY(check_coordinates("inertia", {inertia.xx, inertia.yy, inertia.zz}, kMaxMass));
  SKERRY_TRY(check_coordinates("inertia", {inertia.xy, inertia.xz, inertia.yz}, kMaxMass));
  for (Geometry& geometry : link.geometries) {
    if (!geometry.shape) return invalid("shape", "must be given");
    SKERRY_TRY(settle(geometry.pose));
  }
  return {};
}

Result<void> check_actuator(const Actuator& actuator) {
  SKERRY_TRY(check_range("scale", actuator.scale, -kMaxScale, kMaxScale));
  SKERRY_TRY(check_range("offset", actuator.offset, -kMaxScale, kMaxScale));
  SKERRY_TRY(check_limits("control_limits", actuator.control_limits));
  SKERRY_TRY(check_limits("force_limits", actuator.force_limits));
  return check_gains(actuator.stiffness, actuator.damping);
}

}  // namespace

Result<Description> checked(Description description) {
  const std::size_t count = description.links.size();
  if (count > kMaxLinks) return over_limit("links", count, kMaxLinks);
  std::set<std::string_view> links;
  std::set<std::string_view> joints;
  const Error twice{.cause = "is the name of two"};
  for (std::size_t i = 0; i < count; ++i) {
    Link& link = description.links[i];
    SKERRY_TRY(within("link", link.name, links.insert(link.name).second ? settle(link, i) : twice));
    for (LinkJoint& joint : link.joints) {
      narrow_limits(joint, description.notes);
      SKERRY_TRY(
          within("joint", joint.name,
                 joints.insert(joint.name).second ? settle(joint, link.joints.size()) : twice));
    }
  }
  for (const Actuator& actuator : description.actuators)
    SKERRY_TRY(within("actuator", actuator.name, check_actuator(actuator)));
  for (Connection& connection : description.connections) {
    if (std::max(connection.a, connection.b) >= count)
      return invalid("connections", "name no link");
    SKERRY_TRY(within("connection", connection.name, settle(connection.frame_a)));
    SKERRY_TRY(within("connection", connection.name, settle(connection.frame_b)));
  }
  for (const auto [a, b] : description.exclusions) {
    if (std::max(a, b) >= count) return invalid("exclusions", "name no link");
  }
  return description;
}

}  // namespace skerry::robot

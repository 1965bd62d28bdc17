#include "formats/robot/stages.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/math/trigonometry.h"
#include "core/schema/joint_fields.h"

namespace skerry::robot {

using namespace internal;

namespace {

// Axes are parallel, or at right angles, to within this sine.
constexpr float kAxisTolerance = 1e-5f;
// In radians. The middle one of three hinges must stay this near to zero, or the outer two could
// line up, where a general joint's angles have no meaning.
constexpr float kMostMiddleAngle = 1.5f;
constexpr std::array kUnits{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

bool is_hinge(const LinkJoint& joint) { return joint.type == Freedom::kHinge; }

// Of the engine's coordinate.
std::optional<Limits> limits_of(const Coordinate& coordinate) {
  if (!coordinate.source.limits) return {};
  const float low = coordinate.source.limits->low - coordinate.source.reference;
  const float high = coordinate.source.limits->high - coordinate.source.reference;
  return coordinate.sign > 0 ? Limits{low, high} : Limits{-high, -low};
}

std::optional<float> unless_zero(float value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

Stage ball_stage(const LinkJoint& joint, std::vector<Note>& notes) {
  Stage stage{.def = {.type = JointType::kBall}, .frame = {joint.anchor}};
  JointTuning& tuning = stage.def.tuning;
  tuning.friction = unless_zero(joint.friction);
  if (joint.stiffness != 0 || joint.damping != 0)
    tuning.rotation_drive = {.stiffness = joint.stiffness, .damping = joint.damping};
  if (joint.limits) {
    const float angle = min(joint.limits->high, kPi);
    tuning.cone = angle;
    tuning.cone_damping = 0;
    tuning.limits = {-angle, angle};
    notes.push_back({joint.name, "its limit holds for the swing of Z and the twist, each alone"});
  }
  if (joint.armature != 0) notes.push_back({joint.name, "a ball's armature is left out"});
  for (const char* part : {".x", ".y", ".z"})
    stage.coordinates.push_back({.source = {.name = joint.name + part, .type = Freedom::kBall}});
  return stage;
}

Stage single_stage(const LinkJoint& joint) {
  const Coordinate coordinate{.source = joint, .direction = kUnits[2]};
  return {.def = {.type = is_hinge(joint) ? JointType::kHinge : JointType::kSlider,
                  .tuning = {.limits = limits_of(coordinate),
                             .friction = unless_zero(joint.friction),
                             .armature = unless_zero(joint.armature)}},
          .frame = {joint.anchor, rotation_between(kUnits[2], joint.axis)},
          .coordinates = {coordinate}};
}

// X is the first axis, and Y is towards the next that differs.
Quat basis_of(std::span<const LinkJoint> joints) {
  const Quat first = rotation_between(kUnits[0], joints[0].axis);
  for (const LinkJoint& joint : joints) {
    const Vec3 seen = unrotate(first, joint.axis);
    if (std::abs(seen.x) > 0.5f) continue;
    const Vec3 across = normalized(Vec3{0, seen.y, seen.z});
    // A turn about X, by way of a half turn if it is more than a quarter.
    if (across.y >= 0) return first * rotation_between(kUnits[1], across);
    return first * rotation_between(-kUnits[1], across) * Quat{1, 0, 0, 0};
  }
  return first;
}

RotationOrder order_of(std::vector<char> axes) {
  for (const char axis : {'x', 'y', 'z'}) {
    if (std::ranges::find(axes, axis) == axes.end()) axes.push_back(axis);
  }
  const auto& words = schema::Vocabulary<RotationOrder>::kWords;
  return static_cast<RotationOrder>(
      std::ranges::find(words, std::string_view(axes.data(), axes.size())) - words.begin());
}

// Slides and then hinges about one point, each along another axis of one frame.
std::optional<Stage> general_stage(std::span<const LinkJoint> joints) {
  Stage stage{.def = {.type = JointType::kGeneral},
              .frame = {joints.back().anchor, basis_of(joints)}};
  std::vector<char> turns;
  for (const LinkJoint& joint : joints) {
    const Vec3 seen = unrotate(stage.frame.rotation, joint.axis);
    // NOLINTNEXTLINE(readability-qualified-auto): it is no pointer in Microsoft's library.
    const auto unit = std::ranges::find_if(
        kUnits, [&](Vec3 axis) { return length(cross(axis, seen)) < kAxisTolerance; });
    const bool fits = is_hinge(joint) ? joint.anchor == stage.frame.position
                                      : joint.type == Freedom::kSlider && turns.empty();
    if (unit == kUnits.end() || !fits) return {};
    const auto column = static_cast<std::size_t>(unit - kUnits.begin());
    const std::size_t place = column + (is_hinge(joint) ? 3 : 0);
    std::optional<JointAxis>& axis = *schema::axes_of(stage.def.tuning)[place];
    if (axis) return {};
    const float sign = dot(*unit, seen) > 0 ? 1 : -1;
    stage.coordinates.push_back({.source = joint,
                                 .axis = static_cast<Axis>(place),
                                 .sign = sign,
                                 .direction = sign * *unit});
    axis = {limits_of(stage.coordinates.back()), {}, joint.friction, joint.armature};
    if (is_hinge(joint)) turns.push_back("xyz"[column]);
  }
  if (turns.size() == 3) {
    const std::optional<Limits> middle = limits_of(stage.coordinates[joints.size() - 2]);
    if (!middle || max(-middle->low, middle->high) > kMostMiddleAngle) return {};
  }
  if (turns.size() > 1) stage.def.tuning.order = order_of(turns);
  return stage;
}

}  // namespace

std::vector<Stage> stages_of(std::span<const LinkJoint> joints, std::vector<Note>& notes) {
  std::vector<Stage> stages;
  while (!joints.empty()) {
    std::size_t count = std::min<std::size_t>(joints.size(), 6);
    std::optional<Stage> stage;
    for (; count > 1; --count) {
      stage = general_stage(joints.first(count));
      if (stage) break;
    }
    if (!stage)
      stage =
          joints[0].type == Freedom::kBall ? ball_stage(joints[0], notes) : single_stage(joints[0]);
    stages.push_back(std::move(*stage));
    joints = joints.subspan(count);
  }
  return stages;
}

}  // namespace skerry::robot

#include "formats/replay/recorded_world.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "core/base/check.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/joint_checks.h"
#include "core/schema/body_fields.h"
#include "core/schema/joint_fields.h"
#include "core/snapshot/shape_records.h"

namespace skerry::replay {
namespace {

using namespace internal;
using recording::Frame;

void sort_distinct(std::vector<std::uint32_t>& list) {
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

Error names_none(std::string_view field) { return invalid(field, "name one that is not there"); }

bool is_sound(const recording::RecordedBody& body, std::size_t shapes) {
  return body.id.index <= dynamics::kMaxBodies && body.id.generation != 0 && body.shape < shapes &&
         schema::is_known(body.type) && std::isnormal(body.quantum) && body.quantum > 0;
}

bool is_sound(const recording::RecordedJoint& joint) {
  return joint.id.index <= dynamics::kMaxJoints && joint.id.generation != 0 &&
         schema::is_known(joint.type) && schema::is_known(joint.order) &&
         std::ranges::all_of(joint.axes, [](const recording::RecordedAxis& axis) {
           return schema::is_known(axis.axis);
         });
}

bool is_sound(const recording::PackedState& state) {
  const auto numbers = std::bit_cast<std::array<float, 16>>(state);
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }) &&
         state.reason >= 0 && state.reason <= static_cast<float>(AwakeReason::kWheelDriven);
}

}  // namespace

bool RecordedWorld::has_body(std::uint32_t body) const {
  return body < bodies_.size() && bodies_[body].def.id != BodyId{};
}

bool RecordedWorld::has_joint(std::uint32_t joint) const {
  return joint < joints_.size() && joints_[joint].def.id != JointId{};
}

Result<void> RecordedWorld::apply(const Frame& frame) {
  changed_bodies_.swap(awake_);
  changed_joints_.clear();
  SKERRY_TRY(define(frame));
  SKERRY_TRY(move(frame));
  sort_distinct(changed_joints_);
  awake_.clear();
  for (const std::uint32_t body : changed_bodies_) {
    if (!has_body(body)) continue;
    if (!is_sound(state(body))) return invalid("states", "hold a number that is out of range");
    if (state(body).reason != 0) awake_.push_back(body);
  }
  return {};
}

Result<void> RecordedWorld::define(const Frame& frame) {
  for (const std::uint32_t body : frame.removed_bodies) {
    if (!has_body(body)) return names_none("removed_bodies");
    bodies_[body] = {};
    changed_bodies_.push_back(body);
  }
  for (const std::uint32_t joint : frame.removed_joints) {
    if (!has_joint(joint)) return names_none("removed_joints");
    joints_[joint] = {};
    changed_joints_.push_back(joint);
  }
  for (const snapshot::SavedShape& saved : frame.shapes) {
    const Result<Shape> shape = snapshot::load_shape(saved, shapes_);
    SKERRY_TRY_ENTRY("shapes", shapes_.size(), shape);
    shapes_.push_back(shape.value());
  }
  for (const recording::RecordedBody& body : frame.bodies) {
    if (!is_sound(body, shapes_.size())) return invalid("bodies", "hold a value out of range");
    reach(bodies_, body.id.index) = {body};
    states_.define(body.id.index, body.quantum);
    changed_bodies_.push_back(body.id.index);
  }
  for (const recording::RecordedJoint& joint : frame.joints) {
    if (!is_sound(joint)) return invalid("joints", "hold a value out of range");
    reach(joints_, joint.id.index) = {joint};
    changed_joints_.push_back(joint.id.index);
  }
  return {};
}

Result<void> RecordedWorld::move(const Frame& frame) {
  SKERRY_TRY(states_.decode(frame.states, changed_bodies_));
  for (const recording::RecordedWheel& wheel : frame.wheels) {
    if (!has_body(wheel.body) || !check_size("", wheel.radius)) return names_none("wheels");
    bodies_[wheel.body].wheels.clear();
    changed_bodies_.push_back(wheel.body);
  }
  for (const recording::RecordedWheel& wheel : frame.wheels)
    bodies_[wheel.body].wheels.push_back(wheel);

  for (const recording::RecordedPoint& point : frame.points) {
    if (!has_body(point.body)) return names_none("points");
    if (changed_bodies_.empty() || changed_bodies_.back() != point.body)
      changed_bodies_.push_back(point.body);
  }
  sort_distinct(changed_bodies_);
  for (const std::uint32_t body : changed_bodies_) bodies_[body].points.clear();
  for (const recording::RecordedPoint& point : frame.points)
    bodies_[point.body].points.push_back(point.position);

  for (const dynamics::JointLoad& load : frame.loads) {
    if (!has_joint(load.joint)) return names_none("loads");
    joints_[load.joint].force = load.force;
    joints_[load.joint].torque = load.torque;
    changed_joints_.push_back(load.joint);
  }
  return {};
}

}  // namespace skerry::replay

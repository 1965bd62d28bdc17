// The tags of a recording's frames, which docs/recording.md sets out. They follow the rules of
// core/snapshot/saved_fields.h.
#pragma once

#include <string_view>

#include "core/recording/frame.h"
#include "core/snapshot/archive.h"
#include "core/snapshot/saved_fields.h"

namespace skerry::internal::snapshot {

// What comes by the thousand in every frame has no tags, and so can never change.
void fields(auto& archive, recording::RecordedWheel& wheel) {
  archive(wheel.body, wheel.pose.position, wheel.pose.rotation, wheel.radius);
}
void fields(auto& archive, recording::RecordedPoint& point) { archive(point.body, point.position); }
void fields(auto& archive, recording::RecordedHit& hit) {
  archive(hit.a, hit.b, hit.point, hit.speed, hit.impulse);
}
void fields(auto& archive, dynamics::JointLoad& load) {
  archive(load.joint, load.force, load.torque);
}

}  // namespace skerry::internal::snapshot

namespace skerry::internal::schema {

template <>
struct Schema<recording::RecordedBody> {
  static constexpr std::string_view kName = "recorded body";
  static void fields(auto&& row, auto&... body) {
    row({.name = "id", .tag = 1, .required = true}, body.id...);
    row({.name = "shape", .tag = 2, .required = true}, body.shape...);
    row({"type", 3}, body.type...);
    row({"sensor", 4}, body.sensor...);
    row({"enabled", 5}, body.enabled...);
    row({.name = "quantum", .tag = 6, .required = true}, body.quantum...);
    row({"wheel_count", 7}, body.wheel_count...);
    row({"mass", 8}, body.mass...);
    row({"gravity_scale", 9}, body.gravity_scale...);
    row({"linear_threshold", 10}, body.linear_threshold...);
    row({"angular_threshold", 11}, body.angular_threshold...);
    row({"sleep_time", 12}, body.sleep_time...);
  }
};

template <>
struct Schema<recording::RecordedAxis> {
  static constexpr std::string_view kName = "recorded axis";
  static void fields(auto&& row, auto&... axis) {
    row({.name = "axis", .tag = 1, .required = true}, axis.axis...);
    row({"limits", 2}, axis.limits...);
  }
};

template <>
struct Schema<recording::RecordedJoint> {
  static constexpr std::string_view kName = "recorded joint";
  static void fields(auto&& row, auto&... joint) {
    row({.name = "id", .tag = 1, .required = true}, joint.id...);
    row({"type", 2}, joint.type...);
    row({"a", 3}, joint.a...);
    row({"b", 4}, joint.b...);
    row({"frame_a", 5}, joint.frame_a...);
    row({"frame_b", 6}, joint.frame_b...);
    row({"limits", 7}, joint.limits...);
    row({"cone", 8}, joint.cone...);
    row({"break_force", 9}, joint.break_force...);
    row({"break_torque", 10}, joint.break_torque...);
    row({"axes", 11}, joint.axes...);
    row({"order", 12}, joint.order...);
    row({"joint_a", 13}, joint.joint_a...);
    row({"joint_b", 14}, joint.joint_b...);
    row({"ratio", 15}, joint.ratio...);
  }
};

template <>
struct Schema<recording::RecordedText> {
  static constexpr std::string_view kName = "recorded text";
  static void fields(auto&& row, auto&... text) {
    row({.name = "text", .tag = 1, .required = true}, text.text...);
    row({"body", 2}, text.body...);
    row({"joint", 3}, text.joint...);
  }
};

template <>
struct Schema<recording::Frame> {
  static constexpr std::string_view kName = "recorded frame";
  static void fields(auto&& row, auto&... frame) {
    row({.name = "step", .tag = 1, .required = true}, frame.step...);
    row({"elapsed", 2}, frame.elapsed...);
    row({"step_milliseconds", 3}, frame.step_milliseconds...);
    row({"gravity", 4}, frame.gravity...);
    row({"length_unit", 5}, frame.length_unit...);
    row({"has_contacts", 6}, frame.has_contacts...);
    row({"removed_bodies", 7}, frame.removed_bodies...);
    row({"removed_joints", 8}, frame.removed_joints...);
    row({"shapes", 9}, frame.shapes...);
    row({"bodies", 10}, frame.bodies...);
    row({"joints", 11}, frame.joints...);
    row({"states", 12}, frame.states...);
    row({"wheels", 13}, frame.wheels...);
    row({"loads", 14}, frame.loads...);
    row({"points", 15}, frame.points...);
    row({"hits", 16}, frame.hits...);
    row({"slept", 17}, frame.slept...);
    row({"woke", 18}, frame.woke...);
    row({"lost", 19}, frame.lost...);
    row({"broken_joints", 20}, frame.broken_joints...);
    row({"names", 21}, frame.names...);
    row({"marks", 22}, frame.marks...);
    row({"load_period", 23}, frame.load_period...);
  }
};

}  // namespace skerry::internal::schema

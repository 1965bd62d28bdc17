// The tags of saved content in format 2, which docs/snapshots.md sets out. A definition's fields
// come from its own table. A record that takes those in starts its other tags at 100.
//
// A field may be added, with a default that means what its absence meant. No tag, name, type or
// default may change. Large records have a required field or two, so that a short file cannot
// fill much memory with empty ones.
#pragma once

#include <string_view>

#include "core/schema/body_fields.h"
#include "core/schema/game_fields.h"
#include "core/schema/joint_fields.h"
#include "core/schema/pair_fields.h"
#include "core/schema/settings_fields.h"
#include "core/schema/shape_words.h"
#include "core/snapshot/saved_content.h"

namespace skerry::internal::schema {

template <>
struct Schema<dynamics::SavedBody> {
  static constexpr std::string_view kName = "body";
  static void fields(auto&& row, auto&... body) {
    spec_fields(row, body.spec...);
    user_fields(row, body...);
    row({.name = "id", .tag = 100, .required = true}, body.id...);
    row({.name = "creation_index", .tag = 101, .required = true}, body.creation_index...);
    row({"center", 102}, body.center...);
    row({"rotation", 103}, body.rotation...);
    row({"linear_velocity", 104}, body.linear_velocity...);
    row({"angular_velocity", 105}, body.angular_velocity...);
    row({"force", 106}, body.force...);
    row({"torque", 107}, body.torque...);
    row({"sleep_timer", 108}, body.sleep_timer...);
    row({"asleep", 109}, body.asleep...);
    row({"reported_asleep", 110}, body.reported_asleep...);
    row({"remainder", 111}, body.remainder...);
  }
};

template <>
struct Schema<dynamics::SavedJointEnd> {
  static constexpr std::string_view kName = "end";
  static void fields(auto&& row, auto&... end) {
    row({"body", 1}, end.body...);
    row({"rotation", 2}, end.rotation...);
    row({"anchor", 3}, end.anchor...);
  }
};

template <>
struct Schema<dynamics::SavedJoint> {
  static constexpr std::string_view kName = "joint";
  static void fields(auto&& row, auto&... joint) {
    Schema<JointTuning>::fields(row, joint.tuning...);
    row({.name = "id", .tag = 100, .required = true}, joint.id...);
    row({.name = "creation_index", .tag = 101, .required = true}, joint.creation_index...);
    row({"type", 102}, joint.type...);
    row({"a", 103}, joint.a...);
    row({"b", 104}, joint.b...);
    row({"first_length", 105}, joint.first_length...);
    row({"user_data", 106}, joint.user_data...);
    row({"angles", 107}, joint.angles...);
    row({"turns", 108}, joint.turns...);
    row({"joint_a", 109}, joint.joint_a...);
    row({"joint_b", 110}, joint.joint_b...);
    row({"ratio", 111}, joint.ratio...);
    row({"offset", 112}, joint.offset...);
    row({"remainder", 113}, joint.remainder...);
  }
};

template <>
struct Schema<dynamics::SavedDynamics> {
  static constexpr std::string_view kName = "dynamics";
  static void fields(auto&& row, auto&... saved) {
    row({"settings", 1}, saved.settings...);
    row({"steps", 2}, saved.steps...);
    row({"last_creation_index", 3}, saved.last_creation_index...);
    row({"bodies", 4}, saved.bodies...);
    row({"free_bodies", 5}, saved.free_bodies...);
    row({"joints", 6}, saved.joints...);
    row({"free_joints", 7}, saved.free_joints...);
    row({"touching", 8}, saved.touching...);
  }
};

template <>
struct Schema<snapshot::SavedChild> {
  static constexpr std::string_view kName = "child";
  static void fields(auto&& row, auto&... child) {
    row({.name = "shape", .tag = 1, .required = true}, child.shape...);
    row({"position", 2}, child.position...);
    row({"rotation", 3}, child.rotation...);
    child_fields(row, child...);
  }
};

template <>
struct Schema<snapshot::SavedShape> {
  static constexpr std::string_view kName = "shape";
  static void fields(auto&& row, auto&... shape) {
    row({.name = "type", .tag = 1, .required = true}, shape.recipe.type...);
    row({"radius", 2}, shape.recipe.radius...);
    row({"half_height", 3}, shape.recipe.half_height...);
    row({"half_extents", 4}, shape.recipe.half_extents...);
    row({"points", 5}, shape.recipe.points...);
    row({"triangles", 6}, shape.recipe.triangles...);
    row({"heights", 7}, shape.recipe.heights...);
    row({"count_x", 8}, shape.recipe.count_x...);
    row({"count_z", 9}, shape.recipe.count_z...);
    row({"cell", 10}, shape.recipe.cell...);
    row({"children", 11}, shape.children...);
    row({"materials", 12}, shape.recipe.materials...);
    row({"material_indices", 13}, shape.recipe.material_indices...);
    row({"holes", 14}, shape.recipe.holes...);
  }
};

template <>
struct Schema<snapshot::SavedCollider> {
  static constexpr std::string_view kName = "collider";
  static void fields(auto&& row, auto&... saved) {
    collider_fields(row, saved.collider...);
    row({.name = "shape", .tag = 100, .required = true}, saved.shape...);
    row({"position", 101}, saved.position...);
    row({"parked_type", 102}, saved.collider.parked.type...);
    row({"parked_linear_velocity", 103}, saved.collider.parked.linear_velocity...);
    row({"parked_angular_velocity", 104}, saved.collider.parked.angular_velocity...);
  }
};

template <>
struct Schema<snapshot::SavedRule> {
  static constexpr std::string_view kName = "saved rule";
  static void fields(auto&& row, auto&... saved) {
    Schema<PairRule>::fields(row, saved.rule...);
    row({.name = "a", .tag = 100, .required = true}, saved.a...);
    row({.name = "b", .tag = 101, .required = true}, saved.b...);
  }
};

template <>
struct Schema<snapshot::SavedCharacter> {
  static constexpr std::string_view kName = "saved character";
  static constexpr Range kReaches{-kMaxReach, kMaxReach};
  static void fields(auto&& row, auto&... saved) {
    walker_fields(row, saved...);
    row({.name = "body", .tag = 100, .required = true}, saved.body...);
    row({"center", 101, kCoordinates}, saved.pose.position...);
    row({"rotation", 102}, saved.pose.rotation...);
    row({"free_velocity", 103}, saved.free_velocity...);
    row({"ground_position", 104, kReaches}, saved.ground_pose.position...);
    row({"ground_rotation", 105}, saved.ground_pose.rotation...);
    row({"velocity", 106}, saved.report.velocity...);
    row({"turn", 107}, saved.report.turn...);
    row({"footing", 108}, saved.report.footing...);
    row({"ground", 109}, saved.report.ground...);
    row({"ground_part", 110}, saved.report.ground_part...);
    row({"ground_material", 111}, saved.report.ground_material...);
    row({"ground_point", 112, kReaches}, saved.report.ground_point...);
    row({"ground_normal", 113, {-2, 2}}, saved.report.ground_normal...);
    row({"ground_velocity", 114}, saved.report.ground_velocity...);
  }
};

template <>
struct Schema<snapshot::SavedWheel> {
  static constexpr std::string_view kName = "saved wheel";
  static void fields(auto&& row, auto&... saved) {
    Schema<WheelControl>::fields(row, saved.control...);
    row({"spin", 100, {-simd::kMaxWheelSpin, simd::kMaxWheelSpin}}, saved.spin...);
    row({"angle", 101, {-4, 4}}, saved.angle...);
    row({.name = "extension", .tag = 102, .range = kLengths, .required = true}, saved.extension...);
  }
};

template <>
struct Schema<snapshot::SavedVehicle> {
  static constexpr std::string_view kName = "saved vehicle";
  static void fields(auto&& row, auto&... saved) {
    Schema<VehicleDef>::fields(row, saved.def...);
    row({.name = "body", .tag = 100, .required = true}, saved.body...);
    row({"wheel_states", 101}, saved.wheels...);
  }
};

template <>
struct Schema<snapshot::SavedWorld> {
  static constexpr std::string_view kName = "world";
  static void fields(auto&& row, auto&... saved) {
    row({"dynamics", 1}, saved.dynamics...);
    row({"shapes", 2}, saved.shapes...);
    row({"colliders", 3}, saved.colliders...);
    row({"overlapping", 4}, saved.overlapping...);
    row({"rules", 5}, saved.rules...);
    row({"characters", 6}, saved.characters...);
    row({"vehicles", 7}, saved.vehicles...);
  }
};

template <>
struct Schema<snapshot::SavedExtent> {
  static constexpr std::string_view kName = "extent";
  static void fields(auto&& row, auto&... extent) { extent_fields(row, extent...); }
};

template <>
struct Schema<snapshot::SavedPair> {
  static constexpr std::string_view kName = "pair";
  static void fields(auto&& row, auto&... pair) {
    Schema<PairDef>::fields(row, pair.def...);
    row({"points", 100}, pair.points...);
  }
};

template <>
struct Schema<snapshot::SavedSolver> {
  static constexpr std::string_view kName = "solver";
  static void fields(auto&& row, auto&... saved) {
    row({"dynamics", 1}, saved.dynamics...);
    row({"extents", 2}, saved.extents...);
    row({"pairs", 3}, saved.pairs...);
  }
};

}  // namespace skerry::internal::schema

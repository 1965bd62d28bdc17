// The types of joint, and the fields of JointDef and JointTuning.
#pragma once

#include <skerry/joint.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/schema/field.h"

namespace skerry::internal::schema {

inline constexpr Range kForces{0, 1e30f};
inline constexpr Range kSignedForces{-1e30f, 1e30f};
// Leaves room for a π that was written with few digits.
inline constexpr float kMaxAngle = 3.15f;

template <>
struct Vocabulary<JointType> {
  static constexpr std::string_view kName = "joint type";
  static constexpr std::array<std::string_view, 7> kWords{
      "fixed", "ball", "hinge", "slider", "distance", "general", "coupling"};
};

template <>
struct Vocabulary<Axis> {
  static constexpr std::string_view kName = "joint axis";
  static constexpr std::array<std::string_view, 6> kWords{"x", "y", "z", "rx", "ry", "rz"};
};

template <>
struct Vocabulary<RotationOrder> {
  static constexpr std::string_view kName = "rotation order";
  static constexpr std::array<std::string_view, 6> kWords{"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
};

inline constexpr Range kAngles{-kMaxAngle, kMaxAngle};
// Of angles that count their turns. A float has three decimals left there.
inline constexpr Range kManyTurns{-1e4f, 1e4f};
inline constexpr Range kRatios{-1e6f, 1e6f};
// Of stiffness, damping and armature.
inline constexpr Range kGains{0, 1e15f};
inline constexpr TypeSet kDriveTypes =
    set_of(JointType::kHinge, JointType::kSlider, JointType::kDistance);
inline constexpr TypeSet kBodyJointTypes = ~set_of(JointType::kCoupling);
inline constexpr TypeSet kMotorTypes = set_of(JointType::kHinge, JointType::kSlider);

enum class AxisUse : std::uint8_t { kNever, kWithLimits, kAlways };

struct JointTraits {
  std::string_view noun;  // For messages.
  AxisUse axis = AxisUse::kNever;
  Range coordinate{};  // What its limits and its spring's target may be.
};

// In the order of JointType.
inline constexpr std::array kJointTraits{
    JointTraits{"a fixed joint"},
    JointTraits{"a ball joint", AxisUse::kWithLimits, kAngles},
    JointTraits{"a hinge", AxisUse::kAlways, kManyTurns},
    JointTraits{"a slider", AxisUse::kAlways, kCoordinates},
    JointTraits{"a distance joint", AxisUse::kNever, {0, kMaxCoordinate}},
    JointTraits{"a general joint"},
    JointTraits{"a coupling"},
};
static_assert(kJointTraits.size() == Vocabulary<JointType>::kWords.size());

constexpr const JointTraits& traits_of(JointType type) {
  return kJointTraits[static_cast<std::size_t>(type)];
}

constexpr bool has_field(JointType type, const Field& field) {
  return (field.types & set_of(type)) != 0;
}

// A general joint's six axes, in the order of Axis.
auto axes_of(auto& tuning) {
  return std::array{&tuning.x, &tuning.y, &tuning.z, &tuning.rx, &tuning.ry, &tuning.rz};
}

// The Drive that a JointTarget names, or null if there is none.
auto* drive_of(JointType type, auto& tuning, Axis axis) {
  auto* drive = &tuning.drive;
  if (auto& along = *axes_of(tuning)[static_cast<std::size_t>(axis)];
      type == JointType::kGeneral && along) {
    drive = &along->drive;
  }
  return drive->has_value() ? &**drive : nullptr;
}

template <>
struct Schema<Pose> {
  static constexpr std::string_view kName = "frame";
  static void fields(auto&& row, auto&... pose) {
    row({"position", 1, kCoordinates}, pose.position...);
    row({"rotation", 2}, pose.rotation...);
  }
};

template <>
struct Schema<Limits> {
  static constexpr std::string_view kName = "limits";
  static void fields(auto&& row, auto&... limits) {
    row({"low", 1}, limits.low...);
    row({"high", 2}, limits.high...);
  }
};

template <>
struct Schema<Motor> {
  static constexpr std::string_view kName = "motor";
  static void fields(auto&& row, auto&... motor) {
    row({.name = "speed", .tag = 1, .range = kCoordinates, .required = true}, motor.speed...);
    row({.name = "max_force", .tag = 2, .range = kForces, .required = true}, motor.max_force...);
  }
};

template <>
struct Schema<Spring> {
  static constexpr std::string_view kName = "spring";
  static void fields(auto&& row, auto&... spring) {
    row({.name = "frequency", .tag = 1, .range = {1e-6f, 1e4f}, .required = true},
        spring.frequency...);
    row({"damping_ratio", 2, {0, 1e4f}}, spring.damping_ratio...);
    row({"target", 3}, spring.target...);
  }
};

template <>
struct Schema<Drive> {
  static constexpr std::string_view kName = "drive";
  static void fields(auto&& row, auto&... drive) {
    row({"stiffness", 1, kGains}, drive.stiffness...);
    row({"damping", 2, kGains}, drive.damping...);
    row({"target", 3, kCoordinates}, drive.target...);
    row({"speed", 4, kCoordinates}, drive.speed...);
    row({"force", 5, kSignedForces}, drive.force...);
    row({"max_force", 6, kForces}, drive.max_force...);
  }
};

template <>
struct Schema<RotationDrive> {
  static constexpr std::string_view kName = "rotation drive";
  static void fields(auto&& row, auto&... drive) {
    row({"stiffness", 1, kGains}, drive.stiffness...);
    row({"damping", 2, kGains}, drive.damping...);
    row({"target", 3}, drive.target...);
    row({"spin", 4, kCoordinates}, drive.spin...);
    row({"max_torque", 5, kForces}, drive.max_torque...);
  }
};

template <>
struct Schema<JointAxis> {
  static constexpr std::string_view kName = "axis";
  static void fields(auto&& row, auto&... axis) {
    row({"limits", 1}, axis.limits...);
    row({"drive", 2}, axis.drive...);
    row({"friction", 3, kForces}, axis.friction...);
    row({"armature", 4, kGains}, axis.armature...);
  }
};

template <>
struct Schema<JointTarget> {
  static constexpr std::string_view kName = "target";
  static void fields(auto&& row, auto&... target) {
    row({"joint", 1}, target.joint...);
    row({"axis", 2}, target.axis...);
    row({"target", 3, kCoordinates}, target.target...);
    row({"speed", 4, kCoordinates}, target.speed...);
    row({"force", 5, kSignedForces}, target.force...);
    row({"rotation", 6}, target.rotation...);
    row({"spin", 7, kCoordinates}, target.spin...);
  }
};

template <>
struct Schema<JointTuning> {
  static constexpr std::string_view kName = "joint";
  static void fields(auto&& row, auto&... tuning) {
    using enum JointType;
    row({.name = "limits", .tag = 1, .types = set_of(kBall, kHinge, kSlider, kDistance)},
        tuning.limits...);
    row({.name = "cone", .tag = 2, .range = {0, kMaxAngle}, .types = set_of(kBall)},
        tuning.cone...);
    row({.name = "cone_damping", .tag = 3, .range = {0, 1e9f}, .types = set_of(kBall)},
        tuning.cone_damping...);
    row({.name = "motor", .tag = 4, .types = kMotorTypes}, tuning.motor...);
    row({.name = "spring", .tag = 5, .types = set_of(kHinge, kSlider, kDistance)},
        tuning.spring...);
    row({"break_force", 6, kForces}, tuning.break_force...);
    row({"break_torque", 7, kForces}, tuning.break_torque...);
    row({.name = "collide", .tag = 8, .types = kBodyJointTypes}, tuning.collide...);
    row({.name = "drive", .tag = 9, .types = kDriveTypes}, tuning.drive...);
    row({.name = "friction", .tag = 10, .range = kForces, .types = kDriveTypes | set_of(kBall)},
        tuning.friction...);
    row({.name = "armature", .tag = 11, .range = kGains, .types = kMotorTypes}, tuning.armature...);
    row({.name = "rotation_drive", .tag = 12, .types = set_of(kBall, kGeneral)},
        tuning.rotation_drive...);
    row({.name = "x", .tag = 13, .types = set_of(kGeneral)}, tuning.x...);
    row({.name = "y", .tag = 14, .types = set_of(kGeneral)}, tuning.y...);
    row({.name = "z", .tag = 15, .types = set_of(kGeneral)}, tuning.z...);
    row({.name = "rx", .tag = 16, .types = set_of(kGeneral)}, tuning.rx...);
    row({.name = "ry", .tag = 17, .types = set_of(kGeneral)}, tuning.ry...);
    row({.name = "rz", .tag = 18, .types = set_of(kGeneral)}, tuning.rz...);
    row({.name = "order", .tag = 19, .types = set_of(kGeneral)}, tuning.order...);
  }
};

// The tuning is left out, since it can be given alone. It shares these tags, from 1 to 49.
template <>
struct Schema<JointDef> {
  static constexpr std::string_view kName = "joint";
  static void fields(auto&& row, auto&... joint) {
    row({"type", 50}, joint.type...);
    row({.name = "a", .tag = 51, .types = kBodyJointTypes}, joint.a...);
    row({.name = "b", .tag = 52, .types = kBodyJointTypes}, joint.b...);
    row({.name = "anchor", .tag = 53, .range = kCoordinates, .types = kBodyJointTypes},
        joint.anchor...);
    row({.name = "anchor_b",
         .tag = 54,
         .range = kCoordinates,
         .types = set_of(JointType::kDistance)},
        joint.anchor_b...);
    row({.name = "axis",
         .tag = 55,
         .range = kCoordinates,
         .types = kBodyJointTypes & ~set_of(JointType::kGeneral)},
        joint.axis...);
    row({.name = "frame_a", .tag = 56, .types = kBodyJointTypes}, joint.frame_a...);
    row({.name = "frame_b", .tag = 57, .types = kBodyJointTypes}, joint.frame_b...);
    row({.name = "joint_a", .tag = 58, .types = ~kBodyJointTypes}, joint.joint_a...);
    row({.name = "joint_b", .tag = 59, .types = ~kBodyJointTypes}, joint.joint_b...);
    row({.name = "ratio", .tag = 60, .range = kRatios, .types = ~kBodyJointTypes}, joint.ratio...);
    row({.name = "offset", .tag = 61, .range = kCoordinates, .types = ~kBodyJointTypes},
        joint.offset...);
    row({"user_data", 62}, joint.user_data...);
  }
};

}  // namespace skerry::internal::schema

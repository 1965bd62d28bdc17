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
// Leaves room for a π that was written with few digits.
inline constexpr float kMaxAngle = 3.15f;

template <>
struct Vocabulary<JointType> {
  static constexpr std::string_view kName = "joint type";
  static constexpr std::array<std::string_view, 5> kWords{"fixed", "ball", "hinge", "slider",
                                                          "distance"};
};

inline constexpr Range kAngles{-kMaxAngle, kMaxAngle};
inline constexpr TypeSet kMotorTypes = set_of(JointType::kHinge, JointType::kSlider);

enum class AxisUse : std::uint8_t { kNever, kWithLimits, kAlways };

struct JointTraits {
  std::string_view noun;  // For messages.
  AxisUse axis = AxisUse::kNever;
  bool is_angular = false;  // Whether its coordinate is an angle.
  Range coordinate{};       // What its limits and its spring's target may be.
};

// In the order of JointType.
inline constexpr std::array kJointTraits{
    JointTraits{"a fixed joint"},
    JointTraits{"a ball joint", AxisUse::kWithLimits, true, kAngles},
    JointTraits{"a hinge", AxisUse::kAlways, true, kAngles},
    JointTraits{"a slider", AxisUse::kAlways, false, kCoordinates},
    JointTraits{"a distance joint", AxisUse::kNever, false, {0, kMaxCoordinate}},
};
static_assert(kJointTraits.size() == Vocabulary<JointType>::kWords.size());

constexpr const JointTraits& traits_of(JointType type) {
  return kJointTraits[static_cast<std::size_t>(type)];
}

constexpr bool has_field(JointType type, const Field& field) {
  return (field.types & set_of(type)) != 0;
}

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
    row({"collide", 8}, tuning.collide...);
  }
};

// The tuning is left out, since it can be given alone. It shares these tags, from 1 to 49.
template <>
struct Schema<JointDef> {
  static constexpr std::string_view kName = "joint";
  static void fields(auto&& row, auto&... joint) {
    row({"type", 50}, joint.type...);
    row({"a", 51}, joint.a...);
    row({"b", 52}, joint.b...);
    row({"anchor", 53, kCoordinates}, joint.anchor...);
    row({.name = "anchor_b",
         .tag = 54,
         .range = kCoordinates,
         .types = set_of(JointType::kDistance)},
        joint.anchor_b...);
    row({"axis", 55, kCoordinates}, joint.axis...);
  }
};

}  // namespace skerry::internal::schema

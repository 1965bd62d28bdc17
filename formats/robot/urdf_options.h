// What a URDF file leaves to its reader.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "core/schema/joint_fields.h"
#include "formats/robot/description.h"

namespace skerry::robot {

inline constexpr std::size_t kMaxUrdfBytes = std::size_t{4} << 20;

struct UrdfOptions {
  std::optional<bool> fixed_base{};  // Default: whether the root link is named "world".
  bool self_collision = false;
  // Of the actuator that each joint gets, unless it mimics another.
  Setpoint control = Setpoint::kPosition;
  std::optional<float> stiffness{};
  std::optional<float> damping{};
  float armature = 0;
  float friction = 1;  // Of every surface.
};

}  // namespace skerry::robot

namespace skerry::internal::schema {

template <>
struct Vocabulary<robot::Setpoint> {
  static constexpr std::string_view kName = "kind of control";
  static constexpr std::array<std::string_view, 3> kWords{"force", "position", "velocity"};
};

template <>
struct Schema<robot::UrdfOptions> {
  static constexpr std::string_view kName = "robot";
  static void fields(auto&& row, auto&... options) {
    row({"fixed_base", 1}, options.fixed_base...);
    row({"self_collision", 2}, options.self_collision...);
    row({"control", 3}, options.control...);
    row({"stiffness", 4, kGains}, options.stiffness...);
    row({"damping", 5, kGains}, options.damping...);
    row({"armature", 6, kGains}, options.armature...);
    row({"friction", 7, {0, 1e6f}}, options.friction...);
  }
};

}  // namespace skerry::internal::schema

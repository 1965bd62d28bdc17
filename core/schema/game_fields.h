// The fields of characters, vehicles, blasts and fluids.
#pragma once

#include <skerry/character.h>
#include <skerry/forces.h>
#include <skerry/vehicle.h>

#include <array>
#include <string_view>

#include "core/schema/field.h"
#include "core/schema/material_fields.h"

namespace skerry::internal::schema {

inline constexpr Range kSizes{kMinSize, kMaxSize};
inline constexpr Range kLengths{0, kMaxSize};
inline constexpr Range kEfforts{0, 1e18f};  // Forces and torques.

template <>
struct Vocabulary<Footing> {
  static constexpr std::string_view kName = "footing";
  static constexpr std::array<std::string_view, 3> kWords{"in_air", "on_steep_slope", "on_ground"};
};

// What a character keeps beside its body. Tags are shared with the rest of its definition.
void walker_fields(auto&& row, auto&... character) {
  row({"radius", 3, kSizes}, character.radius...);
  row({"height", 4, kSizes}, character.height...);
  row({"step_height", 5, kLengths}, character.step_height...);
  row({"max_slope", 6, {0, 1.5f}}, character.max_slope...);
  row({"mass", 7, {0, kMaxMass}}, character.mass...);
  row({"push_force", 8, kEfforts}, character.push_force...);
}

template <>
struct Schema<CharacterDef> {
  static constexpr std::string_view kName = "character";
  static void fields(auto&& row, auto&... character) {
    row({"position", 1, kCoordinates}, character.position...);
    row({"up", 2, kCoordinates}, character.up...);
    walker_fields(row, character...);
    row({"layers", 9}, character.filter.layers...);
    row({"mask", 10}, character.filter.mask...);
    row({"group", 11}, character.filter.group...);
    row({"user_data", 12}, character.user_data...);
  }
};

// Without the character, since each format names bodies in its own way.
template <>
struct Schema<CharacterMove> {
  static constexpr std::string_view kName = "move";
  static void fields(auto&& row, auto&... move) {
    row({"velocity", 1, kCoordinates}, move.velocity...);
    row({"jump", 2, {0, kMaxCoordinate}}, move.jump...);
    row({"flying", 3}, move.flying...);
    row({"height", 4, kSizes}, move.height...);
    row({"up", 5, kCoordinates}, move.up...);
  }
};

template <>
struct Schema<WheelDef> {
  static constexpr std::string_view kName = "wheel";
  static void fields(auto&& row, auto&... wheel) {
    row({.name = "position", .tag = 1, .range = {-kMaxSize, kMaxSize}, .required = true},
        wheel.position...);
    row({"radius", 2, kSizes}, wheel.radius...);
    row({"travel", 3, kLengths}, wheel.travel...);
    row({"frequency", 4, {0.01f, 100}}, wheel.frequency...);
    row({"damping_ratio", 5, {0, 100}}, wheel.damping_ratio...);
    row({"opposite", 6}, wheel.opposite...);
    row({"anti_roll", 7, {0, 10}}, wheel.anti_roll...);
    row({"inertia", 8, {1e-24f, 1e30f}}, wheel.inertia...);
    row({"friction", 9, {0, 100}}, wheel.friction...);
    row({"rolling_resistance", 10, kRollingResistances}, wheel.rolling_resistance...);
    row({"longitudinal_stiffness", 11, {0.01f, 1e4f}}, wheel.longitudinal_stiffness...);
    row({"cornering_stiffness", 12, {0.01f, 1e4f}}, wheel.cornering_stiffness...);
  }
};

template <>
struct Schema<VehicleDef> {
  static constexpr std::string_view kName = "vehicle";
  static void fields(auto&& row, auto&... vehicle) {
    row({"wheels", 1}, vehicle.wheels...);
    row({"forward", 2, kCoordinates}, vehicle.forward...);
    row({"up", 3, kCoordinates}, vehicle.up...);
  }
};

template <>
struct Schema<WheelControl> {
  static constexpr std::string_view kName = "wheel control";
  static void fields(auto&& row, auto&... control) {
    row({"steer", 1, {-3.1416f, 3.1416f}}, control.steer...);
    row({"drive_torque", 2, {-kEfforts.high, kEfforts.high}}, control.drive_torque...);
    row({"brake_torque", 3, kEfforts}, control.brake_torque...);
  }
};

template <>
struct Schema<Blast> {
  static constexpr std::string_view kName = "blast";
  static void fields(auto&& row, auto&... blast) {
    row({.name = "center", .tag = 1, .range = kCoordinates, .required = true}, blast.center...);
    row({.name = "radius", .tag = 2, .range = kSizes, .required = true}, blast.radius...);
    row({.name = "impulse_per_area", .tag = 3, .required = true}, blast.impulse_per_area...);
  }
};

template <>
struct Schema<Fluid> {
  static constexpr std::string_view kName = "fluid";
  static void fields(auto&& row, auto&... fluid) {
    row({"point", 1, kCoordinates}, fluid.point...);
    row({"normal", 2, kCoordinates}, fluid.normal...);
    row({"density", 3, kDensities}, fluid.density...);
    row({"linear_drag", 4, {0, 1e9f}}, fluid.linear_drag...);
    row({"angular_drag", 5, {0, 1e9f}}, fluid.angular_drag...);
    row({"velocity", 6, kCoordinates}, fluid.velocity...);
  }
};

}  // namespace skerry::internal::schema

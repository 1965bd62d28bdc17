// The fields of BodyDef and SolverBodyDef, in groups by where the engine keeps them. All the groups
// share one set of tags, below 100. The next free one is 31.
#pragma once

#include <skerry/body.h>
#include <skerry/solver.h>

#include <array>
#include <string_view>

#include "core/schema/field.h"
#include "core/schema/material_fields.h"
#include "core/schema/settings_fields.h"

namespace skerry::internal::schema {

inline constexpr Range kDampings{0, 1e9f};

template <>
struct Vocabulary<BodyType> {
  static constexpr std::string_view kName = "body type";
  static constexpr std::array<std::string_view, 3> kWords{"static", "kinematic", "dynamic"};
};

// Whether a real body could have it is for its taker to say.
template <>
struct Schema<Inertia> {
  static constexpr std::string_view kName = "inertia";
  static void fields(auto&& row, auto&... inertia) {
    row({.name = "xx", .tag = 1, .required = true}, inertia.xx...);
    row({.name = "yy", .tag = 2, .required = true}, inertia.yy...);
    row({.name = "zz", .tag = 3, .required = true}, inertia.zz...);
    row({"xy", 4}, inertia.xy...);
    row({"xz", 5}, inertia.xz...);
    row({"yz", 6}, inertia.yz...);
  }
};

// What a step changes.
void motion_fields(auto&& row, auto&... body) {
  row({"position", 1, kCoordinates}, body.position...);
  row({"rotation", 2}, body.rotation...);
  row({"linear_velocity", 3, kCoordinates}, body.linear_velocity...);
  row({"angular_velocity", 4, kCoordinates}, body.angular_velocity...);
  row({"asleep", 5}, body.asleep...);
}

// What the solver keeps, in a dynamics::BodySpec.
void spec_fields(auto&& row, auto&... body) {
  row({"type", 6}, body.type...);
  row({"linear_damping", 7, kDampings}, body.linear_damping...);
  row({"angular_damping", 8, kDampings}, body.angular_damping...);
  row({"gravity_scale", 9, {-1e6f, 1e6f}}, body.gravity_scale...);
  row({"lock", 10}, body.lock...);
  row({"can_sleep", 11}, body.can_sleep...);
  row({"sleep_when", 12}, body.sleep_when...);
}

// What a World keeps beside the shape, in a world::Collider.
void collider_fields(auto&& row, auto&... body) {
  row({"density", 13, kDensities}, body.density...);
  row({"mass", 14, {kMinMass, kMaxMass}}, body.mass...);
  row({"friction", 15, kFrictions}, body.friction...);
  row({"restitution", 16, kRestitutions}, body.restitution...);
  row({"layers", 17}, body.filter.layers...);
  row({"mask", 18}, body.filter.mask...);
  row({"group", 19}, body.filter.group...);
  row({"sensor", 20}, body.sensor...);
  row({"bullet", 21}, body.bullet...);
  row({"center_of_mass", 24, {-kMaxSize, kMaxSize}}, body.center_of_mass...);
  row({"inertia", 25}, body.inertia...);
  row({"rolling_resistance", 26, kRollingResistances}, body.rolling_resistance...);
  row({"surface_velocity", 27, kCoordinates}, body.surface_velocity...);
  row({"material_id", 28}, body.material_id...);
  row({"one_way", 29, kCoordinates}, body.one_way...);
  row({"enabled", 30}, body.enabled...);
}

// What a Solver is given in place of a shape.
void extent_fields(auto&& row, auto&... body) {
  row({"mass", 14}, body.mass...);
  row({"radius", 22, {kMinSize, kMaxSize}}, body.radius...);
}

// What only the user reads. A scene has names in its place.
void user_fields(auto&& row, auto&... body) { row({"user_data", 23}, body.user_data...); }

// The shape is left out, since each format refers to shapes in its own way.
template <>
struct Schema<BodyDef> {
  static constexpr std::string_view kName = "body";
  static void fields(auto&& row, auto&... body) {
    motion_fields(row, body...);
    spec_fields(row, body...);
    collider_fields(row, body...);
    user_fields(row, body...);
  }
};

template <>
struct Schema<SolverBodyDef> {
  static constexpr std::string_view kName = "body";
  static void fields(auto&& row, auto&... body) {
    motion_fields(row, body...);
    spec_fields(row, body...);
    extent_fields(row, body...);
    user_fields(row, body...);
  }
};

// The mass and the moments have narrower limits in a dynamic body: see dynamics::check_mass.
template <>
struct Schema<MassProperties> {
  static constexpr std::string_view kName = "mass";
  static void fields(auto&& row, auto&... mass) {
    row({"mass", 1}, mass.mass...);
    row({"center", 2, {-kMaxSize, kMaxSize}}, mass.center...);
    row({"moments", 3}, mass.moments...);
    row({"principal_axes", 4}, mass.principal_axes...);
  }
};

}  // namespace skerry::internal::schema

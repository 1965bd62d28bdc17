// The fields of the pairs that a Solver is given.
#pragma once

#include <skerry/solver.h>

#include <string_view>

#include "core/schema/body_fields.h"
#include "core/schema/field.h"

namespace skerry::internal::schema {

template <>
struct Schema<PairPoint> {
  static constexpr std::string_view kName = "point";
  static void fields(auto&& row, auto&... point) {
    row({.name = "position", .tag = 1, .range = kCoordinates, .required = true}, point.position...);
    row({"separation", 2, kCoordinates}, point.separation...);
    row({"feature", 3}, point.feature...);
  }
};

// The points are left out, since each format holds a list in its own way. Tags are below 100.
template <>
struct Schema<PairDef> {
  static constexpr std::string_view kName = "pair";
  static void fields(auto&& row, auto&... pair) {
    row({.name = "key", .tag = 1, .required = true}, pair.key...);
    row({"a", 2}, pair.a...);
    row({"b", 3}, pair.b...);
    row({"normal", 4}, pair.normal...);
    row({"friction", 5, kFrictions}, pair.friction...);
    row({"restitution", 6, kRestitutions}, pair.restitution...);
  }
};

}  // namespace skerry::internal::schema

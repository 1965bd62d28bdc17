// The fields of Settings and of SleepRule.
#pragma once

#include <skerry/settings.h>

#include <array>
#include <string_view>

#include "core/schema/field.h"
#include "core/schema/material_fields.h"

namespace skerry::internal::schema {

template <>
struct Vocabulary<Reduction> {
  static constexpr std::string_view kName = "reduction";
  static constexpr std::array<std::string_view, 2> kWords{"simple", "scored"};
};

template <>
struct Schema<SleepRule> {
  static constexpr std::string_view kName = "sleep_when";
  static void fields(auto&& row, auto&... rule) {
    row({"linear", 1}, rule.linear...);
    row({"angular", 2}, rule.angular...);
    row({"time", 3, {0, 1e4f}}, rule.time...);
  }
};

template <>
struct Schema<Settings> {
  static constexpr std::string_view kName = "settings";
  static void fields(auto&& row, auto&... settings) {
    row({"gravity", 1, kCoordinates}, settings.gravity...);
    row({"substeps", 2, {1, 64}}, settings.substeps...);
    row({"length_unit", 3, {1e-3f, 1e4f}}, settings.length_unit...);
    row({"sleep_when", 4}, settings.sleep_when...);
    row({"reduction", 5}, settings.reduction...);
    row({"optimize_islands", 6}, settings.optimize_islands...);
    row({"restitution_threshold", 7, {0, kMaxCoordinate}}, settings.restitution_threshold...);
    row({"friction_mixing", 8}, settings.friction_mixing...);
    row({"restitution_mixing", 9}, settings.restitution_mixing...);
    row({"hit_threshold", 10, {0, kMaxCoordinate}}, settings.hit_threshold...);
  }
};

}  // namespace skerry::internal::schema

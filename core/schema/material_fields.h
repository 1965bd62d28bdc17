// The fields of materials, filters and pair rules.
#pragma once

#include <skerry/filter.h>
#include <skerry/material.h>

#include <array>
#include <string_view>

#include "core/schema/field.h"

namespace skerry::internal::schema {

inline constexpr Range kFrictions{0, 1e6f};
inline constexpr Range kRestitutions{0, 1};
inline constexpr Range kRollingResistances{0, 1};
inline constexpr Range kDensities{1e-20f, 1e20f};

template <>
struct Vocabulary<Mixing> {
  static constexpr std::string_view kName = "mixing";
  static constexpr std::array<std::string_view, 5> kWords{"geometric_mean", "mean", "minimum",
                                                          "maximum", "product"};
};

template <>
struct Schema<Material> {
  static constexpr std::string_view kName = "material";
  static void fields(auto&& row, auto&... material) {
    row({"friction", 1, kFrictions}, material.friction...);
    row({"restitution", 2, kRestitutions}, material.restitution...);
    row({"rolling_resistance", 3, kRollingResistances}, material.rolling_resistance...);
    row({"surface_velocity", 4, kCoordinates}, material.surface_velocity...);
    row({"id", 5}, material.id...);
  }
};

template <>
struct Schema<Filter> {
  static constexpr std::string_view kName = "filter";
  static void fields(auto&& row, auto&... filter) {
    row({"layers", 1}, filter.layers...);
    row({"mask", 2}, filter.mask...);
    row({"group", 3}, filter.group...);
  }
};

// What a compound's child has beside its shape and its pose. Those take the tags below 4.
void child_fields(auto&& row, auto&... child) {
  row({"material", 4}, child.material...);
  row({"filter", 5}, child.filter...);
  row({"density", 6, kDensities}, child.density...);
  row({"sensor", 7}, child.sensor...);
}

template <>
struct Schema<PairRule> {
  static constexpr std::string_view kName = "pair rule";
  static void fields(auto&& row, auto&... rule) {
    row({"collide", 1}, rule.collide...);
    row({"friction", 2, kFrictions}, rule.friction...);
    row({"restitution", 3, kRestitutions}, rule.restitution...);
    row({"rolling_resistance", 4, kRollingResistances}, rule.rolling_resistance...);
    row({"surface_velocity", 5, kCoordinates}, rule.surface_velocity...);
  }
};

}  // namespace skerry::internal::schema

// What the types of shape are called in files.
#pragma once

#include <skerry/shape.h>

#include <array>
#include <string_view>

#include "core/schema/field.h"

namespace skerry::internal::schema {

template <>
struct Vocabulary<ShapeType> {
  static constexpr std::string_view kName = "shape type";
  static constexpr std::array<std::string_view, 8> kWords{
      "sphere", "capsule", "box", "cylinder", "hull", "compound", "mesh", "height_field"};
};

}  // namespace skerry::internal::schema

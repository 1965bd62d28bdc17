// How a struct's fields are described, once, for all code that must go through them: validation,
// scene files, saved bytes and the C API.
//
// A table is a function that calls `row` for each field, with the field's description and that
// member of every struct that the table was given:
//
//   void motor_fields(auto&& row, auto&... motor) {
//     row({"speed", 1, kCoordinates}, motor.speed...);
//     row({"max_force", 2, kForces}, motor.max_force...);
//   }
//
// With one struct, `row` can check, read or write each member. With two, it can copy or compare
// them. The structs may be of any types whose members have those names, so the table of a C++
// definition serves its C twin too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include "core/base/check.h"

namespace skerry::internal::schema {

// What a number, or each coordinate of a vector, may be. The default is anything finite.
struct Range {
  float low = std::numeric_limits<float>::lowest();
  float high = std::numeric_limits<float>::max();
};

inline constexpr Range kCoordinates{-kMaxCoordinate, kMaxCoordinate};

// A set of an enumeration's values, one bit for each.
using TypeSet = std::uint32_t;
inline constexpr TypeSet kAllTypes = ~TypeSet{0};

template <class... Enums>
constexpr TypeSet set_of(Enums... types) {
  return ((TypeSet{1} << static_cast<unsigned>(types)) | ...);
}

struct Field {
  std::string_view name;  // In errors, scene files and saved bytes.
  // Stands for the field in saved bytes. It is not zero, is unique in its struct, and is never
  // changed or used again.
  std::uint8_t tag = 0;
  Range range{};
  bool required = false;      // A file may not leave it out.
  TypeSet types = kAllTypes;  // Of a joint's field: the types of joint that have it.
};

// A struct's table. Each specialisation has
//   static constexpr std::string_view kName;
//   static void fields(auto&& row, auto&... record);
template <class Record>
struct Schema;

template <class Record>
concept Described = requires { Schema<Record>::kName; };

// What an enumeration's values are called in files. Each specialisation has
//   static constexpr std::string_view kName;
//   static constexpr std::array<std::string_view, N> kWords;  // In the enumeration's order.
template <class Enum>
struct Vocabulary;

template <class Enum>
concept Named = requires { Vocabulary<Enum>::kWords; };

template <Named Enum>
constexpr bool is_known(Enum value) {
  return static_cast<std::size_t>(value) < Vocabulary<Enum>::kWords.size();
}

// A `row` that copies each field of the second struct into the first.
inline constexpr auto kCopy = [](const Field& /*field*/, auto& to, const auto& from) { to = from; };

}  // namespace skerry::internal::schema

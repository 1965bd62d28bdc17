// Translates a struct between C and C++ by its table in core/schema. A member has the same name in
// both, and its type in C follows from its type in C++.
#pragma once

#include <skerry.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/api/c/call.h"
#include "core/api/c/convert.h"
#include "core/schema/field.h"

namespace skerry::internal::c_api {

AxisLocks locks_from_c(std::uint32_t bits);
std::uint32_t locks_to_c(const AxisLocks& lock);

template <schema::Named Enum>
Enum enum_from_c(std::int32_t value, std::string_view field) {
  if (value < 0 || value >= std::ssize(schema::Vocabulary<Enum>::kWords)) {
    refuse(SKERRY_INVALID_ARGUMENT, field, std::to_string(value) + " is not one of its values");
  }
  return static_cast<Enum>(value);
}

template <class Ours, class Theirs>
Ours record_from_c(const Theirs& theirs);
template <class Theirs, class Ours>
Theirs record_to_c(const Ours& ours);

template <class Ours, class Theirs>
void member_from_c(std::string_view field, Ours& ours, const Theirs& theirs) {
  if constexpr (std::is_same_v<Ours, Theirs>) {
    ours = theirs;
  } else if constexpr (std::is_same_v<Ours, bool>) {
    ours = theirs != 0;
  } else if constexpr (std::is_enum_v<Ours>) {
    ours = enum_from_c<Ours>(theirs, field);
  } else if constexpr (std::is_same_v<Ours, AxisLocks>) {
    ours = locks_from_c(theirs);
  } else if constexpr (schema::Described<Ours>) {
    ours = record_from_c<Ours>(theirs);
  } else if constexpr (requires { theirs.is_set; }) {
    ours.reset();
    if (theirs.is_set != 0) member_from_c(field, ours.emplace(), theirs.value);
  } else {
    ours = from_c(theirs);
  }
}

template <class Theirs, class Ours>
void member_to_c(Theirs& theirs, const Ours& ours) {
  if constexpr (std::is_same_v<Ours, Theirs>) {
    theirs = ours;
  } else if constexpr (std::is_same_v<Ours, bool> || std::is_enum_v<Ours>) {
    theirs = static_cast<Theirs>(ours);
  } else if constexpr (std::is_same_v<Ours, AxisLocks>) {
    theirs = locks_to_c(ours);
  } else if constexpr (schema::Described<Ours>) {
    theirs = record_to_c<Theirs>(ours);
  } else if constexpr (requires { theirs.is_set; }) {
    theirs.is_set = ours.has_value();
    member_to_c(theirs.value, ours.value_or(typename Ours::value_type{}));
  } else {
    theirs = to_c(ours);
  }
}

// Each is a `row` that converts the second struct's member into the first's.
inline constexpr auto kFromC = [](const schema::Field& field, auto& to, const auto& from) {
  member_from_c(field.name, to, from);
};
inline constexpr auto kToC = [](const schema::Field& /*field*/, auto& to, const auto& from) {
  member_to_c(to, from);
};

template <class Ours, class Theirs>
Ours record_from_c(const Theirs& theirs) {
  Ours ours{};
  schema::Schema<Ours>::fields(kFromC, ours, theirs);
  return ours;
}

template <class Theirs, class Ours>
Theirs record_to_c(const Ours& ours) {
  Theirs theirs{};
  schema::Schema<Ours>::fields(kToC, theirs, ours);
  return theirs;
}

}  // namespace skerry::internal::c_api

// Python's values into the engine's, and back. A struct is a dict, an enumeration is a word, and a
// handle is an integer, with None for the world. A wrong value raises an error that names its
// place.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "python/tables.h"

namespace skerry::python {

namespace nb = nanobind;

// Raises skerry.Error, or one of its kinds. The GIL must be held.
[[noreturn]] void raise_error(const Error& error);

template <class T>
T take(Result<T>&& result) {
  if (!result) raise_error(result.error());
  return std::move(result).value();
}

// ---- Reading ----

// A Python object, and where it is in a call's arguments.
struct Input {
  nb::object value;
  std::string place;

  [[noreturn]] void refuse_as_not(std::string_view wanted) const;
  // The items of a sequence, which must have `count` of them if that is given.
  [[nodiscard]] std::vector<Input> items(std::optional<std::size_t> count = {}) const;
  [[nodiscard]] std::int64_t integer(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> words) const;
  // Refuses anything but a dict with some of these keys.
  void expect_keys(std::span<const std::string_view> keys) const;
  [[nodiscard]] std::optional<Input> find(std::string_view key) const;
};

void read_into(const Input& input, bool& out);
void read_into(const Input& input, float& out);
void read_into(const Input& input, std::int32_t& out);
void read_into(const Input& input, std::uint32_t& out);
void read_into(const Input& input, std::uint64_t& out);
void read_into(const Input& input, std::string& out);
void read_into(const Input& input, Vec3& out);
void read_into(const Input& input, Quat& out);
void read_into(const Input& input, Limits& out);
void read_into(const Input& input, AxisLocks& out);
void read_into(const Input& input, BodyId& out);
void read_into(const Input& input, JointId& out);
void read_into(const Input& input, Shape& out);

template <schema::Named Enum>
void read_into(const Input& input, Enum& out) {
  out = static_cast<Enum>(input.choice(schema::Vocabulary<Enum>::kWords));
}

template <class T>
void read_into(const Input& input, std::optional<T>& out) {
  out.reset();
  if (!input.value.is_none()) read_into(input, out.emplace());
}

template <class T>
void read_into(const Input& input, std::vector<T>& out) {
  out.clear();
  for (const Input& item : input.items()) read_into(item, out.emplace_back());
}

template <class T>
void read_into(const Input& input, std::map<std::string, T>& out) {
  if (!nb::isinstance<nb::dict>(input.value)) input.refuse_as_not("a dict");
  for (const nb::handle key : nb::borrow<nb::dict>(input.value).keys()) {
    std::string name;
    read_into({nb::borrow(key), "each key of " + input.place}, name);
    read_into({input.value[key], input.place + "[\"" + name + "\"]"}, out[name]);
  }
}

// Fields that the dict leaves out keep their values.
template <Tabled Record>
void read_into(const Input& input, Record& out) {
  std::vector<std::string_view> keys;
  Table<Record>::fields(
      [&](const schema::Field& field, auto& /*member*/) { keys.push_back(field.name); }, out);
  input.expect_keys(keys);
  Table<Record>::fields(
      [&](const schema::Field& field, auto& member) {
        if (const std::optional<Input> given = input.find(field.name)) {
          read_into(*given, member);
        } else if (field.required) {
          raise_error(internal::invalid(input.place, "needs \"" + std::string(field.name) + "\""));
        }
      },
      out);
}

template <class T>
T read(nb::handle value, std::string place, T start = {}) {
  read_into(Input{nb::borrow(value), std::move(place)}, start);
  return start;
}

// The package checks arrays and gives its reasons, and hands over only these.
template <class Number>
using Array = nb::ndarray<Number, nb::c_contig, nb::device::cpu>;

// An array's numbers, as items that are made of them. There must be `count`, if that is given.
template <class Item, class Number>
auto items_of(const Array<Number>& array, std::optional<std::size_t> count = {}) {
  using Viewed = std::conditional_t<std::is_const_v<Number>, const Item, Item>;
  if (array.nbytes() != count.value_or(array.nbytes() / sizeof(Item)) * sizeof(Item))
    throw nb::value_error("an array has the wrong size");
  return std::span(reinterpret_cast<Viewed*>(array.data()), array.nbytes() / sizeof(Item));
}

// ---- Writing ----

// A NumPy array with a copy of the bytes.
nb::object to_array(std::span<const std::byte> bytes, nb::handle dtype);

nb::object to_python(const std::string& text);
nb::object to_python(Vec3 vector);
nb::object to_python(Quat rotation);
nb::object to_python(Limits limits);
nb::object to_python(AxisLocks locks);
nb::object to_python(BodyId body);
nb::object to_python(JointId joint);
nb::object to_python(const Shape& shape);
nb::object to_python(const std::array<float, 6>& numbers);
nb::object to_python(const std::vector<Vec3>& points);
nb::object to_python(const std::vector<Triangle>& triangles);

template <class T>
nb::object to_python(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return nb::cast(value);
  } else if constexpr (std::is_enum_v<T>) {
    return to_python(std::string(schema::Vocabulary<T>::kWords[static_cast<std::size_t>(value)]));
  } else if constexpr (Tabled<T>) {
    nb::dict fields;
    Table<T>::fields(
        [&](const schema::Field& field, const auto& member) {
          fields[to_python(std::string(field.name))] = to_python(member);
        },
        value);
    return fields;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? to_python(*value) : nb::none();
  } else {
    nb::list items;
    for (const auto& item : value) items.append(to_python(item));
    return items;
  }
}

// As NumPy spells it. A handle's index and generation make one little-endian integer.
template <class T>
nb::object dtype_of() {
  if constexpr (Tabled<T>) {
    nb::list names;
    nb::list formats;
    nb::list offsets;
    const T sample{};
    Table<T>::fields(
        [&]<class Member>(const schema::Field& field, const Member& member) {
          names.append(to_python(std::string(field.name)));
          formats.append(dtype_of<Member>());
          offsets.append(reinterpret_cast<const char*>(&member) -
                         reinterpret_cast<const char*>(&sample));
        },
        sample);
    nb::dict layout;
    layout["names"] = names;
    layout["formats"] = formats;
    layout["offsets"] = offsets;
    layout["itemsize"] = sizeof(T);
    return layout;
  } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, Quat>) {
    return nb::make_tuple("f4", nb::make_tuple(sizeof(T) / 4));
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, float>) {
    return nb::str(sizeof(T) == 1 ? "?" : "f4");
  } else {
    return to_python("u" + std::to_string(sizeof(T)));
  }
}

template <class T>
nb::object to_records(std::span<const T> items) {
  return to_array(std::as_bytes(items), dtype_of<T>());
}

}  // namespace skerry::python

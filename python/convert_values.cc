#include "python/convert_values.h"

#include <algorithm>
#include <bit>

#include "formats/scene/text.h"

namespace skerry::python {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array kLocks{&AxisLocks::x,  &AxisLocks::y,  &AxisLocks::z,
                            &AxisLocks::rx, &AxisLocks::ry, &AxisLocks::rz};

[[noreturn]] void raise_type_error(const std::string& place, const std::string& cause) {
  throw nb::type_error((place.empty() ? cause : place + ": " + cause).c_str());
}

nb::object whole_number(const Input& input) {
  const nb::object whole = nb::steal(PyNumber_Index(input.value.ptr()));
  if (whole.is_valid() && !PyBool_Check(input.value.ptr())) return whole;
  PyErr_Clear();
  input.refuse_as_not("an integer");
}

template <class Floats>
Floats read_floats(const Input& input) {
  std::array<float, sizeof(Floats) / sizeof(float)> numbers{};
  const std::vector<Input> items = input.items(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) read_into(items[i], numbers[i]);
  return std::bit_cast<Floats>(numbers);
}

template <class Id>
Id read_handle(const Input& input) {
  std::uint64_t bits = 0;
  if (!input.value.is_none()) read_into(input, bits);
  return std::bit_cast<Id>(bits);
}

template <class Floats>
nb::object float_array(const Floats& numbers) {
  return to_array(std::as_bytes(std::span(&numbers, 1)), nb::str("f4"));
}

}  // namespace

void raise_error(const Error& error) {
  const nb::object errors = nb::module_::import_("skerry._errors");
  const nb::object type =
      errors.attr(error.code == ErrorCode::kStaleHandle ? "StaleHandleError" : "Error");
  PyErr_SetObject(type.ptr(), to_python(error.message()).ptr());
  throw nb::python_error();
}

void Input::refuse_as_not(std::string_view wanted) const {
  raise_type_error(place,
                   "must be " + std::string(wanted) + ", not " + nb::inst_name(value).c_str());
}

std::vector<Input> Input::items(std::optional<std::size_t> count) const {
  const bool is_text = nb::isinstance<nb::str>(value) || nb::isinstance<nb::bytes>(value);
  const Py_ssize_t size =
      is_text || PySequence_Check(value.ptr()) == 0 ? -1 : PySequence_Size(value.ptr());
  if (size < 0) {
    PyErr_Clear();
    refuse_as_not(count ? "a sequence of " + std::to_string(*count) + " numbers" : "a sequence");
  }
  if (count && static_cast<std::size_t>(size) != *count) {
    raise_error(internal::invalid(
        place, "must have " + std::to_string(*count) + " numbers, not " + std::to_string(size)));
  }
  std::vector<Input> found;
  found.reserve(size);
  for (Py_ssize_t i = 0; i < size; ++i) found.push_back({value[i], internal::indexed(place, i)});
  return found;
}

std::int64_t Input::integer(std::int64_t low, std::int64_t high) const {
  const nb::object whole = whole_number(*this);
  std::int64_t number = 0;
  if (nb::try_cast(whole, number) && number >= low && number <= high) return number;
  raise_error(internal::invalid(place, "must be from " + std::to_string(low) + " to " +
                                           std::to_string(high) + ", not " +
                                           nb::str(whole).c_str()));
}

std::size_t Input::choice(std::span<const std::string_view> words) const {
  std::string word;
  read_into(*this, word);
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  std::string all;
  for (const std::string_view each : words) all += (all.empty() ? "" : ", ") + scene::quote(each);
  raise_error(internal::invalid(place, "must be one of " + all + ", not " + scene::quote(word)));
}

void Input::expect_keys(std::span<const std::string_view> keys) const {
  if (!nb::isinstance<nb::dict>(value)) refuse_as_not("a dict");
  for (const nb::handle each : nb::borrow<nb::dict>(value).keys()) {
    const auto key = read<std::string>(each, "each key of " + place);
    if (std::ranges::find(keys, key) != keys.end()) continue;
    scene::Speller speller(key);
    for (const std::string_view known : keys) speller.consider(known);
    raise_type_error(place, "there is no field " + scene::quote(key) + speller.hint());
  }
}

std::optional<Input> Input::find(std::string_view key) const {
  const nb::str name(key.data(), key.size());
  if (!nb::borrow<nb::dict>(value).contains(name)) return {};
  return Input{value[name], place + (place.empty() ? "" : ".") + std::string(key)};
}

void read_into(const Input& input, bool& out) {
  const bool is_bool = PyBool_Check(input.value.ptr()) ||
                       nb::isinstance(input.value, nb::module_::import_("numpy").attr("bool_"));
  if (!is_bool) input.refuse_as_not("True or False");
  out = PyObject_IsTrue(input.value.ptr()) == 1;
}

void read_into(const Input& input, float& out) {
  const double number = PyFloat_AsDouble(input.value.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    input.refuse_as_not("a real number");
  }
  out = static_cast<float>(number);
}

void read_into(const Input& input, std::int32_t& out) {
  out = static_cast<std::int32_t>(input.integer(INT32_MIN, INT32_MAX));
}

void read_into(const Input& input, std::uint32_t& out) {
  out = static_cast<std::uint32_t>(input.integer(0, UINT32_MAX));
}

void read_into(const Input& input, std::uint64_t& out) {
  if (!nb::try_cast(whole_number(input), out))
    raise_error(internal::invalid(input.place, "must be from 0 to 2**64 - 1"));
}

void read_into(const Input& input, std::string& out) {
  if (!nb::isinstance<nb::str>(input.value)) input.refuse_as_not("a string");
  Py_ssize_t size = 0;
  const char* const text = PyUnicode_AsUTF8AndSize(input.value.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  out.assign(text, size);
}

void read_into(const Input& input, Vec3& out) { out = read_floats<Vec3>(input); }
void read_into(const Input& input, Quat& out) { out = read_floats<Quat>(input); }
void read_into(const Input& input, Limits& out) { out = read_floats<Limits>(input); }
void read_into(const Input& input, BodyId& out) { out = read_handle<BodyId>(input); }
void read_into(const Input& input, JointId& out) { out = read_handle<JointId>(input); }

void read_into(const Input& input, AxisLocks& out) {
  out = {};
  for (const Input& item : input.items())
    out.*kLocks[item.choice(schema::Vocabulary<Axis>::kWords)] = true;
}

void read_into(const Input& input, Shape& out) {
  if (!nb::isinstance<Shape>(input.value) || !nb::inst_ready(input.value))
    input.refuse_as_not("a Shape");
  out = *nb::inst_ptr<Shape>(input.value);
}

nb::object to_array(std::span<const std::byte> bytes, nb::handle dtype) {
  const nb::object numpy = nb::module_::import_("numpy");
  return numpy.attr("frombuffer")(nb::bytearray(bytes.data(), bytes.size()),
                                  numpy.attr("dtype")(dtype));
}

nb::object to_python(const std::string& text) {
  const std::string sound = scene::replace_invalid_utf8(text);
  return nb::str(sound.data(), sound.size());
}

nb::object to_python(Vec3 vector) { return float_array(vector); }
nb::object to_python(Quat rotation) { return float_array(rotation); }
nb::object to_python(const std::array<float, 6>& numbers) { return float_array(numbers); }
nb::object to_python(Limits limits) { return nb::make_tuple(limits.low, limits.high); }
nb::object to_python(const Shape& shape) { return nb::cast(shape, nb::rv_policy::copy); }

nb::object to_python(AxisLocks locks) {
  nb::list words;
  for (std::size_t i = 0; i < kLocks.size(); ++i) {
    if (locks.*kLocks[i]) words.append(to_python(static_cast<Axis>(i)));
  }
  return words;
}

nb::object to_python(BodyId body) {
  return body == BodyId{} ? nb::none() : nb::cast(std::bit_cast<std::uint64_t>(body));
}

nb::object to_python(JointId joint) {
  return joint == JointId{} ? nb::none() : nb::cast(std::bit_cast<std::uint64_t>(joint));
}

nb::object to_python(const std::vector<Vec3>& points) { return to_records<Vec3>(points); }

nb::object to_python(const std::vector<Triangle>& triangles) {
  return to_array(std::as_bytes(std::span(triangles)), nb::make_tuple("u4", nb::make_tuple(3)));
}

}  // namespace skerry::python

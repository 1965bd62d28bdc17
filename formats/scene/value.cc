#include "formats/scene/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/scene/refusal.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

// Half a unit in the last place past the largest float, from where rounding gives infinity.
constexpr double kFloatOverflow = 0x1.ffffffp127;

bool is_plain_key(std::string_view key) {
  const auto plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  return !key.empty() && key.size() <= 64 && std::ranges::all_of(key, plain);
}

// The nearest of the words, or else all of them.
std::string hint(std::string_view word, Words words) {
  Speller speller(word);
  for (const std::string_view candidate : words) speller.consider(candidate);
  if (speller.found()) return speller.hint();
  std::string list = "; expected ";
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 == words.size() ? " or " : ", ";
    list += words[i];
  }
  return list;
}

}  // namespace

std::string join_places(std::string outer, std::string_view inner) {
  if (!outer.empty() && !inner.empty() && inner[0] != '[') outer += '.';
  return outer += inner;
}

std::string Value::place() const {
  std::string path;
  for (const Node* parent = document_->nodes.data(); parent != node_;) {
    const int key_nodes = parent->kind == Kind::kObject ? 1 : 0;
    const Node* child = parent + 1 + key_nodes;
    std::size_t index = 0;
    for (; after(child) <= node_; ++index) child = after(child) + key_nodes;
    if (key_nodes == 0) {
      path += "[" + std::to_string(index) + "]";
    } else if (const std::string_view key = text_of(child - 1); is_plain_key(key)) {
      path = join_places(std::move(path), key);
    } else {
      path += "[" + quote(key) + "]";
    }
    parent = child;
  }
  return path;
}

std::string Value::describe() const {
  switch (kind()) {
    case Kind::kNull:
      return "null";
    case Kind::kBoolean:
      return node_->size != 0 ? "true" : "false";
    case Kind::kNumber: {
      std::array<char, 32> text{};
      char* const last = text.data() + text.size();
      return {text.data(),
              std::to_chars(text.data(), last, node_->number, std::chars_format::general, 15).ptr};
    }
    case Kind::kString:
      return "the text " + quote(text_of(node_));
    case Kind::kArray:
      return "a list of " + counted(node_->size, "item", "items");
    case Kind::kObject:
      break;
  }
  return "an object";
}

void Value::refuse(std::string cause) const { scene::refuse(place(), std::move(cause)); }

void Value::refuse(const Error& error) const {
  scene::refuse(join_places(place(), error.field), error.cause, error.code);
}

void Value::refuse_as_not(std::string_view wanted) const {
  refuse("must be " + std::string(wanted) + ", not " + describe());
}

bool Value::boolean() const {
  if (kind() != Kind::kBoolean) refuse_as_not("true or false");
  return node_->size != 0;
}

float Value::number() const {
  if (kind() != Kind::kNumber) refuse_as_not("a number");
  if (std::abs(node_->number) >= kFloatOverflow) {
    refuse_as_not("within the range of a 32-bit float (3.4e38)");
  }
  return static_cast<float>(node_->number);
}

std::int64_t Value::integer(std::int64_t low, std::int64_t high) const {
  if (kind() != Kind::kNumber || node_->number != std::floor(node_->number) ||
      node_->number < static_cast<double>(low) || node_->number > static_cast<double>(high)) {
    refuse_as_not("a whole number from " + std::to_string(low) + " to " + std::to_string(high));
  }
  return static_cast<std::int64_t>(node_->number);
}

std::string_view Value::string() const {
  if (kind() != Kind::kString) refuse_as_not("text in quotes");
  return text_of(node_);
}

std::string_view Value::name() const {
  if (kind() != Kind::kString) refuse_as_not("a name in quotes");
  if (node_->size == 0) refuse("must not be empty");
  if (node_->size > kMaxNameBytes) {
    refuse("is longer than the limit of " + counted(kMaxNameBytes, "", "bytes"));
  }
  return text_of(node_);
}

std::size_t Value::choice(Words words, std::string_view what) const {
  const std::string_view word = string();
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  refuse("unknown " + std::string(what) + " " + quote(word) + hint(word, words));
}

void Value::numbers(std::span<float> out, std::string_view form) const {
  if (kind() != Kind::kArray || node_->size != out.size()) refuse_as_not(form);
  float* next = out.data();
  for (const Value item : items()) *next++ = item.number();
}

Vec3 Value::vec3() const {
  std::array<float, 3> v{};
  numbers(v, "three numbers [x, y, z]");
  return {v[0], v[1], v[2]};
}

Quat Value::quat() const {
  std::array<float, 4> q{};
  numbers(q, "a quaternion [x, y, z, w]");
  return {q[0], q[1], q[2], q[3]};
}

Value::Items Value::items() const {
  if (kind() != Kind::kArray) refuse_as_not("a list");
  return {*document_, node_ + 1, node_->size};
}

std::vector<Field> Value::fields() const {
  if (kind() != Kind::kObject) refuse_as_not("an object");
  std::vector<Field> all;
  for (const Node* key = node_ + 1; key != after(node_); key = after(key + 1)) {
    all.push_back({text_of(key), {*document_, key + 1}});
  }
  return all;
}

void Value::expect_fields(std::string_view what, Words keys) const {
  if (kind() != Kind::kObject) refuse_as_not("an object");
  std::uint64_t seen = 0;
  for (const Node* key = node_ + 1; key != after(node_); key = after(key + 1)) {
    const Value value(*document_, key + 1);
    const auto found = std::ranges::find(keys, text_of(key));
    if (found == keys.end()) {
      value.refuse("is not a field of " + std::string(what) + hint(text_of(key), keys));
    }
    const std::uint64_t bit = std::uint64_t{1} << (found - keys.begin());
    if ((seen & bit) != 0) value.refuse("is given twice");
    seen |= bit;
  }
}

std::optional<Value> Value::find(std::string_view key) const {
  if (kind() != Kind::kObject) refuse_as_not("an object");
  for (const Node* node = node_ + 1; node != after(node_); node = after(node + 1)) {
    if (text_of(node) == key) return Value(*document_, node + 1);
  }
  return std::nullopt;
}

Value Value::operator[](std::string_view key) const {
  if (const std::optional<Value> field = find(key)) return *field;
  scene::refuse(join_places(place(), key), "is required but missing");
}

Value Value::tag(std::string_view key) const {
  if (const std::optional<Value> field = find(key)) return *field;
  for (const Field& field : fields()) {
    Speller speller(field.key);
    speller.consider(key);
    if (speller.found()) field.value.refuse("is not a field" + speller.hint());
  }
  return (*this)[key];
}

}  // namespace skerry::scene

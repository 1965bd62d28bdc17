#include "formats/scene/value.h"

#include <algorithm>
#include <cassert>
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

std::string_view text_of(const JsonNode& node) {
  return {node.GetString(), node.GetStringLength()};
}

// As a span, because the member iterators of RapidJSON 1.1.0 compare ambiguously in C++20.
std::span<const JsonNode::Member> members_of(const JsonNode& object) {
  return {object.MemberBegin().operator->(), object.MemberCount()};
}

// Searches depth first, since a node does not know its parent.
std::optional<std::string> path_to(const JsonNode* target, const JsonNode& from) {
  if (&from == target) return "";
  if (from.IsArray()) {
    for (rapidjson::SizeType i = 0; i < from.Size(); ++i) {
      if (const std::optional<std::string> rest = path_to(target, from[i])) {
        return join_places("[" + std::to_string(i) + "]", *rest);
      }
    }
  } else if (from.IsObject()) {
    for (const JsonNode::Member& member : members_of(from)) {
      if (const std::optional<std::string> rest = path_to(target, member.value)) {
        const std::string_view key = text_of(member.name);
        return join_places(is_plain_key(key) ? std::string(key) : "[" + quote(key) + "]", *rest);
      }
    }
  }
  return std::nullopt;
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

JsonKind Value::kind() const {
  if (node_->IsNumber()) return JsonKind::kNumber;
  if (node_->IsString()) return JsonKind::kString;
  if (node_->IsArray()) return JsonKind::kArray;
  if (node_->IsObject()) return JsonKind::kObject;
  return node_->IsBool() ? JsonKind::kBoolean : JsonKind::kNull;
}

std::string Value::place() const { return path_to(node_, *root_).value_or(""); }

std::string Value::describe() const {
  switch (kind()) {
    case JsonKind::kNull:
      return "null";
    case JsonKind::kBoolean:
      return node_->GetBool() ? "true" : "false";
    case JsonKind::kNumber: {
      std::array<char, 32> text{};
      char* const last = text.data() + text.size();
      return {
          text.data(),
          std::to_chars(text.data(), last, node_->GetDouble(), std::chars_format::general, 15).ptr};
    }
    case JsonKind::kString:
      return "the text " + quote(text_of(*node_));
    case JsonKind::kArray:
      return "a list of " + counted(node_->Size(), "item", "items");
    case JsonKind::kObject:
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
  if (kind() != JsonKind::kBoolean) refuse_as_not("true or false");
  return node_->GetBool();
}

float Value::number() const {
  if (kind() != JsonKind::kNumber) refuse_as_not("a number");
  if (std::abs(node_->GetDouble()) >= kFloatOverflow) {
    refuse_as_not("within the range of a 32-bit float (3.4e38)");
  }
  return static_cast<float>(node_->GetDouble());
}

std::int64_t Value::integer(std::int64_t low, std::int64_t high) const {
  if (kind() != JsonKind::kNumber || node_->GetDouble() != std::floor(node_->GetDouble()) ||
      node_->GetDouble() < static_cast<double>(low) ||
      node_->GetDouble() > static_cast<double>(high)) {
    refuse_as_not("a whole number from " + std::to_string(low) + " to " + std::to_string(high));
  }
  return static_cast<std::int64_t>(node_->GetDouble());
}

std::string_view Value::string() const {
  if (kind() != JsonKind::kString) refuse_as_not("text in quotes");
  return text_of(*node_);
}

std::string_view Value::name() const {
  if (kind() != JsonKind::kString) refuse_as_not("a name in quotes");
  if (node_->GetStringLength() == 0) refuse("must not be empty");
  if (node_->GetStringLength() > kMaxNameBytes) {
    refuse("is longer than the limit of " + counted(kMaxNameBytes, "", "bytes"));
  }
  return text_of(*node_);
}

std::size_t Value::choice(Words words, std::string_view what) const {
  const std::string_view word = string();
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  refuse("unknown " + std::string(what) + " " + quote(word) + hint(word, words));
}

void Value::numbers(std::span<float> out, std::string_view form) const {
  if (kind() != JsonKind::kArray || node_->Size() != out.size()) refuse_as_not(form);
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
  if (kind() != JsonKind::kArray) refuse_as_not("a list");
  return {root_, {node_->Begin(), node_->Size()}};
}

std::vector<JsonField> Value::fields() const {
  if (kind() != JsonKind::kObject) refuse_as_not("an object");
  std::vector<JsonField> all;
  all.reserve(node_->MemberCount());
  for (const JsonNode::Member& member : members_of(*node_)) {
    all.push_back({text_of(member.name), {root_, &member.value}});
  }
  return all;
}

void Value::expect_fields(std::string_view what, Words keys) const {
  assert(keys.size() <= 64);  // One bit of `seen` for each.
  if (kind() != JsonKind::kObject) refuse_as_not("an object");
  std::uint64_t seen = 0;
  for (const JsonNode::Member& member : members_of(*node_)) {
    const Value value(root_, &member.value);
    const auto found = std::ranges::find(keys, text_of(member.name));
    if (found == keys.end()) {
      value.refuse("is not a field of " + std::string(what) + hint(text_of(member.name), keys));
    }
    const std::uint64_t bit = std::uint64_t{1} << (found - keys.begin());
    if ((seen & bit) != 0) value.refuse("is given twice");
    seen |= bit;
  }
}

std::optional<Value> Value::find(std::string_view key) const {
  if (kind() != JsonKind::kObject) refuse_as_not("an object");
  for (const JsonNode::Member& member : members_of(*node_)) {
    if (text_of(member.name) == key) return Value(root_, &member.value);
  }
  return std::nullopt;
}

Value Value::operator[](std::string_view key) const {
  if (const std::optional<Value> field = find(key)) return *field;
  scene::refuse(join_places(place(), key), "is required but missing");
}

Value Value::tag(std::string_view key) const {
  if (const std::optional<Value> field = find(key)) return *field;
  for (const JsonField& field : fields()) {
    Speller speller(field.key);
    speller.consider(key);
    if (speller.found()) field.value.refuse("is not a field" + speller.hint());
  }
  return (*this)[key];
}

}  // namespace skerry::scene

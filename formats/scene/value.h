// Typed reading of a document. Whatever does not fit throws a Refusal that names its place.
#pragma once

#include <skerry/math.h>
#include <skerry/result.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/scene/parse_json.h"

namespace skerry::scene {

using Words = std::span<const std::string_view>;

enum class JsonKind : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

struct JsonField;

// A view of one node. Its place is worked out only for a message.
class Value {
 public:
  explicit Value(const JsonDocument& document) : Value(&document, &document) {}

  [[nodiscard]] JsonKind kind() const;
  [[nodiscard]] std::string place() const;  // "bodies[3].shape.radius"
  [[noreturn]] void refuse(std::string cause) const;
  // For the engine's error about a field of this object.
  [[noreturn]] void refuse(const Error& error) const;
  [[noreturn]] void refuse_as_not(std::string_view wanted) const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] float number() const;
  [[nodiscard]] std::int64_t integer(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] std::string_view name() const;  // A string that is neither empty nor too long.
  // The index of this string among the words. `what` is what they are, such as "shape type".
  [[nodiscard]] std::size_t choice(Words words, std::string_view what) const;
  [[nodiscard]] Vec3 vec3() const;
  [[nodiscard]] Quat quat() const;
  // The items of an array of just that many numbers.
  void numbers(std::span<float> out, std::string_view form) const;

  // Ranges over an array's items.
  class Items {
   public:
    struct End {};
    Items() = default;
    Items(const JsonNode* root, std::span<const JsonNode> nodes) : root_(root), nodes_(nodes) {}

    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] Items begin() const { return *this; }
    static End end() { return {}; }
    bool operator==(End /*end*/) const { return nodes_.empty(); }
    Value operator*() const { return {root_, nodes_.data()}; }
    void operator++() { nodes_ = nodes_.subspan(1); }

   private:
    const JsonNode* root_ = nullptr;
    std::span<const JsonNode> nodes_;
  };
  [[nodiscard]] Items items() const;

  // An object's fields, whatever their keys.
  [[nodiscard]] std::vector<JsonField> fields() const;
  // Refuses anything but an object with distinct keys from these. `what` is such as "a sphere".
  // There may be up to 64 keys.
  void expect_fields(std::string_view what, Words keys) const;
  void expect_fields(std::string_view what, std::initializer_list<std::string_view> keys) const {
    expect_fields(what, Words(keys.begin(), keys.size()));
  }
  [[nodiscard]] std::optional<Value> find(std::string_view key) const;
  [[nodiscard]] Value operator[](std::string_view key) const;  // A field that is required.
  // A required field that decides which others there are, and so is read before they are checked.
  [[nodiscard]] Value tag(std::string_view key) const;

  // Sets `out` from an optional field.
  template <class T>
  void read(std::string_view key, T& out) const {
    if (const std::optional<Value> field = find(key)) field->convert(out);
  }

 private:
  Value(const JsonNode* root, const JsonNode* node) : root_(root), node_(node) {}

  [[nodiscard]] std::string describe() const;

  void convert(bool& out) const { out = boolean(); }
  void convert(float& out) const { out = number(); }
  void convert(Vec3& out) const { out = vec3(); }
  void convert(Quat& out) const { out = quat(); }
  void convert(std::int32_t& out) const { out = integer(INT32_MIN, INT32_MAX); }
  void convert(std::uint32_t& out) const { out = integer(0, UINT32_MAX); }
  template <class T>
  void convert(std::optional<T>& out) const {
    convert(out.emplace());
  }

  const JsonNode* root_;
  const JsonNode* node_;
};

struct JsonField {
  std::string_view key;
  Value value;
};

// "bodies[3]" and "mass" give "bodies[3].mass". Either may be empty.
std::string join_places(std::string outer, std::string_view inner);

}  // namespace skerry::scene

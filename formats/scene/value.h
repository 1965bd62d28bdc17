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

#include "formats/scene/document.h"

namespace skerry::scene {

using Words = std::span<const std::string_view>;

struct Field;

// A view of one node. Its place is worked out only for a message.
class Value {
 public:
  explicit Value(const Document& document) : Value(document, document.nodes.data()) {}

  [[nodiscard]] Kind kind() const { return node_->kind; }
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
    Items(const Document& document, const Node* first, std::uint32_t count)
        : document_(&document), node_(first), count_(count) {}

    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] Items begin() const { return *this; }
    static End end() { return {}; }
    bool operator==(End /*end*/) const { return count_ == 0; }
    Value operator*() const { return {*document_, node_}; }
    void operator++() {
      node_ = after(node_);
      --count_;
    }

   private:
    const Document* document_;
    const Node* node_;
    std::uint32_t count_;
  };
  [[nodiscard]] Items items() const;

  // An object's fields, whatever their keys.
  [[nodiscard]] std::vector<Field> fields() const;
  // Refuses anything but an object with distinct keys from these. `what` is such as "a sphere".
  void expect_fields(std::string_view what, Words keys) const;
  void expect_fields(std::string_view what, std::initializer_list<std::string_view> keys) const {
    expect_fields(what, Words(keys));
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
  Value(const Document& document, const Node* node) : document_(&document), node_(node) {}

  // The next node that is not inside this one.
  static const Node* after(const Node* node) {
    return node + (node->kind >= Kind::kArray ? node->extent : 1);
  }
  [[nodiscard]] std::string_view text_of(const Node* node) const {
    return {document_->strings.data() + node->offset, node->size};
  }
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

  const Document* document_;
  const Node* node_;
};

struct Field {
  std::string_view key;
  Value value;
};

// "bodies[3]" and "mass" give "bodies[3].mass". Either may be empty.
std::string join_places(std::string outer, std::string_view inner);

}  // namespace skerry::scene

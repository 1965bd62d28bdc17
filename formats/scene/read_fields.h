// Reads a JSON object into a struct, by the struct's table in core/schema. The engine judges the
// values when it is given them.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/schema/field.h"
#include "formats/scene/text.h"
#include "formats/scene/value.h"

namespace skerry::scene {

namespace schema = internal::schema;

using Keys = std::vector<std::string_view>;

// A `row` that lists the names of a table's fields.
struct KeyLister {
  Keys& keys;

  void operator()(const schema::Field& field, const auto& /*member*/) const {
    keys.push_back(field.name);
  }
};

template <schema::Named Enum>
Enum read_word(Value value) {
  using Table = schema::Vocabulary<Enum>;
  return static_cast<Enum>(value.choice(Table::kWords, Table::kName));
}

AxisLocks read_locks(Value list);
Limits read_limits(Value list);

// A scene has names in place of these, and of user data.
template <class Member>
inline constexpr bool kIsHandle =
    std::is_same_v<Member, BodyId> || std::is_same_v<Member, JointId> ||
    std::is_same_v<Member, std::uint64_t>;

// A `row` that sets each member for which the object has a key.
class FieldReader {
 public:
  explicit FieldReader(Value object) : object_(object) {}

  template <class Member>
  void operator()(const schema::Field& field, Member& member) const {
    if (field.required || object_.find(field.name)) read(field.name, member);
  }

 private:
  template <class Member>
  void read(std::string_view key, Member& member) const {
    const Value value = object_[key];
    if constexpr (requires { member.emplace(); }) {
      read(key, member.emplace());
    } else if constexpr (std::is_enum_v<Member>) {
      member = read_word<Member>(value);
    } else if constexpr (std::is_same_v<Member, AxisLocks>) {
      member = read_locks(value);
    } else if constexpr (std::is_same_v<Member, Limits>) {
      member = read_limits(value);
    } else if constexpr (schema::Described<Member>) {
      Keys keys;
      schema::Schema<Member>::fields(KeyLister{keys}, member);
      value.expect_fields(quote(key), keys);
      schema::Schema<Member>::fields(FieldReader(value), member);
    } else if constexpr (!kIsHandle<Member>) {
      object_.read(key, member);
    }
  }

  Value object_;
};

}  // namespace skerry::scene

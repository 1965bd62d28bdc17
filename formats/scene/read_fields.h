// Reads a JSON object into a struct, by the struct's table in core/schema. The engine judges the
// values when it is given them.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/schema/field.h"
#include "formats/scene/text.h"
#include "formats/scene/value.h"

namespace skerry::scene {

namespace schema = internal::schema;

using Keys = std::vector<std::string_view>;

// A `row` that lists the names of a table's fields. A scene has names in place of user data.
struct KeyLister {
  Keys& keys;

  void operator()(const schema::Field& field, const auto& /*member*/) const {
    if (field.name != "user_data") keys.push_back(field.name);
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

// An object that holds a struct's fields and `other_keys`. `what` is such as "a wheel".
template <schema::Described Record>
Record read_record(Value value, std::string_view what, Keys other_keys = {});

template <schema::Described Record>
std::vector<Record> read_records(Value list) {
  std::vector<Record> records;
  const std::string what = "a " + std::string(schema::Schema<Record>::kName);
  for (const Value item : list.items()) records.push_back(read_record<Record>(item, what));
  return records;
}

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
      member = read_record<Member>(value, quote(key));
    } else if constexpr (requires { member.emplace_back(); }) {
      member = read_records<typename Member::value_type>(value);
    } else if constexpr (!kIsHandle<Member>) {
      object_.read(key, member);
    }
  }

  Value object_;
};

template <schema::Described Record>
Record read_record(Value value, std::string_view what, Keys other_keys) {
  Record record{};
  schema::Schema<Record>::fields(KeyLister{other_keys}, record);
  value.expect_fields(what, other_keys);
  schema::Schema<Record>::fields(FieldReader(value), record);
  return record;
}

}  // namespace skerry::scene

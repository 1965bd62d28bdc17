// Records that can gain fields without a new format. Any struct with a schema::Schema is one:
//
//   tag, value, tag, value, ..., 0
//
// A field that has its default is left out, and a field that is left out takes its default. So old
// bytes open in a release with more fields, and new bytes open in an old release unless they use
// something that it lacks. For that case the writer lists, by name, the features that it used: each
// field that it wrote, and each value of an enumeration.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/schema/field.h"
#include "core/snapshot/archive.h"

namespace skerry::internal::snapshot {

using Features = std::set<std::string, std::less<>>;

// "collider.friction"
template <schema::Described Record>
std::string feature_of(const schema::Field& field) {
  return std::string(schema::Schema<Record>::kName).append(".").append(field.name);
}

// "shape type=capsule"
template <schema::Named Enum>
std::string feature_of(Enum value) {
  using Words = schema::Vocabulary<Enum>;
  return std::string(Words::kName)
      .append("=")
      .append(Words::kWords[static_cast<std::size_t>(value)]);
}

template <class Value>
concept Optional = std::same_as<Value, std::optional<typename Value::value_type>>;
// Text, or bytes that mean nothing here.
template <class Value>
concept Blob = std::same_as<Value, std::string> || std::same_as<Value, std::vector<std::byte>>;
template <class Value>
concept List = std::same_as<Value, std::vector<typename Value::value_type>> && !Blob<Value>;

// Whether a field may be left out. Every optional must be unset by default, and every list empty.
// Numbers are compared by their bits, since -0 can give other results than 0.
template <class Value>
bool is_default(const Value& value, const Value& fallback) {
  if constexpr (Optional<Value>) {
    return !value.has_value();
  } else if constexpr (List<Value> || Blob<Value>) {
    return value.empty();
  } else if constexpr (schema::Described<Value>) {
    bool same = true;
    const auto compare = [&](const schema::Field& field, const auto& ours, const auto& theirs) {
      same = same && !field.required && is_default(ours, theirs);
    };
    schema::Schema<Value>::fields(compare, value, fallback);
    return same;
  } else {
    using Bits = std::array<std::byte, sizeof(Value)>;
    return std::bit_cast<Bits>(value) == std::bit_cast<Bits>(fallback);
  }
}

class TaggedWriter {
 public:
  explicit TaggedWriter(Writer& out) : out_(out) {}

  template <class Value>
  void put(const Value& value) {
    if constexpr (schema::Described<Value>) {
      put_record(value, Value{});
    } else if constexpr (Optional<Value>) {
      put(*value);  // One that is unset was left out.
    } else if constexpr (Blob<Value>) {
      out_.put(std::uint64_t{value.size()});
      out_.put_bytes(std::as_bytes(std::span(value)));
    } else if constexpr (List<Value>) {
      out_.put(static_cast<std::uint32_t>(value.size()));
      for (const auto& item : value) put(item);
    } else if constexpr (std::is_enum_v<Value>) {
      Seen& seen = seen_[schema::Vocabulary<Value>::kName];
      if (is_first(seen, static_cast<std::uint8_t>(value))) features_.insert(feature_of(value));
      out_.put(value);
    } else {
      Value plain = value;
      out_(plain);
    }
  }

  [[nodiscard]] const Features& features() const { return features_; }

 private:
  using Seen = std::bitset<256>;  // Tags of a record, or values of an enumeration.

  static bool is_first(Seen& seen, std::uint8_t number) {
    const bool first = !seen[number];
    seen[number] = true;
    return first;
  }

  // A record within another has the defaults that the outer one gives it.
  template <class Record>
  void put_record(const Record& record, const Record& defaults) {
    Seen& seen = seen_[schema::Schema<Record>::kName];
    const auto put_field = [&]<class Member>(const schema::Field& field, const Member& value,
                                             const Member& fallback) {
      if (!field.required && is_default(value, fallback)) return;
      if (is_first(seen, field.tag)) features_.insert(feature_of<Record>(field));
      out_.put(field.tag);
      if constexpr (schema::Described<Member>) {
        put_record(value, fallback);
      } else {
        put(value);
      }
    };
    schema::Schema<Record>::fields(put_field, record, defaults);
    out_.put(std::uint8_t{0});
  }

  Writer& out_;
  Features features_;
  std::map<std::string_view, Seen> seen_;  // So that each name is spelt only once.
};

// Faults go to the Reader. Whether values are in range is for the caller to check.
class TaggedReader {
 public:
  explicit TaggedReader(Reader& in) : in_(in) {}

  // `value` has its defaults.
  template <class Value>
  void get(Value& value) {
    if constexpr (schema::Described<Value>) {
      get_record(value);
    } else if constexpr (Optional<Value>) {
      get(value.emplace());
    } else if constexpr (Blob<Value>) {
      std::uint64_t size = 0;
      in_(size);
      const std::span<const std::byte> bytes = in_.take(size);
      const auto* const first = reinterpret_cast<const Value::value_type*>(bytes.data());
      value.assign(first, first + bytes.size());
    } else if constexpr (List<Value>) {
      in_.get_list(value, [this](auto& item) { this->get(item); });
    } else {
      in_(value);
    }
  }

 private:
  template <class Record>
  void get_record(Record& record) {
    using Table = schema::Schema<Record>;
    std::bitset<256> seen;
    std::uint8_t tag = 0;
    const auto get_field = [&](const schema::Field& field, auto& value) {
      if (field.tag != tag) return;
      seen[tag] = true;
      get(value);
    };
    for (in_(tag); tag != 0; in_(tag)) {
      if (seen[tag]) return in_.fail(bad_tag(Table::kName, tag, "twice"));
      Table::fields(get_field, record);
      if (!seen[tag]) return in_.fail(bad_tag(Table::kName, tag, "that stands for no field"));
    }
    const auto require = [&](const schema::Field& field, const auto& /*value*/) {
      if (field.required && !seen[field.tag]) in_.fail("lacks " + feature_of<Record>(field));
    };
    Table::fields(require, record);
  }

  static std::string bad_tag(std::string_view record, int tag, std::string_view fault) {
    return "holds a tag of " + std::string(record) + " " + std::string(fault) + ": " +
           std::to_string(tag);
  }

  Reader& in_;
};

// Adds all the features that this release can read in a value of this type.
template <class Value>
void add_known_features(Features& known) {
  if constexpr (schema::Described<Value>) {
    const auto add = [&]<class Member>(const schema::Field& field, const Member& /*member*/) {
      known.insert(feature_of<Value>(field));
      add_known_features<Member>(known);
    };
    const Value record{};
    schema::Schema<Value>::fields(add, record);
  } else if constexpr (Optional<Value> || List<Value>) {
    add_known_features<typename Value::value_type>(known);
  } else if constexpr (schema::Named<Value>) {
    for (std::size_t i = 0; i < schema::Vocabulary<Value>::kWords.size(); ++i) {
      known.insert(feature_of(static_cast<Value>(i)));
    }
  }
}

}  // namespace skerry::internal::snapshot

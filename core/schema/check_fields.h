// Checks a struct against the ranges in its table. Rules that tie two fields together are left to
// the code that takes the struct.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>
#include <skerry/math.h>
#include <skerry/result.h>

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/schema/field.h"

namespace skerry::internal::schema {

// A `row` that keeps the first error. Good values cost only comparisons.
class FieldChecker {
 public:
  template <class Value>
  void operator()(const Field& field, const Value& value) {
    if (result_.ok()) check(field, value);
  }

  Result<void> result() && { return std::move(result_); }

 private:
  static bool is_within(float value, Range range) {
    return value >= range.low && value <= range.high;
  }

  void check(const Field& field, float value) {
    if (is_within(value, field.range)) return;
    result_ = check_range(field.name, value, field.range.low, field.range.high);
  }

  // A vector's range is the same on both sides of zero.
  void check(const Field& field, Vec3 value) {
    const Range range = field.range;
    if (is_within(value.x, range) && is_within(value.y, range) && is_within(value.z, range)) return;
    result_ = check_coordinates(field.name, value, range.high);
  }

  void check(const Field& field, Quat value) { result_ = check_rotation(field.name, value); }

  void check(const Field& field, int value) {
    if (is_within(static_cast<float>(value), field.range)) return;
    result_ = invalid(field.name, "must be from " + to_text(field.range.low) + " to " +
                                      to_text(field.range.high) + ", not " + std::to_string(value));
  }

  template <Named Enum>
  void check(const Field& field, Enum value) {
    if (is_known(value)) return;
    result_ = invalid(field.name, "must be a " + std::string(Vocabulary<Enum>::kName) + ", not " +
                                      std::to_string(static_cast<int>(value)));
  }

  template <class Value>
  void check(const Field& field, const std::optional<Value>& value) {
    if (value) check(field, *value);
  }

  template <class Value>
  void check(const Field& field, const std::vector<Value>& values) {
    for (std::size_t i = 0; i < values.size() && result_.ok(); ++i) {
      Schema<Value>::fields(*this, values[i]);
      if (!result_.ok()) result_ = inside(indexed(field.name, i), result_.error());
    }
  }

  template <Described Record>
  void check(const Field& field, const Record& record) {
    Schema<Record>::fields(*this, record);
    if (!result_.ok()) result_ = inside(field.name, result_.error());
  }

  // Every value of these is allowed. Whether a handle is live is for its owner to say.
  template <std::unsigned_integral Value>
  void check(const Field& /*field*/, Value /*value*/) {}
  void check(const Field& /*field*/, const AxisLocks& /*value*/) {}
  void check(const Field& /*field*/, BodyId /*value*/) {}
  void check(const Field& /*field*/, JointId /*value*/) {}

  Result<void> result_;
};

template <Described Record>
Result<void> check_fields(const Record& record) {
  FieldChecker checker;
  Schema<Record>::fields(checker, record);
  return std::move(checker).result();
}

}  // namespace skerry::internal::schema

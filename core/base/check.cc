#include "core/base/check.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/math/rotation.h"
#include "core/math/vector.h"

namespace skerry::internal::inline base {

std::string to_text(float value) {
  if (std::isnan(value)) return "NaN";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string to_text(Vec3 value) {
  return "(" + to_text(value.x) + ", " + to_text(value.y) + ", " + to_text(value.z) + ")";
}

Error invalid(std::string_view field, std::string cause) {
  return {ErrorCode::kInvalidArgument, std::string(field), std::move(cause)};
}

Error over_limit(std::string_view field, std::size_t count, std::size_t limit) {
  return {ErrorCode::kLimitExceeded, std::string(field),
          "has " + std::to_string(count) + " entries, over the limit of " + std::to_string(limit)};
}

Error inside(std::string_view parent, Error error) {
  error.field = std::string(parent) + (error.field.empty() ? "" : ".") + error.field;
  return error;
}

std::string indexed(std::string_view field, std::size_t index) {
  return std::string(field) + "[" + std::to_string(index) + "]";
}

Result<void> check_finite(std::string_view field, float value) {
  if (std::isfinite(value)) return {};
  return invalid(field, "must be finite, not " + to_text(value));
}

Result<void> check_finite(std::string_view field, Vec3 value) {
  if (is_finite(value)) return {};
  return invalid(field, "must be finite, not " + to_text(value));
}

Result<void> check_range(std::string_view field, float value, float low, float high) {
  if (value >= low && value <= high) return {};
  SKERRY_TRY(check_finite(field, value));
  if (low > 0 && value <= 0) return invalid(field, "must be positive, not " + to_text(value));
  if (low == 0 && value < 0) return invalid(field, "must be zero or more, not " + to_text(value));
  return invalid(
      field, "must be from " + to_text(low) + " to " + to_text(high) + ", not " + to_text(value));
}

Result<void> check_size(std::string_view field, float value) {
  return check_range(field, value, kMinSize, kMaxSize);
}

Result<void> check_coordinates(std::string_view field, Vec3 value, float limit) {
  SKERRY_TRY(check_finite(field, value));
  if (largest(abs(value)) <= limit) return {};
  return invalid(field, "must be within ±" + to_text(limit) + ", not " + to_text(value));
}

Result<void> check_rotation(std::string_view field, Quat value) {
  SKERRY_TRY(check_finite(field, vector_part(value)));
  SKERRY_TRY(check_finite(field, value.w));
  if (const float norm = dot(value, value); norm > 1e-12f && norm < 1e12f) return {};
  return invalid(field, "must be a quaternion of length near 1, not of length " +
                            to_text(std::sqrt(dot(value, value))));
}

Result<void> check_direction(std::string_view field, Vec3 value) {
  SKERRY_TRY(check_coordinates(field, value));
  if (value.x * value.x + value.y * value.y + value.z * value.z >= kMinSize * kMinSize) return {};
  return invalid(field, "must have a direction, not " + to_text(value));
}

Result<void> check_pose(const Pose& pose) {
  SKERRY_TRY(check_coordinates("position", pose.position));
  return check_rotation("rotation", pose.rotation);
}

Result<void> check_time_step(float time_step) {
  return check_range("time_step", time_step, 1e-6f, 1);
}

Result<void> check_same_size(std::string_view field, std::size_t size, std::string_view other,
                             std::size_t other_size) {
  if (size == other_size) return {};
  return invalid(field, "must have as many entries as " + std::string(other) + ", " +
                            std::to_string(other_size) + ", not " + std::to_string(size));
}

Result<void> check_reach(std::string_view field, Vec3 value) {
  if (largest(abs(value)) <= kMaxReach) return {};
  return invalid(field, "is out of range: " + to_text(value));
}

Result<void> check_unit(std::string_view field, Quat rotation) {
  if (std::abs(dot(rotation, rotation) - 1) < 1e-4f) return {};
  return invalid(field, "must be of length 1, not " + to_text(std::sqrt(dot(rotation, rotation))));
}

Result<void> check_unit(std::string_view field, Vec3 normal) {
  if (std::abs(length_squared(normal) - 1) < 1e-2f) return {};
  return invalid(field, "must be of length 1, not " + to_text(length(normal)));
}

Quat unit_rotation(Quat rotation) {
  return std::abs(dot(rotation, rotation) - 1) < 1e-6f ? rotation : normalized(rotation);
}

}  // namespace skerry::internal::inline base

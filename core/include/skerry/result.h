// How calls fail. A call that fails changes nothing. Skerry has no exceptions of its own; see
// docs/api.md for what happens when memory runs out.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace skerry {

enum class ErrorCode {
  kInvalidArgument = 1,
  kStaleHandle = 2,
  kLimitExceeded = 3,
  kCorruptData = 4,
  kUnsupported = 5,
};

struct Error {
  ErrorCode code = ErrorCode::kInvalidArgument;
  std::string field{};  // As the API spells it: "radius", "children[2].rotation". May be empty.
  std::string cause{};  // "must be positive, not -1"

  // "radius: must be positive, not -1"
  [[nodiscard]] std::string message() const;
};

namespace internal {
[[noreturn]] void abort_with(const Error& error);
}

// A value, or the error that prevented it.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::move(value)) {}
  Result(Error error) : content_(std::move(error)) {}

  [[nodiscard]] bool ok() const { return content_.index() == 0; }
  explicit operator bool() const { return ok(); }

  // After a failure, these print the error and abort.
  const T& value() const& { return require(), *std::get_if<0>(&content_); }
  T& value() & { return require(), *std::get_if<0>(&content_); }
  T value() && { return require(), std::move(*std::get_if<0>(&content_)); }

  // After a success, this aborts.
  [[nodiscard]] const Error& error() const {
    if (ok()) internal::abort_with({.cause = "error() was called on a success"});
    return *std::get_if<1>(&content_);
  }

 private:
  void require() const {
    if (!ok()) internal::abort_with(*std::get_if<1>(&content_));
  }

  std::variant<T, Error> content_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  [[nodiscard]] bool ok() const { return !error_.has_value(); }
  explicit operator bool() const { return ok(); }

  void value() const {
    if (error_) internal::abort_with(*error_);
  }

  [[nodiscard]] const Error& error() const {
    if (!error_) internal::abort_with({.cause = "error() was called on a success"});
    return *error_;
  }

 private:
  std::optional<Error> error_;
};

}  // namespace skerry

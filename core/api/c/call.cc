#include "core/api/c/call.h"

#include <skerry/version.h>

#include <array>
#include <cstdio>
#include <exception>
#include <new>

#include "core/base/float_mode.h"

namespace skerry::internal::c_api {
namespace {

static_assert(static_cast<int>(ErrorCode::kInvalidArgument) == SKERRY_INVALID_ARGUMENT &&
              static_cast<int>(ErrorCode::kStaleHandle) == SKERRY_STALE_HANDLE &&
              static_cast<int>(ErrorCode::kLimitExceeded) == SKERRY_LIMIT_EXCEEDED &&
              static_cast<int>(ErrorCode::kCorruptData) == SKERRY_CORRUPT_DATA &&
              static_cast<int>(ErrorCode::kUnsupported) == SKERRY_UNSUPPORTED);

// Of a fixed size, so that it can report a lack of memory.
thread_local std::array<char, 512> last_error{};

// The kernels are chosen at loading. Running out of memory during that choice would leave its
// lock held for ever.
[[maybe_unused]] const bool kKernelsChosen = simd_target().ok();

skerry_status fail(skerry_status status, const char* message) {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message));
  return status;
}

}  // namespace

void refuse(const Error& error) {
  throw CallError{static_cast<skerry_status>(error.code), error.message()};
}

void refuse(skerry_status status, std::string_view field, const std::string& cause) {
  throw CallError{status, std::string(field) + ": " + cause};
}

skerry_status call(FunctionRef<void()> body) noexcept {
  // The engine's own guard would not run its destructor if an exception passed.
  const FloatMode float_mode;
  try {
    body();
    return SKERRY_OK;
  } catch (const CallError& refusal) {
    return fail(refusal.status, refusal.message.c_str());
  } catch (const std::bad_alloc&) {
    return fail(SKERRY_OUT_OF_RESOURCES, "out of memory");
  } catch (const std::exception& exception) {
    return fail(SKERRY_OUT_OF_RESOURCES, exception.what());
  }
}

}  // namespace skerry::internal::c_api

using namespace skerry::internal::c_api;

const char* skerry_last_error() { return last_error.data(); }

// Both views are of string literals, which end in a null.
// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
const char* skerry_version() { return skerry::version().data(); }

skerry_status skerry_simd_target(const char** name) {
  return call([&] { need(name, "name") = take(skerry::simd_target()).data(); });
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

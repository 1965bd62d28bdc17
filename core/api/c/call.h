// The boundary that each C call runs inside. Within it a failure is a thrown CallError, which the
// boundary turns into a status and a message. Only this folder throws.
#pragma once

#include <skerry.h>
#include <skerry/result.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/check.h"
#include "core/base/function_ref.h"

namespace skerry::internal::c_api {

struct CallError {
  skerry_status status;
  std::string message;
};

[[noreturn]] void refuse(const Error& error);
[[noreturn]] void refuse(skerry_status status, std::string_view field, const std::string& cause);

template <class T>
T take(Result<T>&& result) {
  if (!result) refuse(result.error());
  return std::move(result).value();
}

template <class T>
T& need(T* pointer, std::string_view field) {
  if (pointer == nullptr) refuse(SKERRY_INVALID_ARGUMENT, field, "is null");
  return *pointer;
}

// Runs `body`, whose refusals concern one item of a list.
template <class Body>
auto for_item(std::string_view list, std::size_t index, const Body& body) {
  try {
    return body();
  } catch (CallError& refusal) {
    refusal.message.insert(0, indexed(list, index) + ".");
    throw;
  }
}

skerry_status call(FunctionRef<void()> body) noexcept;

// The engine inside a world or a solver.
template <class Handle>
auto& engine_of(Handle* handle, std::string_view field) {
  if (need(handle, field).broken) {
    refuse(SKERRY_BROKEN, field, "ran out of memory earlier, and can only be destroyed");
  }
  return handle->engine;
}

template <class Handle, class Body>
skerry_status inspect(const Handle* handle, const Body& body) noexcept {
  return call([&] { body(engine_of(handle, Handle::kName)); });
}

// The engine is built without exceptions, so one that passes through it leaves an edit half done.
template <class Handle, class Body>
skerry_status edit(Handle* handle, const Body& body) noexcept {
  const skerry_status status = call([&] { body(engine_of(handle, Handle::kName)); });
  if (status == SKERRY_OUT_OF_RESOURCES && handle != nullptr) handle->broken = true;
  return status;
}

}  // namespace skerry::internal::c_api

#pragma once

#include <type_traits>
#include <utility>

namespace skerry::internal::inline base {

template <class Signature>
class FunctionRef;

// Refers to a callable that outlives it. Unlike std::function, it never allocates.
template <class Return, class... Arguments>
class FunctionRef<Return(Arguments...)> {
 public:
  FunctionRef() = default;

  template <class Callable>
    requires std::is_invocable_r_v<Return, const Callable&, Arguments...> &&
                 (!std::is_same_v<Callable, FunctionRef>)
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* self, Arguments... arguments) -> Return {
          return (*static_cast<const Callable*>(self))(std::forward<Arguments>(arguments)...);
        }) {}

  Return operator()(Arguments... arguments) const {
    return call_(callable_, std::forward<Arguments>(arguments)...);
  }
  explicit operator bool() const { return call_ != nullptr; }

 private:
  const void* callable_ = nullptr;
  Return (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace skerry::internal::inline base

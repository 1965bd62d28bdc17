#pragma once

#include <cstdint>

namespace skerry::internal::inline base {

// Holds this thread in IEEE 754's default mode (round to nearest, keep denormals, trap nothing) for
// a scope. Games and audio code often leave another mode on, which would change our bits. Every
// public call that does arithmetic, and every worker task, starts with one.
class FloatMode {
 public:
  FloatMode();
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;
  ~FloatMode();

 private:
  std::uint64_t callers_;
};

}  // namespace skerry::internal::inline base

#pragma once

#include "core/base/platform.h"

namespace skerry::internal::inline base {

// Holds this thread in IEEE 754's default mode (round to nearest, keep denormals, trap nothing) for
// a scope. Games and audio code often leave another mode on, which would change our bits. Every
// public call that does arithmetic, and every worker task, starts with one.
//
// At the end, the exception flags are put back with the mode. The caller keeps those that it had
// raised, and sees none of ours, such as an unused lane's division by zero.
class FloatMode {
 public:
  FloatMode();
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;
  ~FloatMode();

 private:
  FloatEnvironment callers_;
};

}  // namespace skerry::internal::inline base

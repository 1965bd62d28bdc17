#include "core/base/float_mode.h"

namespace skerry::internal::inline base {

// These are not inline, so that no arithmetic of the caller's is moved past them.

FloatMode::FloatMode() : callers_(read_float_environment()) {
  if (callers_.mode != kDefaultFloatMode)
    write_float_environment({kDefaultFloatMode, callers_.flags});
}

FloatMode::~FloatMode() {
  if (read_float_environment() != callers_) write_float_environment(callers_);
}

}  // namespace skerry::internal::inline base

// The lengths that collision and the solver agree on, in metres. Multiply by the length unit.
#pragma once

namespace skerry::internal::inline base {

// Bodies this near count as touching.
inline constexpr float kSlop = 0.005f;
// Points this near get a speculative contact, which lets them close the gap and no more.
inline constexpr float kContactMargin = 0.02f;

}  // namespace skerry::internal::inline base

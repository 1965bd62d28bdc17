// The lengths that collision and the solver agree on, in metres. Multiply by the length unit.
#pragma once

namespace skerry::internal::inline base {

// Bodies this near count as touching.
inline constexpr float kSlop = 0.005f;
// Points this near get a speculative contact, which lets them close the gap and no more.
inline constexpr float kContactMargin = 0.02f;

// In seconds. Defaults are chosen for it, and contacts look this far ahead.
inline constexpr float kUsualStep = 1.0f / 60;

// A body with a smaller outer radius takes the fine pace. At the plain one, a stack of ten cubes of
// this size sinks by 2%.
inline constexpr float kSmallRadius = 0.05f;
// A body's tolerance is this share of its outer radius, if that is under the slop.
inline constexpr float kToleranceShare = 0.05f;

// A pair's slop is its bodies' least tolerance, and its margin at rest is in proportion.
constexpr float margin_for(float slop) { return kContactMargin / kSlop * slop; }

}  // namespace skerry::internal::inline base

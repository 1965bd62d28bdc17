// The constraint between a cast wheel's body and its ground. The client casts, and owns the wheel.
#pragma once

#include <cstdint>
#include <optional>

#include "core/dynamics/constraints.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// With no colour, it chooses one, and wakes a sleeper that it ties to a moving body.
inline std::uint32_t add_wheel(State& state, std::uint32_t ground, std::uint32_t body,
                               std::uint32_t number, const simd::WheelRow& row,
                               std::optional<Colour> colour = {}) {
  constexpr simd::Kind kKind = simd::Kind::kWheel;
  const std::uint32_t constraint =
      colour ? link_constraint(state, ground, body, kKind, number, *colour)
             : link_constraint(state, ground, body, kKind, number);
  store_constraint(state, constraint, row);
  ++state.wheel_count;
  return constraint;
}

inline void remove_wheel(State& state, std::uint32_t constraint) {
  remove_constraint(state, constraint);
  --state.wheel_count;
}

}  // namespace skerry::internal::dynamics

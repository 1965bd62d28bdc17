// The solver's settings, and the constants that follow from them.
#pragma once

#include <skerry/result.h>
#include <skerry/settings.h>

#include "core/dynamics/state.h"
#include "simd/kernels.h"

namespace skerry::internal::dynamics {

// Checks them first, and wakes whatever they could set moving.
Result<void> change_settings(State& state, const Settings& settings);

Vec3 gravity_of(const Settings& settings);
Settings member_settings(const State& state, std::uint32_t member);
Result<void> change_member_gravity(State& state, std::uint32_t member, Vec3 gravity);
// In the body's own world.
Vec3 gravity_at(const State& state, std::uint32_t body);
float restitution_threshold_of(const Settings& settings);
simd::StepConstants step_constants(const Settings& settings, float time_step, Pace pace);

// A body's sleep rule with every default filled in. Negative speeds mean never.
struct SleepLimits {
  float linear = 0;
  float angular = 0;
  float time = 0;
  float acceleration = 0;  // Zero if the user has given any part of the rule.
};
bool can_anything_sleep(const Settings& settings);
SleepLimits sleep_limits(const Settings& settings, const BodySpec& spec);

}  // namespace skerry::internal::dynamics

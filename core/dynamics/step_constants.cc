#include "core/dynamics/step_constants.h"

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/sleep.h"
#include "core/math/vector.h"
#include "core/schema/check_fields.h"
#include "core/schema/settings_fields.h"

namespace skerry::internal::dynamics {
namespace {

// In metres and seconds.
constexpr float kGravity = 9.81f;
constexpr float kMaxPushSpeed = 3;
constexpr float kRestitutionThreshold = 1;
constexpr float kSleepSpeed = 0.05f;
constexpr float kMaxSleepSpin = 0.5f;
constexpr float kSleepTime = 0.5f;

struct Stiffness {
  float frequency;  // Hz, at four substeps of a 60 Hz step.
  float damping_ratio;
};
// Stiffer springs outrun what two passes a substep can carry, and then ring: pyramids creep, and
// a light chain under a heavy load shakes.
constexpr Stiffness kContactStiffness{45, 5};
constexpr Stiffness kStaticContactStiffness{60, 5};
constexpr Stiffness kJointStiffness{60, 2};

// A spring of angular frequency ω and damping ratio ζ, over a substep h (see simd::Softness):
//   bias_rate = ω / (2ζ + ωh),   mass_scale = ωh (2ζ + ωh) / (1 + ωh (2ζ + ωh)).
// The substep's length caps the frequency. Below that cap it follows the number of substeps and not
// the time step, so that stacks do not breathe under a varying frame rate.
simd::Softness softness(Stiffness stiffness, int substeps, float time_step) {
  const float share = static_cast<float>(substeps) / 4;
  const float frequency = stiffness.frequency * min(share * (1 / (60 * time_step)), max(share, 1));
  const float omega = 2 * kPi * frequency;
  const float phase = omega * time_step / static_cast<float>(substeps);
  const float damping = 2 * stiffness.damping_ratio + phase;
  return {.bias_rate = omega / damping, .mass_scale = phase * damping / (1 + phase * damping)};
}

}  // namespace

Result<void> change_settings(State& state, const Settings& settings) {
  SKERRY_TRY(schema::check_fields(settings));
  const Settings old = state.settings;
  if (settings.length_unit != old.length_unit && body_count(state) > 0) {
    return invalid("length_unit", "can change only while there are no bodies");
  }
  state.settings = settings;
  const bool new_gravity = gravity_of(settings) != gravity_of(old);
  const bool new_rule = settings.sleep_when != old.sleep_when;
  if (!new_gravity && !new_rule) return {};
  for (std::uint32_t body = 0; body < state.bodies.extent(); ++body) {
    if (!state.is_dynamic(body)) continue;
    if (new_rule) refresh_row(state, body);
    if (new_rule || state.specs[body].gravity_scale != 0) wake(state, body);
  }
  return {};
}

Vec3 gravity_of(const Settings& settings) {
  return settings.gravity.value_or(Vec3{0, -kGravity * settings.length_unit, 0});
}

simd::StepConstants step_constants(const Settings& settings, float time_step) {
  return {.step = time_step,
          .substep = time_step / static_cast<float>(settings.substeps),
          .gravity = gravity_of(settings),
          .contact = softness(kContactStiffness, settings.substeps, time_step),
          .static_contact = softness(kStaticContactStiffness, settings.substeps, time_step),
          .joint = softness(kJointStiffness, settings.substeps, time_step),
          .renewal = min(1, 60 * time_step * max(4 / static_cast<float>(settings.substeps), 1)),
          .slop = kSlop * settings.length_unit,
          .max_push_speed = kMaxPushSpeed * settings.length_unit,
          .restitution_threshold = kRestitutionThreshold * settings.length_unit};
}

SleepLimits sleep_limits(const Settings& settings, const BodySpec& spec) {
  const SleepRule& world = settings.sleep_when;
  if (!spec.can_sleep || world.linear.value_or(0) < 0 || world.angular.value_or(0) < 0) {
    return {.linear = -1, .angular = -1};
  }
  const float speed = kSleepSpeed * settings.length_unit;
  const float spin = speed / max(spec.outer_radius, speed / kMaxSleepSpin);
  return {.linear = spec.sleep_when.linear.value_or(world.linear.value_or(speed)),
          .angular = spec.sleep_when.angular.value_or(world.angular.value_or(spin)),
          .time = spec.sleep_when.time.value_or(world.time.value_or(kSleepTime))};
}

}  // namespace skerry::internal::dynamics

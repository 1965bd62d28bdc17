#include "core/dynamics/step_constants.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/state_hash.h"
#include "core/math/vector.h"
#include "core/schema/check_fields.h"
#include "core/schema/settings_fields.h"

namespace skerry::internal::dynamics {
namespace {

// In metres and seconds.
constexpr float kGravity = 9.81f;
constexpr float kMaxPushSpeed = 3;
constexpr float kRestitutionThreshold = 1;
constexpr float kHitThreshold = 1;
constexpr float kSleepSpeed = 0.05f;
constexpr float kMaxSleepSpin = 0.5f;
constexpr float kSleepTime = 0.5f;
constexpr float kSleepAcceleration = 0.01f;  // That of a ball on a slope of a twelfth of a degree.

// `Settings::substeps` is the count for steps up to this long, so that jitter at 60 Hz never
// changes it. A longer step is cut into substeps like those of the usual one, up to so many times
// the count.
constexpr float kLongestPlainStep = 0.0201f;
constexpr int kMaxSubstepFactor = 8;
constexpr int kFineSubstepFactor = 2;

int substep_count(int substeps, float time_step) {
  if (time_step <= kLongestPlainStep) return substeps;
  // The hundredth keeps rounding from adding a substep to a whole number of usual steps.
  const float wanted = static_cast<float>(substeps) * (time_step / kUsualStep) - 0.01f;
  return std::min(static_cast<int>(wanted) + 1, kMaxSubstepFactor * substeps);
}

struct Stiffness {
  float frequency;  // Hz, at four substeps of a 60 Hz step.
  float damping_ratio;
};
// Stiffer springs outrun what two passes a substep can carry, and then ring: pyramids creep, and
// a light chain under a heavy load shakes.
constexpr Stiffness kContactStiffness{45, 5};
// Such a contact always has the fine pace. Small bodies sink before they pile high enough to ring.
constexpr Stiffness kSmallContactStiffness{135, 5};
constexpr Stiffness kStaticContactStiffness{60, 5};
constexpr Stiffness kJointStiffness{60, 2};

// A spring of angular frequency ω and damping ratio ζ, over a substep h (see simd::Softness):
//   bias_rate = ω / (2ζ + ωh),   mass_scale = ωh (2ζ + ωh) / (1 + ωh (2ζ + ωh)).
simd::Softness softness(float frequency, float damping_ratio, float substep) {
  const float omega = 2 * kPi * frequency;
  const float phase = omega * substep;
  const float damping = 2 * damping_ratio + phase;
  return {.bias_rate = omega / damping, .mass_scale = phase * damping / (1 + phase * damping)};
}

// Frequencies follow the setting, and neither the time step nor the pace. Were a loaded spring to
// stiffen, it would throw its load. Only a substep too long for them lowers them.
float frequency_factor(int substeps, float plain_substep) {
  const float longest = (substeps < 4 ? kUsualStep : kLongestPlainStep) / 4;
  return min(longest / plain_substep, max(static_cast<float>(substeps) / 4, 1));
}

Vec3 default_gravity(const Settings& settings) { return {0, -kGravity * settings.length_unit, 0}; }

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
    renew_hash(state, body);  // The rule decides whether a still kinematic body counts as asleep.
    if (!state.is_dynamic(body)) continue;
    if (new_rule) refresh_row(state, body);
    if (new_rule || state.specs[body].gravity_scale != 0) wake(state, body);
  }
  return {};
}

Vec3 gravity_of(const Settings& settings) {
  return settings.gravity.value_or(default_gravity(settings));
}

Settings member_settings(const State& state, std::uint32_t member) {
  Settings settings = state.settings;
  settings.gravity = state.membership.members[member].gravity;
  return settings;
}

Result<void> change_member_gravity(State& state, std::uint32_t member, Vec3 gravity) {
  SKERRY_TRY(schema::check_fields(Settings{.gravity = gravity}));
  const Vec3 old = gravity_of(member_settings(state, member));
  state.membership.members[member].gravity = gravity;
  const MemberRange range = state.range_of(member);
  for (std::uint32_t body = range.first_body(); gravity != old && body < range.end_body(); ++body) {
    if (state.specs[body].gravity_scale != 0) wake(state, body);
  }
  return {};
}

Vec3 gravity_at(const State& state, std::uint32_t body) {
  if (!state.has_members()) return gravity_of(state.settings);
  return state.membership.members[state.member_of(body)].gravity.value_or(
      default_gravity(state.settings));
}

float restitution_threshold_of(const Settings& settings) {
  return settings.restitution_threshold.value_or(kRestitutionThreshold * settings.length_unit);
}

simd::StepConstants step_constants(const Settings& settings, float time_step, Pace pace) {
  const int plain_count = substep_count(settings.substeps, time_step);
  const int count = (pace == Pace::kFine ? kFineSubstepFactor : 1) * plain_count;
  const float substep = time_step / static_cast<float>(count);
  const float factor =
      frequency_factor(settings.substeps, time_step / static_cast<float>(plain_count));
  // A stiffer spring is damped more, so that it recovers no faster. What the relax pass fails to
  // take back of that speed is energy from nowhere.
  const auto spring = [&](Stiffness stiffness) {
    return softness(factor * stiffness.frequency, max(factor, 1) * stiffness.damping_ratio,
                    substep);
  };
  return {.step = time_step,
          .substep = substep,
          .substeps = count,
          .gravity = gravity_of(settings),
          .contact = spring(kContactStiffness),
          .small_contact = spring(kSmallContactStiffness),
          .static_contact = spring(kStaticContactStiffness),
          .joint = spring(kJointStiffness),
          .margin = kContactMargin * settings.length_unit,
          .small_tolerance =
              pace == Pace::kFine ? kToleranceShare * (kSmallRadius * settings.length_unit) : 0,
          .max_spring_frequency = factor * kJointStiffness.frequency,
          .renewal = min(1, 60 * time_step * max(4 / static_cast<float>(settings.substeps), 1)),
          .max_push_speed = kMaxPushSpeed * settings.length_unit,
          .restitution_threshold = restitution_threshold_of(settings),
          .hit_threshold = settings.hit_threshold.value_or(kHitThreshold * settings.length_unit)};
}

bool can_anything_sleep(const Settings& settings) {
  const SleepRule& rule = settings.sleep_when;
  return rule.linear.value_or(0) >= 0 && rule.angular.value_or(0) >= 0;
}

SleepLimits sleep_limits(const Settings& settings, const BodySpec& spec) {
  const SleepRule& world = settings.sleep_when;
  if (!spec.can_sleep || !can_anything_sleep(settings)) return {.linear = -1, .angular = -1};
  const bool is_default = spec.sleep_when == SleepRule{} && world == SleepRule{};
  const float speed = kSleepSpeed * settings.length_unit;
  const float spin = speed / max(spec.outer_radius, speed / kMaxSleepSpin);
  return {.linear = spec.sleep_when.linear.value_or(world.linear.value_or(speed)),
          .angular = spec.sleep_when.angular.value_or(world.angular.value_or(spin)),
          .time = spec.sleep_when.time.value_or(world.time.value_or(kSleepTime)),
          .acceleration = is_default ? kSleepAcceleration * settings.length_unit : 0};
}

}  // namespace skerry::internal::dynamics

// Why a body is not asleep. See docs/islands-and-sleep.md.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>

#include <cstdint>

namespace skerry {

enum class AwakeReason : std::uint8_t {
  kNotAwake,        // It is asleep, static, or a kinematic body that stands still.
  kMayNotSleep,     // By `can_sleep`, or a negative speed in a sleep rule.
  kTooFast,         // A speed is over its threshold. A kinematic body's thresholds are zero.
  kSettling,        // It has not been slow for long enough. Each waking restarts its timer.
  kGatheringSpeed,  // It is slow, but keeps accelerating one way.
  kHeldByKinematic,
  kDriven,
  kWaiting,      // It is ready to sleep, and bodies that are linked to it are not.
  kConveyed,     // It bears on a surface that has a velocity, or has one itself.
  kWheelDriven,  // A wheel is driven harder than it is braked.
};

struct AwakeReport {
  AwakeReason reason = AwakeReason::kNotAwake;
  float linear_speed = 0;
  float linear_threshold = 0;
  float angular_speed = 0;
  float angular_threshold = 0;
  float sleep_timer = 0;  // It must reach `sleep_time`.
  float sleep_time = 0;
  // For kHeldByKinematic, a moving one that it touches or is joined to. For kConveyed, the other
  // body of the contact. For kWheelDriven, the vehicle, which may be itself.
  BodyId body{};
  JointId joint{};  // For kDriven: one whose motor or drive is at work on it.
};

}  // namespace skerry

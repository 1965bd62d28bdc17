// What keeps bodies awake, and the loads on joints: read for people, and used by no step.
#pragma once

#include <skerry/awake.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

struct Activity {
  std::uint32_t body = 0;
  Twist velocity;
  float sleep_timer = 0;
  AwakeReason reason = AwakeReason::kNotAwake;
  std::uint32_t cause = kNone;  // The body or the joint that an AwakeReport would name.
  std::uint32_t island = kNone;
};

constexpr bool is_caused_by_body(AwakeReason reason) {
  return reason == AwakeReason::kHeldByKinematic || reason == AwakeReason::kConveyed ||
         reason == AwakeReason::kWheelDriven;
}

// The sizes of what a joint applied, averaged over the last step in which it was awake.
struct JointLoad {
  std::uint32_t joint = 0;
  float force = 0;
  float torque = 0;
};

Activity activity_of(const State& state, std::uint32_t body);
JointLoad load_of(const State& state, std::uint32_t joint);

// Hands over all that are awake, a few at a time. It goes in the order of their lanes, which is far
// quicker than by index.
void visit_awake(const State& state, FunctionRef<void(std::span<const Activity>)> visit);

// Chooses a share of the awake joints. While they stay the same, `period` numbers in a row choose
// each once.
struct Turn {
  std::uint32_t period = 1;
  std::uint32_t number = 0;
};
// Appends the loads of those whose turn it is. Returns how many joints are awake.
std::size_t read_awake_loads(const State& state, Turn turn, std::vector<JointLoad>& loads);

// Replaces the content of `component` with a dynamic body and all that is linked to it.
// `is_new(body)` must return true only the first time that it is asked about a body.
void find_component(const State& state, std::uint32_t body, FunctionRef<bool(std::uint32_t)> is_new,
                    std::vector<std::uint32_t>& component);

AwakeReport why_awake(const State& state, std::uint32_t body, std::vector<BodyId>& waits_for);

}  // namespace skerry::internal::dynamics

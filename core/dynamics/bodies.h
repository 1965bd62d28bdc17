// Adding, reading and editing the solver's bodies. `Dynamics` says what each call means.
#pragma once

#include <skerry/body.h>
#include <skerry/result.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

inline constexpr std::uint32_t kMaxBodies = 1U << 26;

inline std::uint32_t body_count(const State& state) { return state.bodies.count() - 1; }

Error no_such_body(BodyId body, std::string_view field = "body");
Result<void> check_body(const State& state, BodyId body, std::string_view field = "body");
Result<void> check_bodies(const State& state, std::span<const BodyId> bodies);

bool may_sleep(const State& state, const BodySpec& spec);

std::uint32_t add_body(State& state, const BodySpec& spec, const Pose& pose, const Twist& velocity,
                       bool asleep);
void remove_body(State& state, std::uint32_t body);
void set_spec(State& state, std::uint32_t body, const BodySpec& spec, const Pose& pose);
void set_pose(State& state, std::uint32_t body, const Pose& pose);
// The rotors of its joints resist a blow, and follow any other change.
void set_velocity(State& state, std::uint32_t body, Twist velocity, bool is_blow = false);

Result<void> apply_load(State& state, BodyId body, const Twist& load, std::optional<Vec3> point);
Result<void> apply_impulse(State& state, BodyId body, const Twist& impulse,
                           std::optional<Vec3> point);

void add_steady_load(State& state, std::uint32_t body, const Twist& load);
Twist response_of(const State& state, std::uint32_t body, const Twist& impulse);
// Brings the body's row up to date with its spec and the settings.
void refresh_row(State& state, std::uint32_t body);

Pose pose_of(const State& state, std::uint32_t body);
Twist velocity_of(const State& state, std::uint32_t body);
bool is_asleep(const State& state, std::uint32_t body);
BodyState state_of(const State& state, std::uint32_t body);

// The handles of a pool's bodies or joints, oldest first.
template <class Id, class Item>
std::vector<Id> handles_oldest_first(const Pool<Item>& pool) {
  std::vector<Id> ids;
  for (std::uint32_t i = 0; i < pool.extent(); ++i) {
    if (pool[i].creation_index != 0) ids.push_back({i, pool[i].generation});
  }
  std::ranges::sort(ids, {}, [&](Id id) { return pool[id.index].creation_index; });
  return ids;
}

}  // namespace skerry::internal::dynamics

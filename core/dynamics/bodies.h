// Adding, reading and editing the solver's bodies. Each edit wakes what it could set moving.
#pragma once

#include <skerry/body.h>
#include <skerry/result.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/check.h"
#include "core/dynamics/dynamics.h"

namespace skerry::internal {

inline constexpr std::uint32_t kMaxBodies = 1U << 26;

using Twist = simd::BodyMotion<simd::InRow>;

inline std::uint32_t body_count(const Dynamics& dynamics) { return dynamics.bodies.count() - 1; }

Result<void> check_body(const Dynamics& dynamics, BodyId body, std::string_view field = "body");
Result<void> check_bodies(const Dynamics& dynamics, std::span<const BodyId> bodies);
Result<void> check_spec(const BodySpec& spec);
Result<void> check_velocity(BodyType type, const Twist& velocity);
// Checks all that `add_body` takes, and that there is room.
Result<void> check_new_body(const Dynamics& dynamics, const BodySpec& spec, const Pose& pose,
                            const Twist& velocity, bool asleep);

// Checks a whole call of `add_bodies`, with `check` for each definition.
template <class Definition, class Check>
Result<void> check_new_bodies(const Dynamics& dynamics, std::span<const Definition> defs,
                              std::span<BodyId> bodies, const Check& check) {
  SKERRY_TRY(check_same_size("bodies", bodies.size(), "defs", defs.size()));
  const std::size_t total = body_count(dynamics) + defs.size();
  if (total > kMaxBodies) return over_limit("bodies", total, kMaxBodies);
  for (std::size_t i = 0; i < defs.size(); ++i) {
    if (const auto sound = check(defs[i]); !sound) return inside(indexed("defs", i), sound.error());
  }
  return {};
}

// A body that may not sleep starts awake, whatever was asked.
bool starts_asleep(const Dynamics& dynamics, const BodySpec& spec, bool asked);

// Poses here are of the body's own frame, with a unit rotation.
std::uint32_t add_body(Dynamics& dynamics, const BodySpec& spec, const Pose& pose,
                       const Twist& velocity, bool asleep);
// With its joints and pairs.
void remove_body(Dynamics& dynamics, std::uint32_t body);
// A change of type removes the body's manifolds, though not its pairs.
void set_spec(Dynamics& dynamics, std::uint32_t body, const BodySpec& spec, const Pose& pose);
void set_pose(Dynamics& dynamics, std::uint32_t body, const Pose& pose);
void set_velocity(Dynamics& dynamics, std::uint32_t body, Twist velocity);

// These check their input. `point` defaults to the centre of mass.
Result<void> apply_load(Dynamics& dynamics, BodyId body, const Twist& load,
                        std::optional<Vec3> point);
Result<void> apply_impulse(Dynamics& dynamics, BodyId body, const Twist& impulse,
                           std::optional<Vec3> point);

// Brings the body's row up to date with its spec and the settings.
void refresh_row(Dynamics& dynamics, std::uint32_t body);

Pose pose_of(const Dynamics& dynamics, std::uint32_t body);
Twist velocity_of(const Dynamics& dynamics, std::uint32_t body);
bool is_asleep(const Dynamics& dynamics, std::uint32_t body);
BodyState state_of(const Dynamics& dynamics, std::uint32_t body);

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

}  // namespace skerry::internal

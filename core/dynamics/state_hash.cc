#include "core/dynamics/state_hash.h"

#include <array>
#include <cstddef>

#include "core/dynamics/bodies.h"

namespace skerry::internal::dynamics {

BodyHash hash_of_body(const State& state, std::uint32_t body, std::uint32_t base) {
  struct Hashed {
    BodyId id;
    Quat rotation;
    Twist velocity;
    float sleep_timer;
    std::uint32_t asleep;
  };
  const BodyId id{body - base, state.bodies[body].generation};
  const Hashed hashed{id, state.poses[body].rotation, velocity_of(state, body),
                      state.storage.read_body<float>(body, offsetof(simd::BodyRow, rest.timer)),
                      is_asleep(state, body) ? 1U : 0U};
  const auto words = std::bit_cast<std::array<std::uint32_t, sizeof(Hashed) / 4>>(hashed);
  std::uint64_t seed = 0;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    seed = mix(seed, std::uint64_t{words[i]} << 32 | words[i + 1]);
  }
  // Zero stands for a body that does not rest.
  seed |= 1;
  return {seed, hash_term(seed, state.poses[body].center)};
}

void renew_hash(State& state, std::uint32_t body) {
  const bool rests = state.is_live(body) && !state.is_moving(body);
  if (!rests && state.hashes[body].seed == 0) return;
  BodyHash& kept = state.hashes.edit(body);
  state.resting_hash -= kept.term;
  kept = rests ? hash_of_body(state, body) : BodyHash{};
  state.resting_hash += kept.term;
}

std::uint64_t state_hash(const State& state) {
  std::uint64_t hash = state.resting_hash;
  const auto add_group = [&](std::uint32_t group) {
    const simd::LaneTable& bodies = state.storage.group(group).bodies;
    for (std::uint32_t lane = 0; lane < bodies.size(); ++lane) {
      hash += hash_of_body(state, bodies.read<std::uint32_t>(lane)).term;
    }
  };
  add_group(kKinematicGroup);
  for (const std::uint32_t group : state.storage.groups()) add_group(group);
  return hash;
}

std::uint64_t member_hash(const State& state, std::uint32_t member) {
  const MemberRange range = state.range_of(member);
  std::uint64_t hash = 0;
  for (std::uint32_t body = range.first_body(); body < range.end_body(); ++body) {
    if (state.is_live(body)) hash += hash_of_body(state, body, range.body_base).term;
  }
  return hash;
}

}  // namespace skerry::internal::dynamics

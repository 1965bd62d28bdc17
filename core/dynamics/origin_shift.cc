#include "core/dynamics/origin_shift.h"

#include <cstddef>
#include <span>
#include <string>

#include "core/base/check.h"
#include "core/dynamics/state_hash.h"
#include "core/math/double3.h"
#include "core/math/rotation.h"

namespace skerry::internal::dynamics {
namespace {

// What rounding takes from the value goes into the remainder. So a level that is shifted far away
// and back is where it was, and no seam in it opens.
void subtract(Double3 amount, Vec3& value, Vec3& remainder) {
  const Double3 exact = widen(value) - amount + widen(remainder);
  value = narrow(exact);
  remainder = narrow(exact - widen(value));
}

// Calls visit(constraint, row, frame) for each joint to the world, with the world's frame in it.
template <class Visit>
void visit_world_frames(const State& state, const Visit& visit) {
  for (const Adjacency::Link link : state.graph.edges().links(simd::kWorldBody)) {
    if (!holds_bodies_together(state.constraints[link.edge].kind)) continue;
    auto row = state.storage.read<simd::JointRow>(link.edge);
    visit(link.edge, row, row.link.body_a == simd::kWorldBody ? row.frame_a : row.frame_b);
  }
}

// It is linear, to double precision, so shifts that sum to zero leave an anchor where it was.
Double3 along_axes(Quat frame, Vec3 vector) {
  const Mat3 axes = to_matrix(frame);
  const Double3 wide = widen(vector);
  return {dot(widen(axes.x), wide), dot(widen(axes.y), wide), dot(widen(axes.z), wide)};
}

void shift_bodies(State& state, Vec3 origin) {
  constexpr std::size_t kRemainder = offsetof(simd::BodyRow, remainder);
  constexpr std::uint32_t kPrefetchAhead = 16;
  const std::span<simd::PoseRecord> poses = state.poses.edit_all();
  const std::span<BodyHash> hashes = state.hashes.edit_all();
  const auto count = static_cast<std::uint32_t>(poses.size());
  std::uint64_t resting_hash = 0;
  for (std::uint32_t body = 1; body < count; ++body) {
    if (body + kPrefetchAhead < count)
      state.storage.prefetch_resting(body + kPrefetchAhead, kRemainder);
    BodyHash& hash = hashes[body];
    // A live body rests or moves.
    if (hash.seed == 0 && !state.is_moving(body)) continue;
    const auto before = state.storage.read_body<Vec3>(body, kRemainder);
    Vec3 remainder = before;
    subtract(widen(origin), poses[body].center, remainder);
    if (remainder != before) state.storage.write_body(body, remainder, kRemainder);
    if (hash.seed != 0) resting_hash += hash.term = hash_term(hash.seed, poses[body].center);
  }
  state.resting_hash = resting_hash;
}

}  // namespace

Result<void> check_origin(const State& state, Vec3 origin) {
  SKERRY_TRY(check_coordinates("origin", origin));
  const auto refuse = [](const std::string& what) {
    return invalid("origin",
                   "would leave " + what + " more than " + to_text(kMaxCoordinate) + " from it");
  };
  for (std::uint32_t body = 1; body < state.poses.size(); ++body) {
    if (largest(abs(state.poses[body].center - origin)) > kMaxCoordinate && state.is_live(body)) {
      return refuse("the body with index " + std::to_string(body));
    }
  }
  bool is_within = true;
  visit_world_frames(
      state, [&](std::uint32_t /*constraint*/, const auto& /*row*/, const auto& frame) {
        is_within &= largest(abs(rotate(frame.rotation, frame.anchor) - origin)) <= kMaxCoordinate;
      });
  if (is_within) return {};
  return refuse("a joint's anchor");
}

void shift_origin(State& state, Vec3 origin) {
  shift_bodies(state, origin);
  visit_world_frames(state, [&](std::uint32_t constraint, const auto& row, auto& frame) {
    JointEntry& joint = state.joints.edit(state.constraints[constraint].owner);
    subtract(along_axes(frame.rotation, origin), frame.anchor, joint.remainder);
    state.storage.write(row);
  });
  for (ContactBegin& begin : state.events.contact_begins) begin.point -= origin;
  for (ContactHit& hit : state.events.contact_hits) hit.point -= origin;
}

}  // namespace skerry::internal::dynamics

// The solver's whole state. It knows nothing of shapes, and its assignment takes or restores a
// snapshot. Only this package can reach it. Others go through `Dynamics`.
//
// No result depends on the index of a pair, constraint, island or group, nor on the order of any
// list here. Where order matters it is by creation index, which bodies far away cannot disturb.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/joint.h>
#include <skerry/settings.h>

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/adjacency.h"
#include "core/base/pool.h"
#include "core/contact/manifold.h"
#include "core/dynamics/body_spec.h"
#include "core/dynamics/island_graph.h"
#include "core/dynamics/members.h"
#include "core/dynamics/step_events.h"
#include "core/dynamics/storage.h"

namespace skerry::internal::dynamics {

struct BodyEntry {
  std::uint64_t creation_index = 0;  // Counts up from 1. Zero while the body's index is free.
  std::uint32_t generation = 0;
  std::uint32_t colours = 0;  // One bit for each shared colour among its constraints.
  std::uint32_t joint_count = 0;
  float heaviest_link = 0;       // The mass of that of its mechanism, if that is solved directly.
  float tolerance = 0;           // The motion after which its contacts need new points.
  bool born_asleep = false;      // And no step has begun since.
  bool is_quiet = false;         // It came in a chunk, and no step has ended since.
  bool reported_asleep = false;  // What its events have said so far.
  bool listed = false;           // In `moving` or `newly_moving`.
  bool teleported = false;       // Since the last step.
};

struct Constraint {
  Colour colour = 0;
  std::uint32_t owner = kNone;    // A pair, a joint, or the client's number for a wheel.
  std::uint32_t part = 0;         // A manifold's id within its pair.
  std::uint32_t sibling = kNone;  // The pair's next manifold, which is older.
  std::uint32_t newer_sibling = kNone;
  Parts parts;  // Of the shapes, where its manifold is.
  simd::Kind kind = simd::Kind::kOnePoint;
  bool touching = false;
  bool is_direct = false;  // Whether the direct solver has it. It keeps its colour meanwhile.
  std::uint8_t grace = 0;  // Steps for which a contact stays so, even with no load.

  // What Storage files it under.
  [[nodiscard]] Colour home() const { return is_direct ? kDirect : colour; }
};

struct PairMaterial {
  float friction = 0;
  float restitution = 0;

  friend bool operator==(const PairMaterial&, const PairMaterial&) = default;
};

// What one manifold has in place of its pair's material.
struct SurfaceMaterial {
  PairMaterial basic;
  float rolling_resistance = 0;
  Vec3 velocity;  // Of b over a, at which friction is content.
};

// Two bodies that may have manifolds.
struct PairEntry {
  std::uint32_t first_contact = kNone;
  std::uint32_t contact_count = 0;
  PairMaterial material;  // For the manifolds that it is given from now on.
  bool alive = false;
  bool reported_touching = false;
  bool listed = false;  // In `touch_changed`.
};

struct JointEntry {
  std::uint64_t creation_index = 0;  // Zero while the index is free.
  std::uint64_t user_data = 0;
  std::uint32_t generation = 0;
  std::uint32_t constraint = kNone;
  std::uint32_t tuning = kNone;  // Its index in `tunings`, unless it is the default.
  float first_length = 0;        // Of a distance joint.
  Vec3 remainder;  // What shifts of the origin have rounded off its anchor in the world.
  JointType type = JointType::kFixed;
  bool has_rotor = false;  // Whether some axis has armature.
};

// A body's term in `state_hash`. Both are zero unless it rests.
struct BodyHash {
  std::uint64_t seed = 0;  // Of all but its centre.
  std::uint64_t term = 0;
};

struct OptimizerState {
  // By pace. They take new and woken islands.
  std::array<std::uint32_t, kPaces.size()> open_groups{kNone, kNone};
  std::uint32_t cursor = 0;       // Goes round the lanes of groups that are too big.
  std::int64_t split_credit = 0;  // In bodies. Negative after a large island.
  std::int64_t move_credit = 0;
};

struct State {
  State();

  Settings settings;
  std::uint64_t steps = 0;
  std::uint64_t last_creation_index = 0;  // Shared by bodies, joints and unshared colours.
  Membership membership;

  Pool<BodyEntry> bodies;
  TrackedArray<BodySpec> specs;  // By body, as are the next two.
  TrackedArray<std::uint64_t> user_data;
  TrackedArray<simd::PoseRecord> poses;
  TrackedArray<simd::Outline> outlines;  // Empty if the bodies have no shapes.
  TrackedArray<BodyHash> hashes;
  std::uint64_t resting_hash = 0;  // The sum of their terms.

  Pool<JointEntry> joints;
  Pool<JointTuning> tunings;
  Adjacency couplings;  // Its nodes are joints, and its edges the couplings between them.
  std::vector<std::uint32_t> changed_links;  // Bodies whose mechanisms must be looked at again.
  Pool<PairEntry> pairs;
  Adjacency pair_links;
  Pool<Constraint> constraints;
  IslandGraph graph;
  Storage storage;
  OptimizerState optimizer;

  std::uint32_t born_asleep_count = 0;
  std::uint32_t wheel_count = 0;
  TrackedArray<std::uint32_t> contact_counts;  // By body.

  std::vector<std::uint32_t> moving;  // What the last step moved, by index.
  std::vector<std::uint32_t> newly_moving;
  bool moving_is_current = true;
  std::vector<std::uint32_t> activated;  // Bodies that began to move. The client empties it.

  // What the next report will be made from.
  std::vector<std::uint32_t> sleep_changed;  // Bodies.
  std::vector<std::uint32_t> touch_changed;  // Pairs.
  std::vector<BodyPair> parted;              // Pairs that were removed while touching.
  StepEvents events;

  [[nodiscard]] bool has_members() const { return !membership.members.empty(); }
  // Of any body but the world itself.
  [[nodiscard]] std::uint32_t member_of(std::uint32_t body) const {
    return has_members() ? (body - 1) / membership.bodies_each : 0;
  }
  [[nodiscard]] MemberRange range_of(std::uint32_t member) const {
    if (!has_members()) return {0, bodies.extent(), 0, joints.extent()};
    const Member& own = membership.members[member];
    return {member * membership.bodies_each, own.body_extent, member * membership.joints_each,
            own.joint_extent};
  }
  // As the body's own world counts them.
  [[nodiscard]] std::uint64_t steps_at(std::uint32_t body) const {
    return steps + (has_members() ? membership.members[member_of(body)].step_offset : 0);
  }
  std::uint64_t next_creation_index(std::uint32_t body) {
    return ++(has_members() ? membership.members[member_of(body)].last_creation_index
                            : last_creation_index);
  }

  void set_born_asleep(std::uint32_t body, bool value) {
    born_asleep_count += int{value} - int{std::exchange(bodies.edit(body).born_asleep, value)};
  }
  [[nodiscard]] const JointTuning& tuning_of(const JointEntry& joint) const {
    static constexpr JointTuning kDefault;
    return joint.tuning == kNone ? kDefault : tunings[joint.tuning];
  }
  [[nodiscard]] BodyId id_of(std::uint32_t body) const { return {body, bodies[body].generation}; }
  [[nodiscard]] bool is_live(std::uint32_t body) const {
    return body < bodies.extent() && bodies[body].creation_index != 0;
  }
  [[nodiscard]] bool is_dynamic(std::uint32_t body) const { return graph.island_of(body) != kNone; }
  // An awake dynamic body, or a kinematic one with a velocity.
  [[nodiscard]] bool is_moving(std::uint32_t body) const {
    return storage.group_of_body(body) != kResting;
  }
  [[nodiscard]] bool is_sleeper(std::uint32_t body) const {
    return is_dynamic(body) && !is_moving(body);
  }
};

}  // namespace skerry::internal::dynamics

// The solver's whole state. It knows nothing of shapes, and is plain data: a copy is a snapshot.
//
// No result depends on the index of a pair, constraint, island or group, nor on the order of any
// list here. Where order matters it is by age, which bodies far away cannot disturb.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/joint.h>
#include <skerry/settings.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/adjacency.h"
#include "core/base/pool.h"
#include "core/dynamics/island_graph.h"
#include "core/dynamics/storage.h"

namespace skerry::internal {

// Everything about a body that only an edit changes.
struct BodySpec {
  BodyType type = BodyType::kStatic;
  AxisLocks lock;
  bool can_sleep = true;
  MassProperties mass;
  float outer_radius = 0;    // From the centre of mass to the farthest point.
  float turning_radius = 0;  // A turn moves the surface no more than a point this far out.
  float linear_damping = 0;
  float angular_damping = 0;
  float gravity_scale = 1;
  SleepRule sleep_when;

  friend bool operator==(const BodySpec&, const BodySpec&) = default;
};

struct Body {
  std::uint64_t creation_index =
      0;  // Its place in the order of creation. Zero while the index is free.
  std::uint32_t generation = 0;
  std::uint32_t colours = 0;  // One bit for each shared colour among its constraints.
  std::uint32_t joint_count = 0;
  float tolerance = 0;           // The motion after which its contacts need new points.
  bool born_asleep = false;      // And no step has begun since.
  bool reported_asleep = false;  // What its events have said so far.
  bool listed = false;           // In `moving` or `newly_moving`.
  bool teleported = false;       // Since the last step.
};

struct Constraint {
  Colour colour = 0;
  std::uint32_t owner = kNone;    // A pair or a joint.
  std::uint32_t part = 0;         // A manifold's id within its pair.
  std::uint32_t sibling = kNone;  // The pair's next manifold.
  simd::Kind kind = simd::Kind::kOnePoint;
  bool touching = false;
};

// Two bodies that may have manifolds.
struct Pair {
  std::uint32_t first_contact = kNone;
  float friction = 0;
  float restitution = 0;
  bool alive = false;
  bool reported_touching = false;
  bool listed = false;  // In `touch_changed`.
};

struct Joint {
  std::uint64_t creation_index = 0;  // Zero while the index is free.
  std::uint32_t generation = 0;
  std::uint32_t constraint = kNone;
  JointType type = JointType::kFixed;
  float first_length = 0;  // Of a distance joint.
  JointTuning tuning;
};

// What the last step reported.
struct StepEvents {
  std::vector<ContactBegin> contact_begins;
  std::vector<BodyPair> contact_ends;
  std::vector<BodyId> slept;
  std::vector<BodyId> woke;
  std::vector<BodyId> moved;
  std::vector<BodyId> lost;
  std::vector<JointId> broken_joints;
};

struct OptimizerState {
  std::uint32_t open_group = kNone;  // Takes new and woken islands.
  std::uint32_t cursor = 0;          // Goes round the lanes of groups that are too big.
  std::int64_t split_credit = 0;     // In bodies. Negative after a large island.
  std::int64_t move_credit = 0;
};

struct Dynamics {
  Dynamics();

  Settings settings;
  std::uint64_t steps = 0;
  std::uint64_t last_creation_index = 0;  // Shared by bodies, joints and unshared colours.

  Pool<Body> bodies;
  std::vector<BodySpec> specs;
  std::vector<simd::PoseRecord> poses;
  Pool<Joint> joints;
  Pool<Pair> pairs;
  Adjacency pair_links;
  Pool<Constraint> constraints;
  IslandGraph graph;
  Storage storage;
  OptimizerState optimizer;

  std::uint32_t born_asleep_count = 0;
  std::vector<std::uint32_t> contact_counts;  // By body.

  std::vector<std::uint32_t> moving;  // What the last step moved, by index.
  std::vector<std::uint32_t> newly_moving;
  bool moving_is_current = true;
  std::vector<std::uint32_t> activated;  // Bodies that began to move. The client empties it.

  // What the next report will be made from.
  std::vector<std::uint32_t> sleep_changed;  // Bodies.
  std::vector<std::uint32_t> touch_changed;  // Pairs.
  std::vector<BodyPair> parted;              // Pairs that were removed while touching.
  StepEvents events;

  void set_born_asleep(std::uint32_t body, bool value) {
    born_asleep_count += int{value} - int{std::exchange(bodies[body].born_asleep, value)};
  }
  [[nodiscard]] BodyId id_of(std::uint32_t body) const { return {body, bodies[body].generation}; }
  [[nodiscard]] bool is_dynamic(std::uint32_t body) const { return graph.island_of(body) != kNone; }
  // An awake dynamic body, or a kinematic one with a velocity.
  [[nodiscard]] bool is_moving(std::uint32_t body) const {
    return storage.group_of_body(body) != kResting;
  }
};

}  // namespace skerry::internal

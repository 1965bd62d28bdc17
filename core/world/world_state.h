// A world's whole state: the solver's, and what collision detection adds to it. Its assignment
// takes or restores a snapshot: see core/base/tracked_array.h.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/shape.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/key_table.h"
#include "core/collision/broadphase/broad_phase.h"
#include "core/collision/convex/pair.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/shape_data.h"
#include "core/dynamics/dynamics.h"
#include "core/schema/body_fields.h"
#include "core/world/body_table.h"
#include "core/world/game_state.h"

namespace skerry::internal::world {

using dynamics::BodySpec;
using dynamics::Dynamics;

// The default for bodies and fluids: 1,000 kg/m³.
inline float water_density(float length_unit) {
  return 1000 / (length_unit * length_unit * length_unit);
}

// What collision reads of a body: one cache line.
struct alignas(64) Proxy {
  collision::PlacedShape placed;
  Vec3 center;      // Of mass.
  float slack = 0;  // How much farther it can move and surely stay in its fat bounds.
  // How far all its turning has carried its surface. It only grows.
  double turned = 0;
};

// Where a body was before it last moved. Steps are known by their counts' low bits.
struct Start {
  Pose pose;
  std::uint32_t moved_in = 0;
  std::uint32_t placed_before = 0;  // The first step after it was added or teleported.
};

// What a body that is switched off has again when it is switched on. Meanwhile it is static.
struct Parked {
  BodyType type = BodyType::kStatic;
  Vec3 linear_velocity;
  Vec3 angular_velocity;
};

// The parts of a body's definition that the solver does not keep. Pairs read only the first few.
struct Collider {
  // It agrees with every filter that some part's does, and with none if the body is switched off.
  Filter outer_filter;
  float friction = 0;
  float restitution = 0;
  bool sensor = false;
  bool bullet = false;
  bool is_plain = true;  // Its contacts need nothing but the friction and the restitution.
  bool has_sensor_parts = false;

  Shape shape;
  std::optional<float> density;
  std::optional<float> mass;
  Filter filter;
  std::optional<Vec3> center_of_mass;
  std::optional<Inertia> inertia;
  float rolling_resistance = 0;
  Vec3 surface_velocity;
  std::uint32_t material_id = 0;
  std::optional<Vec3> one_way;
  bool enabled = true;
  Parked parked;
};

inline Collider collider_of(const BodyDef& def) {
  Collider collider{.outer_filter = def.filter, .shape = def.shape};
  schema::collider_fields(schema::kCopy, collider, def);
  collider.is_plain = def.rolling_resistance == 0 && def.surface_velocity == Vec3{} && !def.one_way;
  if (def.shape && ShapeAccess::data(def.shape).is_mixed) {
    const ShapeData& shape = ShapeAccess::data(def.shape);
    collider.is_plain = false;
    collider.has_sensor_parts = shape.hidden != 0;
    for (std::size_t i = 0; shape.compound && i < shape.compound->classes.size(); ++i) {
      const Filter own = shape.compound->classes[i].filter.value_or(def.filter);
      Filter& outer = collider.outer_filter;
      outer = {outer.layers | own.layers, outer.mask | own.mask,
               own.group == outer.group ? own.group : 0};
    }
  }
  if (!def.enabled) {
    collider.outer_filter = {0, 0, 0};
    collider.parked = {def.type};
    if (def.type != BodyType::kStatic)
      collider.parked = {def.type, def.linear_velocity, def.angular_velocity};
  }
  return collider;
}

// Two bodies have a pair while their fat bounds overlap and their filters agree. Its body a is the
// one that is not dynamic, if there is one, and else the older.
struct BroadPhasePair {
  collision::PairCache cache;
  std::uint32_t separation = kNone;  // Its index in `separations`, if it has one.
  bool queued = false;
  bool muted = false;  // By a joint or a rule.
  bool against_static = false;
  bool sensing = false;      // One of its bodies is a sensor.
  bool overlapping = false;  // If sensing.
  bool is_plain = true;      // Both its colliders are, and it has no rule.
  // If not sensing: whether a's sensor children overlap b, and whether b's overlap a.
  std::array<bool, 2> parts_overlapping{};
};

// The solver says when a manifold is out of date. A moving pair with none keeps the gap that was
// last proved between its bodies instead, and is collided again once they could have used it up:
//   approach along `axis` since then + surface travel from turning since then > allowance.
// A sensing pair's holds how far its bodies can move before they could enter or exit. While its
// solid body rests it may go without one, and then the sensor's own moves queue it (sensors.h).
struct SeparationCache {
  std::uint32_t pair = kNone;
  std::uint32_t a = kNone;
  std::uint32_t b = kNone;
  float allowance = -1;  // Negative if it is due whatever happens.
  Vec3 axis;             // Of the gap; zero if it holds in every direction.
  Vec3 offset;           // From a's centre to b's, at the time.
  double turned = 0;     // The sum of both bodies', at the time.
};

// What finds the bodies that are near each other in one world.
struct Space {
  collision::BroadPhase broad_phase;
  // Those that pass `is_solid_kinematic`, in no order.
  TrackedArray<std::uint32_t> solid_kinematics;
};

struct WorldState {
  Dynamics dynamics;
  TrackedArray<Proxy> proxies;       // By body.
  TrackedArray<Collider> colliders;  // By body.
  TrackedArray<Start> starts;        // By body.
  Space space;
  // If the solver has members, each has one of these in place of `space`. Their batch owns them.
  std::span<Space> member_spaces;
  TrackedArray<BroadPhasePair> broad_phase_pairs;  // By pair.
  std::vector<SeparationCache> separations;
  // By `sensing_key`. A sensor and the ground may each have too many pairs to search.
  KeyTable sensing_pairs;
  TrackedArray<std::uint32_t> kinematic_places;  // By body: where it is in `solid_kinematics`.

  PairRules rules;
  BodyTable<Character> characters;
  BodyTable<Vehicle> vehicles;
  float wheel_reach = 0;  // No wheel reaches farther from its body's bounds. It only grows.

  // What edits have left for the next update of contacts.
  std::vector<std::uint32_t> queue;              // Pairs to collide.
  std::vector<std::uint32_t> edited_statics;     // Statics and kinematics, added or changed.
  std::vector<std::uint32_t> outdated_vehicles;  // Bodies, of which some may be vehicles no more.
  // A body whose entry equals the round has all its pairs in the queue. That only saves time, so
  // it is not saved.
  TrackedArray<std::uint64_t> queued_rounds;
  std::uint64_t queue_round = 1;  // Rises whenever the queue is emptied.

  // Sensor events: those still to be reported, and the last step's.
  std::vector<BodyPair> entered;
  std::vector<BodyPair> exited;
  std::vector<BodyPair> sensor_enters;
  std::vector<BodyPair> sensor_exits;

  // By member.
  std::span<Space> spaces() { return member_spaces.empty() ? std::span(&space, 1) : member_spaces; }
  [[nodiscard]] std::span<const Space> spaces() const {
    return member_spaces.empty() ? std::span(&space, 1) : member_spaces;
  }
  Space& space_of(std::uint32_t body) {
    return member_spaces.empty() ? space : member_spaces[dynamics.member_of(body)];
  }
  [[nodiscard]] const Space& space_of(std::uint32_t body) const {
    return member_spaces.empty() ? space : member_spaces[dynamics.member_of(body)];
  }
};

inline std::uint32_t step_number(const WorldState& state) {
  return static_cast<std::uint32_t>(state.dynamics.steps());
}

// Where a body's shape was as the last step began, or the one that is under way.
inline const Pose& start_of(const WorldState& state, std::uint32_t body) {
  const Start& start = state.starts[body];
  return start.moved_in == step_number(state) ? start.pose : state.proxies[body].placed.pose;
}

inline std::uint64_t sensing_key(std::uint32_t a, std::uint32_t b) {
  return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

// Whether a pair senses a body at rest, and so needs no separation cache.
inline bool senses_resting_body(const WorldState& state, std::uint32_t pair) {
  if (!state.broad_phase_pairs[pair].sensing) return false;
  const auto [a, b] = state.dynamics.ends_of_pair(pair);
  return !state.dynamics.is_moving(state.colliders[a].sensor ? b : a);
}

inline bool is_solid_kinematic(const WorldState& state, std::uint32_t body) {
  return !state.colliders[body].sensor && state.dynamics.spec(body).type == BodyType::kKinematic;
}

inline void list_solid_kinematic(WorldState& state, std::uint32_t body) {
  TrackedArray<std::uint32_t>& list = state.space_of(body).solid_kinematics;
  reach(state.kinematic_places, body) = static_cast<std::uint32_t>(list.size());
  list.push_back(body);
}

inline void unlist_solid_kinematic(WorldState& state, std::uint32_t body) {
  TrackedArray<std::uint32_t>& list = state.space_of(body).solid_kinematics;
  const std::uint32_t last = list.back();
  state.kinematic_places.edit(last) = state.kinematic_places[body];
  list.edit(state.kinematic_places[last]) = last;
  list.pop_back();
}

inline bool filters_agree(const Filter& a, const Filter& b) {
  return (a.layers & b.mask) != 0 && (b.layers & a.mask) != 0 &&
         (a.group == 0 || a.group != b.group);
}

// Whether two bodies stand in each other's way, whatever their types.
inline bool are_solid_to_each_other(const Collider& a, const Collider& b) {
  return !a.sensor && !b.sensor && filters_agree(a.outer_filter, b.outer_filter);
}

}  // namespace skerry::internal::world

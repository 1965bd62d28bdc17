// The rest of what decides the next steps' bits, as positional records. It is logical: it names no
// group, lane, tree node or index of a pair or constraint, because no result depends on those.
#pragma once

#include <skerry/events.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/collision/convex/pair.h"
#include "core/dynamics/saved_dynamics.h"
#include "core/snapshot/archive.h"
#include "simd/layout.h"

namespace skerry::internal::snapshot {

// Raise this whenever anything below changes, in its order or in its meaning. Caches in another
// layout are skipped, and rebuilt from the saved content.
inline constexpr std::uint32_t kCacheLayout = 7;

static_assert(sizeof(simd::BodyRow) == 4 * 43 && sizeof(simd::ContactRow) == 4 * 66 &&
                  sizeof(simd::WheelRow) == 4 * 38 && sizeof(simd::JointRow) == 4 * 144,
              "A row has changed. Save any new state here, and raise kCacheLayout.");

void fields(auto& archive, simd::PointFields<simd::InRow>& point) {
  archive(point.arm, point.separation, point.feature, point.force, point.impulse);
}
void fields(auto& archive, dynamics::Twist& twist) { archive(twist.linear, twist.angular); }
void fields(auto& archive, ContactBegin& begin) {
  archive(begin.a, begin.b, begin.point, begin.normal, begin.approach_speed);
}
void fields(auto& archive, ContactHit& hit) {
  archive(hit.a, hit.b, hit.point, hit.normal, hit.speed, hit.impulse, hit.part_a, hit.part_b,
          hit.material_a, hit.material_b);
}
void fields(auto& archive, dynamics::StepEvents& events) {
  archive(events.contact_begins, events.contact_ends, events.slept, events.woke, events.moved,
          events.lost, events.broken_joints, events.contact_hits);
}

void fields(auto& archive, dynamics::CachedBody& body) {
  archive(body.ready, body.born_asleep, body.is_quiet, body.teleported, body.acceleration,
          body.steady_time);
}

void fields(auto& archive, dynamics::CachedJoint& joint) {
  archive(joint.colour, joint.is_direct, joint.is_strained, joint.energy_debt, joint.force,
          joint.reaction, joint.speeds);
}

void fields(auto& archive, dynamics::CachedContact& contact) {
  simd::ContactRow& row = contact.row;
  archive(contact.part, contact.parts.a, contact.parts.b, contact.colour, contact.grace,
          contact.touching, contact.point_count, row.friction, row.restitution, row.tolerance,
          row.debt, row.approach_speed, row.friction_force, row.twist_torque, row.friction_impulse,
          row.normal, row.offset, row.rotation_a, row.rotation_b, row.surface.velocity,
          row.surface.rolling_arm, row.surface.rolling_torque);
  for (std::size_t i = 0; i < contact.point_count && i < row.points.size(); ++i) {
    archive(row.points[i]);
  }
}

void fields(auto& archive, dynamics::CachedWheel& wheel) {
  simd::WheelRow& row = wheel.row;
  archive(wheel.ground, wheel.colour, row.arm_a, row.arm_b, row.normal, row.heading,
          row.surface_velocity, row.gap, row.travel, row.stiffness, row.damping, row.preload,
          row.radius, row.inertia, row.friction, row.rolling_resistance, row.longitudinal_stiffness,
          row.cornering_stiffness, row.drive_torque, row.brake_torque, row.spin, row.spring_force,
          row.stop_force, row.longitudinal_force, row.lateral_force, row.longitudinal_slip,
          row.lateral_slip);
}

void fields(auto& archive, dynamics::CachedPair& pair) {
  archive(pair.a, pair.b, pair.reported_touching, pair.contacts);
}

void fields(auto& archive, dynamics::CachedDynamics& cached) {
  archive(cached.bodies, cached.joints, cached.pairs, cached.events);
}

struct CachedProxy {
  Quat rotation;  // The solver's, but for the signs of zeros.
  float slack = 0;
  double turned = 0;
  Bounds bounds;
  Vec3 start_position;
  Quat start_rotation;
  std::uint32_t moved_in = 0;
  std::uint32_t placed_before = 0;
};
void fields(auto& archive, CachedProxy& proxy) {
  archive(proxy.rotation, proxy.slack, proxy.turned, proxy.bounds, proxy.start_position,
          proxy.start_rotation, proxy.moved_in, proxy.placed_before);
}

// Of a body whose bounds have changed since pairs were last found.
struct CachedChange {
  std::uint32_t place = 0;  // Among the saved bodies.
  Bounds committed_bounds;  // Those that its pairs were found with. Empty if it has none yet.
};
void fields(auto& archive, CachedChange& change) { archive(change.place, change.committed_bounds); }

struct CachedSeparation {
  float allowance = 0;
  Vec3 axis;
  Vec3 offset;
  double turned = 0;
};
void fields(auto& archive, CachedSeparation& separation) {
  archive(separation.allowance, separation.axis, separation.offset, separation.turned);
}

struct CachedBroadPhasePair {
  collision::PairCache cache;
  bool queued = false;
  bool overlapping = false;
  std::optional<CachedSeparation> separation;
  std::array<bool, 2> parts_overlapping{};
};
void fields(auto& archive, CachedBroadPhasePair& candidate) {
  archive(candidate.cache.words, candidate.queued, candidate.overlapping, candidate.separation,
          candidate.parts_overlapping);
}

struct CachedCast {
  std::optional<dynamics::CachedWheel> link;
  std::uint32_t ground_part = 0;
};
void fields(auto& archive, CachedCast& cast) { archive(cast.link, cast.ground_part); }

struct CachedVehicle {
  bool is_outdated = false;
  std::vector<CachedCast> casts;  // One for each wheel.
};
void fields(auto& archive, CachedVehicle& vehicle) { archive(vehicle.is_outdated, vehicle.casts); }

struct CachedWorld {
  dynamics::CachedDynamics dynamics;
  std::vector<CachedProxy> proxies;                     // One for each body.
  std::vector<CachedChange> changes;                    // By place.
  std::vector<CachedBroadPhasePair> broad_phase_pairs;  // One for each pair.
  std::vector<std::uint32_t> activated;                 // Indices of bodies, which may be free.
  std::vector<std::uint32_t> edited_statics;
  std::vector<BodyPair> sensor_enters;
  std::vector<BodyPair> sensor_exits;
  std::vector<CachedVehicle> vehicles;  // Beside the saved ones.
};
void fields(auto& archive, CachedWorld& cached) {
  archive(cached.dynamics, cached.proxies, cached.changes, cached.broad_phase_pairs,
          cached.activated, cached.edited_statics, cached.sensor_enters, cached.sensor_exits,
          cached.vehicles);
}

struct CachedSolver {
  dynamics::CachedDynamics dynamics;  // Its contacts are in the order of the saved pairs.
  std::vector<std::uint64_t> stale;
};
void fields(auto& archive, CachedSolver& cached) { archive(cached.dynamics, cached.stale); }

}  // namespace skerry::internal::snapshot

// The solver's state taken apart into plain records, which core/snapshot turns into bytes. They are
// logical: they name no group, lane, island or index of a pair or constraint, because no result
// depends on those. So equal states give equal records, whatever threads made them.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/joint.h>
#include <skerry/settings.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/contact/manifold.h"
#include "core/dynamics/body_spec.h"
#include "core/dynamics/step_events.h"
#include "core/dynamics/storage.h"
#include "simd/layout.h"

namespace skerry::internal::dynamics {

// "Saved" records are what every later release must open.

struct SavedBody {
  BodyId id;
  std::uint64_t creation_index = 0;
  // Only the fields of a definition are saved. A client works out the rest again before loading.
  BodySpec spec = copy_spec(BodyDef{});
  std::uint64_t user_data = 0;
  Vec3 center;
  Vec3 remainder;  // What was too small to add to the centre.
  Quat rotation;
  Vec3 linear_velocity;
  Vec3 angular_velocity;
  Vec3 force;
  Vec3 torque;
  float sleep_timer = 0;
  bool asleep = false;
  bool reported_asleep = false;
};

struct SavedJointEnd {
  std::uint32_t body = 0;
  Quat rotation;
  Vec3 anchor;
};

struct SavedJoint {
  JointId id;
  std::uint64_t creation_index = 0;
  JointType type = JointType::kFixed;
  SavedJointEnd a;
  SavedJointEnd b;
  float first_length = 0;
  JointTuning tuning;
  std::uint64_t user_data = 0;
  Vec3 remainder;
  // Of the rotations that count their turns, in the kernels' order: where each was last seen.
  Vec3 angles;
  Vec3 turns;
  // Of a coupling, which has no ends of its own.
  JointId joint_a;
  JointId joint_b;
  float ratio = 0;
  float offset = 0;
};

struct SavedDynamics {
  Settings settings;
  std::uint64_t steps = 0;
  std::uint64_t last_creation_index = 0;
  std::vector<SavedBody> bodies;    // Oldest first, as are the joints.
  std::vector<BodyId> free_bodies;  // The last is reused first.
  std::vector<SavedJoint> joints;
  std::vector<JointId> free_joints;
  std::vector<BodyPair> touching;  // As events have reported, in rising order.
};

// "Cached" records hold the rest of what decides the next steps' bits. All of it can be rebuilt.

struct CachedBody {
  bool ready = false;
  bool born_asleep = false;
  bool is_quiet = false;
  bool teleported = false;
  Twist acceleration;
  float steady_time = 0;
};

struct CachedJoint {
  Colour colour = 0;
  bool is_direct = false;
  bool is_strained = false;
  float energy_debt = 0;
  Twist force;
  Twist reaction;
  std::optional<Twist> speeds;  // Of its six axes, if it knows them.
};

struct CachedContact {
  std::uint32_t part = 0;
  Parts parts;
  Colour colour = 0;
  std::uint8_t grace = 0;  // Zero unless it is direct.
  bool touching = false;
  std::uint8_t point_count = 0;
  simd::ContactRow row;  // But for its link, and the two above.
};

// A wheel that is on the ground.
struct CachedWheel {
  std::uint32_t ground = 0;
  Colour colour = 0;
  simd::WheelRow row;  // But for its link.
};

struct CachedPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  bool reported_touching = false;
  std::vector<CachedContact> contacts;  // By part.
};

struct CachedDynamics {
  std::vector<CachedBody> bodies;  // Beside the saved ones, as are the joints.
  std::vector<CachedJoint> joints;
  std::vector<CachedPair> pairs;  // By a, then b.
  StepEvents events;
};

}  // namespace skerry::internal::dynamics

// One frame of a recording: what has changed since the frame before. Bodies and joints go by handle
// where they may be gone, and else by index.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/dynamics/activity.h"
#include "core/snapshot/saved_content.h"

namespace skerry::internal::recording {

// What only an edit changes. It replaces whichever body had that index.
struct RecordedBody {
  BodyId id;
  std::uint32_t shape = 0;  // Shapes are numbered through the whole recording.
  BodyType type = BodyType::kDynamic;
  bool sensor = false;
  bool enabled = true;
  float quantum = 0;  // Of its positions: a power of two. See state_codec.h.
  std::uint32_t wheel_count = 0;
  // The rest is set only for a dynamic body.
  MassProperties mass;
  float gravity_scale = 1;
  float linear_threshold = 0;  // Of its sleep rule, with every default filled in.
  float angular_threshold = 0;
  float sleep_time = 0;

  friend bool operator==(const RecordedBody&, const RecordedBody&) = default;
};

// An axis of a general joint that is not locked.
struct RecordedAxis {
  Axis axis = Axis::kX;
  std::optional<Limits> limits;

  friend bool operator==(const RecordedAxis&, const RecordedAxis&) = default;
};

// The fields mean what those of JointDef and JointTuning do.
struct RecordedJoint {
  JointId id;
  JointType type = JointType::kFixed;
  BodyId a;
  BodyId b;
  Pose frame_a;
  Pose frame_b;
  std::optional<Limits> limits;
  std::optional<float> cone;
  std::optional<float> break_force;
  std::optional<float> break_torque;
  std::vector<RecordedAxis> axes;
  RotationOrder order = RotationOrder::kXyz;
  JointId joint_a;
  JointId joint_b;
  float ratio = 1;

  friend bool operator==(const RecordedJoint&, const RecordedJoint&) = default;
};

// Those of one vehicle follow each other, in its order.
struct RecordedWheel {
  std::uint32_t body = 0;
  Pose pose;
  float radius = 0;
};

// A contact between two dynamic bodies goes with the one of the greater index.
struct RecordedPoint {
  std::uint32_t body = 0;
  Vec3 position;
};

struct RecordedHit {
  BodyId a;
  BodyId b;
  Vec3 point;
  float speed = 0;
  float impulse = 0;
};

// The name of the body or else of the joint; or a mark, which need have neither.
struct RecordedText {
  std::string text;
  BodyId body;
  JointId joint;
};

struct Frame {
  std::uint64_t step = 0;  // The world's own count, which a restore takes back.
  float elapsed = 0;
  float step_milliseconds = 0;
  // These three are in the first frame, and in any that changes them.
  std::optional<Vec3> gravity;
  std::optional<float> length_unit;
  std::optional<bool> has_contacts;

  // Removals come first, and then definitions.
  std::vector<std::uint32_t> removed_bodies;
  std::vector<std::uint32_t> removed_joints;
  std::vector<snapshot::SavedShape> shapes;
  std::vector<RecordedBody> bodies;
  std::vector<RecordedJoint> joints;

  std::vector<std::byte> states;  // See state_codec.h.
  std::vector<RecordedWheel> wheels;
  std::vector<dynamics::JointLoad> loads;
  std::uint32_t load_period = 1;      // An awake joint has a load in one frame of so many.
  std::vector<RecordedPoint> points;  // All those of each body that is awake or has changed.

  std::vector<RecordedHit> hits;
  std::vector<BodyId> slept;
  std::vector<BodyId> woke;
  std::vector<BodyId> lost;
  std::vector<JointId> broken_joints;

  std::vector<RecordedText> names;
  std::vector<RecordedText> marks;
};

}  // namespace skerry::internal::recording

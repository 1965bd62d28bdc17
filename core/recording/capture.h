// Takes frames of a world. A frame costs in proportion to what is awake or was edited, unless the
// last one was of another world or several steps ago, or the world has been restored or shifted.
#pragma once

#include <skerry/events.h>
#include <skerry/shape.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/recording/edit_log.h"
#include "core/recording/frame.h"
#include "core/recording/state_codec.h"
#include "core/world/world_state.h"

namespace skerry::internal::recording {

class Capture {
 public:
  explicit Capture(bool with_contacts) : with_contacts_(with_contacts) {}

  // Fills all of `frame` but its texts, and reuses its memory.
  void take(const world::WorldState& state, EditLog& log, std::span<const PhaseTime> phases,
            float elapsed, Frame& frame);

 private:
  struct KnownBody {
    RecordedBody recorded;  // Its id names none while the index is free.
    Shape shape;
    std::uint64_t reviewed_in = 0;  // A frame's name.
  };
  struct KnownShape {
    Shape shape;  // So that no other takes its address.
    std::uint32_t number = 0;
  };

  void take_settings(const Settings& settings, Frame& frame);
  void review_bodies(const world::WorldState& state, const EditLog* log, Frame& frame);
  void review_joints(const dynamics::Dynamics& dynamics, const EditLog* log, Frame& frame);
  void review_body(const world::WorldState& state, std::uint32_t body, Frame& frame);
  void review_merged_sleepers(const world::WorldState& state, std::uint32_t body, Frame& frame);
  void review_joint(const dynamics::Dynamics& dynamics, std::uint32_t joint, Frame& frame);
  std::uint32_t number_of(const Shape& shape, Frame& frame);
  void take_awake(const world::WorldState& state, Frame& frame);
  void take_loads(const dynamics::Dynamics& dynamics, Frame& frame);
  void take_states(const world::WorldState& state, std::span<const dynamics::Activity> bodies,
                   Frame& frame);
  float component_of(const dynamics::Dynamics& dynamics, std::uint32_t body);
  void take_points(const dynamics::Dynamics& dynamics, std::uint32_t body, Frame& frame);

  bool with_contacts_;
  std::uint64_t name_ = 0;  // Of the last frame. No other in the process has it.
  std::uint64_t step_ = 0;
  bool has_told_events_ = false;  // Of that step.
  std::optional<Vec3> gravity_;
  std::optional<float> length_unit_;

  // What the frames so far have told, by index.
  std::vector<KnownBody> bodies_;
  std::vector<RecordedJoint> joints_;
  std::uint32_t joint_count_ = 0;
  dynamics::Turn turn_;
  StateCodec states_;
  std::unordered_map<const ShapeData*, KnownShape> shapes_;
  std::uint32_t shape_count_ = 0;

  std::vector<std::uint32_t> awake_;        // In the last frame.
  std::vector<std::uint32_t> born_asleep_;  // Their islands are not known until the next step.

  // With contacts, by body: the frame in which its component was last found, and where from.
  struct Membership {
    std::uint64_t found_in = 0;
    std::uint32_t first = 0;
  };
  std::vector<Membership> memberships_;
  // Scratch space.
  std::vector<std::uint32_t> component_;
  std::array<std::uint32_t, simd::kBlockLanes> indices_{};
  std::array<PackedState, simd::kBlockLanes> packed_{};
};

}  // namespace skerry::internal::recording

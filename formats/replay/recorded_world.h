// A world as the frames of a recording have told it so far. Bodies and joints go by index.
#pragma once

#include <skerry/result.h>
#include <skerry/shape.h>

#include <cstdint>
#include <vector>

#include "core/recording/frame.h"
#include "core/recording/state_codec.h"

namespace skerry::replay {

namespace recording = internal::recording;

class RecordedWorld {
 public:
  struct Body {
    recording::RecordedBody def;  // Its id names none while the index is free.
    std::vector<recording::RecordedWheel> wheels;
    std::vector<Vec3> points;
  };
  struct Joint {
    recording::RecordedJoint def;  // As a body's.
    float force = 0;
    float torque = 0;
  };

  // After an error, the world is of no further use.
  Result<void> apply(const recording::Frame& frame);

  // What the last frame may have changed, in rising order. That includes every awake body.
  [[nodiscard]] const std::vector<std::uint32_t>& changed_bodies() const { return changed_bodies_; }
  [[nodiscard]] const std::vector<std::uint32_t>& changed_joints() const { return changed_joints_; }
  [[nodiscard]] std::uint32_t awake_count() const { return awake_.size(); }

  [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }
  [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }
  [[nodiscard]] bool has_body(std::uint32_t body) const;
  [[nodiscard]] bool has_joint(std::uint32_t joint) const;
  [[nodiscard]] const recording::PackedState& state(std::uint32_t body) const {
    return states_.state(body);
  }
  [[nodiscard]] const Shape& shape(std::uint32_t number) const { return shapes_[number]; }

 private:
  Result<void> define(const recording::Frame& frame);
  Result<void> move(const recording::Frame& frame);

  std::vector<Shape> shapes_;
  std::vector<Body> bodies_;
  std::vector<Joint> joints_;
  recording::StateCodec states_;
  std::vector<std::uint32_t> awake_;
  std::vector<std::uint32_t> changed_bodies_;
  std::vector<std::uint32_t> changed_joints_;
};

}  // namespace skerry::replay

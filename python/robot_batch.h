// A Batch of one rig, in joint space. It knows nothing of Python.
//
// Each array has a row for every world, or for each world that a call lists. The package has
// checked their sizes and their numbers.
#pragma once

#include <skerry/batch.h>

#include <cstdint>
#include <span>
#include <vector>

#include "formats/robot/joint_space.h"
#include "formats/robot/rig.h"

namespace skerry::python {

using robot::MovingFrame;

// Number is const where they are given.
template <class Number, class Frame>
struct JointSpace {
  std::span<Number> positions;
  std::span<Number> speeds;
  std::span<Frame> roots;
};
using GivenState = JointSpace<const float, const MovingFrame>;

struct Readings : JointSpace<float, MovingFrame> {
  // Whether a world has lost a body. Its other readings are then left as they were.
  std::span<std::uint8_t> lost;
};

// What may differ between worlds. A mass or a friction that is the rig's own changes nothing.
struct Parameters {
  std::span<const Vec3> gravities;
  std::span<const float> masses;  // For each body, as are the frictions.
  std::span<const float> frictions;
  robot::Commands commands;
};

class RobotBatch {
 public:
  static Result<RobotBatch> create(robot::Rig rig, const Settings& settings, std::size_t count);

  [[nodiscard]] const robot::Rig& rig() const { return rig_; }
  Batch& worlds() { return batch_; }

  // Takes each shard through all the steps and its readings, while it is in the cache.
  Result<void> step(const robot::Commands& commands, float time_step, std::uint32_t steps,
                    const Readings& readings, Executor* executor);
  void read_links(std::span<MovingFrame> links, Executor* executor);
  // The impulse of all contacts on each link, in the last step.
  void read_contacts(std::span<Vec3> impulses, Executor* executor);
  void read(std::span<const std::uint32_t> worlds, const Readings& readings) const;

  // If `anew`, each world is first made what it was at the start. It is all or none.
  Result<void> place(std::span<const std::uint32_t> worlds, const GivenState& state, bool anew);
  Result<void> set_parameters(std::span<const std::uint32_t> worlds, const Parameters& parameters);
  // At the origin of the link's frame.
  Result<void> push(std::span<const std::uint32_t> worlds, std::uint32_t link,
                    std::span<const Vec3> impulses);
  // Each must be of a world of this rig. It is all or none.
  Result<void> restore(std::span<const std::uint32_t> worlds,
                       std::span<const Snapshot* const> snapshots);

 private:
  class Member;

  RobotBatch(robot::Rig rig, robot::RigHandles handles, Batch batch);
  [[nodiscard]] bool is_of_rig(const World& world) const;
  Result<void> set_body(std::size_t world, std::size_t body, float mass, float friction);

  robot::Rig rig_;
  robot::RigHandles handles_;
  Batch batch_;
};

}  // namespace skerry::python

// Many small worlds that step together. See docs/batches.md.
#pragma once

#include <skerry/world.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace skerry {

namespace internal {
struct BatchState;
struct BatchAccess;
}  // namespace internal

// Each world gets the bits that it would get alone, and has the handles that it would have alone.
// A call that takes the number of a world does to that one what World's call of that name does.
// Const calls are safe from many threads at once. Any other call needs the batch to itself.
class Batch {
 public:
  // From 1 to 1,048,576 copies, with at most 2^26 bodies in all.
  static Result<Batch> copies_of(const World& original, std::size_t count);
  // A batch that was moved from can only be assigned to or destroyed.
  Batch(Batch&& other) noexcept;
  Batch& operator=(Batch&& other) noexcept;
  ~Batch();

  [[nodiscard]] std::size_t size() const;

  // Advances every world by `time_step` seconds.
  Result<void> step(float time_step, Executor* executor = nullptr);
  // The spans last until the next call of this.
  Result<Events> events(std::size_t world);

  // Makes it again what the original was when the batch was made.
  Result<void> reset(std::size_t world);
  // A World can restore it, to do what a batch has no call for.
  Result<void> snapshot(std::size_t world, Snapshot& into) const;
  // Takes that of any world with the original's settings, but for gravity, that has never had more
  // bodies or more joints at once than the original had.
  Result<void> restore(std::size_t world, const Snapshot& snapshot);
  Result<std::uint64_t> state_hash(std::size_t world) const;

  Result<Settings> settings(std::size_t world) const;
  Result<void> set_gravity(std::size_t world, Vec3 gravity);

  Result<BodyState> body(std::size_t world, BodyId body) const;
  Result<void> contacts(std::size_t world, BodyId body, std::vector<Contact>& contacts) const;
  Result<BodyDef> body_def(std::size_t world, BodyId body) const;
  Result<void> set_body_def(std::size_t world, BodyId body, const BodyDef& def);
  Result<void> set_pose(std::size_t world, BodyId body, const Pose& pose);
  Result<void> set_velocity(std::size_t world, BodyId body, Vec3 linear, Vec3 angular);
  Result<void> apply_force(std::size_t world, BodyId body, Vec3 force,
                           std::optional<Vec3> point = {});
  Result<void> apply_torque(std::size_t world, BodyId body, Vec3 torque);
  Result<void> apply_impulse(std::size_t world, BodyId body, Vec3 impulse,
                             std::optional<Vec3> point = {});
  Result<void> apply_angular_impulse(std::size_t world, BodyId body, Vec3 impulse);

  Result<JointState> joint(std::size_t world, JointId joint) const;
  Result<void> tune_joint(std::size_t world, JointId joint, const JointTuning& tuning);
  Result<void> set_joint_targets(std::size_t world, std::span<const JointTarget> targets);

 private:
  friend struct internal::BatchAccess;
  explicit Batch(std::unique_ptr<internal::BatchState> state);
  std::unique_ptr<internal::BatchState> state_;
};

}  // namespace skerry

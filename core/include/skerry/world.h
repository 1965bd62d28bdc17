// A world of rigid bodies, with its own collision detection. See docs/api.md.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/executor.h>
#include <skerry/joint.h>
#include <skerry/math.h>
#include <skerry/query.h>
#include <skerry/result.h>
#include <skerry/settings.h>
#include <skerry/shape.h>
#include <skerry/snapshot.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace skerry {

namespace internal {
struct Simulation;
struct WorldAccess;
}  // namespace internal

// Const calls are safe from many threads at once. Any other call needs the world to itself.
// An edit wakes whatever it could set moving, and one that changes nothing wakes nothing.
class World {
 public:
  World();
  // A world that was moved from can only be assigned to or destroyed.
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  [[nodiscard]] Settings settings() const;
  Result<void> set_settings(const Settings& settings);
  Result<void> set_gravity(Vec3 gravity);

  // Advances by `time_step` seconds, on the calling thread unless an executor is given.
  Result<void> step(float time_step, Executor* executor = nullptr);
  [[nodiscard]] Events events() const;
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] std::span<const PhaseTime> phase_times() const;

  // Bodies.
  Result<BodyId> add_body(const BodyDef& def);
  // Adds all or none, and fills `bodies` with their handles.
  Result<void> add_bodies(std::span<const BodyDef> defs, std::span<BodyId> bodies);
  Result<void> remove_body(BodyId body);             // With its joints.
  [[nodiscard]] std::vector<BodyId> bodies() const;  // Oldest first.
  Result<BodyState> body(BodyId body) const;
  Result<void> states(std::span<const BodyId> bodies, std::span<BodyState> states) const;
  Result<void> poses(std::span<const BodyId> bodies, std::span<Pose> poses) const;
  // Replaces the content of `contacts` with the body's, whether it is awake or asleep.
  Result<void> contacts(BodyId body, std::vector<Contact>& contacts) const;

  // The definition of the body as it is now. Change any fields and hand it back to edit them.
  Result<BodyDef> body_def(BodyId body) const;
  Result<void> set_body_def(BodyId body, const BodyDef& def);
  Result<void> set_pose(BodyId body, const Pose& pose);
  Result<void> set_velocity(BodyId body, Vec3 linear, Vec3 angular);
  Result<void> set_shape(BodyId body, const Shape& shape);  // Keeps a given mass, else the density.
  Result<void> set_type(BodyId body, BodyType type);

  // For dynamic bodies. `point` is in the world frame, and defaults to the centre of mass. Forces
  // and torques add up, and act through the next step only.
  Result<void> apply_force(BodyId body, Vec3 force, std::optional<Vec3> point = {});
  Result<void> apply_torque(BodyId body, Vec3 torque);
  Result<void> apply_impulse(BodyId body, Vec3 impulse, std::optional<Vec3> point = {});
  Result<void> apply_angular_impulse(BodyId body, Vec3 impulse);

  // Each takes along every body that is linked to the ones named.
  Result<void> wake(BodyId body);
  Result<void> wake(std::span<const BodyId> bodies);
  Result<void> sleep(BodyId body);
  Result<void> sleep(std::span<const BodyId> bodies);

  // Joints.
  Result<JointId> add_joint(const JointDef& def);
  Result<void> remove_joint(JointId joint);           // With its couplings.
  [[nodiscard]] std::vector<JointId> joints() const;  // Oldest first.
  Result<JointState> joint(JointId joint) const;
  Result<void> tune_joint(JointId joint, const JointTuning& tuning);
  Result<JointDef> joint_def(JointId joint) const;  // With a frame in each body.
  Result<void> joint_states(std::span<const JointId> joints, std::span<JointState> states) const;
  Result<void> set_joint_targets(std::span<const JointTarget> targets);  // All or none.

  // Queries see sleepers and every edit so far, and wake nothing. Those that take a vector replace
  // its content: one hit for each body, nearest first; overlaps oldest first.
  Result<Hit> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;
  Result<void> cast_ray_all(const Ray& ray, std::vector<Hit>& hits,
                            const QueryFilter& filter = {}) const;
  Result<void> cast_rays(std::span<const Ray> rays, std::span<Hit> hits,
                         const QueryFilter& filter = {}, Executor* executor = nullptr) const;
  Result<Hit> cast_shape(const ShapeCast& cast, const QueryFilter& filter = {}) const;
  Result<void> cast_shape_all(const ShapeCast& cast, std::vector<Hit>& hits,
                              const QueryFilter& filter = {}) const;
  Result<void> overlap(const Shape& shape, const Pose& pose, std::vector<BodyId>& bodies,
                       const QueryFilter& filter = {}) const;

  // After a restore, the same calls give the same bits, handles and events.
  [[nodiscard]] Snapshot snapshot() const;
  void snapshot(Snapshot& into) const;  // Reuses its memory.
  Result<void> restore(const Snapshot& snapshot);
  // Of every body's handle, pose, velocity and sleep state.
  [[nodiscard]] std::uint64_t state_hash() const;

 private:
  friend struct internal::WorldAccess;
  std::unique_ptr<internal::Simulation> simulation_;
};

// Steps distinct worlds side by side. Each gets the bits that it would get alone.
Result<void> step_worlds(std::span<World* const> worlds, float time_step,
                         Executor* executor = nullptr);

}  // namespace skerry

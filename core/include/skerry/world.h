// A world of rigid bodies, with its own collision detection. See docs/api.md.
#pragma once

#include <skerry/awake.h>
#include <skerry/body.h>
#include <skerry/character.h>
#include <skerry/drawing.h>
#include <skerry/events.h>
#include <skerry/executor.h>
#include <skerry/forces.h>
#include <skerry/joint.h>
#include <skerry/material.h>
#include <skerry/math.h>
#include <skerry/query.h>
#include <skerry/result.h>
#include <skerry/settings.h>
#include <skerry/shape.h>
#include <skerry/snapshot.h>
#include <skerry/vehicle.h>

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
  // Subtracts `origin` from every position. It wakes nothing, makes no event, and keeps contacts.
  Result<void> shift_origin(Vec3 origin);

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
  // As `add_bodies`, but contacts that these have at rest make no `contact_begins`.
  Result<void> load_chunk(std::span<const BodyDef> defs, std::span<BodyId> bodies);
  // Removes all or none. Only dynamic and kinematic bodies that stay get `contact_ends`.
  Result<void> unload_chunk(std::span<const BodyId> bodies);
  Result<BodyState> body(BodyId body) const;
  Result<void> states(std::span<const BodyId> bodies, std::span<BodyState> states) const;
  Result<void> poses(std::span<const BodyId> bodies, std::span<Pose> poses) const;
  Result<void> motions(std::span<const BodyId> bodies, std::span<Motion> motions) const;
  Result<Vec3> velocity_at(BodyId body, Vec3 point) const;  // Both are in the world frame.
  Result<Material> material(BodyId body, std::uint32_t part = 0) const;
  // Replaces the content of `contacts` with the body's, whether it is awake or asleep.
  Result<void> contacts(BodyId body, std::vector<Contact>& contacts) const;

  // The definition of the body as it is now. Change any fields and hand it back to edit them.
  Result<BodyDef> body_def(BodyId body) const;
  Result<void> set_body_def(BodyId body, const BodyDef& def);
  Result<void> set_pose(BodyId body, const Pose& pose);
  Result<void> set_velocity(BodyId body, Vec3 linear, Vec3 angular);
  Result<void> set_shape(BodyId body, const Shape& shape);  // Keeps a given mass, else the density.
  Result<void> set_type(BodyId body, BodyType type);
  Result<void> set_enabled(BodyId body, bool enabled);
  // Gives a kinematic body the velocity that takes it to the target in that time. It keeps it.
  Result<void> move_kinematic(BodyId body, const Pose& target, float time_step);

  // A rule lasts until either body is removed. The default one removes it.
  Result<void> set_pair_rule(BodyId a, BodyId b, const PairRule& rule);
  Result<PairRule> pair_rule(BodyId a, BodyId b) const;

  // For dynamic bodies. `point` is in the world frame, and defaults to the centre of mass. Forces
  // and torques add up, and act through the next step only.
  Result<void> apply_force(BodyId body, Vec3 force, std::optional<Vec3> point = {});
  Result<void> apply_torque(BodyId body, Vec3 torque);
  Result<void> apply_impulse(BodyId body, Vec3 impulse, std::optional<Vec3> point = {});
  Result<void> apply_angular_impulse(BodyId body, Vec3 impulse);
  Result<void> apply_blast(const Blast& blast, const QueryFilter& filter = {});
  // Lift and drag, through the next step, which has that length. It lets a floating body sleep.
  Result<void> apply_buoyancy(BodyId body, const Fluid& fluid, float time_step);

  // Each takes along every body that is linked to the ones named.
  Result<void> wake(BodyId body);
  Result<void> wake(std::span<const BodyId> bodies);
  Result<void> sleep(BodyId body);
  Result<void> sleep(std::span<const BodyId> bodies);
  // Replaces the content of `waits_for` with the bodies that are linked to this one, at any remove,
  // and are not ready to sleep. The oldest comes first.
  Result<AwakeReport> why_awake(BodyId body, std::vector<BodyId>& waits_for) const;

  // Joints.
  Result<JointId> add_joint(const JointDef& def);
  Result<void> remove_joint(JointId joint);           // With its couplings.
  [[nodiscard]] std::vector<JointId> joints() const;  // Oldest first.
  Result<JointState> joint(JointId joint) const;
  Result<void> tune_joint(JointId joint, const JointTuning& tuning);
  Result<JointDef> joint_def(JointId joint) const;  // With a frame in each body.
  Result<void> joint_states(std::span<const JointId> joints, std::span<JointState> states) const;
  Result<void> set_joint_targets(std::span<const JointTarget> targets);  // All or none.

  // A character is a kinematic body, which these calls move. Move them after each step.
  Result<BodyId> add_character(const CharacterDef& def);
  Result<CharacterState> character(BodyId character) const;
  Result<CharacterDef> character_def(BodyId character) const;  // As it is now.
  // All or none. The result does not depend on their order.
  Result<void> move_characters(std::span<const CharacterMove> moves, float time_step,
                               Executor* executor = nullptr);

  // Puts a body on wheels, in place of any that it has. With none, it is no longer a vehicle.
  Result<void> set_vehicle(BodyId body, const VehicleDef& def);
  Result<VehicleDef> vehicle_def(BodyId body) const;
  // One for each wheel.
  Result<void> set_wheel_controls(BodyId body, std::span<const WheelControl> controls);
  Result<void> wheels(BodyId body, std::vector<WheelState>& wheels) const;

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
  // Every contact of a shape, and those across a gap up to `margin`. The deepest comes first.
  Result<void> collide(const Shape& shape, const Pose& pose, float margin,
                       std::vector<ShapeContact>& contacts, const QueryFilter& filter = {}) const;
  Result<ClosestPoint> closest_point(Vec3 point, float max_distance,
                                     const QueryFilter& filter = {}) const;
  Result<void> draw(const DrawOptions& options, Drawing& drawing) const;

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

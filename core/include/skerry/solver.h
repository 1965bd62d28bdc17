// Skerry's dynamics alone, for programs with their own collision detection. See docs/solver.md.
#pragma once

#include <skerry/awake.h>
#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/executor.h>
#include <skerry/joint.h>
#include <skerry/math.h>
#include <skerry/result.h>
#include <skerry/settings.h>
#include <skerry/snapshot.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace skerry {

namespace internal {
struct Backend;
struct BackendAccess;
}  // namespace internal

// A BodyDef with no shape. The defaults of `mass` and `radius` do not scale with `length_unit`.
struct SolverBodyDef {
  BodyType type = BodyType::kDynamic;
  Vec3 position{};
  Quat rotation{};
  Vec3 linear_velocity{};  // Of the centre of mass, in the world frame.
  Vec3 angular_velocity{};
  MassProperties mass{};  // In the body's frame. Only the centre counts unless it is dynamic.
  float radius = 1;       // From the centre of mass to the farthest point.
  float linear_damping = 0;
  float angular_damping = 0;
  float gravity_scale = 1;
  AxisLocks lock{};
  bool can_sleep = true;
  bool asleep = false;
  SleepRule sleep_when{};
  std::uint64_t user_data = 0;
};

struct PairPoint {
  Vec3 position{};       // In the world frame, midway between the surfaces.
  float separation = 0;  // Along the normal; negative in overlap.
  // Equal from step to step while the same features touch. With zero, points match by position.
  std::uint32_t feature = 0;
};

// Where two bodies touch, or nearly do, along one normal. They may have many pairs.
struct PairDef {
  std::uint64_t key = 0;  // Any number, so long as it stays the same.
  BodyId a{};             // In either order, which may change.
  BodyId b{};
  Vec3 normal{0, 1, 0};  // From a to b.
  float friction = 0.6f;
  float restitution = 0;
  std::span<const PairPoint> points{};  // Up to 2²⁴. None removes the pair.
};

// A call that World has too means the same here, and so do its rules for threads and for waking.
class Solver {
 public:
  Solver();
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  [[nodiscard]] Settings settings() const;
  Result<void> set_settings(const Settings& settings);
  Result<void> set_gravity(Vec3 gravity);
  // Subtracts `origin` from every position. It wakes nothing, makes no event, and keeps contacts.
  Result<void> shift_origin(Vec3 origin);

  Result<void> step(float time_step, Executor* executor = nullptr);
  [[nodiscard]] Events events() const;
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] std::span<const PhaseTime> phase_times() const;

  // Adds or replaces pairs, for the bodies' present poses. Their order does not matter, and no key
  // may come twice. A pair stays until it is replaced or removed, or one of its bodies is removed
  // or changes type. It is not kept if neither body is dynamic, or a joint says not to collide.
  // Sending a sleeping pair again as it was wakes nothing.
  Result<void> set_pairs(std::span<const PairDef> pairs, Executor* executor = nullptr);
  void remove_pairs(std::span<const std::uint64_t> keys);  // Keys that are not in use are fine.
  // The pairs that had moved enough to need new points when the last step ended, in rising order.
  // The span lasts until the next step or restore.
  [[nodiscard]] std::span<const std::uint64_t> stale_pairs() const;
  // The points that were kept, with their impulses. A key that is not in use gives Contact{}.
  Result<void> pair_contacts(std::span<const std::uint64_t> keys,
                             std::span<Contact> contacts) const;

  // Bodies.
  Result<BodyId> add_body(const SolverBodyDef& def);
  Result<void> add_bodies(std::span<const SolverBodyDef> defs, std::span<BodyId> bodies);
  Result<void> remove_body(BodyId body);  // With its joints and pairs.
  [[nodiscard]] std::vector<BodyId> bodies() const;
  Result<BodyState> body(BodyId body) const;
  Result<void> states(std::span<const BodyId> bodies, std::span<BodyState> states) const;
  Result<void> poses(std::span<const BodyId> bodies, std::span<Pose> poses) const;
  Result<void> contacts(BodyId body, std::vector<Contact>& contacts) const;

  Result<SolverBodyDef> body_def(BodyId body) const;
  // After moving a body with either of these two, replace or remove its pairs before the next step.
  Result<void> set_body_def(BodyId body, const SolverBodyDef& def);
  Result<void> set_pose(BodyId body, const Pose& pose);
  Result<void> set_velocity(BodyId body, Vec3 linear, Vec3 angular);
  Result<void> set_type(BodyId body, BodyType type);

  Result<void> apply_force(BodyId body, Vec3 force, std::optional<Vec3> point = {});
  Result<void> apply_torque(BodyId body, Vec3 torque);
  Result<void> apply_impulse(BodyId body, Vec3 impulse, std::optional<Vec3> point = {});
  Result<void> apply_angular_impulse(BodyId body, Vec3 impulse);

  Result<void> wake(BodyId body);
  Result<void> wake(std::span<const BodyId> bodies);
  Result<void> sleep(BodyId body);
  Result<void> sleep(std::span<const BodyId> bodies);
  Result<AwakeReport> why_awake(BodyId body, std::vector<BodyId>& waits_for) const;

  // Joints.
  Result<JointId> add_joint(const JointDef& def);
  Result<void> remove_joint(JointId joint);
  [[nodiscard]] std::vector<JointId> joints() const;
  Result<JointState> joint(JointId joint) const;
  Result<void> tune_joint(JointId joint, const JointTuning& tuning);
  Result<JointDef> joint_def(JointId joint) const;
  Result<void> joint_states(std::span<const JointId> joints, std::span<JointState> states) const;
  Result<void> set_joint_targets(std::span<const JointTarget> targets);

  // A snapshot includes the pairs. One of a World cannot be restored here, nor the reverse.
  [[nodiscard]] Snapshot snapshot() const;
  void snapshot(Snapshot& into) const;
  Result<void> restore(const Snapshot& snapshot);
  [[nodiscard]] std::uint64_t state_hash() const;

 private:
  friend struct internal::BackendAccess;
  std::unique_ptr<internal::Backend> backend_;
};

}  // namespace skerry

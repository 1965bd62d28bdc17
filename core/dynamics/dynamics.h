// The solver, as its clients see it: World, Solver and the snapshot code. Its state is private, so
// every write to it is one of these calls.
//
// Bodies, joints, pairs and contacts go by index here. A pair is two bodies that may touch, and a
// contact is one of a pair's manifolds. Calls that return no Result trust their input.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/joint.h>
#include <skerry/result.h>
#include <skerry/settings.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/adjacency.h"
#include "core/base/function_ref.h"
#include "core/base/platform.h"
#include "core/contact/manifold.h"
#include "core/dynamics/activity.h"
#include "core/dynamics/body_spec.h"
#include "core/dynamics/joint_readings.h"
#include "core/dynamics/saved_dynamics.h"
#include "core/dynamics/state.h"
#include "core/dynamics/step_scratch.h"
#include "core/math/vector.h"
#include "simd/kernels.h"

namespace skerry::internal::dynamics {

using Ends = std::array<std::uint32_t, 2>;  // The two bodies of a joint, pair or contact.

class Dynamics {
 public:
  // ---- The whole ----

  [[nodiscard]] const Settings& settings() const { return state_.settings; }
  // Wakes whatever the change could set moving.
  Result<void> set_settings(const Settings& settings);
  [[nodiscard]] Vec3 gravity_at(std::uint32_t body) const;  // In that body's own world.
  [[nodiscard]] Events events() const;
  // The client fills in their materials.
  [[nodiscard]] std::span<ContactHit> hits() { return state_.events.contact_hits; }
  [[nodiscard]] std::uint64_t steps() const { return state_.steps; }
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] std::uint64_t state_hash() const;
  Result<void> check_origin(Vec3 origin) const;
  void shift_origin(Vec3 origin);

  // ---- A step. Between its halves the client removes what was lost or broken, and may correct
  // poses and send new manifolds. ----

  // Moves the bodies, and reports contacts, lost bodies and broken joints.
  void advance(const simd::Kernels& kernels, float time_step, StepScratch& scratch);
  // Puts quiet islands to sleep, balances the groups, and reports who slept and woke.
  void conclude();
  // What `advance` moved, in rising order.
  [[nodiscard]] std::span<const std::uint32_t> moved_bodies() const { return state_.moving; }
  // Bodies that have begun to move since the client last cleared the list. Some may be gone.
  [[nodiscard]] std::span<const std::uint32_t> activated() const { return state_.activated; }
  void clear_activated() { state_.activated.clear(); }
  // Gives back the memory of lists that an unusual step made long.
  void release_spare_memory(StepScratch& scratch);

  // ---- Reading bodies ----

  Result<void> check_body(BodyId body, std::string_view field = "body") const;
  Result<void> check_bodies(std::span<const BodyId> bodies) const;
  Result<void> check_room_for_bodies(std::size_t count) const;
  [[nodiscard]] std::vector<BodyId> bodies() const;  // Oldest first.
  // All indices are below this. Index 0 is the world, to which joints can be fixed.
  [[nodiscard]] std::uint32_t body_extent() const { return state_.bodies.extent(); }
  [[nodiscard]] bool is_live(std::uint32_t body) const { return state_.is_live(body); }
  [[nodiscard]] BodyId id_of(std::uint32_t body) const { return state_.id_of(body); }
  // Decides every order that can change a result, since no other body can disturb it.
  [[nodiscard]] std::uint64_t creation_index(std::uint32_t body) const {
    return state_.bodies[body].creation_index;
  }
  [[nodiscard]] const BodySpec& spec(std::uint32_t body) const { return state_.specs[body]; }
  [[nodiscard]] std::uint64_t user_data(std::uint32_t body) const { return state_.user_data[body]; }
  [[nodiscard]] bool is_dynamic(std::uint32_t body) const { return state_.is_dynamic(body); }
  // An awake dynamic body, or a kinematic one with a velocity.
  [[nodiscard]] bool is_moving(std::uint32_t body) const { return state_.is_moving(body); }
  // A dynamic body that is asleep.
  [[nodiscard]] bool is_sleeper(std::uint32_t body) const { return state_.is_sleeper(body); }
  // Added asleep, with no step since. Such a body was meant to lie against whatever it touches.
  [[nodiscard]] bool is_born_asleep(std::uint32_t body) const {
    return state_.bodies[body].born_asleep;
  }
  [[nodiscard]] bool has_born_asleep() const { return state_.born_asleep_count > 0; }
  // How far two bodies' surfaces may shift before their contacts need new points.
  [[nodiscard]] float tolerance(std::uint32_t a, std::uint32_t b) const {
    return min(state_.bodies[a].tolerance, state_.bodies[b].tolerance);
  }
  // If any body is given one, all must be.
  void set_outline(std::uint32_t body, const simd::Outline& outline) {
    reach(state_.outlines, body) = outline;
  }
  // Of its centre of mass, exactly as it is kept.
  [[nodiscard]] const simd::PoseRecord& center_pose(std::uint32_t body) const {
    return state_.poses[body];
  }
  // Of its own frame, worked out from that.
  [[nodiscard]] Pose pose(std::uint32_t body) const;
  [[nodiscard]] Twist velocity(std::uint32_t body) const;
  [[nodiscard]] BodyState body_state(std::uint32_t body) const;
  // Its contacts, joints and wheels, in no fixed order.
  [[nodiscard]] Adjacency::Iterator neighbours(std::uint32_t body) const {
    return state_.graph.edges().links(body);
  }
  [[nodiscard]] bool is_joint(Adjacency::Link link) const {
    return simd::is_joint(state_.constraints[link.edge].kind);
  }
  [[nodiscard]] std::uint32_t joint_of(Adjacency::Link link) const {
    return state_.constraints[link.edge].owner;
  }
  [[nodiscard]] bool is_wheel(Adjacency::Link link) const {
    return state_.constraints[link.edge].kind == simd::Kind::kWheel;
  }
  [[nodiscard]] bool has_joints(std::uint32_t body) const {
    return state_.bodies[body].joint_count > 0;
  }

  // ---- Explaining what goes on: see activity.h ----

  [[nodiscard]] Activity activity(std::uint32_t body) const { return activity_of(state_, body); }
  [[nodiscard]] JointLoad joint_load(std::uint32_t joint) const { return load_of(state_, joint); }
  void visit_awake(FunctionRef<void(std::span<const Activity>)> visit) const {
    dynamics::visit_awake(state_, visit);
  }
  std::size_t read_awake_loads(Turn turn, std::vector<JointLoad>& loads) const {
    return dynamics::read_awake_loads(state_, turn, loads);
  }
  void find_component(std::uint32_t body, FunctionRef<bool(std::uint32_t)> is_new,
                      std::vector<std::uint32_t>& component) const {
    dynamics::find_component(state_, body, is_new, component);
  }
  // The body must be dynamic, and is among those visited.
  void visit_island_of(std::uint32_t body, FunctionRef<void(std::uint32_t)> visit) const {
    state_.graph.for_members(state_.graph.island_of(body), visit);
  }
  AwakeReport why_awake(std::uint32_t body, std::vector<BodyId>& waits_for) const {
    return dynamics::why_awake(state_, body, waits_for);
  }

  // ---- Editing bodies. Each edit wakes what it could set moving. Poses are of the body's own
  // frame, with a unit rotation. ----

  // A body that may not sleep starts awake, whatever was asked.
  std::uint32_t add_body(const BodySpec& spec, const Pose& pose, const Twist& velocity,
                         bool asleep);
  void remove_body(std::uint32_t body);  // With its joints and pairs.
  // `pose` is its present one. A change of type removes its contacts, though not its pairs.
  void set_spec(std::uint32_t body, const BodySpec& spec, const Pose& pose);
  void set_user_data(std::uint32_t body, std::uint64_t value) {
    state_.user_data.edit(body) = value;
  }
  // What it touches at rest, as of the next step, makes no event.
  void add_quietly(std::uint32_t body);
  void set_pose(std::uint32_t body, const Pose& pose);
  // Amends where a step or a load has left a body. It is no teleport, and wakes nothing.
  void correct_pose(std::uint32_t body, const Pose& pose);
  void set_velocity(std::uint32_t body, const Twist& velocity);
  // `point` defaults to the centre of mass.
  Result<void> apply_load(BodyId body, const Twist& load, std::optional<Vec3> point);
  Result<void> apply_impulse(BodyId body, const Twist& impulse, std::optional<Vec3> point);
  // About the centre of mass of an awake dynamic body, which it does not keep awake.
  void add_steady_load(std::uint32_t body, const Twist& load);
  // What an impulse about the centre of mass would add to a dynamic body's velocity.
  [[nodiscard]] Twist response(std::uint32_t body, const Twist& impulse) const;

  // Wakes a dynamic body's island, and restarts that body's timer. Does nothing to other bodies.
  void wake(std::uint32_t body);
  // The same, and for every body that shares a constraint with it.
  void wake_around(std::uint32_t body);
  // For a body that the client moves within a step: wakes it, and reports it as moved by that step.
  void wake_as_moved(std::uint32_t body);
  // Puts a dynamic body's component to sleep, ready or not.
  void force_sleep(std::uint32_t body);

  // ---- Joints ----

  Result<void> check_joint(JointId joint, std::string_view field = "joint") const;
  [[nodiscard]] std::vector<JointId> joints() const;  // Oldest first.
  [[nodiscard]] std::uint32_t joint_count() const { return state_.joints.count(); }
  [[nodiscard]] std::uint32_t joint_extent() const { return state_.joints.extent(); }
  // It names none if the index is not in use.
  [[nodiscard]] JointId joint_at(std::uint32_t joint) const {
    const bool is_live = joint < joint_extent() && state_.joints[joint].creation_index != 0;
    return is_live ? JointId{joint, state_.joints[joint].generation} : JointId{};
  }
  [[nodiscard]] JointState joint_state(std::uint32_t joint) const;
  // Of a hinge, a slider or a general joint. It is far quicker than `joint_state`.
  [[nodiscard]] JointCoordinates coordinates(std::uint32_t joint) const;
  // Tells such a joint, whose bodies have been placed, which whole turns its angles include.
  void expect_coordinates(std::uint32_t joint, const std::array<float, 6>& values);
  // Its input has been checked.
  void set_joint_target(const JointTarget& target);
  [[nodiscard]] JointDef joint_def(std::uint32_t joint) const;
  [[nodiscard]] Ends ends_of_joint(std::uint32_t joint) const;
  // Whether some joint keeps two bodies from colliding.
  [[nodiscard]] bool joint_forbids_contact(std::uint32_t a, std::uint32_t b) const;
  Result<JointId> add_joint(const JointDef& def);
  void remove_joint(std::uint32_t joint);  // With its couplings.
  Result<void> tune_joint(JointId joint, const JointTuning& tuning);
  Result<void> set_joint_targets(std::span<const JointTarget> targets);

  // ---- Wheels on the ground. The client must remove one before either of its bodies is removed or
  // changes type. ----

  std::uint32_t add_wheel(std::uint32_t ground, std::uint32_t body, std::uint32_t number,
                          const simd::WheelRow& row);
  void remove_wheel(std::uint32_t wheel);
  [[nodiscard]] simd::WheelRow wheel_row(std::uint32_t wheel) const {
    return state_.storage.read<simd::WheelRow>(wheel);
  }
  [[nodiscard]] bool has_wheel_between(std::uint32_t a, std::uint32_t b) const {
    return state_.wheel_count > 0 && state_.graph.edges().find(a, b, [&](std::uint32_t edge) {
      return state_.constraints[edge].kind == simd::Kind::kWheel;
    }) != kNone;
  }
  // Its link must be as it was read.
  void set_wheel_row(const simd::WheelRow& row) { state_.storage.write(row); }
  [[nodiscard]] CachedWheel save_wheel(std::uint32_t wheel) const;

  // ---- Pairs ----

  [[nodiscard]] std::uint32_t pair_count() const { return state_.pairs.count(); }
  [[nodiscard]] std::uint32_t pair_extent() const { return state_.pairs.extent(); }
  [[nodiscard]] bool is_live_pair(std::uint32_t pair) const { return state_.pairs[pair].alive; }
  [[nodiscard]] Ends ends_of_pair(std::uint32_t pair) const { return state_.pair_links.ends(pair); }
  // In no fixed order. Each link's `edge` is a pair, which may be removed on the way.
  [[nodiscard]] Adjacency::Iterator pairs_of(std::uint32_t body) const {
    return state_.pair_links.links(body);
  }
  [[nodiscard]] std::uint32_t pair_count_of(std::uint32_t body) const {
    return state_.pair_links.degree(body);
  }
  // kNone if the bodies have none.
  [[nodiscard]] std::uint32_t find_pair(std::uint32_t a, std::uint32_t b) const {
    return state_.pair_links.find(a, b, [](std::uint32_t /*pair*/) { return true; });
  }
  // Appends the pair of each two bodies that have one, in no fixed order.
  template <class TwoBodies>
  void find_each_pair(std::span<const TwoBodies> bodies, std::vector<std::uint32_t>& pairs) const {
    state_.pair_links.find_each(bodies, pairs);
  }
  // What the pair's manifolds will have when they are next replaced.
  [[nodiscard]] PairMaterial pair_material(std::uint32_t pair) const {
    return state_.pairs[pair].material;
  }
  void set_pair_material(std::uint32_t pair, PairMaterial material) {
    state_.pairs.edit(pair).material = material;
  }
  std::uint32_t add_pair(std::uint32_t a, std::uint32_t b);
  void remove_pair(std::uint32_t pair);
  void clear_pair(std::uint32_t pair);  // Removes only its contacts.
  // For one that is about to be removed: it then makes no event.
  void forget_touch(std::uint32_t pair) { state_.pairs.edit(pair).reported_touching = false; }

  // ---- Contacts ----

  // A pair's contacts are a list, newest first, that ends in kNone.
  [[nodiscard]] std::uint32_t first_contact(std::uint32_t pair) const {
    return state_.pairs[pair].first_contact;
  }
  [[nodiscard]] std::uint32_t next_contact(std::uint32_t contact) const {
    return state_.constraints[contact].sibling;
  }
  [[nodiscard]] bool has_contacts(std::uint32_t pair) const { return first_contact(pair) != kNone; }
  [[nodiscard]] std::vector<std::uint32_t> contacts_by_part(std::uint32_t pair) const;
  // kNone if the contact has been removed.
  [[nodiscard]] std::uint32_t pair_of(std::uint32_t contact) const {
    return state_.constraints[contact].owner;
  }
  // Its manifold's id.
  [[nodiscard]] std::uint32_t part_of(std::uint32_t contact) const {
    return state_.constraints[contact].part;
  }
  [[nodiscard]] Ends ends_of_contact(std::uint32_t contact) const {
    return state_.graph.edges().ends(contact);
  }
  [[nodiscard]] bool is_touching(std::uint32_t contact) const {
    return state_.constraints[contact].touching;
  }
  [[nodiscard]] PairMaterial contact_material(std::uint32_t contact) const;
  // With the older body as a, and the points where the present poses put them.
  [[nodiscard]] Contact read_contact(std::uint32_t contact) const;
  void read_contacts(std::uint32_t body, std::vector<Contact>& contacts) const;
  // Gives a pair's contacts the parts 0, 1, 2 and so on, oldest first.
  void renumber_parts(std::uint32_t pair);
  // Removes a contact at once and wakes nothing, unless it may be all that links two dynamic
  // bodies. Returns whether it did.
  bool remove_spare_contact(std::uint32_t contact);

  // Workers may make the next three calls at once, for different contacts. They take full effect at
  // `commit_contacts`. Manifolds' offsets are measured from `origin`. With no `materials`, they
  // have the pair's.
  void replace_manifolds(std::uint32_t pair, std::span<const Manifold> manifolds, Vec3 origin,
                         StepScratch& scratch, std::uint32_t worker,
                         std::span<const SurfaceMaterial> materials = {});
  // Leaves the pair's others be. With kNone for `contact`, it adds one.
  void replace_manifold(std::uint32_t pair, std::uint32_t contact, const Manifold& manifold,
                        Vec3 origin, StepScratch& scratch, std::uint32_t worker);
  void remove_contact(std::uint32_t contact, StepScratch& scratch, std::uint32_t worker);
  // Applies all workers' changes, in an order that does not depend on who made which.
  void commit_contacts(StepScratch& scratch);

  // Each asks the CPU ahead of time for what replacing a manifold will read.
  void prefetch_body(std::uint32_t body) const {
    prefetch_line(&state_.poses[body]);
    prefetch_line(&state_.bodies[body]);
  }
  void prefetch_pair(std::uint32_t pair) const {
    prefetch_line(&state_.pairs[pair]);
    state_.pair_links.prefetch(pair);
  }
  // What removing it will write to. It reads what `prefetch_pair` asks for.
  void prefetch_around_pair(std::uint32_t pair) const { state_.pair_links.prefetch_around(pair); }
  void prefetch_contact(std::uint32_t contact) const {
    prefetch_line(&state_.constraints[contact]);
  }
  // Does nothing if asking for `previous` has fetched the same block of lanes.
  void prefetch_points(std::uint32_t contact, std::uint32_t previous = kNone) const {
    if (previous != kNone && state_.storage.share_block(contact, previous)) return;
    state_.storage.prefetch(contact);
  }

  // ---- Several worlds in one: see members.h ----

  // For a new Dynamics. Each member starts empty, with room for a world of that range.
  void make_members(std::uint32_t count, const MemberRange& room);
  [[nodiscard]] std::uint32_t member_of(std::uint32_t body) const { return state_.member_of(body); }
  [[nodiscard]] MemberRange range_of(std::uint32_t member) const { return state_.range_of(member); }
  [[nodiscard]] Settings member_settings(std::uint32_t member) const;
  Result<void> set_member_gravity(std::uint32_t member, Vec3 gravity);
  [[nodiscard]] std::uint64_t member_hash(std::uint32_t member) const;
  // For one whose bodies have all been removed: drops its events and its free indices.
  void forget_member(std::uint32_t member);
  // Copies a world into such a member, or into a new Dynamics that has none. The client then copies
  // each pair, with its contacts, and each wheel.
  Rebase transplant_bodies_and_joints(const Dynamics& from, std::uint32_t source,
                                      std::uint32_t target);
  std::uint32_t transplant_pair(const Dynamics& from, std::uint32_t pair, const Rebase& rebase);
  std::uint32_t transplant_wheel(const Dynamics& from, std::uint32_t wheel, const Rebase& rebase);

  // ---- Saving and loading. Loading starts from a new Dynamics, takes these calls in order, and
  // trusts nothing. After an error, the Dynamics is fit only to be destroyed. ----

  // Returns the index of each pair in `cached.pairs`.
  std::vector<std::uint32_t> save(SavedDynamics& saved, CachedDynamics& cached) const;
  // The settings have been checked, and each body's spec is complete. `cached` may be null.
  Result<void> load_bodies_and_joints(const SavedDynamics& saved, const CachedDynamics* cached);
  // The indices have been checked.
  void load_activated(const std::vector<std::uint32_t>& bodies) { state_.activated = bodies; }
  // Gives a pair, which has none, its contacts.
  Result<void> load_contacts(const CachedPair& cached, std::uint32_t pair);
  Result<std::uint32_t> load_wheel(const CachedWheel& cached, std::uint32_t body,
                                   std::uint32_t number);
  // The last step's events, and those that are due.
  Result<void> load_reports(const SavedDynamics& saved, const CachedDynamics& cached);
  // In place of those two, once contacts have been found anew: makes them agree with what has been
  // reported, so that only a real change makes an event.
  Result<void> reconcile_reports(const SavedDynamics& saved,
                                 FunctionRef<bool(std::uint32_t pair)> can_touch);
  // For a client's own events: pairs of handles must be in rising order, with indices that exist.
  Result<void> check_reports(std::string_view field, std::span<const BodyPair> pairs) const;

 private:
  friend struct DynamicsAccess;  // Only core/testing defines it.

  State state_;
};

}  // namespace skerry::internal::dynamics

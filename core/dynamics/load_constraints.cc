// Loads joints and manifolds, with their colours and forces if there are caches.

#include <array>
#include <cmath>
#include <string>

#include "core/base/check.h"
#include "core/contact/manifold.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/joint_readings.h"
#include "core/dynamics/joint_tuning.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/persistence.h"
#include "core/dynamics/wheel_links.h"
#include "core/math/vector.h"
#include "core/schema/check_fields.h"
#include "core/schema/joint_fields.h"

namespace skerry::internal::dynamics {
namespace {

Result<void> check_link(const State& state, std::uint32_t a, std::uint32_t b) {
  if (!state.is_dynamic(a) || !state.is_dynamic(b)) return {};
  if (state.is_moving(a) == state.is_moving(b)) return {};
  return invalid("", "links a sleeper to a body that is awake");
}

// Whether an unshared colour is used twice is checked once all are known.
Result<void> check_colour(const State& state, std::uint32_t a, std::uint32_t b, Colour colour) {
  const std::uint32_t taken = state.bodies[a].colours | state.bodies[b].colours;
  if (colour < kSharedColours ? (taken >> colour & 1) == 0
                              : colour - kSharedColours <= state.last_creation_index) {
    return {};
  }
  return invalid("colour", "is not free: " + std::to_string(colour));
}

Result<void> check_end(const State& state, const SavedJointEnd& end) {
  if (end.body != simd::kWorldBody && !state.is_live(end.body)) {
    return invalid("body", "names no body: " + std::to_string(end.body));
  }
  SKERRY_TRY(check_unit("rotation", end.rotation));
  return check_reach("anchor", end.anchor);
}

Result<void> check_saved_joint(const State& state, const SavedJoint& saved) {
  SKERRY_TRY(schema::check_fields(JointDef{.type = saved.type, .ratio = saved.ratio}));
  SKERRY_TRY(check_tuning(saved.type, saved.tuning));
  SKERRY_TRY(check_range("first_length", saved.first_length, 0, kMaxReach));
  SKERRY_TRY(check_coordinates("remainder", saved.remainder, kMaxRemainder));
  SKERRY_TRY(check_coordinates("angles", saved.angles, 2 * kPi));
  SKERRY_TRY(check_coordinates("turns", saved.turns, kMaxTurns));
  if (saved.type == JointType::kCoupling) {
    SKERRY_TRY(check_finite("offset", saved.offset));
    return check_coupling(state, {.joint_a = saved.joint_a, .joint_b = saved.joint_b});
  }
  SKERRY_TRY(check_end(state, saved.a));
  SKERRY_TRY(check_end(state, saved.b));
  if (saved.a.body == saved.b.body) return invalid("b", "must differ from a");
  return {};
}

void restore_caches(const CachedJoint& cached, simd::JointRow& row) {
  row.force = cached.force;
  row.reaction = cached.reaction;
  row.strained = cached.is_strained ? 1 : 0;
  // A coupling saves none, and keeps its offset in the same word.
  if (cached.energy_debt != 0) row.energy_debt() = cached.energy_debt;
  if (!cached.speeds) return;
  row.knows_speeds = 1;
  for (int k = 0; k < 3; ++k) {
    row.axes[k].last_speed = component(cached.speeds->linear, k);
    row.axes[simd::kFirstRotation + k].last_speed = component(cached.speeds->angular, k);
  }
}

Result<void> load_joint(const SavedJoint& saved, const CachedJoint* cached, State& state) {
  SKERRY_TRY(check_saved_joint(state, saved));
  const std::uint32_t index = saved.id.index;
  JointEntry& joint = state.joints.edit(index);
  joint = {.creation_index = saved.creation_index,
           .user_data = saved.user_data,
           .generation = saved.id.generation,
           .first_length = saved.first_length,
           .remainder = saved.remainder,
           .type = saved.type};
  store_tuning(state, joint, saved.tuning);
  std::array ends{saved.a.body, saved.b.body};
  simd::JointRow row;
  if (saved.type == JointType::kCoupling) {
    state.couplings.add_edge(index, saved.joint_a.index, saved.joint_b.index);
    ends = ends_for_coupling(state, index);
    row.ratio = saved.ratio;
    row.offset = saved.offset;
  } else {
    row.frame_a = {saved.a.rotation, saved.a.anchor};
    row.frame_b = {saved.b.rotation, saved.b.anchor};
  }
  const auto [a, b] = ends;
  SKERRY_TRY(check_link(state, a, b));
  row.link = {.body_a = static_cast<std::int32_t>(a), .body_b = static_cast<std::int32_t>(b)};
  write_tuning(state, joint, row);
  for (int k = 0; k < 3; ++k) {
    row.axes[simd::kFirstRotation + k].angle = component(saved.angles, k);
    row.axes[simd::kFirstRotation + k].turns = std::floor(component(saved.turns, k));
  }
  if (cached == nullptr) {
    attach_joint(state, index, row, choose_colour(state, a, b));
    return {};
  }
  SKERRY_TRY(check_colour(state, a, b, cached->colour));
  restore_caches(*cached, row);
  attach_joint(state, index, row, cached->colour, cached->is_direct);
  return {};
}

Result<void> check_manifold(const CachedContact& contact) {
  const simd::ContactRow& row = contact.row;
  if (contact.point_count < 1 || contact.point_count > kMaxManifoldPoints) {
    return invalid("points", "must be from 1 to 4, not " + std::to_string(contact.point_count));
  }
  SKERRY_TRY(check_range("friction", row.friction, 0, 1e6f));
  SKERRY_TRY(check_range("restitution", row.restitution, 0, 1));
  SKERRY_TRY(check_range("tolerance", row.tolerance, 0, kMaxSize));
  SKERRY_TRY(check_range("rolling_arm", row.surface.rolling_arm, 0, kMaxReach));
  SKERRY_TRY(check_reach("surface_velocity", row.surface.velocity));
  SKERRY_TRY(check_unit("normal", row.normal));
  SKERRY_TRY(check_unit("rotation_a", row.rotation_a));
  SKERRY_TRY(check_unit("rotation_b", row.rotation_b));
  SKERRY_TRY(check_reach("offset", row.offset));
  for (const simd::PointFields<simd::InRow>& point : row.points) {
    SKERRY_TRY(check_reach("arm", point.arm));
    SKERRY_TRY(check_range("separation", point.separation, -kMaxReach, kMaxReach));
  }
  return {};
}

Result<void> load_contact(const CachedContact& contact, std::uint32_t pair, State& state) {
  const auto [a, b] = state.pair_links.ends(pair);
  SKERRY_TRY(check_manifold(contact));
  SKERRY_TRY(check_link(state, a, b));
  SKERRY_TRY(check_colour(state, a, b, contact.colour));
  const std::uint32_t last = state.pairs[pair].first_contact;
  if (last != kNone && state.constraints[last].part >= contact.part) {
    return invalid("part", "is out of order: " + std::to_string(contact.part));
  }
  simd::ContactRow row = contact.row;
  row.touching = contact.touching ? 1 : 0;
  row.point_count = contact.point_count;
  const simd::Kind kind = contact_kind(row);
  const std::uint32_t constraint = link_constraint(state, a, b, kind, pair, contact.colour);
  adopt_contact(state, constraint, contact.part, contact.parts, row);
  set_direct(state, constraint, contact.grace > 0);
  state.constraints.edit(constraint).grace = contact.grace;
  return {};
}

}  // namespace

Result<void> load_joints(const SavedDynamics& saved, const CachedDynamics* cached, State& state) {
  const std::size_t count = saved.joints.size();
  if (cached) SKERRY_TRY(check_same_size("caches.joints", cached->joints.size(), "joints", count));
  state.joints.items.resize(count + saved.free_joints.size());
  for (std::uint32_t joint = 0; joint < state.joints.extent(); ++joint)
    state.couplings.add_node(joint);
  for (const JointId id : saved.free_joints) {
    state.joints.edit(id.index).generation = id.generation;
    state.joints.release(id.index);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const CachedJoint* hints = cached ? &cached->joints[i] : nullptr;
    SKERRY_TRY_ENTRY("joints", i, load_joint(saved.joints[i], hints, state));
  }
  return {};
}

Result<std::uint32_t> load_wheel(const CachedWheel& cached, std::uint32_t body,
                                 std::uint32_t number, State& state) {
  if (!state.is_live(cached.ground) || cached.ground == body || !state.is_dynamic(body)) {
    return invalid("ground", "names no other body, or is of a body that is not dynamic");
  }
  SKERRY_TRY(check_link(state, cached.ground, body));
  SKERRY_TRY(check_colour(state, cached.ground, body, cached.colour));
  SKERRY_TRY(check_unit("normal", cached.row.normal));
  SKERRY_TRY(check_unit("heading", cached.row.heading));
  return add_wheel(state, cached.ground, body, number, cached.row, cached.colour);
}

Result<void> load_contacts(const CachedPair& cached, std::uint32_t pair, State& state) {
  for (std::size_t i = 0; i < cached.contacts.size(); ++i) {
    SKERRY_TRY_ENTRY("contacts", i, load_contact(cached.contacts[i], pair, state));
  }
  state.pairs.edit(pair).reported_touching = cached.reported_touching;
  return {};
}

}  // namespace skerry::internal::dynamics

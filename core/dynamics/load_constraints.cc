// Loads joints and manifolds, with their colours and forces if there are caches.

#include <string>

#include "core/base/check.h"
#include "core/contact/manifold.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/persistence.h"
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

Result<void> load_joint(const SavedJoint& saved, const CachedJoint* cached, State& state) {
  const std::uint32_t a = saved.a.body;
  const std::uint32_t b = saved.b.body;
  SKERRY_TRY(schema::check_fields(JointDef{.type = saved.type}));
  SKERRY_TRY(check_tuning(saved.type, saved.tuning));
  SKERRY_TRY(check_range("first_length", saved.first_length, 0, kMaxReach));
  SKERRY_TRY(check_end(state, saved.a));
  SKERRY_TRY(check_end(state, saved.b));
  if (a == b) return invalid("b", "must differ from a");
  SKERRY_TRY(check_link(state, a, b));

  JointEntry& joint = state.joints[saved.id.index];
  joint = {.creation_index = saved.creation_index,
           .generation = saved.id.generation,
           .type = saved.type,
           .first_length = saved.first_length,
           .tuning = saved.tuning};
  simd::JointRow row{
      .link = {.body_a = static_cast<std::int32_t>(a), .body_b = static_cast<std::int32_t>(b)},
      .frame_a = {saved.a.rotation, saved.a.anchor},
      .frame_b = {saved.b.rotation, saved.b.anchor}};
  write_tuning(joint, row);
  if (cached) {
    SKERRY_TRY(check_colour(state, a, b, cached->colour));
    row.forces = cached->forces;
    row.reaction = cached->reaction;
  }
  attach_joint(state, saved.id.index, row, cached ? cached->colour : choose_colour(state, a, b));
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
  const simd::Kind kind = simd::contact_kind(contact.point_count);
  adopt_contact(state, link_constraint(state, a, b, kind, pair, contact.colour), contact.part, row);
  return {};
}

}  // namespace

Result<void> load_joints(const SavedDynamics& saved, const CachedDynamics* cached, State& state) {
  const std::size_t count = saved.joints.size();
  if (cached) SKERRY_TRY(check_same_size("caches.joints", cached->joints.size(), "joints", count));
  state.joints.items.resize(count + saved.free_joints.size());
  for (const JointId id : saved.free_joints) {
    state.joints[id.index].generation = id.generation;
    state.joints.release(id.index);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const CachedJoint* hints = cached ? &cached->joints[i] : nullptr;
    SKERRY_TRY_ENTRY("joints", i, load_joint(saved.joints[i], hints, state));
  }
  return {};
}

Result<void> load_contacts(const CachedPair& cached, std::uint32_t pair, State& state) {
  for (std::size_t i = 0; i < cached.contacts.size(); ++i) {
    SKERRY_TRY_ENTRY("contacts", i, load_contact(cached.contacts[i], pair, state));
  }
  state.pairs[pair].reported_touching = cached.reported_touching;
  return {};
}

}  // namespace skerry::internal::dynamics

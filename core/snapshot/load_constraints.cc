// Loads joints and manifolds, with their colours and forces if there are caches.

#include <string>

#include "core/contact/manifold.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/joints.h"
#include "core/snapshot/load_dynamics.h"

namespace skerry::internal {
namespace {

Result<void> check_link(const Dynamics& dynamics, std::uint32_t a, std::uint32_t b) {
  if (!dynamics.is_dynamic(a) || !dynamics.is_dynamic(b)) return {};
  if (dynamics.is_moving(a) == dynamics.is_moving(b)) return {};
  return invalid("", "links a sleeper to a body that is awake");
}

// Whether an unshared colour is used twice is checked once all are known.
Result<void> check_colour(const Dynamics& dynamics, std::uint32_t a, std::uint32_t b,
                          Colour colour) {
  const std::uint32_t taken = dynamics.bodies[a].colours | dynamics.bodies[b].colours;
  if (colour < kSharedColours ? (taken >> colour & 1) == 0
                              : colour - kSharedColours <= dynamics.last_creation_index) {
    return {};
  }
  return invalid("colour", "is not free: " + std::to_string(colour));
}

Result<void> check_end(const Dynamics& dynamics, const SavedJointEnd& end) {
  if (end.body != simd::kWorldBody && !is_live(dynamics, end.body)) {
    return invalid("body", "names no body: " + std::to_string(end.body));
  }
  SKERRY_TRY(check_unit("rotation", end.rotation));
  return check_reach("anchor", end.anchor);
}

Result<void> load_joint(const SavedJoint& saved, const CachedJoint* cached, Dynamics& dynamics) {
  const std::uint32_t a = saved.a.body;
  const std::uint32_t b = saved.b.body;
  SKERRY_TRY(check_tuning(saved.type, saved.tuning));
  SKERRY_TRY(check_range("first_length", saved.first_length, 0, kMaxReach));
  SKERRY_TRY(check_end(dynamics, saved.a));
  SKERRY_TRY(check_end(dynamics, saved.b));
  if (a == b) return invalid("b", "must differ from a");
  SKERRY_TRY(check_link(dynamics, a, b));

  Joint& joint = dynamics.joints[saved.id.index];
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
    SKERRY_TRY(check_colour(dynamics, a, b, cached->colour));
    row.forces = cached->forces;
    row.reaction = cached->reaction;
  }
  attach_joint(dynamics, saved.id.index, row,
               cached ? cached->colour : choose_colour(dynamics, a, b));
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

Result<void> load_contact(const CachedContact& contact, std::uint32_t pair, Dynamics& dynamics) {
  const auto [a, b] = dynamics.pair_links.ends(pair);
  SKERRY_TRY(check_manifold(contact));
  SKERRY_TRY(check_link(dynamics, a, b));
  SKERRY_TRY(check_colour(dynamics, a, b, contact.colour));
  const std::uint32_t last = dynamics.pairs[pair].first_contact;
  if (last != kNone && dynamics.constraints[last].part >= contact.part) {
    return invalid("part", "is out of order: " + std::to_string(contact.part));
  }
  simd::ContactRow row = contact.row;
  row.touching = contact.touching ? 1 : 0;
  row.point_count = contact.point_count;
  const simd::Kind kind = simd::contact_kind(contact.point_count);
  adopt_contact(dynamics, link_constraint(dynamics, a, b, kind, pair, contact.colour), contact.part,
                row);
  return {};
}

}  // namespace

Result<void> load_joints(const SavedDynamics& saved, const CachedDynamics* cached,
                         Dynamics& dynamics) {
  const std::size_t count = saved.joints.size();
  if (cached) SKERRY_TRY(check_same_size("caches.joints", cached->joints.size(), "joints", count));
  dynamics.joints.items.resize(count + saved.free_joints.size());
  for (const JointId id : saved.free_joints) {
    dynamics.joints[id.index].generation = id.generation;
    dynamics.joints.release(id.index);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const CachedJoint* hints = cached ? &cached->joints[i] : nullptr;
    SKERRY_TRY_ENTRY("joints", i, load_joint(saved.joints[i], hints, dynamics));
  }
  return {};
}

Result<void> load_contacts(const CachedPair& cached, std::uint32_t pair, Dynamics& dynamics) {
  for (std::size_t i = 0; i < cached.contacts.size(); ++i) {
    SKERRY_TRY_ENTRY("contacts", i, load_contact(cached.contacts[i], pair, dynamics));
  }
  dynamics.pairs[pair].reported_touching = cached.reported_touching;
  return {};
}

}  // namespace skerry::internal

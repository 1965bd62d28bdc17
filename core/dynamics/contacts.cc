#include "core/dynamics/contacts.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "core/dynamics/constraints.h"
#include "core/dynamics/heavy_loads.h"
#include "core/math/rotation.h"

namespace skerry::internal::dynamics {
namespace {

// Up to so many manifolds of one pair, comparing each with each is faster than sorting.
constexpr std::size_t kFewManifolds = 16;

using Point = simd::PointFields<simd::InRow>;

// Each new point takes over from the old one with its feature or, failing that, the nearest left.
void inherit(std::span<Point> points, std::span<const Point> old) {
  std::uint32_t taken = 0;
  std::uint32_t orphans = 0;
  const auto take = [&](Point& heir, std::uint32_t k) {
    heir.force = old[k].force;
    heir.impulse = old[k].impulse;
    taken |= 1U << k;
  };
  if (points.size() == 1 && old.size() == 1) return take(points[0], 0);
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    std::uint32_t k = 0;
    while (k < old.size() && (old[k].feature != points[i].feature || (taken >> k & 1) != 0)) ++k;
    if (k < old.size() && points[i].feature != 0) {
      take(points[i], k);
    } else {
      orphans |= 1U << i;
    }
  }
  while (orphans != 0 && taken != (1U << old.size()) - 1) {
    std::tuple<float, std::uint32_t, std::uint32_t> nearest{0, kNone, kNone};
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      for (std::uint32_t k = 0; k < old.size(); ++k) {
        if ((orphans >> i & 1) == 0 || (taken >> k & 1) != 0) continue;
        const float distance = length_squared(points[i].arm - old[k].arm);
        if (std::get<1>(nearest) == kNone || distance < std::get<0>(nearest)) {
          nearest = {distance, i, k};
        }
      }
    }
    const auto [distance, i, k] = nearest;
    take(points[i], k);
    orphans &= ~(1U << i);
  }
}

Vec3 turn_between(Quat from, Quat to) {
  const Quat turn = to * conjugate(from);
  return (turn.w < 0 ? -2.0f : 2.0f) * vector_part(turn);
}

// What the solver takes a row's separations to be at these poses: those that it was given, moved on
// to first order.
std::array<float, kMaxManifoldPoints> present_separations(const simd::ContactRow& row,
                                                          const simd::PoseRecord& a,
                                                          const simd::PoseRecord& b) {
  const Vec3 turn_a = turn_between(row.rotation_a, a.rotation);
  const Vec3 turn_b = turn_between(row.rotation_b, b.rotation);
  const float rise = dot(row.normal, b.center - a.center - row.offset - cross(turn_a, row.offset));
  const Vec3 slope = cross(row.normal, turn_b - turn_a);
  std::array<float, kMaxManifoldPoints> separations{};
  for (std::size_t i = 0; i < separations.size(); ++i) {
    separations[i] = row.points[i].separation + rise + dot(slope, row.points[i].arm);
  }
  return separations;
}

// If the new manifold is deeper than the old one foretold, its load will be lifted by the
// difference, for nothing. That work is a debt, which simd/push_out-inl.h collects.
float debt_for(const simd::ContactRow& old, const Manifold& manifold, const simd::PoseRecord& a,
               const simd::PoseRecord& b) {
  float load = 0;
  for (const Point& point : old.points) load += point.force;
  float found = 0;
  for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
    found = min(found, manifold.points[i].separation);
  }
  if (load <= 0 || found == 0) return 0;
  const std::array<float, kMaxManifoldPoints> separations = present_separations(old, a, b);
  float foretold = 0;
  for (std::size_t i = 0; i < static_cast<std::size_t>(old.point_count); ++i) {
    foretold = min(foretold, separations[i]);
  }
  return clamp(old.debt + load * (foretold - found), -simd::kMaxCredit * old.tolerance * load,
               simd::kMaxDebt * old.tolerance * load);
}

// Writes a manifold over a row, which is blank or holds the one that it replaces.
void overwrite(const State& state, std::uint32_t pair, const Manifold& manifold, Vec3 origin,
               simd::ContactRow& row) {
  const auto [a, b] = state.pair_links.ends(pair);
  const simd::PoseRecord& pose_a = state.poses[a];
  const simd::PoseRecord& pose_b = state.poses[b];
  const Vec3 shift = origin - pose_b.center;
  std::array<Point, kMaxManifoldPoints> points{};
  for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
    const ManifoldPoint& point = manifold.points[i];
    points[i] = {.arm = point.offset + shift,
                 .separation = point.separation,
                 .feature = static_cast<std::int32_t>(point.feature)};
  }
  if (dot(row.normal, manifold.normal) > simd::kSameNormal) {
    row.debt = debt_for(row, manifold, pose_a, pose_b);
    inherit({points.data(), manifold.point_count},
            {row.points.data(), static_cast<std::size_t>(row.point_count)});
  } else {
    row.debt = 0;
    row.friction_force = {};
    row.twist_torque = 0;
    row.surface.rolling_torque = {};
  }
  row.friction = state.pairs[pair].material.friction;
  row.restitution = state.pairs[pair].material.restitution;
  row.tolerance = min(state.bodies[a].tolerance, state.bodies[b].tolerance);
  row.normal = manifold.normal;
  row.offset = pose_b.center - pose_a.center;
  row.rotation_a = pose_a.rotation;
  row.rotation_b = pose_b.rotation;
  row.point_count = static_cast<float>(manifold.point_count);
  row.points = points;
}

// The radius that a body rolls on is the height of its centre of mass over the contact. Of two
// dynamic bodies, the smaller counts.
void set_surface(const State& state, std::uint32_t pair, const SurfaceMaterial& material,
                 simd::ContactRow& row) {
  const auto [a, b] = state.pair_links.ends(pair);
  const float radius_a = std::abs(dot(row.normal, row.offset + row.points[0].arm));
  const float radius_b = std::abs(dot(row.normal, row.points[0].arm));
  float radius = state.is_dynamic(b) ? radius_b : radius_a;
  if (state.is_dynamic(a)) radius = min(radius_a, radius);
  row.friction = material.basic.friction;
  row.restitution = material.basic.restitution;
  row.surface.velocity = material.velocity;
  row.surface.rolling_arm = material.rolling_resistance * radius;
}

const SurfaceMaterial* material_of(const Manifold& manifold, std::span<const Manifold> manifolds,
                                   std::span<const SurfaceMaterial> materials) {
  return materials.empty() ? nullptr : &materials[&manifold - manifolds.data()];
}

void unlist_contact(State& state, std::uint32_t constraint) {
  const Constraint& entry = state.constraints[constraint];
  (entry.newer_sibling == kNone ? state.pairs.edit(entry.owner).first_contact
                                : state.constraints.edit(entry.newer_sibling).sibling) =
      entry.sibling;
  if (entry.sibling != kNone)
    state.constraints.edit(entry.sibling).newer_sibling = entry.newer_sibling;
  --state.pairs.edit(entry.owner).contact_count;
  if (entry.touching) note_touch_change(state, entry.owner);
}

void remove_contact(State& state, std::uint32_t constraint) {
  unlist_contact(state, constraint);
  remove_constraint(state, constraint);
}

// As `replace_manifolds`, but it sorts the old manifolds in place of comparing each with each.
void replace_many_manifolds(State& state, std::uint32_t pair, std::span<const Manifold> manifolds,
                            std::span<const SurfaceMaterial> materials, Vec3 origin,
                            ContactChanges& changes) {
  std::vector<ContactChanges::OldPart>& parts = changes.old_parts;
  parts.clear();
  for (std::uint32_t old = state.pairs[pair].first_contact; old != kNone;
       old = state.constraints[old].sibling) {
    parts.push_back({state.constraints[old].part, old});
  }
  std::ranges::sort(parts, {}, &ContactChanges::OldPart::part);
  for (const Manifold& manifold : manifolds) {
    const auto old =
        std::ranges::lower_bound(parts, manifold.id, {}, &ContactChanges::OldPart::part);
    const bool is_new = old == parts.end() || old->part != manifold.id;
    replace_manifold(state, pair, is_new ? kNone : std::exchange(old->constraint, kNone), manifold,
                     material_of(manifold, manifolds, materials), origin, changes);
  }
  for (const ContactChanges::OldPart& old : parts) {
    if (old.constraint != kNone) changes.removals.push_back(old.constraint);
  }
}

std::uint32_t add_contact(State& state, const ContactChanges::Addition& addition) {
  const auto [a, b] = state.pair_links.ends(addition.pair);
  simd::ContactRow row = addition.row;
  const std::uint32_t constraint = link_constraint(state, a, b, contact_kind(row), addition.pair);
  // A pair that touches goes on touching until the solver says otherwise. Sleepers are not solved,
  // and must not find that they touch only on waking.
  bool touching = state.pairs[addition.pair].reported_touching;
  if (!state.is_moving(a) && !state.is_moving(b)) {
    for (std::size_t i = 0; i < static_cast<std::size_t>(row.point_count); ++i) {
      touching |= row.points[i].separation < row.tolerance;
    }
  }
  row.touching = touching ? 1 : 0;
  adopt_contact(state, constraint, addition.part, addition.parts, row);
  if (touching) note_touch_change(state, addition.pair);
  return constraint;
}

}  // namespace

std::uint32_t add_pair(State& state, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t pair = state.pairs.acquire();
  state.pairs.edit(pair) = {.alive = true, .listed = state.pairs[pair].listed};
  state.pair_links.add_edge(pair, a, b);
  return pair;
}

void remove_pair(State& state, std::uint32_t pair) {
  clear_pair(state, pair);
  if (std::exchange(state.pairs.edit(pair).reported_touching, false)) {
    state.parted.push_back(handles_of_pair(state, pair));
  }
  state.pair_links.remove_edge(pair);
  state.pairs.edit(pair).alive = false;
  state.pairs.release(pair);
}

void clear_pair(State& state, std::uint32_t pair) {
  while (state.pairs[pair].first_contact != kNone) {
    remove_contact(state, state.pairs[pair].first_contact);
  }
}

void renumber_parts(State& state, std::uint32_t pair) {
  std::uint32_t contact = state.pairs[pair].first_contact;
  while (contact != kNone && state.constraints[contact].sibling != kNone) {
    contact = state.constraints[contact].sibling;
  }
  for (std::uint32_t part = 0; contact != kNone;
       contact = state.constraints[contact].newer_sibling) {
    state.constraints.edit(contact).part = part++;
  }
}

bool remove_spare_contact(State& state, std::uint32_t constraint) {
  const Constraint& entry = state.constraints[constraint];
  const auto [a, b] = state.graph.edges().ends(constraint);
  const bool is_alone = state.pairs[entry.owner].contact_count == 1;
  if (is_alone && state.is_dynamic(a) && state.is_dynamic(b)) return false;
  unlist_contact(state, constraint);
  remove_spare_constraint(state, constraint);
  return true;
}

void replace_manifolds(State& state, std::uint32_t pair, std::span<const Manifold> manifolds,
                       std::span<const SurfaceMaterial> materials, Vec3 origin,
                       ContactChanges& changes) {
  if (manifolds.size() > kFewManifolds) {
    return replace_many_manifolds(state, pair, manifolds, materials, origin, changes);
  }
  const Pool<Constraint>& constraints = state.constraints;
  const std::uint32_t first = state.pairs[pair].first_contact;
  for (std::uint32_t old = first; old != kNone; old = constraints[old].sibling) {
    if (std::ranges::find(manifolds, constraints[old].part, &Manifold::id) == manifolds.end()) {
      changes.removals.push_back(old);
    }
  }
  for (const Manifold& manifold : manifolds) {
    std::uint32_t old = first;
    while (old != kNone && constraints[old].part != manifold.id) old = constraints[old].sibling;
    replace_manifold(state, pair, old, manifold, material_of(manifold, manifolds, materials),
                     origin, changes);
  }
}

void replace_manifold(State& state, std::uint32_t pair, std::uint32_t old, const Manifold& manifold,
                      const SurfaceMaterial* material, Vec3 origin, ContactChanges& changes) {
  simd::ContactRow row =
      old == kNone ? simd::ContactRow{} : state.storage.read<simd::ContactRow>(old);
  overwrite(state, pair, manifold, origin, row);
  if (material != nullptr) set_surface(state, pair, *material, row);
  if (material == nullptr || (row.surface.rolling_arm == 0 && row.surface.velocity == Vec3{})) {
    row.surface = {};
  }
  if (old == kNone) return changes.additions.push_back({pair, manifold.id, manifold.parts, row});
  const Constraint& entry = state.constraints[old];
  if (entry.parts != manifold.parts) state.constraints.edit(old).parts = manifold.parts;
  if (contact_kind(row) == entry.kind) {
    state.storage.write(row);
  } else {
    changes.resized.push_back(row);
  }
}

void apply_changes(State& state, std::span<ContactChanges> changes, GraphSearch& search) {
  std::vector<ContactChanges::Order>& order = changes[0].order;
  recycle(order);
  for (const ContactChanges& some : changes) {
    for (const std::uint32_t constraint : some.removals) remove_contact(state, constraint);
    for (const simd::ContactRow& row : some.resized) {
      Constraint& entry = state.constraints.edit(row.link.id);
      if (entry.is_direct) {
        entry.kind = contact_kind(row);
        state.storage.write(row);
        continue;
      }
      const std::uint32_t group = state.storage.group_of_constraint(row.link.id);
      state.storage.drop(row.link.id, std::exchange(entry.kind, contact_kind(row)));
      state.storage.put(row, entry.kind, entry.colour, group);
    }
    for (const ContactChanges::Addition& addition : some.additions) {
      const auto [a, b] = state.pair_links.ends(addition.pair);
      order.push_back({state.bodies[b].creation_index, state.bodies[a].creation_index, &addition});
    }
  }
  std::ranges::sort(order, [](const ContactChanges::Order& x, const ContactChanges::Order& y) {
    return std::tie(x.creation_b, x.creation_a, x.addition->part) <
           std::tie(y.creation_b, y.creation_a, y.addition->part);
  });
  changes[0].heavy.clear();
  for (const ContactChanges::Order& next : order) {
    const std::uint32_t contact = add_contact(state, *next.addition);
    if (expects_heavy_load(state, contact, next.addition->row)) changes[0].heavy.push_back(contact);
  }
  promote_contacts(state, changes[0].heavy, search);
  for (ContactChanges& some : changes) {
    recycle(some.additions);
    some.resized.clear();
    some.removals.clear();
  }
}

void adopt_contact(State& state, std::uint32_t constraint, std::uint32_t part, Parts parts,
                   const simd::ContactRow& row) {
  Constraint& entry = state.constraints.edit(constraint);
  entry.part = part;
  entry.parts = parts;
  entry.touching = row.touching > 0;
  entry.sibling = std::exchange(state.pairs.edit(entry.owner).first_contact, constraint);
  if (entry.sibling != kNone) state.constraints.edit(entry.sibling).newer_sibling = constraint;
  ++state.pairs.edit(entry.owner).contact_count;
  store_constraint(state, constraint, row);
}

void note_touch_change(State& state, std::uint32_t pair) {
  if (!std::exchange(state.pairs.edit(pair).listed, true)) state.touch_changed.push_back(pair);
}

Contact read_contact(const State& state, std::uint32_t constraint) {
  const auto row = state.storage.read<simd::ContactRow>(constraint);
  const simd::PoseRecord& a = state.poses[row.link.body_a];
  const simd::PoseRecord& b = state.poses[row.link.body_b];
  const BodyPair handles = handles_of_pair(state, state.constraints[constraint].owner);
  const float sign = handles.a == state.id_of(row.link.body_a) ? 1 : -1;
  const Parts parts = state.constraints[constraint].parts;
  Contact contact{.a = handles.a,
                  .b = handles.b,
                  .normal = sign * row.normal,
                  .friction_impulse = sign * row.friction_impulse,
                  .touching = row.touching > 0,
                  .point_count = static_cast<std::uint32_t>(row.point_count),
                  .part_a = sign > 0 ? parts.a : parts.b,
                  .part_b = sign > 0 ? parts.b : parts.a};
  const std::array<float, kMaxManifoldPoints> separations = present_separations(row, a, b);
  for (std::uint32_t i = 0; i < contact.point_count; ++i) {
    const Point& point = row.points[i];
    contact.points[i] = {b.center + point.arm, separations[i], point.impulse,
                         static_cast<std::uint32_t>(point.feature)};
  }
  return contact;
}

void read_contacts(const State& state, std::uint32_t body, std::vector<Contact>& contacts) {
  std::vector<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>> found;
  for (const Adjacency::Link link : state.graph.edges().links(body)) {
    const Constraint& entry = state.constraints[link.edge];
    if (!is_contact(entry.kind)) continue;
    found.emplace_back(state.bodies[link.other].creation_index, entry.part, link.edge);
  }
  std::ranges::sort(found);
  contacts.clear();
  for (const auto& [creation_index, part, constraint] : found) {
    contacts.push_back(read_contact(state, constraint));
  }
}

BodyPair handles_of_pair(const State& state, std::uint32_t pair) {
  auto [a, b] = state.pair_links.ends(pair);
  if (state.bodies[a].creation_index > state.bodies[b].creation_index) std::swap(a, b);
  return {state.id_of(a), state.id_of(b)};
}

}  // namespace skerry::internal::dynamics

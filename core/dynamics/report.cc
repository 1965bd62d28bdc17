#include "core/dynamics/report.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/dynamics/contacts.h"
#include "core/math/vector.h"

namespace skerry::internal::dynamics {
namespace {

// Of a pair's touching manifolds, the one that was struck hardest; kNone if none touches.
std::uint32_t hardest_contact(const State& state, std::uint32_t pair) {
  const auto rank = [&](std::uint32_t constraint) {
    return std::tuple(state.storage.read<simd::ContactRow>(constraint).approach_speed,
                      state.constraints[constraint].part);
  };
  std::uint32_t hardest = kNone;
  for (std::uint32_t contact = state.pairs[pair].first_contact; contact != kNone;
       contact = state.constraints[contact].sibling) {
    if (!state.constraints[contact].touching) continue;
    if (hardest == kNone || rank(contact) > rank(hardest)) hardest = contact;
  }
  return hardest;
}

// The point is the centre of pressure or, with no pressure yet, the nearest point.
ContactBegin describe_begin(const State& state, const simd::ContactRow& row) {
  const auto constraint = static_cast<std::uint32_t>(row.link.id);
  const simd::PointFields<simd::InRow>* nearest = row.points.data();
  Vec3 moment;
  float impulse = 0;
  for (std::size_t i = 0; i < static_cast<std::size_t>(row.point_count); ++i) {
    const simd::PointFields<simd::InRow>& point = row.points[i];
    if (point.separation < nearest->separation) nearest = &point;
    moment += point.impulse * point.arm;
    impulse += point.impulse;
  }
  // Arms are measured from where b stood when the points were found, which was relative to a.
  const Vec3 origin = state.poses[row.link.body_a].center + row.offset;
  const auto [a, b] = handles_of_pair(state, state.constraints[constraint].owner);
  return {.a = a,
          .b = b,
          .point = origin + (impulse > 0 ? moment / impulse : nearest->arm),
          .normal = a == state.id_of(row.link.body_a) ? row.normal : -row.normal,
          .approach_speed = row.approach_speed};
}

ContactHit describe_hit(const State& state, std::uint32_t constraint) {
  const auto row = state.storage.read<simd::ContactRow>(constraint);
  const auto [a, b, point, normal, speed] = describe_begin(state, row);
  Parts parts = state.constraints[constraint].parts;
  if (a.index != static_cast<std::uint32_t>(row.link.body_a)) std::swap(parts.a, parts.b);
  float impulse = 0;
  for (const simd::PointFields<simd::InRow>& each : row.points) impulse += each.impulse;
  return {a, b, point, normal, speed, impulse, parts.a, parts.b};
}

// Whether a pair is one that a level was made with: both rest, and one has just come in a chunk.
bool came_with_chunk(const State& state, std::uint32_t pair) {
  const auto [a, b] = state.pair_links.ends(pair);
  return (state.bodies[a].is_quiet || state.bodies[b].is_quiet) && !state.is_moving(a) &&
         !state.is_moving(b);
}

// Merges two sorted lists into the first, from the back so that it needs no third.
void merge_into(std::vector<std::uint32_t>& list, std::vector<std::uint32_t>& extra) {
  std::size_t kept = list.size();
  list.resize(kept + extra.size());
  for (std::size_t next = list.size(); !extra.empty();) {
    if (kept > 0 && list[kept - 1] > extra.back()) {
      list[--next] = list[--kept];
    } else {
      list[--next] = extra.back();
      extra.pop_back();
    }
  }
}

}  // namespace

void report_moved(State& state) {
  if (std::exchange(state.moving_is_current, true)) return;
  std::ranges::sort(state.newly_moving);
  merge_into(state.moving, state.newly_moving);
  state.events.moved.clear();
  std::erase_if(state.moving, [&](std::uint32_t index) {
    BodyEntry& body = state.bodies.edit(index);
    const bool teleported = std::exchange(body.teleported, false);
    if (teleported) state.moving_is_current = false;
    body.listed = teleported || state.is_moving(index);
    if (body.listed) state.events.moved.push_back({index, body.generation});
    return !body.listed;
  });
}

void report_contacts(State& state) {
  StepEvents& events = state.events;
  recycle(events.contact_begins);
  events.contact_ends.assign(state.parted.begin(), state.parted.end());
  state.parted.clear();
  for (const std::uint32_t index : state.touch_changed) {
    PairEntry& pair = state.pairs.edit(index);
    pair.listed = false;
    const std::uint32_t contact = hardest_contact(state, index);
    if (pair.reported_touching == (contact != kNone)) continue;
    pair.reported_touching = contact != kNone;
    if (pair.reported_touching) {
      if (came_with_chunk(state, index)) continue;
      events.contact_begins.push_back(
          describe_begin(state, state.storage.read<simd::ContactRow>(contact)));
    } else {
      events.contact_ends.push_back(handles_of_pair(state, index));
    }
  }
  state.touch_changed.clear();
  sort_and_cancel(events.contact_begins, events.contact_ends);
}

void report_hits(State& state, std::vector<std::uint32_t>& contacts) {
  std::vector<ContactHit>& hits = state.events.contact_hits;
  recycle(hits);
  std::erase_if(contacts, [&](std::uint32_t contact) {
    const Constraint& entry = state.constraints[contact];
    if (entry.sibling != kNone || entry.newer_sibling != kNone) return false;
    hits.push_back(describe_hit(state, contact));
    return true;
  });
  // The rest have siblings, and the hits of one pair become one.
  std::ranges::sort(contacts, {}, [&](std::uint32_t contact) {
    return std::pair(state.constraints[contact].owner, state.constraints[contact].part);
  });
  for (const std::uint32_t contact : contacts) {
    const ContactHit hit = describe_hit(state, contact);
    if (hits.empty() || hits.back().a != hit.a || hits.back().b != hit.b) {
      hits.push_back(hit);
      continue;
    }
    const float sum = hits.back().impulse + hit.impulse;
    if (hit.speed > hits.back().speed) hits.back() = hit;
    hits.back().impulse = sum;
  }
  // Live bodies differ in their indices.
  std::ranges::sort(hits, {}, [](const ContactHit& hit) {
    return std::uint64_t{hit.a.index} << 32 | hit.b.index;
  });
}

void report_sleep(State& state) {
  StepEvents& events = state.events;
  events.slept.clear();
  events.woke.clear();
  std::ranges::sort(state.sleep_changed);
  for (const std::uint32_t index : state.sleep_changed) {
    BodyEntry& body = state.bodies.edit(index);
    state.set_born_asleep(index, false);
    body.is_quiet = false;
    const bool asleep = state.is_sleeper(index);
    if (std::exchange(body.reported_asleep, asleep) == asleep || body.creation_index == 0) continue;
    (asleep ? events.slept : events.woke).push_back(state.id_of(index));
  }
  state.sleep_changed.clear();
}

}  // namespace skerry::internal::dynamics

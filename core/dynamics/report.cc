#include "core/dynamics/report.h"

#include <tuple>
#include <utility>

#include "core/dynamics/contacts.h"
#include "core/math/vector.h"

namespace skerry::internal {
namespace {

// Of a pair's touching manifolds, the one that was struck hardest; kNone if none touches.
std::uint32_t hardest_contact(const Dynamics& dynamics, std::uint32_t pair) {
  const auto rank = [&](std::uint32_t constraint) {
    return std::tuple(dynamics.storage.read<simd::ContactRow>(constraint).approach_speed,
                      dynamics.constraints[constraint].part);
  };
  std::uint32_t hardest = kNone;
  for (std::uint32_t contact = dynamics.pairs[pair].first_contact; contact != kNone;
       contact = dynamics.constraints[contact].sibling) {
    if (!dynamics.constraints[contact].touching) continue;
    if (hardest == kNone || rank(contact) > rank(hardest)) hardest = contact;
  }
  return hardest;
}

// The point is the centre of pressure or, with no pressure yet, the nearest point.
ContactBegin describe_begin(const Dynamics& dynamics, std::uint32_t constraint) {
  const auto row = dynamics.storage.read<simd::ContactRow>(constraint);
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
  const Vec3 origin = dynamics.poses[row.link.body_a].center + row.offset;
  const auto [a, b] = handles_of_pair(dynamics, dynamics.constraints[constraint].owner);
  return {.a = a,
          .b = b,
          .point = origin + (impulse > 0 ? moment / impulse : nearest->arm),
          .normal = a == dynamics.id_of(row.link.body_a) ? row.normal : -row.normal,
          .approach_speed = row.approach_speed};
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

void report_moved(Dynamics& dynamics) {
  if (std::exchange(dynamics.moving_is_current, true)) return;
  std::ranges::sort(dynamics.newly_moving);
  merge_into(dynamics.moving, dynamics.newly_moving);
  dynamics.events.moved.clear();
  std::erase_if(dynamics.moving, [&](std::uint32_t index) {
    Body& body = dynamics.bodies[index];
    const bool teleported = std::exchange(body.teleported, false);
    if (teleported) dynamics.moving_is_current = false;
    body.listed = teleported || dynamics.is_moving(index);
    if (body.listed) dynamics.events.moved.push_back({index, body.generation});
    return !body.listed;
  });
}

void report_contacts(Dynamics& dynamics) {
  StepEvents& events = dynamics.events;
  recycle(events.contact_begins);
  events.contact_ends.assign(dynamics.parted.begin(), dynamics.parted.end());
  dynamics.parted.clear();
  for (const std::uint32_t index : dynamics.touch_changed) {
    Pair& pair = dynamics.pairs[index];
    pair.listed = false;
    const std::uint32_t contact = hardest_contact(dynamics, index);
    if (pair.reported_touching == (contact != kNone)) continue;
    pair.reported_touching = contact != kNone;
    if (pair.reported_touching) {
      events.contact_begins.push_back(describe_begin(dynamics, contact));
    } else {
      events.contact_ends.push_back(handles_of_pair(dynamics, index));
    }
  }
  dynamics.touch_changed.clear();
  sort_and_cancel(events.contact_begins, events.contact_ends);
}

void report_sleep(Dynamics& dynamics) {
  StepEvents& events = dynamics.events;
  events.slept.clear();
  events.woke.clear();
  std::ranges::sort(dynamics.sleep_changed);
  for (const std::uint32_t index : dynamics.sleep_changed) {
    Body& body = dynamics.bodies[index];
    dynamics.set_born_asleep(index, false);
    const bool asleep = dynamics.is_dynamic(index) && !dynamics.is_moving(index);
    if (std::exchange(body.reported_asleep, asleep) == asleep || body.creation_index == 0) continue;
    (asleep ? events.slept : events.woke).push_back(dynamics.id_of(index));
  }
  dynamics.sleep_changed.clear();
}

}  // namespace skerry::internal

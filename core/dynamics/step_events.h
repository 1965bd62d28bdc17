// What a step reports, and how its lists are put in order.
#pragma once

#include <skerry/events.h>

#include <algorithm>
#include <vector>

namespace skerry::internal::dynamics {

// What the last step reported.
struct StepEvents {
  std::vector<ContactBegin> contact_begins;
  std::vector<BodyPair> contact_ends;
  std::vector<BodyId> slept;
  std::vector<BodyId> woke;
  std::vector<BodyId> moved;
  std::vector<BodyId> lost;
  std::vector<JointId> broken_joints;
  std::vector<ContactHit> contact_hits;
};

// Sorts both lists. An edit can remove a pair that the same step finds again: its end and its
// beginning then cancel.
template <class Begin>
void sort_and_cancel(std::vector<Begin>& begins, std::vector<BodyPair>& ends) {
  const auto pair_of = [](const Begin& begin) { return BodyPair{begin.a, begin.b}; };
  std::ranges::sort(begins, {}, pair_of);
  std::ranges::sort(ends);
  auto end = ends.begin();
  std::erase_if(begins, [&](const Begin& begin) {
    while (end != ends.end() && *end < pair_of(begin)) ++end;
    if (end == ends.end() || *end != pair_of(begin)) return false;
    *end++ = {};
    return true;
  });
  std::erase(ends, BodyPair{});
}

}  // namespace skerry::internal::dynamics

// Turns what changed into a step's events, in an order that depends only on handles.
#pragma once

#include <skerry/events.h>

#include <algorithm>
#include <vector>

#include "core/dynamics/dynamics.h"

namespace skerry::internal {

// Also brings `dynamics.moving` up to date.
void report_moved(Dynamics& dynamics);
void report_contacts(Dynamics& dynamics);
void report_sleep(Dynamics& dynamics);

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

}  // namespace skerry::internal

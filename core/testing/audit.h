// Holds a World to the rules of docs/islands-and-sleep.md, and to its energy, call by call.
#pragma once

#include <skerry/world.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/testing/edit.h"
#include "core/testing/view.h"
#include "core/testing/world_validator.h"

namespace skerry::internal::inline test_support {

// How many calls reached each situation.
using Reach = std::map<std::string_view, int>;

// One call, with the world before and after it.
struct Transition {
  const Call& call;
  const WorldView& before;
  const WorldView& after;
  Events events;       // Empty unless the call was a step.
  std::uint64_t step;  // The number of the latest.
  bool edited;         // Whether there were edits between the last step and this call.

  [[nodiscard]] bool is_step() const { return call.action == EditKind::kStep; }
  [[nodiscard]] bool moved(BodyId body) const {
    return std::ranges::binary_search(events.moved, body);
  }
};

void check_islands(const Transition& change, const Statistics& statistics, Verdict& verdict,
                   Reach& reach);
void check_sleeping(const Transition& change, Verdict& verdict, Reach& reach);
void check_waking(const Transition& change, Verdict& verdict, Reach& reach);

// What a user would believe who had only the events.
class EventLedger {
 public:
  void check(const Transition& change, const world::WorldState& state, Verdict& verdict,
             Reach& reach);

 private:
  void check_bodies(const Transition& change, Verdict& verdict);
  void check_contacts(const Transition& change, Verdict& verdict);
  void check_sensors(const Transition& change, const world::WorldState& state, Verdict& verdict);

  std::set<BodyPair> touching_;
  std::set<BodyPair> sensed_;
  std::set<BodyId> asleep_;
  std::set<BodyId> teleported_;  // Since the last step.
  std::vector<BodyId> moved_;    // By the last step.
};

class EnergyLedger {
 public:
  void check(const Transition& change, Verdict& verdict, Reach& reach);

 private:
  bool in_spell_ = false;
  bool may_be_twisted_ = false;
  double first_energy_ = 0;  // Of the spell.
  double most_kinetic_ = 0;
};

class Auditor {
 public:
  // The world has not been stepped, and has no sleepers. Every call on it must be shown to `check`.
  Auditor(const World& world, Reach& reach);

  // Returns the first rule that the call broke, or nothing.
  std::string check(const World& world, const Call& call);

 private:
  Reach& reach_;
  WorldView view_;
  EventLedger ledger_;
  EnergyLedger energy_;
  std::uint64_t fingerprint_;
  std::uint64_t steps_ = 0;
  bool edited_ = true;
};

}  // namespace skerry::internal::inline test_support

#include "core/testing/audit.h"

#include <utility>

#include "core/api/simulation.h"

namespace skerry::internal::inline test_support {
namespace {

void note_storage(const dynamics::Storage& storage, Reach& reach) {
  if (storage.groups().size() > 1) ++reach["several groups"];
  for (const std::uint32_t group : storage.groups()) {
    if (storage.group(group).pace == dynamics::Pace::kFine &&
        storage.group(group).bodies.size() > 1)
      ++reach["fine pace"];
    const std::vector<std::uint32_t>& batches = storage.group(group).batches;
    if (batches.empty() || storage.batch(batches.back()).colour < dynamics::kSharedColours)
      continue;
    ++reach["colours overflow"];
    return;
  }
}

}  // namespace

Auditor::Auditor(const World& world, Reach& reach)
    : reach_(reach), view_(world), fingerprint_(fingerprint(world)) {}

std::string Auditor::check(const World& world, const Call& call) {
  Verdict verdict;
  const world::WorldState& state = WorldAccess::state(world);
  validate(state, verdict);
  if (!verdict.ok()) return verdict.fault();

  ++reach_["calls"];
  const std::uint64_t old_fingerprint = std::exchange(fingerprint_, fingerprint(world));
  if (!call.ok || call.action == EditKind::kChangeNothing) {
    ++reach_[call.ok ? "edits that change nothing" : "refusals"];
    verdict.require(fingerprint_ == old_fingerprint && world.settings() == view_.settings,
                    call.ok ? "an edit that changes nothing wakes nothing"
                            : "a call that fails changes nothing");
    return verdict.fault();
  }

  const bool is_step = call.action == EditKind::kStep;
  if (is_step) ++steps_;
  WorldView after(world);
  const Transition change{call, view_, after, is_step ? world.events() : Events{}, steps_, edited_};
  verdict.require(after.finite, "every body's state is finite");
  check_islands(change, world.statistics(), verdict, reach_);
  check_sleeping(change, verdict, reach_);
  check_waking(change, verdict, reach_);
  ledger_.check(change, state, verdict, reach_);
  energy_.check(change, verdict, reach_);
  note_storage(dynamics::DynamicsAccess::state(state.dynamics).storage, reach_);
  view_ = std::move(after);
  edited_ = !is_step;
  return verdict.fault();
}

}  // namespace skerry::internal::inline test_support

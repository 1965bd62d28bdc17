// Loads bytes whose size and checksum have been put right. Whatever loads must be sound, must step,
// and must save as bytes that load and go on in the same way.
#include <skerry/skerry.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "core/api/backend.h"
#include "core/api/simulation.h"
#include "core/testing/sample_worlds.h"
#include "core/testing/world_validator.h"

namespace skerry::internal {
namespace {

using samples::bytes_of;

void require(bool holds, const std::string& claim) {
  if (holds) return;
  std::fprintf(stderr, "broken claim: %s\n", claim.c_str());
  std::abort();
}

// Saved contacts need not be true to the shapes, so geometry is not judged.
void require_sound(const dynamics::Dynamics& dynamics) {
  Verdict verdict;
  validate(dynamics, verdict);
  require(verdict.ok(), verdict.fault());
}
void require_sound(World& world) {
  require_sound(WorldAccess::state(world).dynamics);
  require(WorldAccess::state(world).space.broad_phase.is_valid(), "the broad phase is sound");
}
void require_sound(Solver& solver) {
  require_sound(BackendAccess::simulation(solver).state.dynamics);
}

template <class Simulation>
void exercise(const Snapshot& snapshot) {
  Simulation simulation;
  if (!simulation.restore(snapshot)) return;
  require_sound(simulation);
  auto twin = samples::loaded<Simulation>(bytes_of(simulation));
  for (Simulation* each : {&simulation, &twin}) {
    each->step(samples::kStep).value();
    each->wake(each->bodies()).value();
    each->step(samples::kStep).value();
  }
  require_sound(simulation);
  require(bytes_of(simulation) == bytes_of(twin), "a world that is saved again goes on the same");
  for (const BodyId body : simulation.bodies()) simulation.remove_body(body).value();
  simulation.step(samples::kStep).value();
  const Statistics left = simulation.statistics();
  require(left.contacts + left.joints + left.islands == 0, "nothing outlasts the bodies");
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace skerry;
  const auto* bytes = reinterpret_cast<const std::byte*>(data);
  const Result<Snapshot> snapshot = Snapshot::from_bytes(samples::resealed({bytes, bytes + size}));
  if (!snapshot) return 0;
  internal::exercise<World>(snapshot.value());
  internal::exercise<Solver>(snapshot.value());
  return 0;
}

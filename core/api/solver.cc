// The Solver facade. It checks handles, and hands the work to core/backend and core/dynamics.

#include <skerry/solver.h>

#include <string>
#include <string_view>

#include "core/api/backend.h"
#include "core/api/snapshot_lock.h"
#include "core/backend/backend_edits.h"
#include "core/backend/backend_step.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/math/rotation.h"
#include "core/snapshot/snapshot_content.h"

namespace skerry {

using namespace internal;

namespace {

using Engine = Solver;
using Access = BackendAccess;
using Definition = SolverBodyDef;
constexpr std::string_view kNoun = "solver";
namespace client = internal::backend;

}  // namespace

#include "core/api/shared_calls-inl.h"

Solver::Solver() : backend_(std::make_unique<Backend>()) {}
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

Events Solver::events() const { return backend_->state.dynamics.events(); }

Result<void> Solver::set_pairs(std::span<const PairDef> pairs, Executor* executor) {
  const FloatMode float_mode;
  backend_->scratch.bind(executor);
  return backend::set_pairs(backend_->state, pairs, backend_->scratch);
}

void Solver::remove_pairs(std::span<const std::uint64_t> keys) {
  const FloatMode float_mode;
  backend_->scratch.bind(nullptr);
  backend::remove_pairs(backend_->state, keys, backend_->scratch);
}

std::span<const std::uint64_t> Solver::stale_pairs() const { return backend_->state.stale; }

Result<void> Solver::pair_contacts(std::span<const std::uint64_t> keys,
                                   std::span<Contact> contacts) const {
  const FloatMode float_mode;
  const backend::BackendState& state = backend_->state;
  SKERRY_TRY(check_same_size("contacts", contacts.size(), "keys", keys.size()));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint32_t constraint = state.constraints.find(keys[i]);
    contacts[i] = constraint == kNone ? Contact{} : state.dynamics.read_contact(constraint);
  }
  return {};
}

}  // namespace skerry

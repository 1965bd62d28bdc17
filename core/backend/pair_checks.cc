// Checks a whole call of `set_pairs`, before anything changes.

#include <algorithm>
#include <string>
#include <utility>

#include "core/backend/keyed_pairs.h"
#include "core/base/check.h"
#include "core/math/vector.h"
#include "core/schema/check_fields.h"
#include "core/schema/pair_fields.h"

namespace skerry::internal::backend {
namespace {

constexpr std::size_t kMaxEntries = 1U << 28;

Result<void> check_pair(const Dynamics& dynamics, const PairDef& def) {
  if (def.points.empty()) return {};
  if (def.points.size() > kMaxPairPoints) {
    return over_limit("points", def.points.size(), kMaxPairPoints);
  }
  SKERRY_TRY(dynamics.check_body(def.a, "a"));
  SKERRY_TRY(dynamics.check_body(def.b, "b"));
  if (def.a == def.b) return invalid("b", "must differ from a");
  if (const float square = length_squared(def.normal); !(square >= 0.8f && square <= 1.25f)) {
    return invalid("normal", "must be of length near 1, not " + to_text(def.normal));
  }
  SKERRY_TRY(schema::check_fields(def));
  for (std::size_t i = 0; i < def.points.size(); ++i) {
    SKERRY_TRY_ENTRY("points", i, schema::check_fields(def.points[i]));
  }
  return {};
}

Error key_twice(std::span<const PairDef> defs, std::uint64_t key) {
  const auto first = std::ranges::find(defs, key, &PairDef::key);
  const auto second = std::ranges::find(first + 1, defs.end(), key, &PairDef::key);
  return invalid(
      indexed("pairs", second - defs.begin()) + ".key",
      "is " + std::to_string(key) + ", as is that of " + indexed("pairs", first - defs.begin()));
}

}  // namespace

Result<void> check_pairs(const BackendState& state, std::span<const PairDef> defs,
                         BackendScratch& scratch) {
  if (defs.size() > kMaxEntries) return over_limit("pairs", defs.size(), kMaxEntries);
  const std::uint64_t call = ++scratch.calls;
  scratch.plan.constraints.clear();
  scratch.new_keys.clear();
  for (std::size_t i = 0; i < defs.size(); ++i) {
    if (const Result<void> sound = check_pair(state.dynamics, defs[i]); !sound) {
      return inside(indexed("pairs", i), sound.error());
    }
    const std::uint32_t constraint = state.constraints.find(defs[i].key);
    scratch.plan.constraints.push_back(constraint);
    if (constraint == kNone) {
      scratch.new_keys.push_back(defs[i].key);
    } else if (std::exchange(reach(scratch.last_seen, constraint), call) == call) {
      return key_twice(defs, defs[i].key);
    }
  }
  std::ranges::sort(scratch.new_keys);
  const auto twice = std::ranges::adjacent_find(scratch.new_keys);
  if (twice != scratch.new_keys.end()) return key_twice(defs, *twice);
  return {};
}

}  // namespace skerry::internal::backend

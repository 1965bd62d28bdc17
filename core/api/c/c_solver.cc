#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"
#include "core/api/snapshot_lock.h"

using namespace skerry;
using namespace skerry::internal::c_api;

using Handle = skerry_solver;
using Engine = Solver;
using Definition = SolverBodyDef;
using CDefinition = skerry_solver_body_def;
#define SKERRY_CALL(name) skerry_solver_##name
#include "core/api/c/c_shared_calls-inl.h"

namespace {

// Pairs, with the points that they span.
struct OwnedPairs {
  std::vector<PairDef> pairs;
  std::vector<PairPoint> points;
};

OwnedPairs read_pairs(const Input<skerry_pair_def>& input, std::size_t count,
                      std::size_t point_size) {
  const skerry_pair_def defaults = to_c(PairDef{});
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const skerry_pair_def pair = input.read(i, defaults);
    for_item("pairs", i, [&] {
      if (pair.point_count > internal::kMaxPairPoints) {
        refuse(internal::over_limit("points", pair.point_count, internal::kMaxPairPoints));
      }
      check_array(pair.points, point_size, pair.point_count, "points");
    });
    total += pair.point_count;
  }
  OwnedPairs owned;
  owned.pairs.reserve(count);
  owned.points.reserve(total);  // So that the spans stay valid.
  for (std::size_t i = 0; i < count; ++i) {
    const skerry_pair_def pair = input.read(i, defaults);
    const Input points(pair.points, point_size, pair.point_count, "point_size");
    for (std::size_t k = 0; k < pair.point_count; ++k) {
      owned.points.push_back(from_c(points.read(k, {})));
    }
    owned.pairs.emplace_back(from_c(pair)).points = std::span(owned.points).last(pair.point_count);
  }
  return owned;
}

}  // namespace

skerry_status skerry_solver_set_body_def(skerry_solver* solver, skerry_body_id body,
                                         const skerry_solver_body_def* def, size_t size) {
  return edit(solver, [&](Solver& engine) {
    const SolverBodyDef present = take(engine.body_def(from_c(body)));
    take(engine.set_body_def(from_c(body), read_one(def, size, "def", present)));
  });
}

skerry_status skerry_solver_set_pairs(skerry_solver* solver, const skerry_pair_def* pairs,
                                      size_t pair_size, size_t point_size, size_t count,
                                      skerry_executor* executor) {
  return edit(solver, [&](Solver& engine) {
    const OwnedPairs owned = read_pairs(Input(pairs, pair_size, count, "pairs"), count, point_size);
    take(engine.set_pairs(owned.pairs, executor));
  });
}

skerry_status skerry_solver_remove_pairs(skerry_solver* solver, const uint64_t* keys,
                                         size_t count) {
  return edit(solver,
              [&](Solver& engine) { engine.remove_pairs(plain_span(keys, count, "keys")); });
}

skerry_status skerry_solver_stale_pairs(const skerry_solver* solver, uint64_t* keys,
                                        size_t capacity, size_t* count) {
  return inspect(solver, [&](const Solver& engine) {
    write_plain_list(engine.stale_pairs(), keys, capacity, count, "keys");
  });
}

skerry_status skerry_solver_pair_contacts(const skerry_solver* solver, const uint64_t* keys,
                                          size_t count, skerry_contact* contacts, size_t size) {
  return inspect(solver, [&](const Solver& engine) {
    const Output output(contacts, size, count, "contacts");
    const std::span<const std::uint64_t> all = plain_span(keys, count, "keys");
    std::vector<Contact> found(count);
    take(engine.pair_contacts(all, found));
    output.write_all(found);
  });
}

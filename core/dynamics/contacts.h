// Pairs and their manifolds. A manifold stays until it is replaced or removed.
#pragma once

#include <skerry/events.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/manifold.h"
#include "core/dynamics/graph_search.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// The edits that one thread has put off, because they change which lanes exist.
struct ContactChanges {
  struct Addition {
    std::uint32_t pair;
    std::uint32_t part;
    Parts parts;
    simd::ContactRow row;
  };
  struct Order {
    std::uint64_t creation_b;
    std::uint64_t creation_a;
    const Addition* addition;
  };
  struct OldPart {
    std::uint32_t part;
    std::uint32_t constraint;
  };
  std::vector<Addition> additions;
  std::vector<simd::ContactRow> resized;  // Rows that need lanes of another kind.
  std::vector<std::uint32_t> removals;
  std::vector<Order> order;
  std::vector<std::uint32_t> heavy;  // The new contacts that expect a heavy load.
  std::vector<OldPart> old_parts;    // Of the pair whose manifolds are being replaced.
};

std::uint32_t add_pair(State& state, std::uint32_t a, std::uint32_t b);
void remove_pair(State& state, std::uint32_t pair);
// Removes only its manifolds.
void clear_pair(State& state, std::uint32_t pair);
void renumber_parts(State& state, std::uint32_t pair);
bool remove_spare_contact(State& state, std::uint32_t constraint);

// `materials` has one for each manifold, or is empty if they have the pair's.
void replace_manifolds(State& state, std::uint32_t pair, std::span<const Manifold> manifolds,
                       std::span<const SurfaceMaterial> materials, Vec3 origin,
                       ContactChanges& changes);
void replace_manifold(State& state, std::uint32_t pair, std::uint32_t old, const Manifold& manifold,
                      const SurfaceMaterial* material, Vec3 origin, ContactChanges& changes);

// Applies and empties all threads' changes, in an order that does not depend on who made which.
void apply_changes(State& state, std::span<ContactChanges> changes, GraphSearch& search);

// Gives a pair a constraint that is linked, with its row.
void adopt_contact(State& state, std::uint32_t constraint, std::uint32_t part, Parts parts,
                   const simd::ContactRow& row);
void note_touch_change(State& state, std::uint32_t pair);

// With the older body as a, and the points where the present poses put them.
Contact read_contact(const State& state, std::uint32_t constraint);
// In a canonical order.
void read_contacts(const State& state, std::uint32_t body, std::vector<Contact>& contacts);

// A pair's bodies, the older first, as events name them.
BodyPair handles_of_pair(const State& state, std::uint32_t pair);

}  // namespace skerry::internal::dynamics

// Names the first place in which two snapshots differ. It reads the records that are saved, so it
// sees all that can change the future.
#include <skerry/snapshot.h>

#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/snapshot/records.h"
#include "core/snapshot/saved_fields.h"

namespace skerry {
using namespace internal;
using namespace internal::snapshot;
namespace {

// The path to a field, and then how it differs: ".center: (0, 1, 0) against (0, 2, 0)".
using Finding = std::optional<std::string>;

template <class Value>
bool same_bytes(Value first, Value second) {
  Writer ours;
  Writer theirs;
  ours(first);
  theirs(second);
  return std::ranges::equal(ours.written(), theirs.written());
}

// Empty for a type that has none.
template <class Value>
std::string text_of(const Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_integral_v<Value>) {
    return std::to_string(value);
  } else if constexpr (schema::Named<Value>) {
    return std::string(schema::Vocabulary<Value>::kWords[static_cast<std::size_t>(value)]);
  } else if constexpr (std::is_same_v<Value, float> || std::is_same_v<Value, Vec3>) {
    return to_text(value);
  } else if constexpr (std::is_same_v<Value, Quat>) {
    return "(" + to_text(value.x) + ", " + to_text(value.y) + ", " + to_text(value.z) + ", " +
           to_text(value.w) + ")";
  } else {
    return {};
  }
}

std::string only_in(bool is_first) {
  return is_first ? ": only in the first" : ": only in the second";
}

template <class Value>
Finding compare(const Value& first, const Value& second);

Finding under(std::string_view name, const Finding& finding) {
  return finding ? std::string(name) + *finding : finding;
}

template <class Item>
Finding compare_lists(const std::vector<Item>& first, const std::vector<Item>& second) {
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    if (const Finding found = compare(first[i], second[i])) return indexed("", i) + *found;
  }
  return under(".count", compare(first.size(), second.size()));
}

template <class Value>
Finding compare(const Value& first, const Value& second) {
  if constexpr (schema::Described<Value>) {
    Finding found;
    const auto compare_field = [&](const schema::Field& field, const auto& ours,
                                   const auto& theirs) {
      if (found) return;
      found = compare(ours, theirs);
      if (found) found->insert(0, "." + std::string(field.name));
    };
    schema::Schema<Value>::fields(compare_field, first, second);
    return found;
  } else if constexpr (Optional<Value>) {
    if (first.has_value() != second.has_value()) return only_in(first.has_value());
    return first ? compare(*first, *second) : Finding();
  } else if constexpr (List<Value>) {
    return compare_lists(first, second);
  } else {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      if (is_default(first, second)) return {};  // The same bits.
    }
    if (same_bytes(first, second)) return {};
    if (text_of(first).empty()) return ": differs";
    return ": " + text_of(first) + " against " + text_of(second);
  }
}

// The first of these that differs.
Finding first_of(std::initializer_list<Finding> findings) {
  const auto found =
      std::ranges::find_if(findings, [](const Finding& finding) { return finding.has_value(); });
  return found == findings.end() ? Finding() : *found;
}

Finding compare_manifolds(const dynamics::CachedContact& first,
                          const dynamics::CachedContact& second) {
  if (same_bytes(first, second)) return {};
  Finding found = first_of({under(".point_count", compare(first.point_count, second.point_count)),
                            under(".normal", compare(first.row.normal, second.row.normal))});
  for (std::size_t i = 0; !found && i < first.point_count; ++i) {
    const auto& ours = first.row.points[i];
    const auto& theirs = second.row.points[i];
    found = under(indexed(".points", i),
                  first_of({under(".separation", compare(ours.separation, theirs.separation)),
                            under(".force", compare(ours.force, theirs.force))}));
  }
  return first_of({found, under(".friction", compare(first.row.friction, second.row.friction)),
                   ".caches: differ"});
}

Finding compare_contacts(const dynamics::CachedPair& first, const dynamics::CachedPair& second) {
  Finding found = under(".manifolds.count", compare(first.contacts.size(), second.contacts.size()));
  for (std::size_t i = 0; !found && i < first.contacts.size(); ++i) {
    found =
        under(indexed(".manifolds", i), compare_manifolds(first.contacts[i], second.contacts[i]));
  }
  return first_of(
      {found, under(".touching", compare(first.reported_touching, second.reported_touching))});
}

// Causes come before their effects: settings, then bodies, joints and contacts, then what is
// cached.
template <class Records>
class Comparison {
 public:
  Comparison(const Records& first, const Records& second)
      : first_(first),
        second_(second),
        ours_(first.saved.dynamics),
        theirs_(second.saved.dynamics) {}

  Difference run() {
    if (const Finding found = compare(ours_.settings, theirs_.settings))
      return whole("settings" + *found);
    for (const auto stage : {&Comparison::bodies, &Comparison::game_records, &Comparison::joints,
                             &Comparison::contacts, &Comparison::body_caches}) {
      if (Difference found = (this->*stage)()) return found;
    }
    if (const Finding found = compare(first_.saved, second_.saved)) return whole(found->substr(1));
    if (same_bytes(first_.cached, second_.cached)) return {};
    return whole("the last step's events, or edits that wait for the next");
  }

 private:
  static constexpr bool kIsWorld = std::is_same_v<Records, WorldRecords>;

  static Difference whole(std::string detail) {
    return {.kind = DifferenceKind::kWorld, .detail = std::move(detail)};
  }
  static std::string trimmed(const std::string& finding) {
    return finding.substr(finding[0] == ':' ? 2 : 1);
  }
  static Difference of_body(BodyId body, const std::string& finding) {
    return {.kind = DifferenceKind::kBody, .a = body, .detail = trimmed(finding)};
  }

  // The bodies have been found to be the same in both.
  [[nodiscard]] BodyId id_of(std::uint32_t index) const {
    const auto body =
        std::ranges::find(ours_.bodies, index, [](const auto& each) { return each.id.index; });
    return body == ours_.bodies.end() ? BodyId{} : body->id;
  }

  // Both lists are in rising order of `key`. Returns what `report` makes of the first item that
  // only one has, or in which `compare_at` finds something.
  template <class Item, class Key, class CompareAt, class Report>
  static Difference walk(const std::vector<Item>& ours, const std::vector<Item>& theirs,
                         const Key& key, const CompareAt& compare_at, const Report& report) {
    for (std::size_t i = 0; i < std::max(ours.size(), theirs.size()); ++i) {
      if (i == theirs.size() || (i < ours.size() && key(ours[i]) < key(theirs[i])))
        return report(ours[i], only_in(true));
      if (i == ours.size() || key(theirs[i]) < key(ours[i]))
        return report(theirs[i], only_in(false));
      if (const Finding found = compare_at(i)) return report(ours[i], *found);
    }
    return {};
  }

  // Shapes are numbered by first use, so while the bodies agree, so do the numbers.
  Finding compare_shapes(std::size_t body) {
    const std::uint32_t number = first_.saved.colliders[body].shape;
    if (number != second_.saved.colliders[body].shape) return ".shape: differs";
    for (; shapes_seen_ <= number; ++shapes_seen_) {
      const Finding found =
          compare(first_.saved.shapes[shapes_seen_], second_.saved.shapes[shapes_seen_]);
      if (found) return ".shape" + *found;
    }
    return {};
  }

  Difference bodies() {
    const auto compare_at = [this](std::size_t i) {
      const Finding own = compare(ours_.bodies[i], theirs_.bodies[i]);
      if constexpr (kIsWorld) {
        return first_of({compare_shapes(i), own,
                         compare(first_.saved.colliders[i], second_.saved.colliders[i])});
      } else {
        return first_of({own, compare(first_.saved.extents[i], second_.saved.extents[i])});
      }
    };
    return walk(
        ours_.bodies, theirs_.bodies, [](const auto& body) { return body.creation_index; },
        compare_at,
        [](const auto& body, const std::string& found) { return of_body(body.id, found); });
  }

  template <class Item>
  Difference beside_bodies(const std::string& name, const std::vector<Item>& ours,
                           const std::vector<Item>& theirs) const {
    std::vector<std::uint64_t> ages;
    for (const dynamics::SavedBody& body : ours_.bodies)
      reach(ages, body.id.index) = body.creation_index;
    return walk(
        ours, theirs, [&](const Item& item) { return ages[item.body]; },
        [&](std::size_t i) { return compare(ours[i], theirs[i]); },
        [&](const Item& item, const std::string& found) {
          return of_body(id_of(item.body), name + found);
        });
  }

  Difference game_records() {
    if constexpr (kIsWorld) {
      if (Difference found =
              beside_bodies(".character", first_.saved.characters, second_.saved.characters))
        return found;
      return beside_bodies(".vehicle", first_.saved.vehicles, second_.saved.vehicles);
    } else {
      return {};
    }
  }

  Difference joints() {
    const auto compare_at = [this](std::size_t i) {
      const dynamics::CachedJoint& ours = first_.cached.dynamics.joints[i];
      const dynamics::CachedJoint& theirs = second_.cached.dynamics.joints[i];
      return first_of({compare(ours_.joints[i], theirs_.joints[i]),
                       under(".force", compare(ours.force.linear, theirs.force.linear)),
                       under(".caches", compare(ours, theirs))});
    };
    return walk(
        ours_.joints, theirs_.joints, [](const auto& joint) { return joint.creation_index; },
        compare_at,
        [](const auto& joint, const std::string& found) {
          return Difference{
              .kind = DifferenceKind::kJoint, .joint = joint.id, .detail = trimmed(found)};
        });
  }

  Difference contacts() {
    const auto compare_at = [this](std::size_t i) {
      Finding found =
          compare_contacts(first_.cached.dynamics.pairs[i], second_.cached.dynamics.pairs[i]);
      if constexpr (kIsWorld) {
        if (!found)
          found = under(".caches", compare(first_.cached.broad_phase_pairs[i],
                                           second_.cached.broad_phase_pairs[i]));
      }
      return found;
    };
    return walk(
        first_.cached.dynamics.pairs, second_.cached.dynamics.pairs,
        [](const auto& pair) { return std::pair(pair.a, pair.b); }, compare_at,
        [this](const auto& pair, const std::string& found) {
          return Difference{
              DifferenceKind::kContact, id_of(pair.a), id_of(pair.b), {}, trimmed(found)};
        });
  }

  Difference body_caches() {
    for (std::size_t i = 0; i < ours_.bodies.size(); ++i) {
      Finding found = compare(first_.cached.dynamics.bodies[i], second_.cached.dynamics.bodies[i]);
      if constexpr (kIsWorld) {
        if (!found) found = compare(first_.cached.proxies[i], second_.cached.proxies[i]);
      }
      if (found) return of_body(ours_.bodies[i].id, ".caches" + *found);
    }
    return {};
  }

  const Records& first_;
  const Records& second_;
  const dynamics::SavedDynamics& ours_;
  const dynamics::SavedDynamics& theirs_;
  std::uint32_t shapes_seen_ = 0;
};

template <class Records>
Result<Difference> compare_as(const Snapshot& first, const Snapshot& second, const char* noun) {
  Records ours;
  Records theirs;
  if (!take_apart(first, ours)) return invalid("first", "holds nothing");
  if (!take_apart(second, theirs)) return invalid("second", std::string("holds no ") + noun);
  return Comparison(ours, theirs).run();
}

}  // namespace

std::string Difference::message() const {
  const auto name = [](const char* noun, auto id) {
    return noun + std::to_string(id.index) + " (generation " + std::to_string(id.generation) + ")";
  };
  switch (kind) {
    case DifferenceKind::kNone:
      return "no difference";
    case DifferenceKind::kBody:
      return name("body ", a) + ": " + detail;
    case DifferenceKind::kJoint:
      return name("joint ", joint) + ": " + detail;
    case DifferenceKind::kContact:
      return name("contact of body ", a) + name(" and body ", b) + ": " + detail;
    case DifferenceKind::kWorld:
      break;
  }
  return detail;
}

Result<Difference> first_difference(const Snapshot& first, const Snapshot& second) {
  const FloatMode float_mode;
  if (SnapshotAccess::holds<SolverRecords::State>(first))
    return compare_as<SolverRecords>(first, second, "solver");
  return compare_as<WorldRecords>(first, second, "world");
}

}  // namespace skerry

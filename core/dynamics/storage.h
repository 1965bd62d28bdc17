// Where the rows of bodies and constraints live: in the lanes of a group while they are awake, and
// in plain rows while they rest. Those that are solved directly are always plain, since that solver
// lays out its own lanes. Nothing here can change a result.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/base/platform.h"
#include "core/base/pool.h"
#include "core/dynamics/plan.h"
#include "simd/lane_table.h"
#include "simd/layout.h"

namespace skerry::internal::dynamics {

// Constraints of one colour share no dynamic body. A constraint that finds none of these free gets
// a colour all to itself, above them and in order of creation. All such lie together, in batches of
// the colour kSharedColours, and are solved one lane at a time.
using Colour = std::uint64_t;
inline constexpr Colour kSharedColours = 32;
inline constexpr Colour kDirect = ~Colour{0};  // In place of a colour.

inline constexpr std::uint32_t kResting = kNone;  // In place of a group.
inline constexpr std::uint32_t kKinematicGroup = 0;

// The constraints of one group, colour and kind.
struct LaneBatch {
  simd::LaneTable lanes;
  Colour colour = 0;
  std::uint32_t group = kNone;
  simd::Kind kind = simd::Kind::kOnePoint;
};

// How finely a step is cut. See pace.h.
enum class Pace : std::uint8_t { kPlain, kFine };
inline constexpr std::array kPaces{Pace::kPlain, Pace::kFine};

struct DirectRow {
  std::uint32_t constraint = 0;
  std::uint32_t row = 0;
};

// The unit of solving: some whole awake islands of one pace.
struct Group {
  simd::LaneTable bodies{sizeof(simd::BodyRow) / 4};
  std::vector<std::uint32_t> batches;  // By colour, when tidy.
  std::array<std::uint32_t, (kSharedColours + 1) * simd::kKindCount> batch_of{};
  std::vector<DirectRow> direct;  // In no fixed order.
  Plan plan;
  std::uint32_t constraints = 0;  // Of both solvers.
  Pace pace = Pace::kPlain;
  bool live = false;
  bool tidy = true;

  // Roughly in proportion to the time and cache that it takes.
  [[nodiscard]] std::uint32_t weight() const { return bodies.size() + constraints; }
};

class Storage {
 public:
  Storage();

  std::uint32_t new_group(Pace pace);
  // Frees empty groups and batches, and puts each group's batches in order of colour. It may give
  // both other indices.
  void tidy();
  // The groups of dynamic bodies.
  [[nodiscard]] const std::vector<std::uint32_t>& groups() const { return live_groups_; }
  [[nodiscard]] Group& group(std::uint32_t index) { return groups_[index]; }
  [[nodiscard]] const Group& group(std::uint32_t index) const { return groups_[index]; }
  [[nodiscard]] bool is_live_group(std::uint32_t index) const {
    return index < groups_.size() && groups_[index].live;
  }
  [[nodiscard]] LaneBatch& batch(std::uint32_t index) { return batches_[index]; }
  [[nodiscard]] const LaneBatch& batch(std::uint32_t index) const { return batches_[index]; }
  [[nodiscard]] const std::int32_t* slots() const { return slots_.data(); }

  void put_body(const simd::BodyRow& row, std::uint32_t group);
  simd::BodyRow take_body(std::uint32_t body);
  [[nodiscard]] std::uint32_t group_of_body(std::uint32_t body) const {
    return body_places_[body].table;
  }

  // A body's row, or the part of it that starts `offset` bytes in.
  template <class Part = simd::BodyRow>
  [[nodiscard]] Part read_body(std::uint32_t body, std::size_t offset = 0) const {
    const Place place = body_places_[body];
    if (place.table != kResting) return groups_[place.table].bodies.read<Part>(place.index, offset);
    return part_of<Part>(resting_bodies_[place.index], offset);
  }
  template <class Part>
  void write_body(std::uint32_t body, const Part& part, std::size_t offset = 0) {
    const Place place = body_places_[body];
    if (place.table != kResting)
      return groups_[place.table].bodies.write(place.index, part, offset);
    std::memcpy(reinterpret_cast<std::byte*>(&resting_bodies_.edit(place.index)) + offset, &part,
                sizeof part);
  }

  // Asks the CPU ahead of time for part of a body's row, if it rests.
  void prefetch_resting(std::uint32_t body, std::size_t offset) const {
    const Place place = body_places_[body];
    if (place.table != kResting || place.index >= resting_bodies_.extent()) return;
    prefetch_line(reinterpret_cast<const std::byte*>(&resting_bodies_[place.index]) + offset);
  }

  // Row is ContactRow, JointRow or WheelRow, to match the kind.
  template <class Row>
  void put(const Row& row, simd::Kind kind, Colour colour, std::uint32_t group) {
    Place& place = reach(constraint_places_, row.link.id);
    if (group == kResting || colour == kDirect) {
      place = {kResting, resting<Row>(*this).acquire()};
      resting<Row>(*this).edit(place.index) = row;
      if (group != kResting) list_direct(row.link.id, kind, group);
      return;
    }
    place.table = find_batch(group, colour, kind);
    place.index = batches_[place.table].lanes.append(row);
    ++groups_[group].constraints;
  }
  void drop(std::uint32_t constraint, simd::Kind kind);
  void move(std::uint32_t constraint, simd::Kind kind, Colour colour, std::uint32_t group);
  [[nodiscard]] std::uint32_t group_of_constraint(std::uint32_t constraint) const {
    const Place place = constraint_places_[constraint];
    if (place.is_in_lanes()) return batches_[place.table].group;
    return place.table == kResting ? kResting : place.table - kFirstDirectTable;
  }

  // Asks the CPU for a constraint's whole block ahead of time.
  void prefetch(std::uint32_t constraint) const {
    const Place place = constraint_places_[constraint];
    if (place.is_in_lanes()) batches_[place.table].lanes.prefetch(place.index);
  }
  [[nodiscard]] bool share_block(std::uint32_t first, std::uint32_t second) const {
    const Place a = constraint_places_[first];
    const Place b = constraint_places_[second];
    return a.table == b.table && (a.index ^ b.index) < simd::kBlockLanes;
  }

  // Threads may read and write different constraints at once.
  template <class Row>
  [[nodiscard]] Row read(std::uint32_t constraint) const {
    const Place place = constraint_places_[constraint];
    if (!place.is_in_lanes()) return resting<Row>(*this)[row_at(place)];
    return batches_[place.table].lanes.read<Row>(place.index);
  }
  template <class Row>
  void write(const Row& row) {
    const Place place = constraint_places_[row.link.id];
    if (place.is_in_lanes()) return batches_[place.table].lanes.write(place.index, row);
    resting<Row>(*this).edit(row_at(place)) = row;
  }
  // Of a constraint that is not in lanes. It stays where it is until a row is added or removed.
  template <class Row>
  [[nodiscard]] Row& plain_row(std::uint32_t constraint) {
    return resting<Row>(*this).edit(row_at(constraint_places_[constraint]));
  }
  [[nodiscard]] const simd::JointRow& joint_row(const DirectRow& joint) const {
    return resting_joints_[joint.row];
  }

 private:
  static constexpr std::uint32_t kFirstDirectTable = 1U << 31;

  // For a body: a group and a lane. For a constraint: a batch and a lane, or kFirstDirectTable plus
  // a group, and a place in its `direct`. For either at rest: kResting and a row.
  struct Place {
    std::uint32_t table = kResting;
    std::uint32_t index = 0;

    [[nodiscard]] bool is_in_lanes() const { return table < kFirstDirectTable; }
  };

  [[nodiscard]] std::uint32_t row_at(Place place) const {
    if (place.table == kResting) return place.index;
    return groups_[place.table - kFirstDirectTable].direct[place.index].row;
  }

  template <class Part>
  static Part part_of(const simd::BodyRow& row, std::size_t offset) {
    Part part{};
    std::memcpy(static_cast<void*>(&part), reinterpret_cast<const std::byte*>(&row) + offset,
                sizeof part);
    return part;
  }

  template <class Row, class Self>
  static auto& resting(Self& self) {
    if constexpr (std::is_same_v<Row, simd::JointRow>) {
      return self.resting_joints_;
    } else if constexpr (std::is_same_v<Row, simd::WheelRow>) {
      return self.resting_wheels_;
    } else {
      return self.resting_contacts_;
    }
  }

  // These two take a plain row from rest into a group, and back.
  void list_direct(std::uint32_t constraint, simd::Kind kind, std::uint32_t group);
  void unlist_direct(std::uint32_t constraint, simd::Kind kind);
  void place_body(std::uint32_t body, Place place);
  std::uint32_t find_batch(std::uint32_t group, Colour colour, simd::Kind kind);
  void tidy_group(Group& group);
  void compact();

  TrackedArray<Place> body_places_;
  TrackedArray<std::int32_t> slots_;
  TrackedArray<Place> constraint_places_;
  Pool<simd::BodyRow> resting_bodies_;
  Pool<simd::ContactRow> resting_contacts_;
  Pool<simd::JointRow> resting_joints_;
  Pool<simd::WheelRow> resting_wheels_;
  // What is awake is copied whole.
  std::vector<Group> groups_;
  std::vector<std::uint32_t> free_groups_;
  std::vector<std::uint32_t> live_groups_;
  std::vector<LaneBatch> batches_;
  std::array<std::vector<std::uint32_t>, simd::kKindCount>
      free_batches_;  // They keep their memory.
};

}  // namespace skerry::internal::dynamics

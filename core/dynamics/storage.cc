#include "core/dynamics/storage.h"

#include <algorithm>
#include <tuple>

#include "simd/kernels.h"

namespace skerry::internal::dynamics {
namespace {

// So many more groups than are in use keep their memory, for islands that sleep and wake.
constexpr std::size_t kSpareGroups = 3;

std::size_t lookup_index(Colour colour, simd::Kind kind) {
  return colour * simd::kKindCount + static_cast<std::size_t>(kind);
}

// Once nothing rests, snapshots need not copy the empty rows.
template <class Row>
void release_row(Pool<Row>& rows, std::uint32_t index) {
  rows.release(index);
  if (rows.count() > 0) return;
  rows.items.clear();
  rows.free.clear();
}

}  // namespace

Storage::Storage() { groups_.emplace_back(); }

std::uint32_t Storage::new_group(Pace pace) {
  if (free_groups_.empty()) {
    free_groups_.push_back(static_cast<std::uint32_t>(groups_.size()));
    groups_.emplace_back();
  }
  const std::uint32_t group = free_groups_.back();
  free_groups_.pop_back();
  groups_[group].batch_of.fill(kNone);
  groups_[group].pace = pace;
  groups_[group].live = true;
  live_groups_.push_back(group);
  return group;
}

void Storage::tidy() {
  std::erase_if(live_groups_, [this](std::uint32_t index) {
    Group& group = groups_[index];
    if (!group.tidy) tidy_group(group);
    if (!group.bodies.empty()) return false;
    group.live = false;
    free_groups_.push_back(index);
    return true;
  });
  if (free_groups_.size() > kSpareGroups + live_groups_.size()) compact();
}

// Drops the free groups and batches, which every snapshot would copy.
void Storage::compact() {
  std::vector<Group> old_groups = std::exchange(groups_, {});
  std::vector<LaneBatch> old_batches = std::exchange(batches_, {});
  free_groups_.clear();
  free_batches_ = {};
  groups_.push_back(std::move(old_groups[kKinematicGroup]));
  for (std::uint32_t& index : live_groups_) {
    Group& group = groups_.emplace_back(std::move(old_groups[index]));
    index = static_cast<std::uint32_t>(groups_.size()) - 1;
    for (std::uint32_t lane = 0; lane < group.bodies.size(); ++lane) {
      body_places_.edit(group.bodies.read<std::uint32_t>(lane)).table = index;
    }
    for (const DirectRow& direct : group.direct) {
      constraint_places_.edit(direct.constraint).table = kFirstDirectTable + index;
    }
    for (std::uint32_t& table : group.batches) {
      LaneBatch& batch = batches_.emplace_back(std::move(old_batches[table]));
      table = static_cast<std::uint32_t>(batches_.size()) - 1;
      batch.group = index;
      group.batch_of[lookup_index(batch.colour, batch.kind)] = table;
      for (std::uint32_t lane = 0; lane < batch.lanes.size(); ++lane) {
        constraint_places_.edit(batch.lanes.read<std::uint32_t>(lane)).table = table;
      }
    }
  }
}

void Storage::tidy_group(Group& group) {
  std::erase_if(group.batches, [&](std::uint32_t index) {
    const LaneBatch& batch = batches_[index];
    if (!batch.lanes.empty()) return false;
    group.batch_of[lookup_index(batch.colour, batch.kind)] = kNone;
    free_batches_[static_cast<std::size_t>(batch.kind)].push_back(index);
    return true;
  });
  std::ranges::sort(group.batches, {}, [this](std::uint32_t index) {
    return std::tuple(batches_[index].colour, batches_[index].kind);
  });
  group.tidy = true;
}

void Storage::place_body(std::uint32_t body, Place place) {
  reach(body_places_, body) = place;
  const auto lane = static_cast<std::int32_t>(place.index);
  std::int32_t& slot = reach(slots_, body);
  slot = place.table == kKinematicGroup ? simd::kStillSlot - 1 - lane : lane;
  if (place.table == kResting) slot = simd::kStillSlot;
}

void Storage::put_body(const simd::BodyRow& row, std::uint32_t group) {
  if (group != kResting) return place_body(row.id, {group, groups_[group].bodies.append(row)});
  const std::uint32_t index = resting_bodies_.acquire();
  resting_bodies_.edit(index) = row;
  place_body(row.id, {kResting, index});
}

simd::BodyRow Storage::take_body(std::uint32_t body) {
  const simd::BodyRow row = read_body(body);
  const Place place = body_places_[body];
  body_places_.edit(body) = {};
  if (place.table == kResting) {
    release_row(resting_bodies_, place.index);
    return row;
  }
  simd::LaneTable& lanes = groups_[place.table].bodies;
  lanes.remove(place.index);
  if (place.index < lanes.size()) place_body(lanes.read<std::uint32_t>(place.index), place);
  return row;
}

std::uint32_t Storage::find_batch(std::uint32_t group_index, Colour colour, simd::Kind kind) {
  Group& group = groups_[group_index];
  colour = std::min(colour, kSharedColours);
  std::uint32_t& index = group.batch_of[lookup_index(colour, kind)];
  if (index != kNone) return index;

  std::vector<std::uint32_t>& spare = free_batches_[static_cast<std::size_t>(kind)];
  if (spare.empty()) {
    spare.push_back(static_cast<std::uint32_t>(batches_.size()));
    batches_.push_back({.lanes = simd::LaneTable(words_of(kind)), .kind = kind});
  }
  index = spare.back();
  spare.pop_back();
  batches_[index].colour = colour;
  batches_[index].group = group_index;
  group.batches.push_back(index);
  group.tidy = false;
  return index;
}

void Storage::list_direct(std::uint32_t constraint, simd::Kind kind, std::uint32_t group) {
  Group& home = groups_[group];
  Place& place = constraint_places_.edit(constraint);
  home.direct.push_back({constraint, place.index});
  place = {kFirstDirectTable + group, static_cast<std::uint32_t>(home.direct.size()) - 1};
  ++home.constraints;
  home.plan.outdate(is_contact(kind));
}

void Storage::unlist_direct(std::uint32_t constraint, simd::Kind kind) {
  const Place place = constraint_places_[constraint];
  if (place.is_in_lanes() || place.table == kResting) return;
  Group& home = groups_[place.table - kFirstDirectTable];
  const std::uint32_t row = row_at(place);
  home.direct[place.index] = home.direct.back();
  constraint_places_.edit(home.direct.back().constraint) = place;
  home.direct.pop_back();
  constraint_places_.edit(constraint) = {kResting, row};
  --home.constraints;
  home.plan.outdate(is_contact(kind));
}

void Storage::drop(std::uint32_t constraint, simd::Kind kind) {
  unlist_direct(constraint, kind);
  const Place place = constraint_places_[constraint];
  if (place.table == kResting) {
    if (is_contact(kind)) return release_row(resting_contacts_, place.index);
    if (kind == simd::Kind::kWheel) return release_row(resting_wheels_, place.index);
    return release_row(resting_joints_, place.index);
  }
  LaneBatch& batch = batches_[place.table];
  batch.lanes.remove(place.index);
  if (place.index < batch.lanes.size()) {
    constraint_places_.edit(batch.lanes.read<std::uint32_t>(place.index)) = place;
  }
  Group& group = groups_[batch.group];
  --group.constraints;
  if (batch.lanes.empty()) group.tidy = false;
}

void Storage::move(std::uint32_t constraint, simd::Kind kind, Colour colour, std::uint32_t group) {
  if (colour == kDirect && !constraint_places_[constraint].is_in_lanes()) {
    unlist_direct(constraint, kind);
    if (group != kResting) list_direct(constraint, kind, group);
    return;
  }
  const auto carry = [&](const auto& row) {
    drop(constraint, kind);
    put(row, kind, colour, group);
  };
  if (is_contact(kind)) return carry(read<simd::ContactRow>(constraint));
  if (kind == simd::Kind::kWheel) return carry(read<simd::WheelRow>(constraint));
  carry(read<simd::JointRow>(constraint));
}

}  // namespace skerry::internal::dynamics

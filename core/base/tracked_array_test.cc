// Tracked arrays beside plain vectors, which are copied whole.
#include "core/base/tracked_array.h"

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

template <class Item>
struct Twins {
  void edit(RandomSource& random, const auto& make) {
    const int size = static_cast<int>(plain.size());
    const int kind = random.below(20);
    if (kind == 0) {
      const auto count = static_cast<std::size_t>(random.below(random.one_in(4) ? 40'000 : 300));
      tracked.resize(count);
      return plain.resize(count);
    }
    if (kind == 1 && size > 0) {
      tracked.pop_back();
      return plain.pop_back();
    }
    if (kind == 2 || size == 0) {
      plain.push_back(make(random));
      return tracked.push_back(plain.back());
    }
    // Some lines are written again and again, and others once.
    for (int left = random.below(kind == 3 ? 500 : 12); left > 0; --left) {
      const int index = random.below(kind % 2 == 0 ? std::min(size, 600) : size);
      tracked.edit(index) = plain[index] = make(random);
    }
  }

  TrackedArray<Item> tracked;
  std::vector<Item> plain;
};

template <class Item>
void compare_with_vectors(const auto& make) {
  RandomSource random;
  std::array<Twins<Item>, 3> live;
  std::array<Frozen<TrackedArray<Item>>, 6> frozen;
  std::array<std::vector<Item>, 6> copies;
  for (auto& slot : frozen) slot.freeze(live[0].tracked);
  for (int turn = 0; turn < 3000; ++turn) {
    Twins<Item>& twins = live[random.one_in(5) ? random.below(3) : 0];
    const int slot = random.below(6);
    if (random.one_in(200)) twins = {};
    twins.edit(random, make);
    if (random.one_in(2)) {
      frozen[slot].freeze(twins.tracked);
      copies[slot] = twins.plain;
    } else if (random.one_in(2)) {
      frozen[slot].thaw(twins.tracked);
      twins.plain = copies[slot];
    }
    ASSERT_TRUE(std::ranges::equal(twins.tracked, twins.plain)) << "turn " << turn;
  }
}

TEST(TrackedArray, RestoresWhatAWholeCopyWould) {
  compare_with_vectors<int>([](RandomSource& random) { return random.below(1'000'000); });
  compare_with_vectors<std::array<int, 43>>(
      [](RandomSource& random) { return std::array<int, 43>{1, random.below(1'000'000)}; });
  compare_with_vectors<std::string>(
      [](RandomSource& random) { return std::string(random.below(30), 'x'); });
}

// With assertions on, a snapshot compares bytes to find writes that were not noted.
TEST(TrackedArray, PaddingOfALoneLastItemIsNotTakenForAWrite) {
  struct Padded {
    int number = 0;
    bool flag = false;
  };
  for (std::size_t count = 1; count < 1100; count += 16) {
    TrackedArray<Padded> array;
    array.resize(count);
    std::memset(static_cast<void*>(array.edit_all().data()), 1, count * sizeof(Padded));
    Frozen<TrackedArray<Padded>> snapshot;
    for (int turn = 0; turn < 40; ++turn) snapshot.freeze(array);
    TrackedArray<Padded> restored;
    snapshot.thaw(restored);
    snapshot.freeze(restored);
    EXPECT_EQ(restored.back().number, array.back().number);
  }
}

TEST(TrackedArray, LetsGoOfAnItemThatNoSnapshotHolds) {
  TrackedArray<std::shared_ptr<int>> array;
  array.resize(1000);
  const std::weak_ptr<int> item = array.edit(500) = std::make_shared<int>();
  Frozen<TrackedArray<std::shared_ptr<int>>> snapshot;
  snapshot.freeze(array);
  array.edit(500) = nullptr;
  EXPECT_FALSE(item.expired());
  snapshot.freeze(array);
  snapshot.freeze(array);
  EXPECT_TRUE(item.expired());
}

}  // namespace
}  // namespace skerry::internal

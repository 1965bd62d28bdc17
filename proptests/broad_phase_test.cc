// The broad phase against brute force, under random edits.
#include "core/collision/broadphase/broad_phase.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/math/bounds.h"
#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

using namespace collision;

using Pairs = std::set<ProxyPair>;

bool touch(const Bounds& a, const Bounds& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z;
}

// The fraction at which `box` first meets `target`, or a negative number.
double meeting(const Bounds& box, Vec3 translation, const Bounds& target) {
  double enter = 0;
  double leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = double{component(target.min, axis)} - component(box.max, axis);
    const double high = double{component(target.max, axis)} - component(box.min, axis);
    const double rate = component(translation, axis);
    if (rate == 0) {
      if (low > 0 || high < 0) return -1;
      continue;
    }
    enter = std::max(enter, std::min(low / rate, high / rate));
    leave = std::min(leave, std::max(low / rate, high / rate));
  }
  return enter <= leave ? enter : -1;
}

// A broad phase beside a plain model of it. Coordinates lie on a lattice, so that boxes often touch
// exactly or coincide.
class BroadPhaseCase {
 public:
  BroadPhaseCase(unsigned seed, int spread, float unit)
      : random_(seed), spread_(spread), unit_(unit) {}

  void edit() {
    const std::uint32_t id = pick(0, 149);
    const auto found = model_.find(id);
    if (found == model_.end()) {
      model_[id] = {box(), pick(0, 3) == 0};
      subject_.insert(id, model_[id].bounds, model_[id].is_static);
    } else if (pick(0, 99) < removal_percent_) {
      subject_.remove(id);
      model_.erase(found);
      std::erase_if(known_, [&](ProxyPair pair) { return pair.low == id || pair.high == id; });
    } else {
      Bounds& bounds = found->second.bounds;
      const Vec3 shift = point(2);
      bounds = pick(0, 4) == 0 ? box() : Bounds{bounds.min + shift, bounds.max + shift};
      subject_.move(id, bounds);
    }
  }

  void check_changes() {
    std::vector<ProxyPair> began;
    std::vector<ProxyPair> ended;
    const std::uint32_t middle = pick(0, static_cast<int>(subject_.changed_count()));
    subject_.find_changes(middle, subject_.changed_count(), began, ended);
    subject_.find_changes(0, middle, began, ended);
    for (const ProxyPair pair : began) RC_ASSERT(!known_.contains(pair));
    for (const ProxyPair pair : ended) RC_ASSERT(known_.erase(pair) == 1U);
    for (const ProxyPair pair : began) RC_ASSERT(known_.insert(pair).second);
    RC_ASSERT(known_ == all_pairs());
    RC_ASSERT(subject_.is_valid());
    subject_.commit();
    RC_ASSERT(subject_.is_valid());
    removal_percent_ = pick(0, 5) == 0 ? 95 : 10;
  }

  void check_query() {
    const Bounds region = box();
    const int among = pick(1, 3);
    std::multiset<std::uint32_t> found;
    subject_.query(region, static_cast<BroadPhase::Among>(among),
                   [&](std::uint32_t id) { found.insert(id); });
    for (const auto& [id, proxy] : model_) {
      const bool wanted = (among & (proxy.is_static ? 1 : 2)) != 0 && touch(region, proxy.bounds);
      RC_ASSERT(found.erase(id) == (wanted ? 1U : 0U));
    }
    RC_ASSERT(found.empty());
  }

  void check_cast() {
    const Bounds start = box();
    const Vec3 way = scale(point(spread_), {1, static_cast<float>(pick(-1, 1)), 1});
    const float limit = 0.25f * static_cast<float>(pick(0, 4));
    std::set<std::uint32_t> found;
    subject_.cast(start, way, [&](std::uint32_t id) {
      RC_ASSERT(found.insert(id).second);
      return limit;
    });
    for (const auto& [id, proxy] : model_) {
      const double fraction = meeting(start, way, proxy.bounds);
      if (fraction >= 0 && fraction <= limit) RC_ASSERT(found.contains(id));
      if (meeting(inflate(start, unit_), way, proxy.bounds) < 0) RC_ASSERT(!found.contains(id));
    }
  }

 private:
  struct Proxy {
    Bounds bounds;
    bool is_static = false;
  };

  int pick(int low, int high) { return low + random_.below(high - low + 1); }
  float length(int low, int high) { return unit_ * static_cast<float>(pick(low, high)); }
  Vec3 point(int reach) {
    return {length(-reach, reach), length(-reach, reach), length(-reach, reach)};
  }
  Bounds box() {
    const Vec3 corner = point(spread_);
    return {corner - abs(point(pick(0, 20) == 0 ? 100 : 8)), corner};
  }

  [[nodiscard]] Pairs all_pairs() const {
    Pairs pairs;
    for (auto a = model_.begin(); a != model_.end(); ++a) {
      for (auto b = std::next(a); b != model_.end(); ++b) {
        if (a->second.is_static && b->second.is_static) continue;
        if (touch(a->second.bounds, b->second.bounds)) pairs.insert({a->first, b->first});
      }
    }
    return pairs;
  }

  RandomSource random_;
  int spread_;
  float unit_;
  int removal_percent_ = 10;
  BroadPhase subject_;
  std::map<std::uint32_t, Proxy> model_;
  Pairs known_;
};

RC_GTEST_PROP(BroadPhase, AgreesWithBruteForce, (unsigned seed)) {
  const int spread = *rc::gen::element(0, 1, 8, 16, 40);
  BroadPhaseCase test_case(seed, spread, *rc::gen::element(1.0f, 0.1f, 1e-6f, 3e5f));
  for (const int edits : *rc::gen::resize(20, rc::gen::container<std::vector<int>>(rc::gen::resize(
                                                  100, rc::gen::inRange(0, 300))))) {
    for (int i = 0; i < edits; ++i) test_case.edit();
    for (int i = 0; i < 4; ++i) {
      test_case.check_query();
      test_case.check_cast();
    }
    test_case.check_changes();
  }
}

Bounds cube_at(Vec3 middle) { return inflate({middle, middle}, 0.6f); }

int count_within(const BroadPhase& subject, const Bounds& region) {
  int count = 0;
  subject.query(region, BroadPhase::Among::kAll, [&](std::uint32_t) { ++count; });
  return count;
}

// A search must be long before it passes over anything, so this takes thousands of boxes.
TEST(BroadPhase, LargeMovingBoxesMissNoPair) {
  constexpr std::uint32_t kLarge = 6;
  constexpr std::uint32_t kCount = 8000;
  RandomSource random;
  const auto whole = [&](int reach) {
    return static_cast<float>(random.below(2 * reach + 1) - reach);
  };
  const auto point = [&](int wide, int tall) {
    return Vec3{whole(wide), whole(tall), whole(wide)};
  };
  // Large ones are scattered among the ids.
  const auto is_large = [](std::uint32_t id) { return id % (kCount / kLarge) == 500; };
  const auto any_box = [&](std::uint32_t id) {
    const Vec3 middle = is_large(id) ? point(20, 2) : point(150, 6);
    const Vec3 half = is_large(id) ? Vec3{110, 2, 110} + point(20, 2) : abs(point(2, 2));
    return Bounds{middle - half, middle + half};
  };
  BroadPhase subject;
  for (std::uint32_t id = 0; id < kCount; ++id) {
    subject.insert(id, any_box(id), !is_large(id) && id % 4 == 0);
  }
  Pairs known;
  for (int round = 0; round < 60; ++round) {
    std::vector<ProxyPair> began;
    std::vector<ProxyPair> ended;
    subject.find_changes(0, subject.changed_count(), began, ended);
    subject.commit();
    const auto is_small = [&](ProxyPair pair) {
      return !is_large(pair.low) && !is_large(pair.high);
    };
    for (const ProxyPair pair : ended) ASSERT_TRUE(is_small(pair) || known.erase(pair) == 1);
    for (const ProxyPair pair : began) ASSERT_TRUE(is_small(pair) || known.insert(pair).second);
    for (std::uint32_t large = 0; large < kCount; ++large) {
      for (std::uint32_t id = 0; is_large(large) && id < kCount; ++id) {
        ASSERT_EQ(known.contains({std::min(id, large), std::max(id, large)}),
                  id != large && touch(subject.bounds(id), subject.bounds(large)));
      }
    }
    for (std::uint32_t id = 0; id < kCount; ++id) {
      if (random.one_in(3)) continue;
      const Bounds& old = subject.bounds(id);
      const Vec3 shift = point(is_large(id) ? 4 : 1, random.below(2));
      subject.move(id, random.one_in(8) ? any_box(id) : Bounds{old.min + shift, old.max + shift});
    }
  }
}

TEST(BroadPhase, StaysCompactInAnyOrder) {
  constexpr std::uint32_t kCount = 27000;
  RandomSource random;
  const auto coordinate = [&] { return static_cast<float>(random.below(30000)) / 1000; };
  const auto layout = [&](int kind, std::uint32_t i) -> Vec3 {
    const auto whole = [](std::uint32_t n) { return static_cast<float>(n); };
    if (kind == 0) return {whole(i), 0, 0};
    if (kind == 1) return {whole(i % 30), whole(i / 30 % 30), whole(i / 900)};
    if (kind == 2) return {coordinate(), coordinate(), coordinate()};
    return {};
  };
  for (int kind = 0; kind < 4; ++kind) {
    BroadPhase subject;
    for (std::uint32_t i = 0; i < kCount; ++i) subject.insert(i, cube_at(layout(kind, i)), false);
    subject.commit();
    for (int round = 1; round <= 4; ++round) {
      EXPECT_LT(subject.bytes(), 150 * kCount) << "layout " << kind << ", round " << round;
      for (std::uint32_t i = 0; i < kCount; ++i) {
        subject.move(i, cube_at(layout((kind + round) % 4, i)));
      }
      subject.commit();
      EXPECT_TRUE(subject.is_valid());
    }
  }
}

TEST(BroadPhase, SearchesBoxesSpreadOverEveryMagnitude) {
  BroadPhase subject;
  std::uint32_t count = 0;
  for (int exponent = -120; exponent < 120; ++exponent) {
    const float x = std::ldexp(1.0f, exponent);
    for (const Vec3 at : {Vec3{x, 0, 0}, Vec3{0, x, 0}, Vec3{0, 0, x}}) {
      for (int copy = 0; copy < 2; ++copy) subject.insert(count++, {at, at}, false);
    }
  }
  EXPECT_TRUE(subject.is_valid());
  const Bounds everything{splat(-1e38f), splat(1e38f)};
  EXPECT_EQ(count_within(subject, everything), count);
  subject.cast(everything, {1, 0, 0}, [&](std::uint32_t) { return --count, 1.0f; });
  EXPECT_EQ(count, 0);
}

TEST(BroadPhase, EmptyOneTakesNoMemory) { EXPECT_EQ(BroadPhase().bytes(), 0); }

}  // namespace
}  // namespace skerry::internal

#include "simd/kernels.h"

#include <gtest/gtest.h>
#include <skerry/version.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "core/math/rotation.h"
#include "core/testing/kernel_case.h"
#include "core/testing/kernel_tables.h"
#include "simd/lane_table.h"

namespace skerry::internal::simd {
namespace {

std::vector<KernelCase> random_cases(const KernelSetup& setup, std::size_t count) {
  RandomSource random;
  std::vector<KernelCase> cases(count);
  for (KernelCase& test_case : cases) test_case = random_case(setup, random);
  return cases;
}

// What is compared with the reference, each scaled to be of the size of a speed.
std::vector<Vec3> outcome(const KernelCase& test_case, const StepConstants& constants) {
  std::vector<Vec3> parts;
  for (const int i : {0, 1}) {
    const Mat3 axes = to_matrix(test_case.poses[i].rotation);
    parts.insert(parts.end(),
                 {test_case.bodies[i].velocity.linear, test_case.bodies[i].velocity.angular});
    for (const Vec3 place : {test_case.poses[i].center, axes.x, axes.y})
      parts.push_back(60 * place);
  }
  const auto& points = test_case.contact.points;
  for (const Vec3 force :
       {Vec3{points[0].force, points[1].force, points[2].force},
        Vec3{points[3].force, test_case.contact.twist_torque, 0}, test_case.contact.friction_force,
        test_case.joint.force.linear, test_case.joint.force.angular}) {
    parts.push_back(constants.substep * force);
  }
  return parts;
}

void expect_reference(const KernelSetup& setup, float tolerance) {
  std::vector<KernelCase> expected = random_cases(setup, 100);
  std::vector<KernelCase> actual = expected;
  step_in_lanes(highway_kernels().at(0), setup, actual);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    step_in_doubles(setup, expected[i]);
    const std::vector<Vec3> found = outcome(actual[i], setup.constants());
    const std::vector<Vec3> wanted = outcome(expected[i], setup.constants());
    for (std::size_t part = 0; part < found.size(); ++part) {
      ASSERT_LT(length(found[part] - wanted[part]), tolerance)
          << "part " << part << " of case " << i << ", " << setup.substeps << " substeps";
    }
  }
}

TEST(BodyKernels, MatchTheReference) { expect_reference({.linked = false}, 1e-4f); }

class EachKind : public testing::TestWithParam<std::size_t> {
 public:
  static Kind kind() { return static_cast<Kind>(GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(Kernels, EachKind,
                         testing::Range<std::size_t>(0, static_cast<std::size_t>(Kind::kCoupling)));

// A gap that has just been closed is zero give or take rounding, and its sign picks a branch. So
// gaps get one substep.
TEST_P(EachKind, MatchesTheReference) {
  const float tolerance = 2e-4f;
  expect_reference({.kind = kind(), .gaps = true, .substeps = 1}, tolerance);
  expect_reference({.kind = kind(), .gaps = false, .substeps = 4}, tolerance);
}

using Words = std::vector<std::uint32_t>;

template <class Part>
void append_words(Words& words, const Part& part) {
  const auto more = std::bit_cast<std::array<std::uint32_t, sizeof(Part) / 4>>(part);
  words.insert(words.end(), more.begin(), more.end());
}

// Every bit of each case after three steps, and what was reported of it.
std::vector<Words> play(const Kernels& kernels, const KernelSetup& setup,
                        std::vector<KernelCase> cases) {
  std::vector<Words> results(cases.size());
  for (int step = 0; step < 3; ++step) {
    const Reports reports = step_in_lanes(kernels, setup, cases);
    std::uint32_t mark = 0;
    for (const Words& list :
         {reports.stale, reports.touch_changed, reports.driving, reports.broken}) {
      ++mark;
      for (const std::uint32_t constraint : list) results.at(constraint).push_back(mark);
    }
    for (Words list : {reports.readiness_changed, reports.lost}) {
      mark += 2;
      std::ranges::sort(list);
      for (const std::uint32_t id : list) results.at((id - 1) / 2).push_back(mark + id % 2);
    }
    for (std::size_t i = 0; i < cases.size(); ++i) {
      append_words(results[i], cases[i].poses);
      append_words(results[i], cases[i].bodies);
      append_words(results[i], cases[i].contact);
      append_words(results[i], cases[i].joint);
    }
  }
  return results;
}

// Adds what makes a kernel take or skip a shortcut for a whole register, and zeros of both signs.
std::vector<KernelCase> varied_cases(const KernelSetup& setup) {
  std::vector<KernelCase> cases = random_cases(setup, 83);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    KernelCase& test_case = cases[i];
    BodyRow& body = test_case.bodies[1];
    test_case.contact.tolerance = 0.005f;
    if (i % 3 == 0) test_case.contact.debt = 0.01f;
    if (i % 2 == 0) test_case.contact.tolerance = 0.05f;
    if (i % 13 == 1) {
      body.has_joints = 1;
      body.velocity.angular = 30 * body.velocity.angular;
    }
    if (i % 5 == 0) test_case.contact.restitution = 0.7f;
    if (i % 4 == 0) test_case.joint.cone_damping = 3;
    if (i % 7 == 0) body.velocity = body.load = {{-0.0f, 0, -0.0f}, {0, -0.0f, -0.0f}};
    if (i % 11 == 0) body.free_linear_axes = body.free_angular_axes = 0;
    if (i % 29 == 0) body.load.linear = splat(3e38f);
  }
  return cases;
}

TEST_P(EachKind, GivesTheSameBitsOnEveryTargetAndInAnyLane) {
  const KernelSetup setup{.kind = kind()};
  const std::vector<KernelCase> cases = varied_cases(setup);
  const std::vector<Words> expected = play(highway_kernels().at(0), setup, cases);
  std::vector<std::size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(2);
  for (const Kernels& table : all_kernel_tables()) {
    for (const std::size_t count : {83, 1, 1, 1, 2, 3, 5, 8, 9, 15, 16, 17, 32, 33}) {
      std::ranges::shuffle(order, random);
      std::vector<KernelCase> some(count);
      for (std::size_t i = 0; i < count; ++i) some[i] = cases[order[i]];
      const std::vector<Words> found = play(table, setup, some);
      for (std::size_t i = 0; i < count; ++i) {
        ASSERT_TRUE(found[i] == expected[order[i]])
            << table.name << ": case " << order[i] << " in lane " << i << " of " << count;
      }
    }
  }
}

TEST(FindKernels, TakesANameInAnyCaseOrElseTheFirst) {
  const std::vector<Kernels> tables{{.name = "AVX2"}, {.name = "SSE4"}};
  EXPECT_EQ(find_kernels(tables, "").value().name, "AVX2");
  EXPECT_EQ(find_kernels(tables, "sSe4").value().name, "SSE4");
  const Error error = find_kernels(tables, "AVX").error();
  EXPECT_EQ(error.code, ErrorCode::kUnsupported);
  EXPECT_EQ(error.message(),
            "SKERRY_SIMD: \"AVX\" is not a target that runs here; those are AVX2, SSE4");
}

// The choice is made once, so each case needs a new process.
[[noreturn]] void print_target(const std::string& name) {
#ifdef _WIN32
  _putenv_s("SKERRY_SIMD", name.c_str());
#else
  setenv("SKERRY_SIMD", name.c_str(), 1);
#endif
  const Result<std::string_view> target = simd_target();
  std::fputs((target ? std::string(target.value()) : target.error().message()).c_str(), stderr);
  std::_Exit(target ? 0 : 1);
}

TEST(SimdTargetDeathTest, FollowsTheEnvironment) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(print_target("abacus"), testing::ExitedWithCode(1), "SKERRY_SIMD: \"abacus\" is not");
#ifndef SKERRY_USE_XSIMD
  const std::string last(highway_kernels().back().name);
  EXPECT_EXIT(print_target(last), testing::ExitedWithCode(0), last);
#endif
}

using Triple = std::array<std::uint32_t, 3>;

TEST(LaneTable, ActsAsAnArrayAndKeepsUnusedLanesZero) {
  std::mt19937 random(3);
  LaneTable table(3);
  std::vector<Triple> model;
  for (std::uint32_t i = 1; i < 2000; ++i) {
    const auto lane = static_cast<std::uint32_t>(random() % (model.size() + 1));
    if (lane == model.size() || random() % 10 < (i % 400 < 150 ? 8U : 1U)) {
      ASSERT_EQ(table.append(Triple{i, i + 1, i + 2}), model.size());
      model.push_back({i, i + 1, i + 2});
    } else if (i % 4 == 0) {
      table.write(lane, i, 8);
      model[lane][2] = i;
    } else {
      table.remove(lane);
      model[lane] = model.back();
      model.pop_back();
    }
    ASSERT_EQ(table.size(), model.size());
    for (std::uint32_t k = 0; k < blocks_for(table.size()) * kBlockLanes; ++k) {
      Triple stored{};
      for (const int field : {0, 1, 2}) {
        stored[field] = std::bit_cast<std::array<std::uint32_t, kBlockLanes>>(
            table.block(k / kBlockLanes)[field])[k % kBlockLanes];
      }
      ASSERT_TRUE(stored == (k < model.size() ? model[k] : Triple{}));
      ASSERT_TRUE(k >= model.size() || table.read<Triple>(k) == model[k]);
    }
  }
}

TEST(LaneTable, CutsOffWhatLiesPastARecordsEnd) {
  LaneTable table(2);
  for (std::uint32_t i = 0; i < 17; ++i) table.append(Triple{i, 7, 9});
  table.write(0, Triple{4, 5, 6}, 4);
  EXPECT_TRUE(table.read<Triple>(0) == (Triple{0, 4, 0}));
  EXPECT_TRUE(table.read<Triple>(16) == (Triple{16, 7, 0}));
  EXPECT_TRUE(table.read<Triple>(1, 4) == (Triple{7, 0, 0}));
}

}  // namespace
}  // namespace skerry::internal::simd

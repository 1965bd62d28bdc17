// Runs RapidCheck properties, and reports what their cases reached.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::internal::inline test_support {

// Checks a property on so many cases, times SKERRY_PROPERTY_SCALE, of sizes up to `max_size`.
inline void check_cases(int cases, int max_size, const std::function<void()>& property) {
  const char* scale = std::getenv("SKERRY_PROPERTY_SCALE");
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = cases * (scale == nullptr ? 1 : std::stoi(scale));
  ASSERT_GT(params.maxSuccess, 0) << "SKERRY_PROPERTY_SCALE must be a positive whole number";
  params.maxSize = max_size;
  const char* name = testing::UnitTest::GetInstance()->current_test_info()->name();
  const auto result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{name, name}, params);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  FAIL() << message.str();
}

// For a property that draws its own case. Such a case is not shrunk.
inline std::uint64_t any_seed() {
  return *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
}

// The value that this share of them are below. Prints it, with the median and the greatest.
inline float quantile(std::vector<float> values, double share) {
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  const float value = values[static_cast<std::size_t>(share * static_cast<double>(values.size()))];
  std::cout << "  of " << values.size() << ": median " << values[values.size() / 2] << ", quantile "
            << value << ", greatest " << values.back() << "\n";
  return value;
}

// Prints how often each situation was reached, and fails those that fall below their floor.
inline void expect_reach(std::map<std::string_view, int> reach,
                         const std::map<std::string_view, int>& floors) {
  if (testing::Test::HasFailure()) return;
  for (const auto& [name, floor] : floors) EXPECT_GE(reach[name], floor) << name;
  for (const auto& [name, count] : reach) std::cout << "  " << name << ": " << count << "\n";
}

}  // namespace skerry::internal::inline test_support

#include "core/base/huge_pages.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <string>

namespace skerry::internal::inline base {
namespace {

// Wine shows Linux's files too.
#ifdef __linux__
constexpr bool kIsLinux = true;
#else
constexpr bool kIsLinux = false;
#endif

// Linux lists "hg" among the flags of a mapping that has the advice.
int advised_mappings() {
  std::ifstream mappings("/proc/self/smaps");
  int count = 0;
  for (std::string line; std::getline(mappings, line);)
    count += line.starts_with("VmFlags:") && line.find(" hg") != std::string::npos ? 1 : 0;
  return count;
}

// The sizes fall, since glibc puts a block on the heap once it has freed a larger one.
TEST(HugePages, AdviceDoesNotStayOnTheHeap) {
  if (!kIsLinux || !std::filesystem::exists("/sys/kernel/mm/transparent_hugepage"))
    GTEST_SKIP() << "this system takes no such advice";
  const int before = advised_mappings();
  for (const std::size_t mebibytes : {24, 12, 6}) {
    {
      const LargeVector<char> block(mebibytes << 20);
      EXPECT_GT(advised_mappings(), before);
    }
    EXPECT_EQ(advised_mappings(), before);
  }
}

TEST(HugePages, AVectorKeepsItsItemsAsItGrowsPastOne) {
  constexpr std::uint64_t kCount = 1'000'003;
  LargeVector<std::uint64_t> numbers;
  for (std::uint64_t i = 1; i <= kCount; ++i) numbers.push_back(i);
  numbers.shrink_to_fit();
  EXPECT_EQ(std::reduce(numbers.begin(), numbers.end()), kCount * (kCount + 1) / 2);
}

}  // namespace
}  // namespace skerry::internal::inline base

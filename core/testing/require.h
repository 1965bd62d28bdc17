// The assertion of fuzzers. It aborts in every build, which libFuzzer takes for a finding.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace skerry::internal::inline test_support {

inline void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::fprintf(stderr, "broken claim: %.*s\n", static_cast<int>(claim.size()), claim.data());
  std::abort();
}

// Also prints the two numbers that were compared.
inline void require(bool holds, std::string_view claim, float found, float expected) {
  if (!holds) std::fprintf(stderr, "%g against %g\n", found, expected);
  require(holds, claim);
}

}  // namespace skerry::internal::inline test_support

// Every convex pair, and a triangle against every convex shape, judged by a brute-force oracle.
#include <cstddef>
#include <cstdint>
#include <string>

#include "core/testing/convex_case.h"
#include "core/testing/require.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string fault = skerry::internal::run_convex_case({data, size});
  skerry::internal::require(fault.empty(), fault);
  return 0;
}

// Every build of the kernels that this CPU can run, for tests that compare them.
#pragma once

#include <vector>

#include "simd/kernels.h"

namespace skerry::internal::simd {

inline std::vector<Kernels> all_kernel_tables() {
  std::vector<Kernels> tables = highway_kernels();
#ifndef SKERRY_WITHOUT_XSIMD  // Only Bazel builds that back end.
  tables.push_back(xsimd_kernels().at(0));
#endif
  return tables;
}

}  // namespace skerry::internal::simd

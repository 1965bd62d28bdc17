#include <skerry/version.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "simd/kernels.h"

namespace skerry {
namespace internal {
namespace {

char upper(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

std::vector<Kernels> built_kernels() {
#ifdef SKERRY_USE_XSIMD
  return xsimd_kernels();
#else
  return highway_kernels();
#endif
}

}  // namespace

Result<Kernels> find_kernels(const std::vector<Kernels>& tables, std::string_view name) {
  std::string known;
  for (const Kernels& table : tables) {
    if (name.empty() || std::ranges::equal(name, table.name, {}, upper, upper)) return table;
    known += (known.empty() ? "" : ", ") + std::string(table.name);
  }
  return Error{ErrorCode::kUnsupported, "SKERRY_SIMD",
               "\"" + std::string(name) + "\" is not a target that runs here; those are " + known};
}

const Result<Kernels>& chosen_kernels() {
  // Never destroyed, so that a world may still step while the program exits.
  static const auto chosen = [] {
    const char* name = std::getenv("SKERRY_SIMD");
    const auto* const tables = new std::vector<Kernels>(built_kernels());
    auto* const result = new Result<Kernels>(find_kernels(*tables, name == nullptr ? "" : name));
    // A target that was asked for by name runs everything.
    const auto narrow = std::ranges::find(*tables, "SSE4", &Kernels::name);
    if (name == nullptr && narrow != tables->end()) result->value().narrow = &*narrow;
    return std::pair(result, tables);
  }();
  return *chosen.first;
}

}  // namespace internal

Result<std::string_view> simd_target() {
  const Result<internal::Kernels>& chosen = internal::chosen_kernels();
  if (!chosen) return chosen.error();
  return chosen.value().name;
}

}  // namespace skerry

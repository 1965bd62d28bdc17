#include <skerry/version.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "core/base/float_mode.h"
#include "simd/kernels.h"

namespace skerry {
namespace internal::simd {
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

// A target that is asked for by name runs everything itself.
struct TargetChoice {
  explicit TargetChoice(const char* name) {
    for (std::size_t i = 1; name == nullptr && i < tables.size(); ++i) {
      if (2 * tables[i].width == tables[i - 1].width) tables[i - 1].narrower = &tables[i];
    }
    chosen = find_kernels(tables, name == nullptr ? "" : name);
    const FloatMode float_mode;
    for (const Kernels& table : tables) {
      if (!table.fuses()) continue;
      chosen = Error{ErrorCode::kUnsupported, "",
                     "this build of Skerry fuses multiply-adds, so its results would depend on the "
                     "CPU; compile it with -ffp-contract=off, or /clang:-ffp-contract=off"};
    }
  }

  std::vector<Kernels> tables = built_kernels();
  Result<Kernels> chosen = Kernels{};
};

const TargetChoice& target_choice() {
  // Never destroyed, so that a world may still step while the program exits.
  static const auto* const choice = new TargetChoice(std::getenv("SKERRY_SIMD"));
  return *choice;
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

const Result<Kernels>& chosen_kernels() { return target_choice().chosen; }

const Kernels& usable_kernels() {
  const TargetChoice& choice = target_choice();
  return choice.chosen ? choice.chosen.value() : choice.tables[0];
}

}  // namespace internal::simd

Result<std::string_view> simd_target() {
  const Result<internal::simd::Kernels>& chosen = internal::simd::chosen_kernels();
  if (!chosen) return chosen.error();
  return chosen.value().name;
}

}  // namespace skerry

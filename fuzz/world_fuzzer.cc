// Sequences of edits and steps, with hostile values, under the validators, the rules of sleep and
// the law that a passive world gains no energy.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "core/testing/audit.h"
#include "core/testing/edit.h"

namespace skerry::internal {
namespace {

// Each call costs about as much as the world has bodies. This bounds their sum.
constexpr std::uint32_t kBudget = 3000;

[[noreturn]] void fail(std::span<const Edit> script, const std::string& fault) {
  for (const Edit& edit : script) std::fprintf(stderr, "%s\n", describe(edit).c_str());
  std::fprintf(stderr, "%s\n", fault.c_str());
  std::abort();
}

void play(std::span<const Edit> script) {
  World world = make_playground();
  Reach reach;
  Auditor auditor(world, reach);
  std::uint32_t spent = 0;
  for (std::size_t i = 0; i < script.size() && spent < kBudget; ++i) {
    // One crowd would take as long as a thousand other inputs. The property tests cover them.
    if (script[i].action == EditKind::kAddCrowd) continue;
    apply(world, script[i], [&](const Call& call) {
      spent += 1 + world.statistics().bodies;
      const std::string fault = auditor.check(world, call);
      if (!fault.empty()) fail(script.first(i + 1), fault);
    });
  }
}

}  // namespace
}  // namespace skerry::internal

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  skerry::internal::play(skerry::internal::decode_edits({data, size}));
  return 0;
}

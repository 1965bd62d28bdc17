// Makes the linker see the host's copies of inline functions that the engine uses too, before the
// engine's own. Under -ffast-math these copies call NaN finite and approximate square roots.

#ifdef _WIN32
#include <windows.h>  // First, so that its macros, such as `near` and `min`, meet our headers.
#endif

#include <skerry/skerry.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

using Function = float (*)(float);
using Test = bool (*)(float);
using Choice = const float& (*)(const float&, const float&);

[[gnu::used]] const Function kFunctions[] = {std::sqrt, std::abs, std::floor, std::ceil};
[[gnu::used]] const Test kTests[] = {std::isfinite, std::isnan, std::signbit};
[[gnu::used]] const Choice kChoices[] = {std::min<float>, std::max<float>};

// No hash would show that the checks of input had been compiled away.
[[gnu::constructor]] void check_that_nan_is_refused() {
  const volatile std::uint32_t bits = 0x7fc00000;  // Hidden, since this file may assume no NaN.
  const auto nan = std::bit_cast<float>(std::uint32_t{bits});
  skerry::World world;
  if (skerry::Shape::sphere(nan) || world.set_gravity({0, nan, 0}) || world.step(nan)) {
    static_cast<void>(std::fputs("NaN was accepted\n", stderr));
    std::abort();
  }
}

}  // namespace

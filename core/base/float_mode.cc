#include "core/base/float_mode.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace skerry::internal::inline base {
namespace {

#ifdef __x86_64__
constexpr std::uint64_t kDefaultMode = 0x1f80;
constexpr std::uint64_t kStatusFlags = 0x3f;
std::uint64_t read_mode() { return _mm_getcsr() & ~kStatusFlags; }
void write_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr std::uint64_t kDefaultMode = 0;
std::uint64_t read_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#error "Skerry runs on x86-64 and AArch64."
#endif

}  // namespace

FloatMode::FloatMode() : callers_(read_mode()) {
  if (callers_ != kDefaultMode) write_mode(kDefaultMode);
}

FloatMode::~FloatMode() {
  if (callers_ != kDefaultMode) write_mode(callers_);
}

}  // namespace skerry::internal::inline base

// Finds out whether the compiler fused multiply-adds. A fused one rounds once where the others
// round twice, so such a build would give other bits on a CPU that has the instruction.

#define SKERRY_KERNEL_SOURCE "simd/fusion_probe.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
namespace {

// (1 + e)² is 1 + 2e + e², and rounding to a float drops the e². So the difference below is zero,
// unless the product was not rounded. `volatile` keeps the compiler from working it out.
bool fuses() {
  constexpr float kE = 0x1p-13f;
  const volatile float factor = 1 + kE;
  const volatile float rounded_square = 1 + 2 * kE;
  const float scalar = factor * factor - rounded_square;
  const Float wide = Float(factor) * Float(factor) - Float(rounded_square);
  return scalar != 0 || lane_bits(Float(0) < wide) != 0;
}

}  // namespace

void add_fusion_probe(Kernels& kernels) { kernels.fuses = fuses; }

SKERRY_END_LANES

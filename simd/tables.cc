// Gathers each target's kernels into a table, and lists the tables that this CPU can run.

#define SKERRY_KERNEL_SOURCE "simd/tables.cc"
#include "simd/each_target.h"

SKERRY_BEGIN_LANES

void add_body_kernels(simd::Kernels& kernels);
void add_contact_kernels(simd::Kernels& kernels);
void add_joint_kernels(simd::Kernels& kernels);
void add_wheel_kernels(simd::Kernels& kernels);
void add_lone_lane(simd::Kernels& kernels);
void add_fusion_probe(simd::Kernels& kernels);
void add_link_kernels(simd::Kernels& kernels);
void add_loop_kernels(simd::Kernels& kernels);
void add_coupling_kernels(simd::Kernels& kernels);
void add_direct_contact_kernels(simd::Kernels& kernels);
void add_polyhedron_kernels(simd::Kernels& kernels);
void add_round_kernels(simd::Kernels& kernels);
void add_sweep_kernels(simd::Kernels& kernels);

void add_kernels(simd::Kernels& kernels) {
  add_body_kernels(kernels);
  add_contact_kernels(kernels);
  add_joint_kernels(kernels);
  add_wheel_kernels(kernels);
  add_lone_lane(kernels);
  add_fusion_probe(kernels);
  add_link_kernels(kernels);
  add_loop_kernels(kernels);
  add_coupling_kernels(kernels);
  add_direct_contact_kernels(kernels);
  add_polyhedron_kernels(kernels);
  add_round_kernels(kernels);
  add_sweep_kernels(kernels);
}

SKERRY_END_LANES

#ifdef SKERRY_XSIMD_LANES

std::vector<skerry::internal::simd::Kernels> skerry::internal::simd::xsimd_kernels() {
  std::vector<Kernels> tables(1);
  tables[0].name = xsimd::default_arch::name();
  lanes::with_xsimd::add_kernels(tables[0]);
  return tables;
}

#elif HWY_ONCE

namespace skerry::lanes {
namespace {

struct HighwayTarget {
  std::int64_t bit;
  void (*add)(simd::Kernels&);  // Null if the target was not compiled.
};

constexpr std::array kTargets{
    HighwayTarget{HWY_AVX3, HWY_CHOOSE_AVX3(add_kernels)},
    HighwayTarget{HWY_AVX2, HWY_CHOOSE_AVX2(add_kernels)},
    HighwayTarget{HWY_SSE4, HWY_CHOOSE_SSE4(add_kernels)},
#ifdef HWY_SSE2
    HighwayTarget{HWY_SSE2, HWY_CHOOSE_SSE2(add_kernels)},
#endif
    HighwayTarget{HWY_NEON, HWY_CHOOSE_NEON(add_kernels)},
    // What the compiler's flags guarantee. It may be one of the above.
    HighwayTarget{HWY_STATIC_TARGET, &HWY_STATIC_DISPATCH(add_kernels)},
};

}  // namespace
}  // namespace skerry::lanes

std::vector<skerry::internal::simd::Kernels> skerry::internal::simd::highway_kernels() {
  std::vector<Kernels> tables;
  std::int64_t wanted = HWY_SUPPORTED_TARGETS | HWY_STATIC_TARGET;
  for (const lanes::HighwayTarget& target : lanes::kTargets) {
    if (target.add == nullptr || (wanted & target.bit) == 0) continue;
    wanted &= ~target.bit;
    Kernels& table = tables.emplace_back();
    table.name = hwy::TargetName(target.bit);
    target.add(table);
  }
  return tables;
}

#endif

// Runs a kernel on one lane of a block, for constraints that share bodies with their neighbours.
// The lane is copied into every lane of a register, so all compute and store the same values.

#define SKERRY_KERNEL_SOURCE "simd/lone_lane.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
namespace {

void run_lone_lane(simd::Kernel kernel, const Pass& pass, const simd::LoneLane& lone) {
  using simd::kBlockLanes;
  alignas(simd::Line) std::array<float, kBlockLanes * sizeof(simd::JointRow) / 4> home;
  alignas(simd::Line) std::array<float, kWidth * kMaxScratchWords> scratch;
  static_assert(sizeof(simd::ContactRow) <= sizeof(simd::JointRow));
  float* const own_home = reinterpret_cast<float*>(lone.lanes.home) + lone.lanes.first;
  float* const own_scratch = reinterpret_cast<float*>(lone.lanes.scratch);
  for (std::size_t i = 0; i < lone.home_words; ++i) {
    store(&home[kBlockLanes * i], Float(own_home[kBlockLanes * i]));
  }
  for (std::size_t i = 0; i < lone.scratch_words; ++i) {
    store(&scratch[kWidth * i], Float(own_scratch[i]));
  }

  kernel(pass, {.home = reinterpret_cast<simd::Line*>(home.data()),
                .scratch = reinterpret_cast<simd::Line*>(scratch.data()),
                .count = 1,
                .spare_slot = lone.lanes.spare_slot});

  for (std::size_t i = 0; i < lone.scratch_words; ++i) own_scratch[i] = scratch[kWidth * i];
  if (!lone.writes_home) return;
  for (std::size_t i = 0; i < lone.home_words; ++i) {
    own_home[kBlockLanes * i] = home[kBlockLanes * i];
  }
}

}  // namespace

void add_lone_lane(Kernels& kernels) { kernels.run_lone_lane = run_lone_lane; }

SKERRY_END_LANES

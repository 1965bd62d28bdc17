// The four-point contact kernels on each instruction set, with all their data in the cache.
// `cycles` is for one manifold in one substep: a solve pass and a relax pass.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "core/dynamics/step_constants.h"
#include "simd/kernels.h"

namespace skerry::internal {
namespace {

using namespace simd;

constexpr std::uint32_t kManifolds = 512;

// Virtual machines seldom have cycle counters, so this times a chain of 3-cycle multiplications.
double cycles_per_second() {
  constexpr int kLinks = 10'000'000;
  double best = 0;
  for (int round = 0; round < 10; ++round) {
    const auto start = std::chrono::steady_clock::now();
    std::uint64_t value = 3;
    for (int i = 0; i < kLinks; ++i) {
      value *= value;
      asm volatile("" : "+r"(value));
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    best = std::max(best, 3 * kLinks / time.count());
  }
  return best;
}

BodyRow cube_row(std::uint32_t id) {
  return {.id = static_cast<std::int32_t>(id),
          .inverse_mass = 1,
          .inverse_moments = {6, 6, 6},
          .free_linear_axes = kAllAxes,
          .free_angular_axes = kAllAxes};
}

// One cube pressed onto another.
ContactRow contact_row(std::uint32_t lower) {
  ContactRow row{
      .link = {0, static_cast<std::int32_t>(lower), static_cast<std::int32_t>(lower + 1)},
      .friction = 0.6f,
      .tolerance = 0.005f,
      .normal = {0, 1, 0},
      .offset = {0, 1, 0},
      .point_count = 4};
  for (std::size_t i = 0; i < 4; ++i) {
    row.points[i] = {.arm = {i < 2 ? 0.5f : -0.5f, -0.5f, i % 2 == 0 ? 0.5f : -0.5f},
                     .separation = -0.001f};
  }
  return row;
}

void contact_passes(benchmark::State& state, const Kernels& kernels) {
  constexpr std::uint32_t kBodies = 2 * kManifolds;
  LaneTable bodies(sizeof(BodyRow) / 4);
  LaneTable contacts(words_of(Kind::kFourPoints));
  std::vector<PoseRecord> poses(1);
  std::vector<std::int32_t> slots{kStillSlot};
  for (std::uint32_t id = 1; id <= kBodies; ++id) {
    poses.push_back({.center = {0, id % 2 == 0 ? 1.0f : 0, 0}});
    slots.push_back(static_cast<std::int32_t>(bodies.append(cube_row(id))));
    if (id % 2 == 1) contacts.append(contact_row(id));
  }

  const ConstraintKernels& contact = kernels.of(Kind::kFourPoints);
  std::vector<Line> body_scratch(blocks_for(kBodies) * kernels.bodies.scratch_words);
  std::vector<Line> contact_scratch(blocks_for(kManifolds) * contact.scratch_words);
  std::vector<Record> velocities(kBodies + 1);
  std::vector<Record> motions(kBodies);
  std::vector<Record> responses(kBodies);
  std::vector<Record> pushes(kBodies + 1);
  const Pass pass{.constants = dynamics::step_constants({}, 1.0f / 60, dynamics::Pace::kPlain),
                  .poses = poses.data(),
                  .slots = slots.data(),
                  .velocities = velocities.data(),
                  .motions = motions.data(),
                  .responses = responses.data(),
                  .pushes = pushes.data()};
  const Lanes lanes{contacts.block(0), contact_scratch.data(), 0, kManifolds, kBodies};
  kernels.bodies.begin(pass, {bodies.block(0), body_scratch.data(), 0, kBodies});
  contact.begin(pass, lanes);
  while (state.KeepRunning()) {
    contact.solve(pass, lanes);
    contact.relax(pass, lanes);
  }
  state.counters["cycles"] = {
      kManifolds / cycles_per_second(),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.counters["scratch_bytes"] = 4 * contact.scratch_words;
}

bool register_all(const std::string& back_end, const std::vector<Kernels>& tables) {
  for (const Kernels& kernels : tables) {
    benchmark::RegisterBenchmark(back_end + "/" + std::string(kernels.name), contact_passes,
                                 kernels);
  }
  return true;
}

const bool kRegistered =
    register_all("highway", highway_kernels()) && register_all("xsimd", xsimd_kernels());

}  // namespace
}  // namespace skerry::internal

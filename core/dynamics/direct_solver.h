// Runs the direct solver's kernels over one group's plan, bundle by bundle.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/huge_pages.h"
#include "core/dynamics/state.h"
#include "simd/kernels.h"

namespace skerry::internal::dynamics {

// It is scratch memory: nothing in it outlasts a step. Threads may work on different bundles at
// once.
class DirectSolver {
 public:
  // The group's plan is current.
  void bind(State& state, const Group& group, const simd::Kernels& kernels);
  [[nodiscard]] std::uint32_t bundle_count() const {
    return static_cast<std::uint32_t>(runs_.size());
  }

  void begin(const simd::Pass& pass, std::uint32_t bundle);
  // After the iterated solver's pass, so that joints have the last word before the bodies move.
  void solve(const simd::Pass& pass, std::uint32_t bundle);
  void follow(const simd::Pass& pass, std::uint32_t bundle);  // Straight after they have.
  void bounce(const simd::Pass& pass, std::uint32_t bundle);
  void finish(const simd::Pass& pass, std::uint32_t bundle);

 private:
  // Where one kind of a bundle's items has its packs and its scratch memory.
  struct Place {
    simd::Inputs packs;
    std::size_t scratch = 0;
  };
  struct Run {
    const simd::DirectKernelTable* kernels = nullptr;
    Place links, loops, couplings, contacts;
    std::size_t column_scratch = 0;
    std::size_t terms = 0;
    std::size_t blocks = 0;
    int substeps = 0;  // That are over.
  };
  class Job;

  void find_homes(State& state);
  void lay_out(const Bundle& bundle, const simd::Kernels& kernels);

  const Plan* plan_ = nullptr;
  std::vector<Run> runs_;
  std::vector<simd::Pack> packs_;
  std::vector<simd::SystemStatus> statuses_;
  std::vector<simd::JointRow*> link_homes_, loop_homes_;
  std::vector<simd::CouplingRows> coupling_homes_;
  std::vector<simd::ContactRow*> contact_homes_;
  std::vector<simd::JointRow> spare_rows_;  // For each bundle's floating roots, then for couplings.
  LargeVector<simd::Line> scratch_;
  std::vector<simd::Record> records_;
  std::size_t lines_used_ = 0;
  std::size_t records_used_ = 0;
};

}  // namespace skerry::internal::dynamics

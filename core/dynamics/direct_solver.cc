#include "core/dynamics/direct_solver.h"

#include <algorithm>
#include <span>
#include <utility>

namespace skerry::internal::dynamics {
namespace {

using simd::Goal;
using simd::SystemStatus;

// In seconds: how long energy that its joints lost may be set against a gain.
constexpr float kCreditTime = 0.1f;

template <class Item>
std::span<const Item> part_of(const std::vector<Item>& items, simd::Inputs range) {
  return std::span(items).subspan(range.first, range.count);
}

// Calls visit(first, count) for each run of links that share a level, cut to at most `width`.
template <class Visit>
void for_packs(const Plan& plan, const Bundle& bundle, std::uint32_t width, const Visit& visit) {
  const std::uint32_t end = bundle.links.first + bundle.links.count;
  for (std::uint32_t first = bundle.links.first, last = first; first < end; first = last) {
    while (last < end && last - first < width && plan.links[last].level == plan.links[first].level)
      ++last;
    visit(first, last - first);
  }
}

// A register of half the width is quicker to fill, so it wins unless it takes a third more packs.
const simd::Kernels& choose_width(const Plan& plan, const Bundle& bundle,
                                  const simd::Kernels& widest) {
  const auto packs = [&](const simd::Kernels& table) {
    std::uint32_t count = (bundle.loops.count + bundle.contacts.count) / table.width;
    for_packs(plan, bundle, table.width,
              [&](std::uint32_t /*first*/, std::uint32_t /*size*/) { ++count; });
    return count;
  };
  const simd::Kernels* table = &widest;
  while (table->narrower != nullptr && 3 * packs(*table->narrower) <= 4 * packs(*table)) {
    table = table->narrower;
  }
  return *table;
}

}  // namespace

// One bundle's batches, ready to be handed to kernels.
class DirectSolver::Job {
 public:
  Job(DirectSolver& solver, const simd::Pass& step, std::uint32_t index)
      : run_(solver.runs_[index]), kernels_(*run_.kernels) {
    const Plan& plan = *solver.plan_;
    const simd::Inputs systems = plan.bundles[index].systems;
    statuses_ = std::span(solver.statuses_).subspan(systems.first, systems.count);
    pass_ = {.step = &step,
             .systems = plan.systems.data(),
             .statuses = solver.statuses_.data(),
             .columns = plan.columns.data(),
             .crossings = plan.crossings.data(),
             .terms = solver.records_.data() + run_.terms,
             .blocks = solver.records_.data() + run_.blocks,
             .column_scratch = solver.scratch_.data() + run_.column_scratch};
    const auto fill = [&](auto& batch, const Place& place, const auto& items, const auto& homes) {
      batch = {part_of(solver.packs_, place.packs), items.data(), homes.data(),
               solver.scratch_.data() + place.scratch};
    };
    fill(links_, run_.links, plan.links, solver.link_homes_);
    fill(loops_, run_.loops, plan.loops, solver.loop_homes_);
    fill(couplings_, run_.couplings, plan.couplings, solver.coupling_homes_);
    fill(contacts_, run_.contacts, plan.contacts, solver.contact_homes_);
  }

  void begin() {
    std::fill_n(pass_.terms, simd::kRecordsPerTerm, simd::Record{});
    std::fill_n(pass_.blocks, simd::kRecordsPerBlock, simd::Record{});
    std::ranges::fill(statuses_, SystemStatus{});
    on_all([](const auto& kernels) { return kernels.begin; });
    kernels_.warm_start(pass_, links_);
  }

  void move() {
    const float kept_credit = 1 / (1 + pass_.step->constants.substep / kCreditTime);
    for (SystemStatus& status : statuses_) {
      if (status.energy_debt < 0) status.energy_debt *= kept_credit;
      // The debt rises and falls harmlessly, by less than this.
      const float swing = std::exchange(status.bend_energy, 0.0f);
      status.needs_push |= swing > 0 && status.energy_debt > swing;
    }
    if (choose(&SystemStatus::needs_push)) solve(Goal::kPush);
    for (SystemStatus& status : statuses_) status.takes_part = true;
    solve(Goal::kMove);
  }

  void follow(bool is_last) {
    pass_.is_last = is_last;
    for (SystemStatus& status : statuses_) status.needs_push = status.is_jarred = false;
    on_all([](const auto& kernels) { return kernels.follow; });
  }

  void bounce() {
    kernels_.find_impacts(pass_, contacts_);
    if (choose(&SystemStatus::was_struck)) solve(Goal::kBounce);
  }

  void finish() {
    on_all([](const auto& kernels) { return kernels.finish; });
  }

 private:
  bool choose(bool SystemStatus::* flag) {
    for (SystemStatus& status : statuses_) status.takes_part = status.*flag;
    return std::ranges::any_of(statuses_, flag);
  }

  void solve(Goal goal) {
    pass_.goal = goal;
    on_all([](const auto& kernels) { return kernels.prepare; });
    for (SystemStatus& status : statuses_) status.active = status.takes_part;
    for (pass_.round = 0; pass_.round < simd::kMaxDirectRounds; ++pass_.round) {
      on_springs([](const auto& kernels) { return kernels.emit; });
      kernels_.links.emit(pass_, links_);
      kernels_.links.check(pass_, links_);
      on_springs([](const auto& kernels) { return kernels.check; });
      for (SystemStatus& status : statuses_) {
        status.active = status.active && status.unsolved;
        status.unsolved = false;
      }
      if (std::ranges::none_of(statuses_, &SystemStatus::active)) break;
    }
    on_all([](const auto& kernels) { return kernels.commit; });
  }

  template <class Choose>
  void on_springs(const Choose& kernel_of) {
    const auto run = [&](const auto& kernels, const auto& batch) {
      if (!batch.packs.empty() && kernel_of(kernels) != nullptr) kernel_of(kernels)(pass_, batch);
    };
    run(kernels_.loops, loops_);
    run(kernels_.couplings, couplings_);
    run(kernels_.contacts, contacts_);
  }

  // Springs come first, since they read velocities that links write.
  template <class Choose>
  void on_all(const Choose& kernel_of) {
    on_springs(kernel_of);
    kernel_of(kernels_.links)(pass_, links_);
  }

  const Run& run_;
  const simd::DirectKernelTable& kernels_;
  std::span<SystemStatus> statuses_;
  simd::DirectPass pass_;
  simd::LinkBatch links_;
  simd::LoopBatch loops_;
  simd::CouplingBatch couplings_;
  simd::ContactBatch contacts_;
};

void DirectSolver::bind(State& state, const Group& group, const simd::Kernels& kernels) {
  plan_ = &group.plan;
  runs_.clear();
  if (group.direct.empty()) return;
  packs_.clear();
  lines_used_ = records_used_ = 0;
  for (const Bundle& bundle : plan_->bundles)
    lay_out(bundle, choose_width(*plan_, bundle, kernels));
  if (scratch_.size() < lines_used_) {
    scratch_ = LargeVector<simd::Line>();  // First, or both would be held at once.
    scratch_.resize(lines_used_ + lines_used_ / 8);
  }
  if (records_.size() < records_used_) records_.resize(records_used_);
  statuses_.resize(plan_->systems.size());
  find_homes(state);
}

void DirectSolver::lay_out(const Bundle& bundle, const simd::Kernels& kernels) {
  const simd::DirectKernelTable& table = kernels.direct;
  const auto take_lines = [&](std::size_t bytes) {
    return std::exchange(lines_used_,
                         lines_used_ + (bytes + sizeof(simd::Line) - 1) / sizeof(simd::Line));
  };
  auto first_pack = static_cast<std::uint32_t>(packs_.size());
  const auto place_packs = [&](std::size_t pack_bytes) {
    const auto count = static_cast<std::uint32_t>(packs_.size()) - first_pack;
    return Place{{std::exchange(first_pack, first_pack + count), count},
                 take_lines(count * pack_bytes)};
  };
  const auto place_springs = [&](simd::Inputs range, std::size_t pack_bytes) {
    for (std::uint32_t done = 0; done < range.count; done += kernels.width) {
      packs_.push_back({range.first + done, std::min(range.count - done, kernels.width)});
    }
    return place_packs(pack_bytes);
  };

  std::uint32_t columns = 0;
  for_packs(*plan_, bundle, kernels.width, [&](std::uint32_t first, std::uint32_t count) {
    std::uint32_t most = 0;
    for (const simd::PlannedLink& link : part_of(plan_->links, {first, count}))
      most = std::max(most, link.columns.count);
    packs_.push_back({first, count, {columns, most}});
    columns += most;
  });
  Run& run = runs_.emplace_back();
  run.kernels = &table;
  run.links = place_packs(table.links.pack_bytes);
  run.column_scratch = take_lines(std::size_t{columns} * table.column_bytes);
  run.loops = place_springs(bundle.loops, table.loops.pack_bytes);
  run.couplings = place_springs(bundle.couplings, table.couplings.pack_bytes);
  run.contacts = place_springs(bundle.contacts, table.contacts.pack_bytes);
  run.terms = records_used_;
  run.blocks = run.terms + std::size_t{bundle.terms} * simd::kRecordsPerTerm;
  records_used_ = run.blocks + std::size_t{bundle.blocks} * simd::kRecordsPerBlock;
}

void DirectSolver::find_homes(State& state) {
  Storage& storage = state.storage;
  const std::size_t bundles = plan_->bundles.size();
  spare_rows_.assign(bundles + 2 * plan_->couplings.size(), {.chart = simd::kFreeChart});
  link_homes_.resize(plan_->links.size());
  for (std::size_t bundle = 0; bundle < bundles; ++bundle) {
    const auto [first, count] = plan_->bundles[bundle].links;
    for (std::uint32_t i = first; i < first + count; ++i) {
      const std::uint32_t constraint = plan_->links[i].constraint;
      link_homes_[i] = constraint == kNone ? &spare_rows_[bundle]
                                           : &storage.plain_row<simd::JointRow>(constraint);
    }
  }
  loop_homes_.clear();
  for (const simd::PlannedSpring& loop : plan_->loops) {
    loop_homes_.push_back(&storage.plain_row<simd::JointRow>(loop.constraint));
  }
  contact_homes_.clear();
  for (const simd::PlannedSpring& contact : plan_->contacts) {
    contact_homes_.push_back(&storage.plain_row<simd::ContactRow>(contact.constraint));
  }
  coupling_homes_.clear();
  simd::JointRow* copy = spare_rows_.data() + bundles;
  for (const simd::PlannedSpring& coupling : plan_->couplings) {
    coupling_homes_.push_back(
        {&storage.plain_row<simd::JointRow>(coupling.constraint), copy, copy + 1});
    for (const std::uint32_t joint :
         state.couplings.ends(state.constraints[coupling.constraint].owner)) {
      *copy++ = storage.read<simd::JointRow>(state.joints[joint].constraint);
    }
  }
}

void DirectSolver::begin(const simd::Pass& pass, std::uint32_t bundle) {
  Job(*this, pass, bundle).begin();
}
void DirectSolver::solve(const simd::Pass& pass, std::uint32_t bundle) {
  Job(*this, pass, bundle).move();
}
void DirectSolver::follow(const simd::Pass& pass, std::uint32_t bundle) {
  Job(*this, pass, bundle).follow(++runs_[bundle].substeps == pass.constants.substeps);
}
void DirectSolver::bounce(const simd::Pass& pass, std::uint32_t bundle) {
  Job(*this, pass, bundle).bounce();
}
void DirectSolver::finish(const simd::Pass& pass, std::uint32_t bundle) {
  Job(*this, pass, bundle).finish();
}

}  // namespace skerry::internal::dynamics

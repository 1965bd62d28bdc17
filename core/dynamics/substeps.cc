#include "core/dynamics/substeps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "core/base/platform.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/heavy_loads.h"
#include "core/dynamics/step_constants.h"

namespace skerry::internal::dynamics {
namespace {

using Phase = Workspace::Phase;
using Task = Workspace::Task;

// A lighter group is not worth the barriers between its colours.
constexpr std::uint32_t kMinSharedWeight = 2000;
// A shared group is cut into items of this many blocks: about a microsecond of work.
constexpr std::uint32_t kBlocksPerItem = 8;

// About a core's own cache. Fetching scratch ahead saves a fifth of the time on a group that is far
// larger, and costs a twentieth on one that fits.
constexpr std::size_t kCacheBytes = std::size_t{2} << 20;

// Each item has a spare velocity record of its own, two cache lines from the next.
constexpr std::int32_t kSpareSpacing = 4;

// To the bit, since the sign of a zero can reach a velocity.
bool is_same_gravity(const std::optional<Vec3>& a, const std::optional<Vec3>& b) {
  using Bits = std::array<std::uint32_t, 3>;
  return a && b ? std::bit_cast<Bits>(*a) == std::bit_cast<Bits>(*b) : !a && !b;
}

class GroupSolver {
 public:
  GroupSolver(State& state, simd::PoseRecord* poses, const simd::Kernels& kernels,
              const simd::StepConstants& constants, Workspace& workspace)
      : state_(state), poses_(poses), kernels_(kernels), constants_(constants), space_(workspace) {}

  void solve_alone(Group& group) {
    plan(group, kNone);
    const simd::Pass pass = pass_for(space_);
    const Scheduler::Stage bodies = space_.colours[0];
    const Scheduler::Stage constraints{bodies.count, item_count() - bodies.count};
    for_each_phase([&](Phase phase, bool of_bodies) {
      if (phase >= Phase::kBeginDirect) {
        for (std::uint32_t i = 0; i < space_.direct.bundle_count(); ++i) run_direct(pass, phase, i);
        return;
      }
      const Scheduler::Stage stage = of_bodies ? bodies : constraints;
      run(pass, phase, stage.first, stage.first + stage.count);
    });
  }

  void solve_together(Group& group, Scheduler& scheduler, std::vector<Workspace>& workspaces) {
    plan(group, kBlocksPerItem);
    space_.stages.clear();
    space_.phases.clear();
    const auto add_stage = [&](Phase phase, Scheduler::Stage stage) {
      space_.stages.push_back(stage);
      space_.phases.push_back(phase);
    };
    const Scheduler::Stage bodies = space_.colours[0];
    for_each_phase([&](Phase phase, bool of_bodies) {
      if (phase >= Phase::kBeginDirect)
        return add_stage(phase, {item_count(), space_.direct.bundle_count()});
      if (of_bodies) return add_stage(phase, bodies);
      // These write to no body, so their colours need not take turns.
      if (phase == Phase::kMeasureImpacts || phase == Phase::kFinish)
        return add_stage(phase, {bodies.count, item_count() - bodies.count});
      for (std::size_t i = 1; i < space_.colours.size(); ++i) add_stage(phase, space_.colours[i]);
    });
    scheduler.run(space_.stages,
                  [&](std::uint32_t stage, std::uint32_t item, std::uint32_t worker) {
                    const simd::Pass pass = pass_for(workspaces[worker]);
                    const Phase phase = space_.phases[stage];
                    if (phase >= Phase::kBeginDirect)
                      return run_direct(pass, phase, item - item_count());
                    run(pass, phase, item, item + 1);
                  });
  }

 private:
  template <class Visit>
  void for_each_phase(const Visit& visit) const {
    constexpr bool kBodies = true;
    constexpr bool kConstraints = false;
    const auto visit_direct = [&](Phase phase) {
      if (space_.direct.bundle_count() > 0) visit(phase, kConstraints);
    };
    visit(Phase::kBegin, kBodies);
    visit(Phase::kBegin, kConstraints);
    visit_direct(Phase::kBeginDirect);
    for (int substep = 0; substep < constants_.substeps; ++substep) {
      if (substep > 0) visit(Phase::kAccelerate, kBodies);
      visit(Phase::kSolve, kConstraints);
      visit_direct(Phase::kSolveDirect);
      visit(Phase::kMove, kBodies);
      visit_direct(Phase::kFollowDirect);
      visit(Phase::kRelax, kConstraints);
    }
    visit(Phase::kMeasureImpacts, kConstraints);
    visit(Phase::kRestitution, kConstraints);
    visit_direct(Phase::kBounceDirect);
    visit(Phase::kFinish, kBodies);
    visit(Phase::kFinish, kConstraints);
    visit_direct(Phase::kFinishDirect);
  }

  void run_direct(const simd::Pass& pass, Phase phase, std::uint32_t bundle) const {
    DirectSolver& direct = space_.direct;
    if (phase == Phase::kBeginDirect) direct.begin(pass, bundle);
    if (phase == Phase::kSolveDirect) direct.solve(pass, bundle);
    if (phase == Phase::kFollowDirect) direct.follow(pass, bundle);
    if (phase == Phase::kBounceDirect) direct.bounce(pass, bundle);
    if (phase == Phase::kFinishDirect) direct.finish(pass, bundle);
  }

  [[nodiscard]] simd::Kernel kernel_for(const Task& task, Phase phase) const {
    const simd::BodyKernels& bodies = kernels_.bodies;
    const simd::ConstraintKernels* constraints = task.kernels;
    switch (phase) {
      case Phase::kBegin:
        return constraints != nullptr ? constraints->begin : bodies.begin;
      case Phase::kAccelerate:
        return bodies.accelerate;
      case Phase::kSolve:
        return constraints->solve;
      case Phase::kMove:
        return bodies.move;
      case Phase::kRelax:
        return constraints->relax;
      case Phase::kMeasureImpacts:
        return constraints->measure_impacts;
      case Phase::kRestitution:
        return constraints->apply_restitution;
      default:
        break;
    }
    return constraints != nullptr ? constraints->finish : bodies.finish;
  }

  void run(const simd::Pass& pass, Phase phase, std::uint32_t first_item,
           std::uint32_t last_item) const {
    for (std::uint32_t i = space_.items[first_item]; i < space_.items[last_item]; ++i) {
      const Task& task = space_.tasks[i];
      if (phase == Phase::kBegin && i + 1 < space_.items[last_item]) prefetch(space_.tasks[i + 1]);
      const simd::Kernel kernel = kernel_for(task, phase);
      if (kernel == nullptr) continue;
      if (task.lone_colour == 0) {
        kernel(pass, task.lanes);
        continue;
      }
      narrowest_for(1).run_lone_lane(kernel, pass,
                                     {task.lanes, task.home_words, task.kernels->scratch_words,
                                      phase == Phase::kBegin || phase == Phase::kFinish});
    }
  }

  // A kernel fetches ahead within its lanes, but cannot know where the next task's begin.
  static void prefetch(const Task& task) {
    for (std::uint32_t i = 0; i < task.home_words; ++i) prefetch_line(task.lanes.home + i);
  }

  [[nodiscard]] std::uint32_t item_count() const {
    return static_cast<std::uint32_t>(space_.items.size()) - 1;
  }

  // How many records lie below slot zero: the still one and the kinematics', to an even number so
  // that blocks start on a cache line.
  [[nodiscard]] std::uint32_t shared_records() const {
    return (state_.storage.group(kKinematicGroup).bodies.size() + 2) & ~1U;
  }

  // Records come from this solver's workspace, and the outputs are the given worker's own.
  [[nodiscard]] simd::Pass pass_for(Workspace& worker) const {
    const std::uint32_t zero = shared_records();
    return {.constants = constants_,
            .poses = poses_,
            .outlines = state_.outlines.empty() ? nullptr : state_.outlines.data(),
            .slots = state_.storage.slots(),
            .contact_counts = state_.contact_counts.data(),
            .velocities = space_.velocities.data() + zero,
            .motions = space_.motions.data() + zero,
            .responses = space_.responses.data() + zero,
            .pushes = space_.pushes.data() + zero,
            .details = space_.details.data() + zero,
            .corrections = space_.corrections.data() + zero,
            .gravities = space_.gravities.empty() ? nullptr : space_.gravities.data() + zero,
            .reports = &worker.reports};
  }

  void prepare_records() {
    const std::uint32_t zero = shared_records();
    const std::size_t size = std::size_t{zero} + spare_slot_ + 1;
    for (std::vector<simd::Record>* records :
         {&space_.velocities, &space_.motions, &space_.responses, &space_.pushes, &space_.details,
          &space_.corrections}) {
      if (records->size() < size) records->resize(size);
    }
    if (std::exchange(space_.has_kinematics, true)) return;
    const simd::LaneTable& kinematics = state_.storage.group(kKinematicGroup).bodies;
    for (std::uint32_t depth = 0; depth <= kinematics.size(); ++depth) {
      const auto [v, w] =
          depth == 0 ? Twist{}
                     : kinematics.read<Twist>(depth - 1, offsetof(simd::BodyRow, velocity));
      const std::uint32_t at = zero + simd::kStillSlot - depth;
      space_.velocities[at] = space_.motions[at] = {v.x, v.y, v.z, 0, w.x, w.y, w.z, 0};
      space_.responses[at] = space_.corrections[at] = {};
      const Vec3 rest = depth == 0
                            ? Vec3{}
                            : kinematics.read<Vec3>(depth - 1, offsetof(simd::BodyRow, remainder));
      space_.details[at] = {rest.x, rest.y, rest.z};
    }
  }

  void prepare_gravities(const Group& group) {
    space_.gravities.clear();
    const auto is_usual = [&](const Member& member) {
      return is_same_gravity(member.gravity, state_.settings.gravity);
    };
    if (std::ranges::all_of(state_.membership.members, is_usual)) return;
    space_.gravities.resize(space_.velocities.size());
    for (std::uint32_t lane = 0; lane < group.bodies.size(); ++lane) {
      const Vec3 gravity = gravity_at(state_, group.bodies.read<std::uint32_t>(lane));
      space_.gravities[shared_records() + lane] = {gravity.x, gravity.y, gravity.z};
    }
  }

  // A table's lanes, with the scratch memory that they have been given.
  struct BatchView {
    simd::LaneTable* table = nullptr;
    const simd::ConstraintKernels* kernels = nullptr;
    simd::Line* scratch = nullptr;
    std::uint32_t words = 0;  // Lines of scratch for each block, or for each lane if they are lone.
    bool lone = false;

    [[nodiscard]] std::size_t lines() const {
      return std::size_t{lone ? table->size() : simd::blocks_for(table->size())} * words;
    }
  };

  [[nodiscard]] BatchView view_of(Group& group) const {
    return {.table = &group.bodies, .words = kernels_.bodies.scratch_words};
  }

  [[nodiscard]] const simd::Kernels& narrowest_for(std::uint32_t lanes) const {
    const simd::Kernels* table = &kernels_;
    while (table->narrower != nullptr && lanes <= table->narrower->width) table = table->narrower;
    return *table;
  }

  [[nodiscard]] BatchView view_of(LaneBatch& batch) const {
    const bool lone = batch.colour == kSharedColours;
    const simd::Kernels& table = narrowest_for(lone ? 1 : batch.lanes.size());
    const simd::ConstraintKernels& kernels = table.of(batch.kind);
    const std::uint32_t lanes = &table == &kernels_ ? simd::kBlockLanes : table.width;
    return {.table = &batch.lanes,
            .kernels = &kernels,
            .words = simd::blocks_for(kernels.scratch_words * (lone ? 1 : lanes)),
            .lone = lone};
  }

  BatchView with_scratch(BatchView view) {
    view.scratch = free_scratch_;
    free_scratch_ += view.lines();
    return view;
  }

  void add_task(const BatchView& view, std::uint64_t part, std::uint64_t parts) {
    const std::uint32_t blocks = simd::blocks_for(view.table->size());
    const auto block = static_cast<std::uint32_t>(blocks * part / parts);
    const auto end = static_cast<std::uint32_t>(blocks * (part + 1) / parts);
    if (block == end) return;
    const std::uint32_t first = block * simd::kBlockLanes;
    const simd::Lanes lanes{.home = view.table->block(block),
                            .scratch = view.scratch + std::size_t{block} * view.words,
                            .first = first,
                            .count = std::min(view.table->size(), end * simd::kBlockLanes) - first,
                            .spare_slot = spare_slot_,
                            .outgrow_cache = outgrows_cache_};
    space_.tasks.push_back({lanes, view.kernels, view.table->words()});
  }

  // One task for each constraint, in order of colour.
  void add_lone_tasks(std::span<const BatchView> views) {
    const auto first = std::ssize(space_.tasks);
    for (const BatchView& view : views) {
      for (std::uint32_t lane = 0; lane < view.table->size(); ++lane) {
        const simd::Lanes lanes{.home = view.table->block(lane / simd::kBlockLanes),
                                .scratch = view.scratch + std::size_t{lane} * view.words,
                                .first = lane % simd::kBlockLanes,
                                .count = 1,
                                .spare_slot = spare_slot_};
        const Colour colour = state_.constraints[view.table->read<std::uint32_t>(lane)].colour;
        space_.tasks.push_back({lanes, view.kernels, view.table->words(), colour});
      }
    }
    std::ranges::sort(space_.tasks.begin() + first, space_.tasks.end(), {}, &Task::lone_colour);
  }

  // Each item takes the same part of every view, so that a thread meets the same bodies in all.
  void add_colour(std::span<const BatchView> views, std::uint32_t blocks_per_item) {
    std::uint32_t blocks = 0;
    for (const BatchView& view : views) blocks += simd::blocks_for(view.table->size());
    const std::uint32_t parts = views[0].lone ? 1 : std::max(blocks / blocks_per_item, 1U);
    // Colours of one item each need no barrier between them: they become one longer item.
    if (parts == 1 && space_.colours.size() > 1 && space_.colours.back().count == 1) {
      space_.items.pop_back();
      spare_slot_ -= kSpareSpacing;
    } else {
      space_.colours.push_back({item_count(), parts});
    }
    for (std::uint32_t part = 0; part < parts; ++part) {
      if (views[0].lone) {
        add_lone_tasks(views);
      } else {
        for (const BatchView& view : views) add_task(view, part, parts);
      }
      space_.items.push_back(static_cast<std::uint32_t>(space_.tasks.size()));
      spare_slot_ += kSpareSpacing;
    }
  }

  // Cuts a group into tasks, and gives each its scratch memory.
  void plan(Group& group, std::uint32_t blocks_per_item) {
    Storage& storage = state_.storage;
    spare_slot_ =
        static_cast<std::int32_t>(simd::blocks_for(group.bodies.size()) * simd::kBlockLanes);
    std::size_t lines = view_of(group).lines();
    for (const std::uint32_t index : group.batches) lines += view_of(storage.batch(index)).lines();
    if (space_.scratch.size() < lines) {
      space_.scratch = LargeVector<simd::Line>();  // First, or both would be held at once.
      space_.scratch.resize(lines + lines / 8);
    }
    free_scratch_ = space_.scratch.data();
    outgrows_cache_ = lines * sizeof(simd::Line) > kCacheBytes;

    space_.tasks.clear();
    space_.colours.clear();
    space_.items.assign(1, 0);
    std::array<BatchView, simd::kKindCount> views{with_scratch(view_of(group))};
    add_colour({views.data(), 1}, blocks_per_item);
    for (auto next = group.batches.begin(); next != group.batches.end();) {
      const Colour colour = storage.batch(*next).colour;
      std::size_t count = 0;
      for (; next != group.batches.end() && storage.batch(*next).colour == colour; ++next) {
        views[count++] = with_scratch(view_of(storage.batch(*next)));
      }
      add_colour({views.data(), count}, blocks_per_item);
    }
    prepare_records();
    prepare_gravities(group);
    set_overload_limits(state_, group, constants_);
    if (!group.plan.is_current && !group.direct.empty()) make_plan(state_, group, space_.planner);
    space_.direct.bind(state_, group, kernels_);
  }

  State& state_;
  simd::PoseRecord* poses_;
  const simd::Kernels& kernels_;
  simd::StepConstants constants_;
  Workspace& space_;
  simd::Line* free_scratch_ = nullptr;
  std::int32_t spare_slot_ = 0;
  bool outgrows_cache_ = false;
};

}  // namespace

void solve_groups(State& state, const simd::Kernels& kernels, float time_step, Scheduler& scheduler,
                  std::vector<Workspace>& workspaces) {
  Storage& storage = state.storage;
  storage.tidy();
  for (Workspace& workspace : workspaces) workspace.has_kinematics = false;
  const simd::StepConstants plain = step_constants(state.settings, time_step, Pace::kPlain);
  const simd::StepConstants fine = step_constants(state.settings, time_step, Pace::kFine);
  simd::PoseRecord* const poses = state.poses.edit_each(state.moving);
  const auto solver = [&](const Group& group, std::uint32_t worker) {
    return GroupSolver(state, poses, kernels, group.pace == Pace::kFine ? fine : plain,
                       workspaces[worker]);
  };

  std::uint64_t total = 0;
  for (const std::uint32_t index : storage.groups()) total += storage.group(index).weight();
  const auto is_shared = [&](const Group& group) {
    return scheduler.size() > 1 && group.weight() >= kMinSharedWeight &&
           group.weight() > total / (4 * scheduler.size());
  };

  scheduler.for_ranges(storage.groups().size(), 1,
                       [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
                         for (std::uint32_t i = first; i < last; ++i) {
                           Group& group = storage.group(storage.groups()[i]);
                           if (!is_shared(group)) solver(group, worker).solve_alone(group);
                         }
                       });
  for (const std::uint32_t index : storage.groups()) {
    Group& group = storage.group(index);
    if (is_shared(group)) solver(group, 0).solve_together(group, scheduler, workspaces);
  }
  // Last, because the others read the poses with which these began the step.
  Group& kinematics = storage.group(kKinematicGroup);
  if (!kinematics.bodies.empty()) solver(kinematics, 0).solve_alone(kinematics);
}

}  // namespace skerry::internal::dynamics

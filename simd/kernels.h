// The kernels, as the engine sees them: tables of functions, one table for each instruction set.
#pragma once

#include <skerry/math.h>
#include <skerry/result.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "simd/direct_plan.h"
#include "simd/lane_table.h"
#include "simd/layout.h"
#include "simd/surface.h"

namespace skerry::internal::simd {

// A constraint that acts as a damped spring, integrated implicitly (Catto, "Soft Constraints",
// 2011). For an error C, a speed v and an effective mass m, a pass sets the accumulated impulse to
//   λ ← mass_scale · (λ - m (v + bias_rate · C)).
// A spring of angular frequency ω and damping ratio ζ, over a substep h, has
//   bias_rate = ω / (2 ζ + h ω),   mass_scale = g / (1 + g),   with g = h ω (2 ζ + h ω).
// The defaults make it rigid, with no correction of C.
struct Softness {
  float bias_rate = 0;
  float mass_scale = 1;
};

// The same for every group in a step.
struct StepConstants {
  float step = 0;  // Seconds.
  float substep = 0;
  int substeps = 0;
  Vec3 gravity;
  Softness contact;
  Softness small_contact;
  Softness static_contact;
  Softness joint;
  float margin = 0;           // The widest that any pair has.
  float small_tolerance = 0;  // A contact with less is of a small body.
  // The passes carry only so much stiffness from one joint to the next, and more makes a chain ring
  // ever louder. So no spring is stiffer than the joints themselves.
  float max_spring_frequency = 0;
  // The weight of this step in the forces that warm-start the next:
  //   kept ← (1 - renewal) · kept + renewal · impulse / substep.
  // It is below 1 for a very short step, whose impacts are huge as forces. A longer step would
  // apply those for too long.
  float renewal = 1;
  float max_push_speed = 0;         // At which overlap is undone.
  float restitution_threshold = 0;  // Slower impacts get no restitution.
  float hit_threshold = 0;          // Faster ones are reported.
  // A contact is reported as overloaded if its force would give its lighter body more than this
  // acceleration. One between dynamic bodies must also have a ratio of masses over the next.
  float overload = 0;
  float overload_mass_ratio = 0;
};

// The ids of whatever needs attention after a step, in no fixed order.
struct Reports {
  std::vector<std::uint32_t> readiness_changed;  // Bodies whose `rest.ready` changed.
  std::vector<std::uint32_t> lost;               // Bodies that left the range of coordinates.
  std::vector<std::uint32_t> stale;              // Contacts that drifted past their tolerance.
  std::vector<std::uint32_t> touch_changed;      // Contacts that began or ceased to touch.
  std::vector<std::uint32_t> hit;                // Contacts that took an impact.
  std::vector<std::uint32_t> overloaded;  // Contacts, and all those that were solved directly.
  std::vector<std::uint32_t> driving;     // Joints whose motor has work to do, and conveyors.
  std::vector<std::uint32_t> broken;      // Joints.
};

// A body's slot is its lane in the group being solved. Bodies that no constraint can move have
// negative slots, whose records are never written: this one, and below it the moving kinematics.
inline constexpr std::int32_t kStillSlot = -1;

// What one thread needs to run kernels on one group.
struct Pass {
  StepConstants constants;
  PoseRecord* poses = nullptr;                    // By body id.
  const Outline* outlines = nullptr;              // By body id, if bodies have shapes.
  const std::int32_t* slots = nullptr;            // By body id.
  const std::uint32_t* contact_counts = nullptr;  // By body id. Zero unless it is dynamic.
  Record* velocities = nullptr;                   // By slot: linear, 0, angular, 0.
  // By slot: the velocity with which the body last moved, and its gravity scale in the fourth word.
  // The eighth says who must follow its response: see `kFollowersColumn`.
  Record* motions = nullptr;
  Record* responses = nullptr;  // By slot: inverse inertia and mass.
  // By slot: a velocity that only undoes an overlap or a joint's gap. It is zero but between the
  // solve pass and the move. Its linear part is then in `velocities` too.
  Record* pushes = nullptr;
  // By slot, for a body with joints: its remainder, and how fast its spin is changing by itself.
  Record* details = nullptr;
  Record* corrections = nullptr;  // By slot: the direct solver's unknown, δ.
  Record* gravities = nullptr;    // By slot, in place of the constant one, if worlds differ in it.
  Reports* reports = nullptr;
};

// A run of lanes that starts at a block's edge, with its scratch memory for the step.
struct Lanes {
  Line* home = nullptr;  // The first block, in its LaneTable.
  Line* scratch = nullptr;
  std::uint32_t first = 0;  // For bodies, the first lane's slot.
  std::uint32_t count = 0;
  // A velocity record that no other thread uses. It takes the writes to bodies that are not
  // dynamic.
  std::int32_t spare_slot = 0;
  // Whether their group is larger than the cache, so that each pass should prefetch its scratch.
  bool outgrow_cache = false;
};

using Kernel = void (*)(const Pass& pass, const Lanes& lanes);

// One constraint: lane `lanes.first` of the block `lanes.home`. Its scratch words lie side by side.
struct LoneLane {
  Lanes lanes;
  std::uint32_t home_words = 0;
  std::uint32_t scratch_words = 0;
  bool writes_home = false;  // As `begin` and `finish` do.
};

// A step is: begin, then for each substep (accelerate, solve, move, relax), then measure_impacts,
// apply_restitution and finish. `begin` does the first substep's accelerating.
struct BodyKernels {
  std::uint32_t scratch_words = 0;  // For each lane.
  Kernel begin = nullptr;
  Kernel accelerate = nullptr;
  Kernel move = nullptr;
  Kernel finish = nullptr;
};

// No two lanes of one call may share a dynamic body.
struct ConstraintKernels {
  std::uint32_t scratch_words = 0;
  Kernel begin = nullptr;  // Prepares, and warm-starts the first substep.
  Kernel solve = nullptr;
  Kernel relax = nullptr;
  Kernel measure_impacts = nullptr;  // Contacts only, as is the next. It writes to no body.
  Kernel apply_restitution = nullptr;
  Kernel finish = nullptr;
};

struct Kernels {
  std::string_view name;
  BodyKernels bodies;
  std::array<ConstraintKernels, kKindCount> constraints;
  DirectKernelTable direct;
  SurfaceKernels surface;
  // Runs a constraint's kernel on a single lane, and leaves its neighbours as they are.
  void (*run_lone_lane)(Kernel kernel, const Pass& pass, const LoneLane& lone) = nullptr;
  // Whether the compiler fused multiply-adds for this target.
  bool (*fuses)() = nullptr;
  std::uint32_t width = kBlockLanes;  // Lanes in a register.
  // If set, a table of half the width. It gives the same bits, and on a batch that fits one of its
  // registers it is quicker and takes less scratch memory.
  const Kernels* narrower = nullptr;

  // The table that is best for a list of this length.
  [[nodiscard]] const Kernels& fitted_to(std::size_t count) const {
    return narrower != nullptr && width == kBlockLanes && 2 * count <= width ? *narrower : *this;
  }
  [[nodiscard]] const ConstraintKernels& of(Kind kind) const {
    return constraints[static_cast<std::size_t>(kind)];
  }
  ConstraintKernels& of(Kind kind) { return constraints[static_cast<std::size_t>(kind)]; }
};

// The tables that each back end can run on this CPU, best first.
std::vector<Kernels> highway_kernels();
std::vector<Kernels> xsimd_kernels();

// The table with this name, in any case of letters; the first if the name is empty.
Result<Kernels> find_kernels(const std::vector<Kernels>& tables, std::string_view name);

// The build's back end, at the target that SKERRY_SIMD names or else at its best. It is an
// error if any target fuses, whichever is chosen.
const Result<Kernels>& chosen_kernels();
// The same, or the best if that is an error. It is for work outside a step, which cannot fail.
const Kernels& usable_kernels();

}  // namespace skerry::internal::simd

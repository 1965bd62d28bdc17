// What the direct solver's kernels are told: which bodies to eliminate, in what order, and where
// each result goes. elimination-inl.h has the mathematics.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "simd/lane_table.h"
#include "simd/layout.h"

namespace skerry::internal::simd {

struct Pass;

// Eliminations talk through two arrays. A *term* is added to one body's own equations, and a
// *block* ties two bodies' together. Each has one writer, and the inputs of a reader are adjacent.
inline constexpr std::uint32_t kRecordsPerTerm = 4;
inline constexpr std::uint32_t kRecordsPerBlock = 5;
// In both arrays: one that is always zero, one that nothing reads, and the first of the rest.
inline constexpr std::uint32_t kZeroInput = 0;
inline constexpr std::uint32_t kSpareOutput = 1;
inline constexpr std::uint32_t kFirstOutput = 2;

struct Inputs {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

// A block's rows belong to the body that is eliminated first.
struct BlockOutput {
  std::uint32_t index = kSpareOutput;
  bool transposed = false;
};

// Bodies that are solved together.
struct PlannedSystem {
  float mass = 0;            // Of them all.
  float radius = 0;          // Of the largest.
  bool has_loops = false;    // Of joints. Without any, every gap can be closed.
  bool is_grounded = false;  // It is joined to, or touches, a body that is not dynamic.
};

// A body, and the joint that holds it to its parent in a tree. A root that floats has no joint.
struct PlannedLink {
  std::uint32_t constraint = 0;
  std::uint32_t system = 0;
  float tolerance = 0;
  std::uint32_t body = 0;
  Inputs terms;
  std::uint32_t output = kSpareOutput;  // The parent's term.
  Inputs columns;                       // In the order in which their bodies are eliminated.
  // The blocks between each two columns i < k, at k (k - 1) / 2 + i from here.
  std::uint32_t first_crossing = 0;
  std::uint32_t level = 0;  // Higher than that of any link whose results it reads.
};

// A body that is tied to a link, other than by the link's joint, when the link is eliminated.
struct PlannedColumn {
  std::uint32_t body = 0;
  Inputs blocks;
  std::uint32_t output = kSpareOutput;  // Its term.
  BlockOutput carried;                  // Between the link's parent and it,
  bool is_parent = false;               // unless it is that parent.
};

// A contact, a coupling, or a joint that closes a loop. Each acts as a very stiff spring.
struct PlannedSpring {
  std::uint32_t constraint = 0;
  std::uint32_t system = 0;
  float tolerance = 0;
  float impedance = 0;  // Its impulse for a unit of speed, and then of spin.
  float angular_impedance = 0;
  float max_impedance = 0;  // The most that rounding allows, for a contact that hardens.
  // A coupling has four ends, a and b of each joint. The rest have two.
  std::array<std::uint32_t, 4> outputs{kSpareOutput, kSpareOutput, kSpareOutput, kSpareOutput};
  std::array<BlockOutput, 6> blocks{};              // Between ends i < k, at k (k - 1) / 2 + i.
  std::array<std::uint8_t, 4> same_as{0, 1, 2, 3};  // The first end that is the same body.
};

// Locked axes should do no work. But a gap is closed a substep late, so they do a little whenever
// spins change fast, and it is always a gain. A system keeps count, and pays it back by pushes: a
// substep in which it is pushed loses up to its `bend_energy`.
struct SystemStatus {
  float energy_debt = 0;
  float bend_energy = 0;  // The joints' impulses times the speeds at which their paths curve apart.
  bool needs_push = false;  // A gap or an overlap is too large to be drift.
  bool was_struck = false;  // A contact must bounce.
  bool is_jarred = false;   // A contact closes so fast that its spring would give too far.
  bool takes_part = false;  // In this solve.
  bool active = false;      // In this round.
  bool unsolved = false;    // It needs another.
};

// What a solve is for.
enum class Goal : std::uint8_t {
  kPush,    // A motion that closes large errors, and leaves no velocity.
  kMove,    // The velocities of a substep.
  kBounce,  // Restitution, after the last.
};

// One register's worth of items that need nothing from each other.
struct Pack {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  Inputs columns;  // In the scratch memory of columns: as many as any of its links has.
};

// What the kernels of some whole systems share.
struct DirectPass {
  const Pass* step = nullptr;
  Goal goal = Goal::kMove;
  int round = 0;
  bool is_last = false;  // Of the substeps.
  const PlannedSystem* systems = nullptr;
  SystemStatus* statuses = nullptr;
  const PlannedColumn* columns = nullptr;
  const std::uint32_t* crossings = nullptr;
  Record* terms = nullptr;
  Record* blocks = nullptr;
  Line* column_scratch = nullptr;
};

// A coupling's own row, and copies of its two joints'.
using CouplingRows = std::array<JointRow*, 3>;

template <class Item, class Home>
struct DirectBatch {
  std::span<const Pack> packs;
  const Item* items = nullptr;
  const Home* homes = nullptr;  // Beside the items.
  Line* scratch = nullptr;
};
using LinkBatch = DirectBatch<PlannedLink, JointRow*>;
using LoopBatch = DirectBatch<PlannedSpring, JointRow*>;
using CouplingBatch = DirectBatch<PlannedSpring, CouplingRows>;
using ContactBatch = DirectBatch<PlannedSpring, ContactRow*>;

// A step is: begin, then for each substep (a solve, the bodies' move, follow), then finish. A solve
// is: prepare, then rounds of (emit, check) until no guess has changed, then commit.
template <class Batch>
struct DirectKernels {
  using Kernel = void (*)(const DirectPass& pass, const Batch& batch);

  std::uint32_t pack_bytes = 0;  // Of scratch memory.
  Kernel begin = nullptr;        // Its terms are the impulses that warm-start the step.
  Kernel prepare = nullptr;
  Kernel emit = nullptr;   // Links eliminate, leaves first. They come after the springs.
  Kernel check = nullptr;  // Links substitute back, roots first. They come before the springs.
  Kernel commit = nullptr;
  Kernel follow = nullptr;
  Kernel finish = nullptr;
};

struct DirectKernelTable {
  DirectKernels<LinkBatch> links;
  DirectKernels<LoopBatch> loops;
  DirectKernels<CouplingBatch> couplings;
  DirectKernels<ContactBatch> contacts;
  std::uint32_t column_bytes = 0;
  DirectKernels<LinkBatch>::Kernel warm_start = nullptr;       // Follows every `begin`.
  DirectKernels<ContactBatch>::Kernel find_impacts = nullptr;  // Sets `was_struck`.
};

// Changing every wrong guess at once is quick, but can go round in a circle. After so many rounds a
// joint waits for those above it to be right (compare Murty, 1974).
inline constexpr int kBoldRounds = 5;
// After so many, guesses change only in the one direction that can add no energy, and so must end.
inline constexpr int kFreeRounds = 14;
inline constexpr int kMaxDirectRounds = 20;

}  // namespace skerry::internal::simd

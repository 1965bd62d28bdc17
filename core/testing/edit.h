// Random use of a World's whole API, for property tests and fuzzers.
#pragma once

#include <skerry/world.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/function_ref.h"

namespace skerry::internal::inline test_support {

enum class EditKind : std::uint8_t {
  kStep,  // One step or many.
  kAddBody,
  kRemoveBody,
  kSetPose,
  kSetVelocity,
  kPush,  // A force, a torque or an impulse.
  kSetShape,
  kSetType,
  kRedefine,
  kWake,
  kSleep,
  kAddJoint,
  kRemoveJoint,
  kTuneJoint,
  kSetGravity,
  kSetSettings,
  kChangeNothing,  // Sets something to the value that it has.
  kAddGround,
  kAddStack,
  kAddHub,           // One body with more constraints than there are shared colours.
  kAddCrowd,         // Hundreds of bodies: several groups, or an island over the search budget.
  kAddMachineJoint,  // One with frames, drives or six axes.
  kAddCoupling,
  kSetTarget,
  kAddMechanism,  // A chain, a ring or a net, perhaps with a heavy link.
  kSetInertia,
};
inline constexpr std::uint8_t kActionCount = 26;

// Any bytes make an edit, and it applies to any world, so scripts can be cut and spliced freely.
// Smaller bytes make plainer choices, which is what shrinking wants.
struct Edit {
  EditKind action = EditKind::kStep;
  // Unless this is zero, the nth number or handle of the edit is replaced by a hostile one.
  std::uint8_t spoiled = 0;
  std::uint8_t poison = 0;  // Which. Those below kNonFinitePoisons are NaN and the infinities.
  std::array<std::uint8_t, 29> choices{};
};
inline constexpr std::uint8_t kNonFinitePoisons = 3;

// What an edit, or one of its steps, did.
struct Call {
  EditKind action = EditKind::kStep;
  bool ok = true;
  std::vector<BodyId> bodies{};  // Those that it named or made, and the ends of such a joint.
  bool forces_sleep = false;
  bool starts_strained = false;  // It added a joint that its bodies need not fit.
  float time_step = 0;
};

// Edits never pick a body with this user data.
inline constexpr std::uint64_t kBystander = 0xfa4;

// A world with a floor, whose bodies are quick to sleep.
World make_playground();

// Depends on the world and the edit alone. Calls `after` when it is done, or after each step.
void apply(World& world, const Edit& edit, FunctionRef<void(const Call&)> after,
           Executor* executor = nullptr);
void apply(World& world, const Edit& edit);

// Each sizeof(Edit) bytes make one edit.
std::vector<Edit> decode_edits(std::span<const std::uint8_t> bytes);
// Names the action, then gives the bytes that `decode_edits` takes, without trailing zeros.
std::string describe(const Edit& edit);

// Of all that the API shows and promises to reproduce: handles, bodies, joints, contacts, events.
std::uint64_t fingerprint(const World& world);

}  // namespace skerry::internal::inline test_support

// Through a spell of steps in which nothing does work on a world, its energy must not rise.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/tolerances.h"
#include "core/dynamics/step_constants.h"
#include "core/math/rotation.h"
#include "core/testing/audit.h"

namespace skerry::internal::inline test_support {
namespace {

// The range that docs/accuracy.md promises, in metres and seconds.
constexpr float kMaxMassRatio = 100;
constexpr float kMaxDistance = 200;
constexpr float kMaxSpeed = 30;
constexpr float kMaxGravity = 30;
constexpr float kMinSize = 0.01f;
constexpr float kMaxSize = 5;
constexpr float kMinStep = 1e-3f;
constexpr float kMaxStep = 0.1f;

// The rise that is allowed: this share of the most kinetic energy in the spell, and the work of
// lifting everything out of two slops of overlap.
constexpr double kKineticShare = 0.05;

bool is_ordinary(const BodyView& body) {
  if (!body.is_dynamic()) return body.is_still();
  if (body.def.inertia) return false;
  const float size = std::sqrt(largest(body.def.shape.mass_properties().moments) /
                               body.def.shape.mass_properties().mass);
  return size > kMinSize && size < kMaxSize && length(body.state.position) < kMaxDistance &&
         length(body.state.linear_velocity) < kMaxSpeed &&
         length(body.state.angular_velocity) < kMaxSpeed && std::abs(body.def.gravity_scale) <= 1;
}

// Motors and drives do work, and so may springs and limits, which can start under strain. A rotor
// has energy that no body shows.
bool is_passive(const JointView& joint) {
  const JointTuning& tuning = joint.tuning;
  const auto is_simple = [](const std::optional<JointAxis>& axis) {
    return !axis || (!axis->limits && !axis->drive && axis->armature == 0);
  };
  return std::ranges::all_of(
             std::array{tuning.x, tuning.y, tuning.z, tuning.rx, tuning.ry, tuning.rz},
             is_simple) &&
         !tuning.drive && !tuning.rotation_drive && !tuning.armature && !tuning.motor &&
         !tuning.spring && !tuning.limits && !tuning.cone && joint.gap < kSlop &&
         joint.reach < kMaxSize;
}

bool can_begin_spell(const WorldView& view) {
  const Settings& settings = view.settings;
  float lightest = INFINITY;
  float heaviest = 0;
  for (const BodyView& body : view.bodies) {
    if (!body.exists()) continue;
    if (!is_ordinary(body)) return false;
    if (!body.is_dynamic()) continue;
    lightest = min(lightest, body.state.mass);
    heaviest = max(heaviest, body.state.mass);
  }
  return heaviest <= kMaxMassRatio * lightest && view.least_separation > -kSlop &&
         settings.length_unit == 1 && settings.substeps >= 4 &&
         length(dynamics::gravity_of(settings)) < kMaxGravity &&
         std::ranges::all_of(view.joints, is_passive);
}

struct Energy {
  double kinetic = 0;
  double potential = 0;
  double weight = 0;
};

Energy energy_of(const WorldView& view) {
  Energy sum;
  for (const BodyView& body : view.bodies) {
    if (!body.is_dynamic()) continue;
    const BodyState& state = body.state;
    const MassProperties unit = body.def.shape.mass_properties();
    const Vec3 spin = unrotate(state.rotation * unit.principal_axes, state.angular_velocity);
    const Vec3 gravity = body.def.gravity_scale * dynamics::gravity_of(view.settings);
    const double mass = state.mass;
    sum.kinetic +=
        mass / 2 *
        (length_squared(state.linear_velocity) + dot(spin, scale(unit.moments / unit.mass, spin)));
    sum.potential -= mass * dot(gravity, state.center_of_mass);
    sum.weight += mass * length(gravity);
  }
  return sum;
}

}  // namespace

void EnergyLedger::check(const Transition& change, Verdict& verdict, Reach& reach) {
  // Frames, an offset or an edit of a pose can leave a joint twisted, which takes work to undo.
  may_be_twisted_ |= change.call.starts_strained;
  if (change.call.action == EditKind::kSetPose || change.call.action == EditKind::kRedefine) {
    for (const BodyId id : change.call.bodies) {
      const BodyView* body = change.after.find(id);
      may_be_twisted_ |= body != nullptr && !body->joints.empty();
    }
  }
  if (!change.is_step() || may_be_twisted_ || !change.events.lost.empty() ||
      change.call.time_step < kMinStep || change.call.time_step > kMaxStep) {
    in_spell_ = false;
    return;
  }
  const Energy now = energy_of(change.after);
  if (!in_spell_) {
    // A step after edits may have had loads, so a spell begins at the end of one.
    in_spell_ = can_begin_spell(change.after) && !change.edited && can_begin_spell(change.before);
    first_energy_ = now.kinetic + now.potential;
    most_kinetic_ = now.kinetic;
    return;
  }
  ++reach["passive steps"];
  most_kinetic_ = std::max(most_kinetic_, now.kinetic);
  verdict.require(now.kinetic + now.potential - first_energy_ <=
                      kKineticShare * most_kinetic_ + 2 * kSlop * now.weight + 1e-3,
                  "a passive world gains no energy");
}

}  // namespace skerry::internal::inline test_support

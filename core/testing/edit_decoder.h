// Turns an edit's bytes into the arguments of a World's calls.
#pragma once

#include <skerry/world.h>

#include <cstddef>
#include <initializer_list>
#include <optional>

#include "core/testing/edit.h"

namespace skerry::internal::inline test_support {

// Decode in separate statements or inside braces, where the order of evaluation is fixed. The
// corpus of `world_fuzzer` depends on which byte makes which choice.
class EditDecoder {
 public:
  EditDecoder(const World& world, const Edit& edit) : world_(world), edit_(edit) {}

  std::size_t below(std::size_t count);
  bool one_in(std::size_t count) { return below(count) == count - 1; }
  // These can be spoiled.
  float number(std::initializer_list<float> values);
  BodyId body();  // Names nothing if there is nothing to name.
  JointId joint();

  Vec3 vector(float size);
  // On a small grid over the floor, so that bodies often meet exactly.
  Vec3 position();
  Quat rotation();
  Shape shape();
  Shape ground();
  BodyType body_type();
  SleepRule sleep_rule();
  BodyDef body_def();
  // Changes one thing about a body.
  void vary(BodyDef& def);
  JointTuning tuning(JointType type);
  JointDef joint_def();
  void vary_inertia(BodyDef& def);
  // With what machines use: drives, friction, armature, frames and six axes.
  JointTuning machine_tuning(JointType type);
  JointDef machine_joint_def();
  Settings settings();

 private:
  Drive drive();
  std::optional<JointAxis> axis();
  bool spoils() { return ++spoilable_ == edit_.spoiled; }
  template <class Id>
  Id choose(const std::vector<Id>& ids);

  const World& world_;
  const Edit& edit_;
  std::size_t next_ = 0;
  std::size_t spoilable_ = 0;
};

}  // namespace skerry::internal::inline test_support

// Builds Jolt's constraints from a scene's joints.
// lint-needs: Jolt/Jolt.h
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h has to come first.
#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>

#include "bench/race/peers/jolt_values.h"

namespace jolt_runner {

inline void set_motor(Constraint& joint, const Json& motor) {
  if (joint.GetSubType() == EConstraintSubType::Hinge) {
    auto& hinge = static_cast<HingeConstraint&>(joint);
    hinge.GetMotorSettings().SetTorqueLimit(motor.at("max_force"));
    hinge.SetTargetAngularVelocity(motor.at("speed"));
    hinge.SetMotorState(EMotorState::Velocity);
  } else if (joint.GetSubType() == EConstraintSubType::Slider) {
    auto& slider = static_cast<SliderConstraint&>(joint);
    slider.GetMotorSettings().SetForceLimit(motor.at("max_force"));
    slider.SetTargetVelocity(motor.at("speed"));
    slider.SetMotorState(EMotorState::Velocity);
  } else {
    throw std::runtime_error("only hinges and sliders have motors");
  }
}

// Jolt's limits must hold zero and lie within +-reach. Otherwise zero moves to their middle, by
// the amount returned.
template <class Settings>
float set_limits(const Json& joint, float reach, Settings& s) {
  if (!joint.contains("limits")) return 0;
  const float low = joint["limits"].at(0), high = joint["limits"].at(1);
  if ((high - low) / 2 > reach) throw Unsupported("hinge limits wider than one turn");
  const float shift = low > 0 || high < 0 || low < -reach || high > reach ? (low + high) / 2 : 0;
  s.mLimitsMin = low - shift;
  s.mLimitsMax = high - shift;
  return shift;
}

inline TwoBodyConstraint* make_joint(const Json& j, Body& a, Body& b) {
  const std::string type = j.at("type");
  const auto create = [&](auto& s, Vec3 point_a, Vec3 point_b) {
    s.mPoint1 = point_a;
    s.mPoint2 = point_b;
    return s.Create(a, b);
  };
  if (DistanceConstraintSettings s; type == "distance") {
    return create(s, to_vector(j.at("anchor_a")), to_vector(j.at("anchor_b")));
  }
  const Vec3 anchor = to_vector(j.at("anchor"));
  if (FixedConstraintSettings s; type == "fixed") return create(s, anchor, anchor);
  if (PointConstraintSettings s; type == "ball" && !j.contains("cone")) {
    return create(s, anchor, anchor);
  }
  const Vec3 axis = to_vector(j.at("axis")).Normalized();
  if (ConeConstraintSettings s; type == "ball") {
    s.mTwistAxis1 = s.mTwistAxis2 = axis;
    s.mHalfConeAngle = j["cone"];
    return create(s, anchor, anchor);
  }
  if (HingeConstraintSettings s; type == "hinge") {
    s.mHingeAxis1 = s.mHingeAxis2 = axis;
    s.mNormalAxis2 = axis.GetNormalizedPerpendicular();
    s.mNormalAxis1 = Quat::sRotation(axis, set_limits(j, JPH_PI, s)) * s.mNormalAxis2;
    return create(s, anchor, anchor);
  }
  if (SliderConstraintSettings s; type == "slider") {
    s.SetSliderAxis(axis);
    return create(s, anchor + axis * set_limits(j, FLT_MAX, s), anchor);
  }
  throw std::runtime_error("unknown joint type: " + type);
}

}  // namespace jolt_runner

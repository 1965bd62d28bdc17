// Tells Jolt which bodies may collide, and gathers the events of those that do.
// lint-needs: Jolt/Jolt.h
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h has to come first.
#include <Jolt/Physics/PhysicsSystem.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "bench/race/peers/jolt_values.h"

namespace jolt_runner {

inline constexpr ObjectLayer kStatic = 0, kMoving = 1;  // Also the broad-phase layers.

inline ObjectLayer layer_of(EMotionType type) {
  return type == EMotionType::Static ? kStatic : kMoving;
}
struct Layers final : BroadPhaseLayerInterface,
                      ObjectVsBroadPhaseLayerFilter,
                      ObjectLayerPairFilter {
  uint GetNumBroadPhaseLayers() const override { return 2; }
  BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer a) const override { return BroadPhaseLayer(a); }
  bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override { return a || b.GetValue(); }
  bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override { return a || b; }
};

// Set only on bodies with a group or a joint. A body's sub-group is its serial number.
struct PairFilter final : GroupFilter {
  bool CanCollide(const CollisionGroup& a, const CollisionGroup& b) const override {
    if (a.GetGroupID() != 0 && a.GetGroupID() == b.GetGroupID()) return false;
    uint32 i = a.GetSubGroupID(), k = b.GetSubGroupID();
    if (joined[i].size() > joined[k].size()) std::swap(i, k);
    return std::ranges::find(joined[i], k) == joined[i].end();
  }
  std::vector<std::vector<uint32>> joined;
};

// Folds Jolt's callbacks for pairs of sub-shapes into events for pairs of bodies. As in Jolt, a
// contact or overlap ends when its bodies fall asleep.
class Listener final : public ContactListener {
 public:
  void OnContactAdded(const Body& a, const Body& b, const ContactManifold& manifold,
                      ContactSettings&) override {
    const std::lock_guard lock(mutex_);
    Touch& touch = touches_[{a.GetID(), b.GetID()}];
    touch.parts.insert({a.GetID(), manifold.mSubShapeID1, b.GetID(), manifold.mSubShapeID2});
    touch.sensor = a.IsSensor() || b.IsSensor();
    touch.a = a.GetUserData();
    touch.b = b.GetUserData();
    if (b.IsSensor() && !a.IsSensor()) std::swap(touch.a, touch.b);
  }
  void OnContactRemoved(const SubShapeIDPair& pair) override {
    const std::lock_guard lock(mutex_);
    touches_[{pair.GetBody1ID(), pair.GetBody2ID()}].parts.erase(pair);
  }
  void collect(const std::vector<std::string>& names, Json& events) {
    for (auto& [ids, touch] : touches_) {
      if (touch.begun == !touch.parts.empty()) continue;
      touch.begun = !touch.begun;
      const char* type = touch.sensor ? (touch.begun ? "sensor_enter" : "sensor_exit")
                                      : (touch.begun ? "contact_begin" : "contact_end");
      events.push_back(race::make_event(type, names[touch.a], names[touch.b]));
    }
    std::erase_if(touches_, [](const auto& item) { return !item.second.begun; });
  }

 private:
  struct Touch {
    std::set<SubShapeIDPair> parts;
    uint64 a = 0, b = 0;  // Serial numbers, which outlive the bodies.
    bool sensor = false, begun = false;
  };
  std::mutex mutex_;
  std::map<std::pair<BodyID, BodyID>, Touch> touches_;
};

}  // namespace jolt_runner

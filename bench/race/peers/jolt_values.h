// Converts between a scene's values and Jolt's.
// lint-needs: Jolt/Jolt.h
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h has to come first.
#include <Jolt/Math/Quat.h>

#include <stdexcept>
#include <string>

#include "bench/race/peers/runner.h"

namespace jolt_runner {

using namespace JPH;  // Nearly every name here is Jolt's.
using race::Json, race::Unsupported;

inline Vec3 to_vector(const Json& v) { return Vec3(v.at(0), v.at(1), v.at(2)); }
inline Vec3 vector_at(const Json& j, const char* key) {
  return j.contains(key) ? to_vector(j[key]) : Vec3::sZero();
}
inline Quat rotation_of(const Json& j) {
  const race::Quat q = j.value("rotation", race::kIdentity);
  return Quat(q[0], q[1], q[2], q[3]).Normalized();
}
inline race::Vec3 from_vector(Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

template <class Map>
auto& look_up(Map& map, const std::string& name) {
  const auto it = map.find(name);
  if (it == map.end()) throw std::runtime_error("unknown name: " + name);
  return it->second;
}

}  // namespace jolt_runner

// Packs the bodies' states as their changes since the frame before, four numbers at a time.
//
//   record   index, codes, and then what each of the four groups' codes calls for
//   index    the step from the last record's body as an int16; or -32768 and the index as a uint32
//   codes    one byte, with two bits for each group, the first lowest:
//              0 as it was    1 four int8    2 four int16    3 four floats
//
// Floats replace a group. Whole numbers are added to it, in quanta and in float arithmetic. Changes
// are taken from what the reader will have, so no error builds up.
#pragma once

#include <skerry/awake.h>
#include <skerry/result.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/platform.h"

namespace skerry::internal::recording {

static_assert(std::endian::native == std::endian::little, "Records are copied as they lie.");

// Beside each field is its quantum, where q is the body's own.
struct alignas(64) PackedState {
  Vec3 position;         // q
  float island = 0;      // 1. Equal for the bodies of one island, and zero unless it is dynamic.
  Quat rotation;         // kRotationQuantum
  Vec3 linear_velocity;  // kSpeedQuanta · q
  // kTimerQuantum. The sleep timer; or, for the reasons that hold it at zero, the index of the body
  // or the joint that does.
  float timer_or_cause = 0;
  Vec3 angular_velocity;  // kSpinQuantum
  float reason = 0;       // 1. An AwakeReason.
};

inline constexpr float kRotationQuantum = 0x1p-14f;
inline constexpr float kSpeedQuanta = 4;  // Per second.
inline constexpr float kSpinQuantum = 0x1p-11f;
inline constexpr float kTimerQuantum = 0x1p-10f;

// What the writer and the reader both keep: each body's last state.
class StateCodec {
 public:
  // A body must be defined before its first record, which then has floats throughout.
  void define(std::uint32_t body, float quantum);

  void prefetch(std::uint32_t body) const { prefetch_line_to_write(&states_[body]); }
  // A body that has not changed takes no bytes.
  void encode(std::span<const std::uint32_t> bodies, std::span<const PackedState> states);
  // Replaces the content of `bytes` with the records since the last call.
  void end_frame(std::vector<std::byte>& bytes);

  // Applies a frame's records, and appends their bodies to `changed`.
  Result<void> decode(std::span<const std::byte> bytes, std::vector<std::uint32_t>& changed);
  [[nodiscard]] const PackedState& state(std::uint32_t body) const { return states_[body]; }

 private:
  std::vector<PackedState> states_;
  std::vector<float> quanta_;  // Zero for an index that has had no body.
  std::vector<std::byte> room_;
  std::size_t used_ = 0;
  std::uint32_t last_body_ = 0;
};

}  // namespace skerry::internal::recording

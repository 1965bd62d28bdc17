#include "core/recording/state_codec.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "core/base/check.h"
#include "core/base/platform.h"
#include "core/base/pool.h"
#include "core/math/float4.h"
#include "core/snapshot/archive.h"

namespace skerry::internal::recording {
namespace {

using Groups = std::array<Float4, 4>;

enum Code : std::uint8_t { kSame, kBytes, kShorts, kFloats };

constexpr std::size_t kMaxRecordBytes = 7 + sizeof(PackedState);
constexpr std::int16_t kFarIndex = std::numeric_limits<std::int16_t>::min();
constexpr float kMaxShort = std::numeric_limits<std::int16_t>::max();
// Adding this and taking it away rounds to a whole number.
constexpr float kRounder = 0x1.8p23f;

Groups quanta_of(float q) {
  const float speed = kSpeedQuanta * q;
  return {Float4{q, q, q, 1}, splat4(kRotationQuantum), Float4{speed, speed, speed, kTimerQuantum},
          Float4{kSpinQuantum, kSpinQuantum, kSpinQuantum, 1}};
}

template <class Value>
std::byte* put(std::byte* out, Value value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

// Brings `last` as near to `now` as the code that it returns can, and advances `out`. Which of the
// first three codes a group needs is hard to predict, so it is found with no branch.
SKERRY_ALWAYS_INLINE unsigned encode_group(Float4 now, Float4 quantum, Float4& last,
                                           std::byte*& out) {
  const Float4 change = (now - last) / quantum;
  if (lane_bits(abs(change) <= kMaxShort) != 0xf) [[unlikely]] {
    out = put(out, last = now);
    return kFloats;
  }
  const Float4 rounded = (change + kRounder) - kRounder;
  last += rounded * quantum;
  const Short4 shorts = convert_lanes<Short4>(convert_lanes<Int4>(rounded));
  const auto wide = std::bit_cast<std::uint64_t>(shorts);
  const auto narrow = std::bit_cast<std::uint32_t>(convert_lanes<Byte4>(shorts));
  const unsigned is_wide = lane_bits(abs(rounded) > 127) != 0 ? 1 : 0;
  const unsigned code = (wide != 0 ? 1 : 0) + is_wide;
  put(out, narrow ^ ((narrow ^ wide) & (0 - std::uint64_t{is_wide})));
  out += 4 * code;
  return code;
}

void decode_group(unsigned code, Float4 quantum, Float4& group, snapshot::Reader& in) {
  for (int i = 0; i < 4 && code != kSame; ++i) {
    float value = 0;
    std::int8_t narrow = 0;
    std::int16_t wide = 0;
    if (code == kFloats) in(value);
    if (code == kBytes) in(narrow);
    if (code == kShorts) in(wide);
    group[i] = code == kFloats ? value : group[i] + static_cast<float>(narrow + wide) * quantum[i];
  }
}

}  // namespace

void StateCodec::define(std::uint32_t body, float quantum) {
  const Float4 unknown = splat4(std::numeric_limits<float>::infinity());
  reach(states_, body) = std::bit_cast<PackedState>(Groups{unknown, unknown, unknown, unknown});
  reach(quanta_, body) = quantum;
}

void StateCodec::encode(std::span<const std::uint32_t> bodies,
                        std::span<const PackedState> states) {
  const std::size_t most = used_ + bodies.size() * kMaxRecordBytes;
  if (room_.size() < most) room_.resize(2 * most);
  std::byte* out = room_.data() + used_;
  std::uint32_t last_body = last_body_;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const std::uint32_t body = bodies[i];
    const auto stride = static_cast<std::int32_t>(body - last_body);
    const bool is_near = stride > kFarIndex && stride < -kFarIndex;
    std::byte* const codes_at =
        is_near ? put(out, static_cast<std::int16_t>(stride)) : put(put(out, kFarIndex), body);
    std::byte* end = codes_at + 1;
    const auto now = std::bit_cast<Groups>(states[i]);
    auto last = std::bit_cast<Groups>(states_[body]);
    const Groups quanta = quanta_of(quanta_[body]);
    unsigned codes = 0;
    SKERRY_UNROLL(4)
    for (std::size_t k = 0; k < now.size(); ++k)
      codes |= encode_group(now[k], quanta[k], last[k], end) << 2 * k;
    states_[body] = std::bit_cast<PackedState>(last);
    put(codes_at, static_cast<std::uint8_t>(codes));
    out = codes != 0 ? end : out;
    last_body = codes != 0 ? body : last_body;
  }
  used_ = out - room_.data();
  last_body_ = last_body;
}

void StateCodec::end_frame(std::vector<std::byte>& bytes) {
  bytes.assign(room_.data(), room_.data() + used_);
  used_ = last_body_ = 0;
}

Result<void> StateCodec::decode(std::span<const std::byte> bytes,
                                std::vector<std::uint32_t>& changed) {
  snapshot::Reader in(bytes);
  for (std::uint32_t body = 0; in.remaining() > 0;) {
    std::int16_t stride = 0;
    in(stride);
    body += stride;
    if (stride == kFarIndex) in(body);
    if (body >= quanta_.size() || quanta_[body] == 0) return invalid("states", "name no body");
    std::uint8_t codes = 0;
    in(codes);
    auto groups = std::bit_cast<Groups>(states_[body]);
    const Groups quanta = quanta_of(quanta_[body]);
    for (std::size_t k = 0; k < groups.size(); ++k)
      decode_group(codes >> 2 * k & 3, quanta[k], groups[k], in);
    states_[body] = std::bit_cast<PackedState>(groups);
    changed.push_back(body);
  }
  if (!in.fault().empty()) return invalid("states", std::string(in.fault()));
  return {};
}

}  // namespace skerry::internal::recording

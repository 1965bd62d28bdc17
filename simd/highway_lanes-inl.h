// The lane layer on Highway: Float, Mask, and transposing loads and stores.

#include "simd/each_target.h"

SKERRY_BEGIN_LANES

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, simd::kBlockLanes>;
using Native = hn::Vec<Tag>;
inline constexpr std::uint32_t kWidth = hn::MaxLanes(Tag());

struct Float {
  Float() = default;
  Float(Native lanes) : native(lanes) {}
  Float(float value) : native(hn::Set(Tag(), value)) {}
  Native native;
};

struct Mask {
  // Declared, since GCC would compile an implicit one for the wrong instruction set.
  Mask() = default;
  Mask(hn::Mask<Tag> lanes) : native(lanes) {}
  hn::Mask<Tag> native;
};

inline Float load(const float* from) { return hn::Load(Tag(), from); }
inline void store(float* to, Float a) { hn::Store(a.native, Tag(), to); }

inline Float operator+(Float a, Float b) { return hn::Add(a.native, b.native); }
inline Float operator-(Float a, Float b) { return hn::Sub(a.native, b.native); }
inline Float operator*(Float a, Float b) { return hn::Mul(a.native, b.native); }
inline Float operator/(Float a, Float b) { return hn::Div(a.native, b.native); }
inline Float operator-(Float a) { return hn::Neg(a.native); }
inline Float sqrt(Float a) { return hn::Sqrt(a.native); }

inline Mask operator<(Float a, Float b) { return {hn::Lt(a.native, b.native)}; }
inline Mask operator<=(Float a, Float b) { return {hn::Le(a.native, b.native)}; }
inline Mask operator&(Mask a, Mask b) { return {hn::And(a.native, b.native)}; }
inline Mask operator|(Mask a, Mask b) { return {hn::Or(a.native, b.native)}; }
inline Mask operator^(Mask a, Mask b) { return {hn::Xor(a.native, b.native)}; }
inline Mask operator!(Mask a) { return {hn::Not(a.native)}; }
inline Float select(Mask m, Float a, Float b) {
  return hn::IfThenElse(m.native, a.native, b.native);
}

// Bit i is set where lane i is true.
inline std::uint32_t lane_bits(Mask m) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), m.native, bytes.data());
  return bytes[0] | std::uint32_t{bytes[1]} << 8;
}

// x86's instructions, and WebAssembly's "pseudo" ones, mean exactly the selections at the end.
// Arm's differ on signed zeros and NaN.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
inline Float min(Float a, Float b) { return hn::Min(a.native, b.native); }
inline Float max(Float a, Float b) { return hn::Max(a.native, b.native); }
#elif HWY_TARGET == HWY_WASM
inline Float min(Float a, Float b) { return Native{wasm_f32x4_pmin(b.native.raw, a.native.raw)}; }
inline Float max(Float a, Float b) { return Native{wasm_f32x4_pmax(b.native.raw, a.native.raw)}; }
#else
inline Float min(Float a, Float b) { return select(a < b, a, b); }
inline Float max(Float a, Float b) { return select(b < a, a, b); }
#endif

// The eight words of one record for each lane.
using Columns = std::array<Float, 8>;

SKERRY_INLINE_ALL

#if HWY_TARGET == HWY_SCALAR

template <class Source>
Columns load_records(const Source& record_of) {
  Columns columns;
  for (std::size_t i = 0; i < 8; ++i) columns[i] = record_of(0)[i];
  return columns;
}

template <class Target>
void store_records(const Target& record_of, const Columns& columns) {
  for (std::size_t i = 0; i < 8; ++i) store(record_of(0) + i, columns[i]);
}

#else

// Four words from each of the records of lanes `lane`, `lane + 4` and so on, side by side.
template <class Part, class Source>
hn::Vec<Part> load_quads(Part part, const Source& record_of, std::uint32_t lane, std::size_t word) {
  if constexpr (hn::MaxLanes(Part()) == 4) {
    return hn::Load(part, record_of(lane) + word);
  } else {
    const hn::Half<Part> half;
    return hn::Combine(part, load_quads(half, record_of, lane + hn::MaxLanes(half), word),
                       load_quads(half, record_of, lane, word));
  }
}

template <class Part, class Target>
void store_quads(Part part, hn::Vec<Part> quads, const Target& record_of, std::uint32_t lane,
                 std::size_t word) {
  if constexpr (hn::MaxLanes(Part()) == 4) {
    hn::Store(quads, part, record_of(lane) + word);
  } else {
    const hn::Half<Part> half;
    store_quads(half, hn::LowerHalf(half, quads), record_of, lane, word);
    store_quads(half, hn::UpperHalf(half, quads), record_of, lane + hn::MaxLanes(half), word);
  }
}

// Transposes each 4-by-4 square of four vectors.
inline std::array<Native, 4> transpose(Native a, Native b, Native c, Native d) {
  const Tag tag;
  const Native ac_low = hn::InterleaveLower(tag, a, c);
  const Native bd_low = hn::InterleaveLower(tag, b, d);
  const Native ac_high = hn::InterleaveUpper(tag, a, c);
  const Native bd_high = hn::InterleaveUpper(tag, b, d);
  return {hn::InterleaveLower(tag, ac_low, bd_low), hn::InterleaveUpper(tag, ac_low, bd_low),
          hn::InterleaveLower(tag, ac_high, bd_high), hn::InterleaveUpper(tag, ac_high, bd_high)};
}

// `record_of(lane)` is the address of that lane's eight words.
template <class Source>
Columns load_records(const Source& record_of) {
  Columns columns;
  for (std::size_t word = 0; word < 8; word += 4) {
    const std::array<Native, 4> square =
        transpose(load_quads(Tag(), record_of, 0, word), load_quads(Tag(), record_of, 1, word),
                  load_quads(Tag(), record_of, 2, word), load_quads(Tag(), record_of, 3, word));
    for (std::size_t i = 0; i < 4; ++i) columns[word + i] = square[i];
  }
  return columns;
}

template <class Target>
void store_records(const Target& record_of, const Columns& c) {
  const std::array<Native, 4> low = transpose(c[0].native, c[1].native, c[2].native, c[3].native);
  const std::array<Native, 4> high = transpose(c[4].native, c[5].native, c[6].native, c[7].native);
  for (std::uint32_t lane = 0; lane < 4; ++lane) {
    store_quads(Tag(), low[lane], record_of, lane, 0);
    store_quads(Tag(), high[lane], record_of, lane, 4);
  }
}

#endif

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

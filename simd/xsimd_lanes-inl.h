// The lane layer on xsimd, for the instruction set that the compiler's flags name.

#ifndef SKERRY_XSIMD_LANES
#define SKERRY_XSIMD_LANES
#endif
#include "simd/each_target.h"

SKERRY_BEGIN_LANES

// At most a record's width, so that records transpose as whole squares.
inline constexpr std::uint32_t kWidth = xsimd::batch<float>::size < 8 ? 4 : 8;
using Native = xsimd::make_sized_batch_t<float, kWidth>;

struct Float {
  Float() = default;
  Float(Native lanes) : native(lanes) {}
  Float(float value) : native(value) {}
  Native native;
};

struct Mask {
  Native::batch_bool_type native;
};

inline Float load(const float* from) { return Native::load_aligned(from); }
inline void store(float* to, Float a) { a.native.store_aligned(to); }

inline Float operator+(Float a, Float b) { return a.native + b.native; }
inline Float operator-(Float a, Float b) { return a.native - b.native; }
inline Float operator*(Float a, Float b) { return a.native * b.native; }
inline Float operator/(Float a, Float b) { return a.native / b.native; }
inline Float operator-(Float a) { return -a.native; }
inline Float sqrt(Float a) { return xsimd::sqrt(a.native); }

inline Mask operator<(Float a, Float b) { return {a.native < b.native}; }
inline Mask operator<=(Float a, Float b) { return {a.native <= b.native}; }
inline Mask operator&(Mask a, Mask b) { return {a.native & b.native}; }
inline Mask operator|(Mask a, Mask b) { return {a.native | b.native}; }
inline Mask operator^(Mask a, Mask b) { return {a.native ^ b.native}; }
inline Mask operator!(Mask a) { return {~a.native}; }
inline Float select(Mask m, Float a, Float b) {
  return xsimd::select(m.native, a.native, b.native);
}
inline std::uint32_t lane_bits(Mask m) { return static_cast<std::uint32_t>(m.native.mask()); }

inline Float min(Float a, Float b) { return select(a < b, a, b); }
inline Float max(Float a, Float b) { return select(b < a, a, b); }

using Columns = std::array<Float, 8>;

SKERRY_INLINE_ALL

template <class Source>
Columns load_records(const Source& record_of) {
  Columns columns;
  for (std::size_t word = 0; word < 8; word += kWidth) {
    std::array<Native, kWidth> square;
    for (std::uint32_t i = 0; i < kWidth; ++i) square[i] = load(record_of(i) + word).native;
    xsimd::transpose(square.data(), square.data() + kWidth);
    for (std::uint32_t i = 0; i < kWidth; ++i) columns[word + i] = square[i];
  }
  return columns;
}

template <class Target>
void store_records(const Target& record_of, const Columns& columns) {
  for (std::size_t word = 0; word < 8; word += kWidth) {
    std::array<Native, kWidth> square;
    for (std::uint32_t i = 0; i < kWidth; ++i) square[i] = columns[word + i].native;
    xsimd::transpose(square.data(), square.data() + kWidth);
    for (std::uint32_t i = 0; i < kWidth; ++i) store(record_of(i) + word, square[i]);
  }
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

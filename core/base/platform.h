// Every extension of a compiler, CPU or operating system that the engine uses. The rest of core/
// and simd/ is standard C++20, which the linter checks. GCC, Clang, Apple's Clang, clang-cl and
// Emscripten all speak the GNU dialect below.
#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>

#if !defined(__GNUC__) && !defined(__clang__)
#error "Skerry builds with GCC or Clang. With Visual Studio, use clang-cl or the C library's DLL."
#endif
#if !defined(__x86_64__) && !defined(__aarch64__) && !defined(__wasm_simd128__)
#error "Skerry runs on x86-64, on AArch64, and on WebAssembly with -msimd128."
#endif
// No macro tells whether multiply-adds are fused, so simd/fusion_probe.cc tries one.
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || FLT_EVAL_METHOD > 0 && FLT_EVAL_METHOD < 16
#error "These flags would change Skerry's results. Use those of tools/build/manifest.json."
#endif

// ---- Hints to the optimiser ----

#define SKERRY_PRAGMA(text) _Pragma(#text)
#define SKERRY_ALWAYS_INLINE [[gnu::always_inline]] inline
#define SKERRY_NOINLINE [[gnu::noinline]]
#define SKERRY_COLD [[gnu::cold, gnu::noinline]]
#define SKERRY_UNROLL(count) SKERRY_PRAGMA(GCC unroll count)

// A kernel is fast only as one function, with its vectors in registers. Clang is told to inline
// each function between SKERRY_INLINE_ALL and its end, and GCC all that a SKERRY_KERNEL calls.
#if defined(__clang__) && defined(NDEBUG)
#define SKERRY_INLINE_ALL \
  _Pragma("clang attribute push(__attribute__((always_inline)), apply_to = function)")
#define SKERRY_INLINE_ALL_END _Pragma("clang attribute pop")
#else
#define SKERRY_INLINE_ALL
#define SKERRY_INLINE_ALL_END
#endif
#if defined(__clang__) || !defined(NDEBUG)
#define SKERRY_KERNEL
#else
#define SKERRY_KERNEL [[gnu::flatten]]
#endif

namespace skerry::internal::inline platform {

// Starts to fetch the cache line at an address, which need not be valid.
SKERRY_ALWAYS_INLINE void prefetch_line(const void* address) { __builtin_prefetch(address); }
SKERRY_ALWAYS_INLINE void prefetch_line_to_write(const void* address) {
  __builtin_prefetch(address, 1);
}

// ---- Numbers ----

// Only for sums, products and comparisons. To divide or convert one calls a run-time library that
// clang-cl does not link.
__extension__ using Int128 = __int128;

// Arithmetic and comparisons work lane by lane, and `mask ? a : b` selects.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));
using Short4 = std::int16_t __attribute__((vector_size(8)));
using Byte4 = std::int8_t __attribute__((vector_size(4)));

// A static_cast of each lane.
template <class To, class From>
SKERRY_ALWAYS_INLINE To convert_lanes(From lanes) {
  return __builtin_convertvector(lanes, To);
}

// Picks four lanes. Those of `a` are numbered 0 to 3, and those of `b` 4 to 7.
template <int kFirst, int kSecond, int kThird, int kFourth, class Lanes>
SKERRY_ALWAYS_INLINE Lanes pick_lanes(Lanes a, Lanes b = Lanes{}) {
  return __builtin_shufflevector(a, b, kFirst, kSecond, kThird, kFourth);
}

inline Float4 sqrt_lanes(Float4 a) {
#if defined(__x86_64__) && !defined(__clang__)  // Clang makes one instruction of the other.
  return __builtin_ia32_sqrtps(a);
#else
  return Float4{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
#endif
}

// Bit i is set where lane i of a comparison's result is true.
inline unsigned lane_bits(Int4 mask) {
#ifdef __x86_64__
  return __builtin_ia32_movmskps(std::bit_cast<Float4>(mask));
#elif defined(__wasm__)
  return __builtin_wasm_bitmask_i32x4(mask);
#else
  const Int4 bits = mask & Int4{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

// ---- The floating-point environment of a thread ----

struct FloatEnvironment {
  std::uint64_t mode = 0;   // Rounding, denormals and traps.
  std::uint64_t flags = 0;  // The exceptions that have been raised.

  friend bool operator==(FloatEnvironment, FloatEnvironment) = default;
};

// <cfenv> would also save and load the x87 unit, which takes many times as long.
#ifdef __x86_64__
inline constexpr std::uint64_t kDefaultFloatMode = 0x1f80;

inline FloatEnvironment read_float_environment() {
  constexpr std::uint32_t kFlags = 0x3f;
  std::uint32_t mxcsr = 0;
  asm volatile("stmxcsr %0" : "=m"(mxcsr));
  return {mxcsr & ~kFlags, mxcsr & kFlags};
}

inline void write_float_environment(FloatEnvironment environment) {
  const auto mxcsr = static_cast<std::uint32_t>(environment.mode | environment.flags);
  asm volatile("ldmxcsr %0" : : "m"(mxcsr));
}
#elif defined(__aarch64__)
inline constexpr std::uint64_t kDefaultFloatMode = 0;

inline FloatEnvironment read_float_environment() {
  FloatEnvironment environment;
  asm volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(environment.mode), "=r"(environment.flags));
  return environment;
}

inline void write_float_environment(FloatEnvironment environment) {
  asm volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(environment.mode), "r"(environment.flags));
}
#else  // WebAssembly has one mode, and no flags.
inline constexpr std::uint64_t kDefaultFloatMode = 0;

inline FloatEnvironment read_float_environment() { return {}; }
inline void write_float_environment(FloatEnvironment /*environment*/) {}
#endif

// ---- Threads ----

#if defined(__wasm__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool kHasThreads = false;
#else
inline constexpr bool kHasThreads = true;
#endif

// Tells the core that this is a busy wait.
inline void pause_core() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// A std::atomic_ref whose accesses are all relaxed. libc++ has had that only since version 19.
template <class Integer>
class RelaxedRef {
 public:
  explicit RelaxedRef(Integer& value) : value_(&value) {}

  [[nodiscard]] Integer load() const { return __atomic_load_n(value_, __ATOMIC_RELAXED); }
  void store(Integer value) const { __atomic_store_n(value_, value, __ATOMIC_RELAXED); }
  [[nodiscard]] Integer exchange(Integer value) const {
    return __atomic_exchange_n(value_, value, __ATOMIC_RELAXED);
  }
  [[nodiscard]] Integer fetch_add(Integer value) const {
    return __atomic_fetch_add(value_, value, __ATOMIC_RELAXED);
  }
  [[nodiscard]] bool compare_exchange(Integer expected, Integer value) const {
    return __atomic_compare_exchange_n(value_, &expected, value, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
  }

 private:
  Integer* value_;
};

// ---- Memory and files ----

inline constexpr std::size_t kLargeBlockAlignment = 64;

// Memory that asks for huge pages, if it can fill one and the system has them. It runs out as
// `new` does.
void* allocate_large_block(std::size_t bytes);
void free_large_block(void* block, std::size_t bytes);

// std::fopen(path, "wb"), for a path in UTF-8 whatever the system's code page.
std::FILE* create_file(const std::string& path);

}  // namespace skerry::internal::inline platform

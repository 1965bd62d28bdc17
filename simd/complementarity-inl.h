// Solves a manifold's points together: finds the impulses λ ≥ 0 for which
//   w = w₀ + A (λ - λ₀) ≥ 0,   and each point has λ = 0 or w = 0,
// where A is symmetric and positive definite. That has one solution, so a symmetric impact has a
// symmetric result.
//
// It guesses which points bear load, solves for those, and changes its mind about each point that
// then pulls or sinks (Júdice and Pires, "A Block Principal Pivoting Algorithm for Large-Scale
// Strictly Monotone Linear Complementarity Problems", 1994). A resting contact's first guess is
// right.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// Changing every wrong point at once can go round in a circle. After so many rounds only the first
// is changed, which cannot (Murty, 1974).
inline constexpr int kBlockRounds = 3;
inline constexpr int kMaxRounds = 10;
// A point sinks if w is below -this times the size of its terms: a few roundings. Without it, one
// with λ = w = 0 would be changed for ever.
inline constexpr float kSinkingNoise = 2e-6f;

template <std::size_t kSize>
using Column = std::array<Float, kSize>;

// The lower triangle, row by row.
template <std::size_t kSize>
struct Triangular {
  std::array<Float, kSize*(kSize + 1) / 2> entries;

  static constexpr std::size_t place(std::size_t i, std::size_t k) {
    return i < k ? k * (k + 1) / 2 + i : i * (i + 1) / 2 + k;
  }
  Float& operator()(std::size_t i, std::size_t k) { return entries[place(i, k)]; }
  Float operator()(std::size_t i, std::size_t k) const { return entries[place(i, k)]; }

  [[nodiscard]] Float row_times(std::size_t i, const Column<kSize>& x) const {
    Float sum = (*this)(i, 0) * x[0];
    SKERRY_UNROLL(4)
    for (std::size_t k = 1; k < kSize; ++k) sum += (*this)(i, k) * x[k];
    return sum;
  }
};

// Solves A x = b in the rows that are loaded, by Gaussian elimination. The other x are zero.
template <std::size_t kSize>
Column<kSize> solve_loaded(Triangular<kSize> a, Column<kSize> b,
                           const std::array<Mask, kSize>& loaded) {
  Column<kSize> x;
  SKERRY_UNROLL(4)
  for (std::size_t k = 0; k < kSize; ++k) {
    const Float inverse = select(loaded[k] & (a(k, k) > kMinDivisor), 1 / a(k, k), 0);
    x[k] = inverse * b[k];
    SKERRY_UNROLL(4)
    for (std::size_t i = kSize - 1; i > k; --i) {
      const Float factor = inverse * a(i, k);
      SKERRY_UNROLL(4)
      for (std::size_t j = k + 1; j <= i; ++j) a(i, j) -= factor * a(j, k);
      b[i] -= factor * b[k];
      a(i, k) = factor;
    }
  }
  SKERRY_UNROLL(4)
  for (std::size_t done = 1; done < kSize; ++done) {
    const std::size_t i = kSize - done;
    SKERRY_UNROLL(4)
    for (std::size_t k = 0; k < i; ++k) x[k] -= a(i, k) * x[i];
  }
  return x;
}

// The change of impulses if just these points are loaded. The others give up what they had.
template <std::size_t kSize>
Column<kSize> change_for(const Triangular<kSize>& a, const Column<kSize>& w0,
                         const std::array<Mask, kSize>& loaded, const Column<kSize>& impulses) {
  Column<kSize> b;
  Column<kSize> released;
  Float any_released = 0;
  SKERRY_UNROLL(4)
  for (std::size_t i = 0; i < kSize; ++i) {
    b[i] = -w0[i];
    released[i] = select(loaded[i], 0, impulses[i]);
    any_released = max(any_released, released[i]);
  }
  if (any(any_released > 0)) [[unlikely]] {
    SKERRY_UNROLL(4)
    for (std::size_t i = 0; i < kSize; ++i) b[i] += a.row_times(i, released);
  }
  Column<kSize> change = solve_loaded(a, b, loaded);
  SKERRY_UNROLL(4)
  for (std::size_t i = 0; i < kSize; ++i) change[i] = select(loaded[i], change[i], -impulses[i]);
  return change;
}

// `impulses` go from λ₀ to λ. Should the rounds run out, they stay as they were. A point that is
// absent has a huge w₀. A lane that is solved repeats the same arithmetic while its neighbours go
// on.
template <std::size_t kSize>
void solve_complementarity(const Triangular<kSize>& a, const Column<kSize>& w0,
                           std::array<Mask, kSize> loaded, Column<kSize>& impulses) {
  for (int round = 1;; ++round) {
    const Column<kSize> change = change_for(a, w0, loaded, impulses);
    std::array<Mask, kSize> wrong;
    Mask any_unloaded = !loaded[0];
    Float size = 0;
    SKERRY_UNROLL(4)
    for (std::size_t i = 0; i < kSize; ++i) {
      wrong[i] = impulses[i] + change[i] < 0;
      any_unloaded = any_unloaded | !loaded[i];
      size += abs(change[i]);
    }
    // The first guess loads every point that sinks already, so only a change can sink another.
    if (round > 1 || any(any_unloaded & (size > 0))) [[unlikely]] {
      SKERRY_UNROLL(4)
      for (std::size_t i = 0; i < kSize; ++i) {
        const Mask sinks = w0[i] + a.row_times(i, change) < -kSinkingNoise * a(i, i) * size;
        wrong[i] = wrong[i] | (sinks & !loaded[i]);
      }
    }
    Mask unsolved = wrong[0];
    SKERRY_UNROLL(4)
    for (std::size_t i = 1; i < kSize; ++i) unsolved = unsolved | wrong[i];
    if (!any(unsolved) || round == kMaxRounds) [[likely]] {
      SKERRY_UNROLL(4)
      for (std::size_t i = 0; i < kSize; ++i) {
        impulses[i] = select(unsolved, impulses[i], impulses[i] + change[i]);
      }
      return;
    }
    Mask changed = Float(1) < Float(0);
    SKERRY_UNROLL(4)
    for (std::size_t i = 0; i < kSize; ++i) {
      loaded[i] = loaded[i] ^ (round <= kBlockRounds ? wrong[i] : wrong[i] & !changed);
      changed = changed | wrong[i];
    }
  }
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES

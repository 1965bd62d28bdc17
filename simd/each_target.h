// Compiles the source named by SKERRY_KERNEL_SOURCE once for each instruction set, in a namespace
// of its own. A kernel source defines that name, includes this, and then one of the "-inl.h"
// headers. Each pass must read those anew, so only access-inl.h has a guard, of a kind that allows
// it. The rest form chains from there, so that a pass reads each once.

#ifndef SKERRY_BEGIN_LANES

// The standard library must be read before any target's attributes apply.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/check.h"
#include "core/base/platform.h"
#include "core/base/tolerances.h"
#include "core/collision/shapes/mesh.h"
#include "core/math/bounds.h"
#include "core/math/vector.h"
#include "simd/kernels.h"

// Kernels lie outside skerry::internal, so that its scalar maths and theirs cannot be mixed up.
namespace skerry::lanes {
namespace simd = internal::simd;
}

#ifdef SKERRY_XSIMD_LANES

#include <xsimd/xsimd.hpp>

#define SKERRY_BEGIN_LANES namespace skerry::lanes::with_xsimd {
#define SKERRY_END_LANES }

#else

// Highway's headers are in quotes, since its own Bazel target offers them no other way.
// Targets that add nothing for floats, and those whose vectors have no fixed size.
#include "hwy/detect_compiler_arch.h"
#if HWY_ARCH_X86
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX3 - 1))
#else
#define HWY_DISABLED_TARGETS (HWY_NEON - 1)
// Every AArch64 CPU has NEON, and WebAssembly has one kind of vector, so there is nothing to
// choose.
#define HWY_COMPILE_ONLY_STATIC
#endif

#define SKERRY_BEGIN_LANES \
  HWY_BEFORE_NAMESPACE();  \
  namespace skerry::lanes::HWY_NAMESPACE {
#define SKERRY_END_LANES \
  }                      \
  HWY_AFTER_NAMESPACE();

#ifdef SKERRY_KERNEL_SOURCE
#define HWY_TARGET_INCLUDE SKERRY_KERNEL_SOURCE
#include "hwy/foreach_target.h"
#endif

#endif
#endif

#ifndef SKERRY_XSIMD_LANES
#include "hwy/highway.h"
#endif

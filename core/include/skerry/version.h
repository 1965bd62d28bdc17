// Which Skerry this is, and what it runs on.
#pragma once

#include <skerry/result.h>

#include <string_view>

// Of these headers, as 10000 × major + 100 × minor + patch.
#define SKERRY_VERSION 200

namespace skerry {

// Of the library that is linked, such as "0.2.0".
std::string_view version();

// The instruction set in use, such as "AVX2": the best that the CPU has, or the one that the
// environment variable SKERRY_SIMD names. If that one cannot run, or if Skerry was compiled with
// fused multiply-adds, this and every step fail.
Result<std::string_view> simd_target();

}  // namespace skerry
